//! Arguments that several subcommands take, each with its parsing and validation.
//!
//! A subcommand includes one of these structs with `#[command(flatten)]`. clap prints the doc comments on their fields
//! as the text of `--help`.

pub(crate) mod access_code;
pub(crate) mod board;
pub(crate) mod database;
pub(crate) mod duration;
pub(crate) mod game_source;
pub(crate) mod hosted_bots;
pub(crate) mod sandbox;
pub(crate) mod server;
pub(crate) mod threads;
pub(crate) mod tournament_terms;
