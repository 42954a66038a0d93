//! The Smart Game Format for Gomoku, `GM[4]`. Black is seat 0.

mod read;
mod syntax;
mod write;

pub(crate) use read::read;
pub(crate) use syntax::find_start;
pub(crate) use write::write;
