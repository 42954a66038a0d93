//! The Smart Game Format for Gomoku, `GM[4]`. Black is seat 0.

mod read;
mod tree;
mod write;

pub(crate) use read::read;
pub(crate) use tree::start;
pub(crate) use write::write;
