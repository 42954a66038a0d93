//! `oxo arena`: the arguments and output of a match that `oxo-arena` plays.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use oxo_arena::{Contestant, Results, openings, play_match};
use oxo_engine::Level;
use oxo_rules::{Position, Ruleset, Seat};

use crate::flags::board::{BoardFlags, USUAL_SIZE};
use crate::flags::duration;
use crate::{external_engine, output, progress};

/// The number of pairs of games, unless a flag or a file says otherwise.
const USUAL_PAIRS: usize = 50;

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
    /// One opening on each line, as `h8 i9` or `[[7,7],[8,8]]`. Rows count from the top, or in a .pos file from the
    /// bottom [default: random, and about even]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Also report the first player's score. Games then begin with no opening, unless --openings gives some
    #[arg(long)]
    first_player: bool,
    /// Repeats the openings and, with limits of nodes, the games
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let Arguments { move_time, .. } = arguments;
    let ruleset = arguments.board.ruleset(USUAL_SIZE)?;
    let a = Contestant::new(&arguments.a, move_time, arguments.nodes_a)?;
    let mut contestants = [a, Contestant::new(&arguments.b, move_time, arguments.nodes_b)?];
    if contestants.iter().any(Contestant::is_external) {
        external_engine::check_ruleset(&ruleset)?;
    }

    let seed = arguments.seed.unwrap_or_else(rand::random);
    let openings = openings_of(&arguments, ruleset, seed)?;
    let bar = progress::bar(2 * openings.len() as u64);
    let Results { score, first_player } = play_match(&mut contestants, openings, seed, |score| {
        bar.set_message(score.tally());
        bar.inc(1);
    })?;
    bar.finish_and_clear();

    let report = if arguments.json {
        let mut report = score.json();
        report["first_player"] = first_player.json();
        report.to_string()
    } else {
        let report = format!("{} against {}: {score}", arguments.a, arguments.b);
        if arguments.first_player { format!("{report}\nthe first player: {first_player}") } else { report }
    };
    Ok(output::print_line(report)?)
}

/// The position from which each pair of games is played.
fn openings_of(arguments: &Arguments, ruleset: Ruleset, seed: u64) -> Result<Vec<Position>> {
    let pairs = arguments.pairs.map(|pairs| pairs as usize);
    Ok(match &arguments.openings {
        Some(path) => {
            let all = openings::read(path, &ruleset).with_context(|| path.display().to_string())?;
            all.into_iter().take(pairs.unwrap_or(usize::MAX)).collect()
        }
        None if arguments.first_player => vec![Position::new(ruleset, Seat::FIRST); pairs.unwrap_or(USUAL_PAIRS)],
        None => openings::random(&ruleset, seed).take(pairs.unwrap_or(USUAL_PAIRS)).collect(),
    })
}
