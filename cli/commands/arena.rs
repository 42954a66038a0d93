//! `oxo arena`: the arguments and output of a match that `oxo-arena` plays.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use oxo_arena::{Contestant, Match, Openings, Results, Sprt, openings};
use oxo_engine::Level;
use oxo_protocol::printable;
use oxo_rules::{Position, Ruleset, Seat};

use crate::flags::board::{BoardFlags, USUAL_SIZE};
use crate::flags::duration;
use crate::{external_engine, output, progress, signals};

/// The number of pairs of games, unless a flag or a file says otherwise.
const USUAL_PAIRS: u64 = 50;
/// The same for a match with `--sprt`, which nearly always ends sooner.
const SPRT_PAIRS: u64 = 10_000;

/// Play two levels or Gomocup engines against each other, from each opening on both sides
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(help = format!("A level ({}), or an engine's command", Level::list()))]
    a: String,
    /// Its opponent
    b: String,
    /// How many openings to play [default: 50, or all in --openings, or up to 10000 with --sprt]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pairs: Option<u32>,
    /// Stop as soon as it is clear which of two leads of A, in Elo, fits the results better: for example 0,20
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// How many games to play side by side, each with its own two engines. With timed moves, use no more than there are cores
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,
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
    /// One opening on each line, as `h8 i9`, `[[7,7],[8,8]]` or Gomocup's offsets `0,0, 1,1`. Rows count from the top,
    /// or in a .pos file from the bottom [default: random, and about even]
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

pub(super) async fn run(arguments: Arguments) -> Result<()> {
    let ruleset = arguments.board.ruleset(USUAL_SIZE)?;
    let plan = match_of(&arguments, &ruleset)?;
    let stop = Arc::new(AtomicBool::new(false));
    let tables = tables(&arguments, &ruleset, u64::from(arguments.jobs).min(plan.pairs), &stop)?;

    let interrupted = signals::shutdown(false)?;
    let mut playing = tokio::task::spawn_blocking({
        let stop = Arc::clone(&stop);
        move || play(&plan, tables, &stop)
    });
    let (results, is_complete) = tokio::select! {
        results = &mut playing => (results?, true),
        () = interrupted => {
            stop.store(true, Relaxed);
            (playing.await?, false)
        }
    };
    if results.score.games() > 0 {
        output::print_line(report(&arguments, &results))?;
    }
    ensure!(is_complete, "interrupted after {} games", results.score.games());
    Ok(())
}

fn match_of(arguments: &Arguments, ruleset: &Ruleset) -> Result<Match> {
    let asked = arguments.pairs.map(u64::from);
    let usual = asked.unwrap_or(if arguments.sprt.is_some() { SPRT_PAIRS } else { USUAL_PAIRS });
    let (pairs, openings) = match &arguments.openings {
        Some(path) => {
            let all = openings::read(path, ruleset).with_context(|| path.display().to_string())?;
            let count = all.len() as u64;
            if let Some(asked) = asked.filter(|&asked| asked > count) {
                output::print_error(format!(
                    "only {count} of {asked} pairs are played, because the file has no more openings"
                ));
            }
            (asked.unwrap_or(count).min(count), Openings::Listed(all))
        }
        None if arguments.first_player => (usual, Openings::Listed(vec![Position::new(ruleset.clone(), Seat::FIRST)])),
        None => (usual, Openings::Random(ruleset.clone())),
    };
    Ok(Match { openings, pairs, seed: arguments.seed.unwrap_or_else(rand::random), sprt: arguments.sprt })
}

/// Starts both contestants `count` times.
fn tables(
    arguments: &Arguments,
    ruleset: &Ruleset,
    count: u64,
    stop: &Arc<AtomicBool>,
) -> Result<Vec<[Contestant; 2]>> {
    let Arguments { a, b, move_time, nodes_a, nodes_b, .. } = arguments;
    let table =
        |_| Ok([Contestant::new(a, *move_time, *nodes_a, stop)?, Contestant::new(b, *move_time, *nodes_b, stop)?]);
    let mut tables = (0..count).map(table).collect::<Result<Vec<_>>>()?;
    if tables[0].iter().any(Contestant::is_external) {
        external_engine::check_ruleset(ruleset)?;
    }
    for (contestant, name) in tables.iter_mut().flatten().zip([a, b].into_iter().cycle()) {
        contestant.start(ruleset).with_context(|| format!("{name:?} does not start"))?;
    }
    Ok(tables)
}

/// Plays the match, and shows its progress and each forfeit on standard error.
fn play(plan: &Match, tables: Vec<[Contestant; 2]>, stop: &AtomicBool) -> Results {
    let bar = if plan.sprt.is_some() { progress::spinner("") } else { progress::bar(2 * plan.pairs) };
    let mut forfeits_shown = 0;
    plan.play(tables, stop, |Results { score, forfeits, .. }| {
        for forfeit in &forfeits[std::mem::replace(&mut forfeits_shown, forfeits.len())..] {
            bar.suspend(|| output::print_error(printable(&forfeit.to_string())));
        }
        let test = plan.sprt.map(|test| format!(", {}", test.judge(score).brief()));
        bar.set_message(score.tally() + &test.unwrap_or_default());
        bar.inc(2);
    })
}

fn report(arguments: &Arguments, Results { score, first_player, forfeits }: &Results) -> String {
    let forfeited = [0, 1].map(|contestant| forfeits.iter().filter(|it| it.contestant == contestant).count());
    let test = arguments.sprt.map(|test| test.judge(score));
    if arguments.json {
        let mut report = score.json();
        (report["first_player"], report["forfeits"]) = (first_player.json(), forfeited.into());
        report["sprt"] = test.map(|test| test.json()).into();
        return report.to_string();
    }
    let lines = [
        Some(format!("{} against {}: {score}", arguments.a, arguments.b)),
        (forfeited != [0, 0]).then(|| format!("forfeits: {} by A, {} by B", forfeited[0], forfeited[1])),
        arguments.first_player.then(|| format!("the first player: {first_player}")),
        test.map(|test| format!("the sequential test: {test}")),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
