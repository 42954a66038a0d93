//! Trains the network of oxo's engine on games that it plays against itself. `docs/training.md` describes the method.
//!
//! `run` is the loop, and keeps its state in a `folder`. `self_play` plays the games, each of which becomes a `record`
//! and then `samples`. `fit` feeds those to the `model`, which learns by `gradient` and `optimiser`.
//!
//! `examples/train.rs` runs it. No promise covers this crate's items.

mod fit;
mod folder;
mod gradient;
mod model;
mod optimiser;
mod record;
mod run;
mod samples;
mod self_play;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use clap::{Parser, Subcommand};
use oxo_arena::{Contestant, Match, Openings, Sprt};
use oxo_engine::{Engine, training};

/// Train the network of oxo's engine
#[derive(Parser)]
pub struct Trainer {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play games and learn from them, round after round. Stop it at any time, and run it again to go on
    Run(run::Options),
    /// Play a match between two sets of weights
    Match(MatchOptions),
}

#[derive(clap::Args)]
struct MatchOptions {
    /// A file of weights
    a: PathBuf,
    /// Their opponent [default: the built-in weights]
    b: Option<PathBuf>,
    /// The game, as SIZE,K,RULE, where the rule is free, exact or renju
    #[arg(long, default_value = "15,5,free")]
    game: String,
    /// The most openings to play, each from both sides
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..))]
    pairs: u64,
    /// The nodes to search for each move
    #[arg(long, value_name = "N", default_value_t = 5000)]
    nodes: u64,
    /// Stop as soon as it is clear which of two leads of A, in Elo, fits the results better
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// How many games to play side by side [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Trainer {
    /// Runs the command, and writes its progress and result to `out`.
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        match self.command {
            Command::Run(options) => run::run(&options, out),
            Command::Match(options) => play_match(options, out),
        }
    }
}

fn play_match(options: MatchOptions, out: &mut impl Write) -> Result<()> {
    let MatchOptions { a, b, game, pairs, nodes, sprt, threads } = options;
    let b = b.as_deref().map(folder::read_weights).transpose()?;
    let weights = [folder::read_weights(&a)?, b.unwrap_or_else(training::built_in_weights)];
    let table =
        |_| weights.clone().map(|it| Contestant::of_engine(training::with_weights(Engine::default(), it), nodes));
    let tables = (0..threads.map_or_else(std::thread::available_parallelism, Ok)?.get()).map(table).collect();
    let plan = Match { openings: Openings::Random(record::ruleset(&game)?), pairs, seed: rand::random(), sprt };
    let score = plan.play(tables, &AtomicBool::new(false), |_, _| {}).score;
    writeln!(out, "{score}")?;
    if let Some(test) = sprt {
        writeln!(out, "the sequential test: {}", test.judge(&score))?;
    }
    Ok(())
}
