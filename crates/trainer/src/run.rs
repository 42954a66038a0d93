//! A training run: rounds in which the latest weights play games, and are then fitted to the recent ones.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Instant;

use anyhow::{Result, ensure};
use oxo_engine::training::weights::Weights;
use oxo_engine::{Engine, training};
use rand::seq::SliceRandom;

use crate::fit;
use crate::folder::{Folder, read_weights};
use crate::model::random_weights;
use crate::record::Record;
use crate::self_play;

/// The memory of an engine in self-play. Its searches are short.
const ENGINE_MEMORY: usize = 5 << 20;
/// The new games on which the loss is measured.
const GAMES_MEASURED: usize = 1500;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The folder for the run's games and weights. A run that is found there goes on where it was stopped
    folder: PathBuf,
    /// Stop when this round is complete [default: never]
    #[arg(long, value_name = "N")]
    rounds: Option<u32>,
    /// The games to play in each round
    #[arg(long, value_name = "N", default_value = "10000")]
    games: NonZeroUsize,
    /// The nodes to search for each move
    #[arg(long, value_name = "N", default_value_t = 1500)]
    nodes: u64,
    /// How many rounds' games are kept in use
    #[arg(long, value_name = "ROUNDS", default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..))]
    window: u32,
    /// How many games a round learns from, for each that it plays
    #[arg(long, value_name = "N", default_value_t = 4)]
    reuse: usize,
    /// The learning rate at the start of each round
    #[arg(long, default_value_t = 0.001)]
    rate: f32,
    /// How many games to play side by side [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Begin a new run with random weights, and not with those that are built in
    #[arg(long)]
    from_scratch: bool,
}

pub(crate) fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    ensure!(options.rate > 0.0 && options.rate <= 1.0, "--rate must be above 0 and at most 1");
    let (folder, rng) = (Folder::open(&options.folder)?, &mut rand::rng());
    let last_round = folder.last_round()?;
    match last_round {
        Some(round) => writeln!(out, "going on from {}", folder.weights_path(round).display())?,
        None if options.from_scratch => folder.write_weights(0, &random_weights(rng))?,
        None => folder.write_weights(0, &training::built_in_weights())?,
    }
    for round in last_round.unwrap_or(0) + 1..=options.rounds.unwrap_or(u32::MAX) {
        let (began, weights) = (Instant::now(), read_weights(&folder.weights_path(round - 1))?);
        play(options, &folder, round, &weights)?;
        let mut games = folder.read_games(round)?;
        // The weights have never seen these games, so this loss shows what they have really learnt.
        let loss = fit::loss(&weights, &games[..games.len().min(GAMES_MEASURED)]);
        let new_games = games.len();
        for earlier in round.saturating_sub(options.window - 1).max(1)..round {
            games.extend(folder.read_games(earlier)?);
        }
        // The lesson has all new games, and a random choice of the earlier ones.
        games[new_games..].shuffle(rng);
        let lesson = games.iter().cycle().take(options.reuse * new_games).collect();
        folder.write_weights(round, &fit::fit(weights, lesson, options.rate, rng))?;
        writeln!(out, "{}: {:.0?}; before it, {loss}", folder.weights_path(round).display(), began.elapsed())?;
    }
    Ok(())
}

/// Plays the games that the round still lacks, and appends each to its file.
fn play(options: &Options, folder: &Folder, round: u32, weights: &Weights) -> Result<()> {
    let missing = options.games.get().saturating_sub(folder.read_games(round)?.len());
    let (mut file, threads) =
        (folder.append_games(round)?, options.threads.map_or_else(std::thread::available_parallelism, Ok)?);
    std::thread::scope(|scope| {
        let (sender, games) = mpsc::channel::<Record>();
        for sender in std::iter::repeat_n(sender, threads.get()) {
            scope.spawn(move || {
                let mut engine = training::with_weights(Engine::new(ENGINE_MEMORY), weights.clone());
                // Sending fails once the round has all its games.
                while sender.send(self_play::play(&mut engine, options.nodes, rand::random())).is_ok() {}
            });
        }
        Ok(games.into_iter().take(missing).try_for_each(|game| file.write_all(format!("{game}\n").as_bytes()))?)
    })
}
