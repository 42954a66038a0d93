//! The `oxo` command: arguments and wiring, with one file for each subcommand.

mod bot;
mod folders;
mod host;
mod offline;
mod play;
mod serve;
mod signals;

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
    Bot(bot::Arguments),
}

#[tokio::main]
async fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Serve(arguments) => serve::run(arguments).await,
        Command::Play(arguments) => play::run(arguments).await,
        Command::Bot(arguments) => bot::run(arguments).await,
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", oxo_protocol::printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}
