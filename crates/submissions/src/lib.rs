//! Runs a bot that somebody else wrote: a `choose` function in Python or JavaScript, an executable that reads and writes
//! JSON lines, or a Gomocup engine. `docs/bots.md` describes them for their authors.
//!
//! - `submission` says what a file or a folder is, and how to copy it.
//! - `sandbox` builds the command that runs it, and `process` runs that within the limits.
//! - `program` asks it for moves in its own protocol, and turns whatever goes wrong into a [`Fault`].
//! - `log` keeps what it prints, and `starter` has the files that `oxo bot new` writes.
//!
//! Everything here blocks. Of oxo's crates this one imports `gomocup`, `protocol` and `rules`.
//!
//! This crate is part of the `oxo` command. No promise covers its items.

#![doc(hidden)]

mod fault;
mod log;
mod process;
mod program;
mod sandbox;
mod starter;
mod submission;

pub use fault::Fault;
pub use log::{append_to_log, private_folder, readable};
pub use process::{SUPERVISOR_ARGUMENT, supervise, usable_cores};
pub use program::{Answer, Program, Turn, check, earlier_turns, game_seed, speaks_gomocup, state_of};
pub use sandbox::{Isolation, Limits, Sandbox, SandboxError};
pub use starter::starter_for;
pub use submission::{Folder, Kind, Submission};
