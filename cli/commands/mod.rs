//! The subcommands, one in each file or folder. Each has an `Arguments` struct and a `run` function, and imports no other
//! subcommand.
//!
//! clap prints the doc comments on `Arguments` and its fields as the text of `--help`. A new subcommand also needs a
//! variant in `Command` and an entry in `help_examples`.

mod admin;
mod analyze;
mod arena;
mod backup;
mod bench;
mod bot;
mod check;
mod completions;
mod engine;
mod export;
mod ladder;
mod man;
mod migrate;
mod play;
mod puzzles;
mod replay;
mod restore;
mod serve;
mod tournament;

use clap::{CommandFactory, Parser, Subcommand};
use tokio::task::spawn_blocking;

use crate::help_examples;

/// N×N tic-tac-toe and K in a row, for people and bots, in real time.
#[derive(Parser)]
#[command(version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Arguments),
    Play(play::Arguments),
    Bot(Box<bot::Arguments>),
    Tournament(Box<tournament::Arguments>),
    Ladder(Box<ladder::Arguments>),
    Engine(engine::Arguments),
    Arena(arena::Arguments),
    Analyze(analyze::Arguments),
    Puzzles(puzzles::Arguments),
    Replay(replay::Arguments),
    Export(export::Arguments),
    Admin(admin::Arguments),
    Backup(backup::Arguments),
    Restore(restore::Arguments),
    Check(check::Arguments),
    Migrate(migrate::Arguments),
    Bench(bench::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
}

/// Returns the definition of the whole command line, with the examples added to its help.
pub(crate) fn definition() -> clap::Command {
    help_examples::add_to(Cli::command())
}

/// Runs the chosen subcommand.
pub(crate) async fn run(Cli { command }: Cli) -> anyhow::Result<()> {
    match command {
        Command::Serve(arguments) => serve::run(arguments).await,
        Command::Play(arguments) => play::run(arguments).await,
        Command::Bot(arguments) => bot::run(*arguments).await,
        Command::Tournament(arguments) => tournament::run(*arguments).await,
        Command::Ladder(arguments) => ladder::run(*arguments).await,
        Command::Engine(arguments) => engine::run(arguments),
        Command::Arena(arguments) => arena::run(arguments).await,
        Command::Analyze(arguments) => analyze::run(arguments).await,
        Command::Puzzles(arguments) => puzzles::run(arguments),
        Command::Replay(arguments) => replay::run(arguments).await,
        Command::Export(arguments) => export::run(arguments).await,
        Command::Admin(arguments) => admin::run(arguments).await,
        Command::Backup(arguments) => backup::run(arguments),
        Command::Restore(arguments) => restore::run(arguments),
        // The PostgreSQL client starts its own Tokio runtime, which cannot run on a thread of this one.
        Command::Check(arguments) => spawn_blocking(|| check::run(arguments)).await?,
        Command::Migrate(arguments) => spawn_blocking(|| migrate::run(arguments)).await?,
        Command::Bench(arguments) => bench::run(arguments).await,
        Command::Completions(arguments) => completions::run(arguments, definition()),
        Command::Man(arguments) => man::run(arguments, definition()),
    }
}
