//! End-to-end tests: each starts the real `oxo` binary and talks to it over sockets, pipes or a pseudo-terminal.
//!
//! Messages are written as literal JSON rather than built from `oxo-protocol`'s types, so that renaming a field fails
//! a test. `support` has the harness, and a failing test prints the log of each server that it started.

mod bench;
mod cluster;
mod command_line;
mod compatibility;
mod computer;
mod features;
mod operations;
mod rust_client;
// It is outside this folder because the released transcripts, which are never edited, refer to it by its path.
mod submissions;
#[path = "../support/mod.rs"]
mod support;
mod terminal;
