//! Plays submissions on a server: one for `oxo bot`, or a whole folder for `oxo tournament --bots` and `oxo ladder`.
//!
//! Each bot is an ordinary client with a connection of its own. The server pairs the bots, judges their moves and stores
//! everything, so people and remote bots can join, and a run that is killed goes on from the server's log. This crate
//! adds only what the server cannot do: it starts the programs, shares the cores out, and measures each move.
//!
//! - `player` and `yardstick` choose one bot's moves, under the `conditions` and on one of the `cores`.
//! - `organiser` creates the tournament of a `plan`, and enters the bots. `marking` runs it to its end, and `ladder`
//!   for ever.
//! - `out_folder` is what a run keeps on disk, `results` the files for the teacher, and `bot_log` those for the
//!   authors.
//!
//! Of oxo's crates this one imports `bot-client`, `records`, `submissions` and what those do.
//!
//! This crate is part of the `oxo` command. No promise covers its items.

#![doc(hidden)]

mod bot_log;
mod conditions;
mod cores;
mod ladder;
mod marking;
mod organiser;
mod out_folder;
mod plan;
mod player;
mod results;
mod yardstick;

pub use bot_log::command_to_retry;
pub use conditions::{Conditions, Timing};
pub use cores::Cores;
pub use ladder::run_ladder;
pub use marking::run_to_the_end;
pub use organiser::{News, Organiser};
pub use out_folder::OutFolder;
pub use plan::Plan;
pub use player::{Note, SubmissionPlayer};
