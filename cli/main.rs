//! The `oxo` command: arguments and wiring, with one file for each subcommand.

mod analyst;
mod analyze;
mod arena;
mod bot;
mod engine;
mod export;
mod folders;
mod host;
mod network;
mod offline;
mod play;
mod progress;
mod replay;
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
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", oxo_protocol::printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}
