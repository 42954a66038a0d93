//! x
use crate::{Error, Options};
use oxo_client::Locate;
/// x
pub async fn run(o: Options, offline: impl Locate + Clone, stop: impl Future<Output = ()>) -> Result<(), Error> {
    crate::plain::run(o, offline, stop).await
}
