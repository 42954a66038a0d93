//! oxo's own JSON format. The reader also accepts the protocol's `state` and `record` messages.

mod read;
mod source;
mod write;

pub(crate) use read::{find_start, read};
pub(crate) use write::write;
