//! The `oxo` command: arguments and wiring, with one file for each subcommand.

mod access;
mod admin;
mod analyst;
mod analyze;
mod arena;
mod backup;
mod bench;
mod bot;
mod check;
mod database;
mod engine;
mod export;
mod folders;
mod host;
mod migrate;
mod network;
mod offline;
mod play;
mod progress;
mod replay;
mod restore;
mod serve;
mod signals;
mod source;
mod tournament;

use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{Parser, Subcommand};
use tokio::runtime::{Builder, Runtime};
use tokio::task::spawn_blocking;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// N×N tic-tac-toe and K in a row, for people and bots, in real time.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Arguments),
    Play(play::Arguments),
    Bot(Box<bot::Arguments>),
    Tournament(tournament::Arguments),
    Engine(engine::Arguments),
    Arena(arena::Arguments),
    Analyze(analyze::Arguments),
    Replay(replay::Arguments),
    Export(export::Arguments),
    Admin(admin::Arguments),
    Backup(backup::Arguments),
    Restore(restore::Arguments),
    Check(check::Arguments),
    Migrate(migrate::Arguments),
    Bench(bench::Arguments),
}

fn main() -> ExitCode {
    let command = Arguments::try_parse().unwrap_or_else(|error| without_passwords(error).exit()).command;
    match runtime().map_err(Into::into).and_then(|runtime| runtime.block_on(run(command))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", oxo_protocol::printable(&format!("{error:#}")));
            if needs_access_code(&error) {
                eprintln!("Give it with --access-code CODE, or in OXO_ACCESS_CODE.");
            }
            ExitCode::FAILURE
        }
    }
}

/// clap repeats an argument that it cannot place, which may be a database's address.
fn without_passwords(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand] {
        if matches!(error.get(kind), Some(ContextValue::String(text)) if database::may_hold_password(text)) {
            error.insert(kind, ContextValue::String("an address with a password".into()));
        }
    }
    error
}

/// On one core, a worker beside the main thread would only add switches between the two.
fn runtime() -> std::io::Result<Runtime> {
    let has_one_core = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    if has_one_core { Builder::new_current_thread() } else { Builder::new_multi_thread() }.enable_all().build()
}

async fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Serve(arguments) => serve::run(arguments).await,
        Command::Play(arguments) => play::run(arguments).await,
        Command::Bot(arguments) => bot::run(*arguments).await,
        Command::Tournament(arguments) => tournament::run(arguments).await,
        Command::Engine(arguments) => engine::run(arguments),
        Command::Arena(arguments) => arena::run(arguments),
        Command::Analyze(arguments) => analyze::run(arguments).await,
        Command::Replay(arguments) => replay::run(arguments).await,
        Command::Export(arguments) => export::run(arguments).await,
        Command::Admin(arguments) => admin::run(arguments).await,
        Command::Backup(arguments) => backup::run(arguments),
        Command::Restore(arguments) => restore::run(arguments),
        // PostgreSQL's client has a runtime of its own, which cannot run inside this one.
        Command::Check(arguments) => spawn_blocking(|| check::run(arguments)).await?,
        Command::Migrate(arguments) => spawn_blocking(|| migrate::run(arguments)).await?,
        Command::Bench(arguments) => bench::run(arguments).await,
    }
}

fn needs_access_code(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(oxo_terminal::Error::Client(cause)) => Some(cause),
        _ => error.downcast_ref(),
    };
    matches!(cause, Some(oxo_client::Error::Refused(refusal)) if refusal.code == oxo_protocol::ErrorCode::BadAccessCode)
}
