//! The `oxo` binary. It parses the command line and calls the workspace's libraries, which do the work.
//!
//! `commands` has one file for each subcommand, and `flags` has the arguments that several of them take. The other
//! modules are helpers that the subcommands share, and none of them imports `commands`.

mod bot_feedback;
mod class_run;
mod commands;
mod embedded_server;
mod error;
mod external_engine;
mod flags;
mod help_examples;
mod listen_address;
mod output;
mod program_argument;
mod progress;
mod signals;
mod terminal_client;
#[cfg(test)]
mod tests;
mod user_folders;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::FromArgMatches;
use tokio::runtime::{Builder, Runtime};

use crate::commands::{Cli, definition, run};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments = arguments();
    // This runs for every game of a submission, so it comes before the parser and the runtime are built.
    if arguments.get(1).is_some_and(|first| first == oxo_submissions::SUPERVISOR_ARGUMENT) {
        return oxo_submissions::supervise(&arguments[2..]);
    }
    let cli = definition().try_get_matches_from(arguments).and_then(|matches| Cli::from_arg_matches(&matches));
    let cli = cli.unwrap_or_else(|error| error::redact_passwords(error).exit());
    match runtime().map_err(Into::into).and_then(|runtime| runtime.block_on(run(cli))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => error::report(&error),
    }
}

/// The command line. A copy of the binary whose name starts with `pbrain-` is `oxo engine`, because Gomocup's managers
/// find engines by that name and pass them no arguments.
fn arguments() -> Vec<OsString> {
    let mut arguments = Vec::from_iter(std::env::args_os());
    let name = arguments.first().and_then(|path| Path::new(path).file_name()).unwrap_or_default();
    if name.to_string_lossy().to_ascii_lowercase().starts_with("pbrain-")
        && arguments.get(1).is_none_or(|it| it != "engine")
    {
        arguments.insert(1, "engine".into());
    }
    arguments
}

/// Builds the Tokio runtime. On a single core it is single-threaded, because a worker beside the main thread would only
/// add context switches.
fn runtime() -> std::io::Result<Runtime> {
    let has_one_core = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    if has_one_core { Builder::new_current_thread() } else { Builder::new_multi_thread() }.enable_all().build()
}
