//! oxo's own JSON format. The reader also accepts the protocol's `state` and `record` messages.

mod read;
mod source;
mod split;
mod write;

pub(crate) use read::read;
pub(crate) use split::{find_start, split};
pub(crate) use write::write;
