//! The `oxo` command: arguments and wiring, with one file for each subcommand.

mod commands;
mod error;
mod external_engine;
mod flags;
mod help_examples;
mod network;
mod output;
mod progress;
mod signals;
mod terminal;
#[cfg(test)]
mod tests;
mod user_folders;

use std::process::ExitCode;

use clap::FromArgMatches;
use tokio::runtime::{Builder, Runtime};

use crate::commands::{Cli, definition, run};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = definition().try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches));
    let cli = cli.unwrap_or_else(|error| error::redact_passwords(error).exit());
    match runtime().map_err(Into::into).and_then(|runtime| runtime.block_on(run(cli))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => error::report(&error),
    }
}

/// On one core, a worker beside the main thread would only add switches between the two.
fn runtime() -> std::io::Result<Runtime> {
    let has_one_core = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    if has_one_core { Builder::new_current_thread() } else { Builder::new_multi_thread() }.enable_all().build()
}
