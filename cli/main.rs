//! The `oxo` command: arguments and wiring, with one file for each subcommand.

mod access;
mod admin;
mod analyst;
mod analyze;
mod arena;
mod backup;
mod bench;
mod board;
mod bot;
mod check;
mod database;
mod engine;
mod examples;
mod export;
mod failure;
mod folders;
mod host;
mod manual;
mod migrate;
mod network;
mod offline;
mod output;
mod outside;
mod play;
mod progress;
mod replay;
mod restore;
mod serve;
mod signals;
mod source;
mod terminal;
#[cfg(test)]
mod tests;
mod time;
mod tournament;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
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
    Completions(manual::Completions),
    Man(manual::Man),
}

fn oxo() -> clap::Command {
    examples::add_to(Arguments::command())
}

fn main() -> ExitCode {
    let arguments = oxo().try_get_matches().and_then(|matches| Arguments::from_arg_matches(&matches));
    let command = arguments.unwrap_or_else(|error| failure::without_passwords(error).exit()).command;
    match runtime().map_err(Into::into).and_then(|runtime| runtime.block_on(run(command))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => failure::report(&error),
    }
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
        Command::Completions(arguments) => manual::completions(arguments, oxo()),
        Command::Man(arguments) => manual::man(arguments, oxo()),
    }
}
