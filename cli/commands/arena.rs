//! `oxo arena`: the arguments and output of a match that `oxo-arena` plays.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use oxo_arena::{Contestant, openings, play_match};
use oxo_engine::Level;

use crate::flags::board::{BoardFlags, USUAL_SIZE};
use crate::flags::duration;
use crate::{external_engine, output, progress};

/// Play two levels or Gomocup engines against each other, from each opening on both sides
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(help = format!("A level ({}), or an engine's command", Level::list()))]
    a: String,
    /// Its opponent
    b: String,
    /// How many openings to play [default: 50, or all in --openings]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pairs: Option<u32>,
    /// The time for each move: seconds, or as in 500ms
    #[arg(long, value_name = "TIME", default_value = "100ms", value_parser = duration::parse)]
    move_time: Duration,
    /// Nodes for each of A's moves, in place of the time
    #[arg(long, value_name = "N")]
    nodes_a: Option<u64>,
    /// Nodes for each of B's moves, in place of the time
    #[arg(long, value_name = "N")]
    nodes_b: Option<u64>,
    #[command(flatten)]
    board: BoardFlags,
    /// One opening on each line, as `h8 i9` or `[[7,7],[8,8]]` [default: random, and about even]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Repeats the openings and, with limits of nodes, the games
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let Arguments { pairs, move_time, .. } = arguments;
    let rules = arguments.board.ruleset(USUAL_SIZE)?.rules();
    let seed = arguments.seed.unwrap_or_else(rand::random);
    let mut openings = match &arguments.openings {
        Some(path) => openings::read(path, rules).with_context(|| path.display().to_string())?,
        None => openings::random(rules, seed).take(pairs.unwrap_or(50) as usize).collect(),
    };
    openings.truncate(pairs.map_or(usize::MAX, |pairs| pairs as usize));

    let a = Contestant::new(&arguments.a, move_time, arguments.nodes_a)?;
    let mut contestants = [a, Contestant::new(&arguments.b, move_time, arguments.nodes_b)?];
    if contestants.iter().any(Contestant::is_external) {
        external_engine::check_ruleset(&rules.into())?;
    }
    let bar = progress::bar(2 * openings.len() as u64);
    let score = play_match(&mut contestants, openings, seed, |score| {
        bar.set_message(score.tally());
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    let [a, b] = [&arguments.a, &arguments.b];
    let report = if arguments.json { score.json().to_string() } else { format!("{a} against {b}: {score}") };
    Ok(output::print_line(report)?)
}
