//! The Smart Game Format (SGF) for Gomoku, which is `GM[4]`. Black is seat 0.
//!
//! `syntax` splits the text into properties, `read` turns those into a `Record`, and `write` serializes a game.

mod read;
mod syntax;
mod write;

pub(crate) use read::read;
pub(crate) use syntax::find_start;
pub(crate) use write::write;
