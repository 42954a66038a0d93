//! Flags that several subcommands share.

pub(crate) mod access_code;
pub(crate) mod board;
pub(crate) mod database;
pub(crate) mod duration;
pub(crate) mod game_source;
