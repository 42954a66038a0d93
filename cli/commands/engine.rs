//! `oxo engine`: runs oxo's engine for a Gomocup tournament manager.

use std::io::{BufRead, stdin};

use anyhow::Result;
use oxo_engine::Level;
use oxo_gomocup::Brain;

use crate::flags::threads::Threads;
use crate::output;

/// Speak the Gomocup protocol on standard input and output
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(long, default_value_t = Level::Best, help = format!("How well to play: {}", Level::list()))]
    level: Level,
    /// How many in a row win [default: 5, or the size on a smaller board]
    #[arg(long, value_parser = clap::value_parser!(u8).range(3..=20))]
    k: Option<u8>,
    /// With INFO max_node, makes the engine's choices repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(Arguments { level, k, seed, threads }: Arguments) -> Result<()> {
    let mut brain = Brain::new(level, k, seed).with_threads(threads.count());
    for line in stdin().lock().split(b'\n') {
        // If the manager has gone, printing the answer fails too, and reports it.
        let mut print_message = |message| _ = output::print_line(message);
        if let Some(answer) = brain.answer_with_messages(&String::from_utf8_lossy(&line?), &mut print_message) {
            output::print_line(answer)?;
        }
        if brain.has_ended() {
            break;
        }
    }
    Ok(())
}
