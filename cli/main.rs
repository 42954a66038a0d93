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
mod engine;
mod export;
mod folders;
mod host;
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

use clap::{Parser, Subcommand};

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
    Bench(bench::Arguments),
}

#[tokio::main]
async fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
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
        Command::Check(arguments) => check::run(arguments),
        Command::Bench(arguments) => bench::run(arguments).await,
    };
    match outcome {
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

fn needs_access_code(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(oxo_terminal::Error::Client(cause)) => Some(cause),
        _ => error.downcast_ref(),
    };
    matches!(cause, Some(oxo_client::Error::Refused(refusal)) if refusal.code == oxo_protocol::ErrorCode::BadAccessCode)
}
