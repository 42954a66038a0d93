//! Trains the engine's weights by self-play. `docs/engine.md` gives the commands for one round of training.

mod fit;
mod games;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Parser;
use oxo_engine::{Budget, Engine, Level, even_opening, training};
use oxo_rules::Outcome;

#[derive(Parser)]
enum Command {
    /// Play games against itself, and print one on each line
    Play {
        #[arg(long)]
        seconds: u64,
        /// The nodes to search for each move. With 0 the heuristic level plays, which needs no weights
        #[arg(long)]
        nodes: u64,
        /// A file of weights to use in place of the built-in ones
        #[arg(long)]
        weights: Option<PathBuf>,
    },
    /// Print the weights that best fit these files of games
    Fit { files: Vec<PathBuf> },
    /// Print the score of these weights against the built-in ones
    Duel {
        weights: PathBuf,
        #[arg(long, default_value_t = 200)]
        pairs: u64,
        #[arg(long, default_value_t = 10_000)]
        nodes: u64,
    },
    /// Print how many nodes a second the search visits, on 15×15
    Speed,
}

fn main() -> Result<(), Box<dyn Error>> {
    match Command::parse() {
        Command::Play { seconds, nodes, weights } => {
            let mut engine = training::engine(weights.as_deref().map(read_weights).transpose()?);
            let start = Instant::now();
            while start.elapsed() < Duration::from_secs(seconds) {
                println!("{}", games::play(&mut engine, nodes, rand::random()));
            }
        }
        Command::Fit { files } => {
            let text = files.iter().map(std::fs::read_to_string).collect::<Result<String, _>>()?;
            let weights = fit::fit(&text.lines().map(str::parse).collect::<Result<Vec<_>, _>>()?);
            for row in weights.chunks(training::HIDDEN) {
                println!("{}", row.iter().map(i32::to_string).collect::<Vec<_>>().join(" "));
            }
        }
        Command::Duel { weights, pairs, nodes } => println!("{:.3}", duel(read_weights(&weights)?, pairs, nodes)),
        Command::Speed => println!("{:.0} nodes a second", speed()),
    }
    Ok(())
}

fn read_weights(path: &Path) -> Result<Vec<i32>, Box<dyn Error>> {
    Ok(std::fs::read_to_string(path)?.split_whitespace().map(str::parse).collect::<Result<_, _>>()?)
}

fn duel(weights: Vec<i32>, pairs: u64, nodes: u64) -> f64 {
    let (mut engines, mut points) = ([training::engine(Some(weights)), training::engine(None)], 0.0);
    for seed in 0..pairs {
        let opening = even_opening(&mut engines[1], games::gomoku(), seed);
        for side in 0..2 {
            let mut game = opening.clone();
            while let Some(seat) = game.turn().filter(|_| game.moves().len() < games::MAX_MOVES) {
                let at = engines[seat.index() ^ side].choose(Level::Best, &game, seed, Budget::nodes(nodes));
                games::make_move(&mut game, at.expect("the game goes on"));
            }
            points += match game.outcome() {
                Some(Outcome::Won(seat, _)) => f64::from(seat.index() == side),
                _ => 0.5,
            };
        }
    }
    points / (2 * pairs) as f64
}

fn speed() -> f64 {
    let (mut engine, mut nodes, mut time) = (Engine::default(), 0, Duration::ZERO);
    for seed in 0..10 {
        let (mut game, start) = (even_opening(&mut engine, games::gomoku(), seed), Instant::now());
        while let Some(analysis) = engine.analyse(&game, Budget::nodes(100_000)).filter(|_| game.moves().len() < 30) {
            nodes += analysis.nodes;
            games::make_move(&mut game, analysis.line[0]);
        }
        time += start.elapsed();
    }
    nodes as f64 / time.as_secs_f64()
}
