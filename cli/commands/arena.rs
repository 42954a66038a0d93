//! `oxo arena`: the arguments and output of a match that `oxo-arena` plays.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use oxo_arena::{Contestant, Match, Openings, Results, SavedGames, Sprt, openings};
use oxo_engine::Level;
use oxo_protocol::printable;
use oxo_rules::{Position, Ruleset, Seat};
use oxo_submissions::{Sandbox, Submission};

use crate::bot_feedback::{Author, shown};
use crate::error::usage_error;
use crate::flags::board::{BoardFlags, USUAL_SIZE};
use crate::flags::duration;
use crate::flags::sandbox::SandboxFlags;
use crate::program_argument::{require_start, submission_named};
use crate::{external_engine, output, progress, signals};

/// The number of pairs of games, unless a flag or a file says otherwise.
const USUAL_PAIRS: u64 = 50;
/// The same for a match with `--sprt`, which nearly always ends sooner.
const SPRT_PAIRS: u64 = 10_000;
/// The time for a move of a level or an engine, and of a submission, unless a flag says otherwise.
const USUAL_TIMES: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(1)];
/// Where the games of a submission are saved, unless a flag says otherwise.
const USUAL_OUT: &str = "oxo-games";

/// Play two bots, levels or Gomocup engines against each other, from each opening on both sides
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(help = format!("A bot's file or folder, a level ({}), or a Gomocup engine's command", Level::list()))]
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
    /// The time for each move: seconds, or as in 500ms [default: 100ms, or 1 s for a bot's file]
    #[arg(long, value_name = "TIME", value_parser = duration::parse)]
    move_time: Option<Duration>,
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
    /// Save the games in a new numbered folder in this one [default: oxo-games, if a bot's file plays]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

pub(super) async fn run(arguments: Arguments) -> Result<()> {
    let ruleset = arguments.board.ruleset(USUAL_SIZE)?;
    let plan = match_of(&arguments, &ruleset)?;
    let find = |word: &str| if word.parse::<Level>().is_ok() { Ok(None) } else { submission_named(word) };
    let submissions = [find(&arguments.a)?, find(&arguments.b)?];
    let has_submission = submissions.iter().any(Option::is_some);
    let sandbox = has_submission.then(|| arguments.sandbox.sandbox(Vec::new(), true)).transpose()?.map(Arc::new);
    let stop = sandbox.as_ref().map(|it| Arc::clone(&it.stop)).unwrap_or_default();
    let count = u64::from(arguments.jobs).min(plan.pairs);
    let tables = tables(&arguments, &ruleset, count, &stop, sandbox.as_ref().map(|it| (it, &submissions)))?;
    let out = arguments.out.as_deref().or(has_submission.then_some(Path::new(USUAL_OUT)));
    let create =
        |out: &Path| SavedGames::create(out).with_context(|| format!("cannot save games in {}", out.display()));
    let saved = out.map(create).transpose()?;

    let interrupted = signals::shutdown(false)?;
    let mut playing = tokio::task::spawn_blocking({
        let (stop, reports_each_forfeit) = (Arc::clone(&stop), submissions.each_ref().map(Option::is_none));
        move || play(&plan, tables, &stop, saved, reports_each_forfeit)
    });
    let ((results, saved), is_complete) = tokio::select! {
        played = &mut playing => (played?, true),
        () = interrupted => {
            stop.store(true, Relaxed);
            (playing.await?, false)
        }
    };
    if results.score.games() > 0 {
        let saved_games = saved.as_ref().ok().and_then(Option::as_ref);
        let print = if arguments.json { output::print_error } else { output::print_status };
        feedback(&arguments, &submissions, saved_games).into_iter().for_each(|paragraph| print(paragraph + "\n"));
        output::print_line(report(&arguments, &results, has_submission, saved_games))?;
    }
    saved.context("not all games could be saved")?;
    ensure!(is_complete, "interrupted after {} games", results.score.games());
    Ok(())
}

impl Arguments {
    fn time_for(&self, is_submission: bool) -> Duration {
        self.move_time.unwrap_or(USUAL_TIMES[usize::from(is_submission)])
    }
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
    Ok(Match {
        openings,
        pairs,
        seed: arguments.seed.unwrap_or_else(|| rand::random::<u32>().into()),
        sprt: arguments.sprt,
    })
}

/// Starts both contestants `count` times.
fn tables(
    arguments: &Arguments,
    ruleset: &Ruleset,
    count: u64,
    stop: &Arc<AtomicBool>,
    submissions: Option<(&Arc<Sandbox>, &[Option<Submission>; 2])>,
) -> Result<Vec<[Contestant; 2]>> {
    let Arguments { a, b, nodes_a, nodes_b, .. } = arguments;
    let submission = |side: usize| submissions.and_then(|(sandbox, both)| Some((sandbox, both[side].as_ref()?)));
    for (side, (sandbox, submission)) in (0..2).filter_map(|side| Some((side, submission(side)?))) {
        ensure!(
            [nodes_a, nodes_b][side].is_none(),
            usage_error(format!("{} has a time limit, and none of nodes", submission.name))
        );
        require_start(submission, sandbox, ruleset)?;
    }
    let contestant = |side: usize| match submission(side) {
        Some((sandbox, it)) => Ok(Contestant::of_submission(it.clone(), Arc::clone(sandbox), arguments.time_for(true))),
        None => Contestant::new([a, b][side], arguments.time_for(false), *[nodes_a, nodes_b][side], stop),
    };
    let table = |_| Ok([contestant(0)?, contestant(1)?]);
    let mut tables = (0..count).map(table).collect::<Result<Vec<_>>>()?;
    if tables[0].iter().any(Contestant::is_external) {
        external_engine::check_ruleset(ruleset)?;
    }
    for (contestant, name) in tables.iter_mut().flatten().zip([a, b].into_iter().cycle()) {
        contestant.start(ruleset).with_context(|| format!("{name:?} does not start"))?;
    }
    Ok(tables)
}

/// Plays the match, saves its games, and shows its progress on standard error. The first failure to save ends the saving.
fn play(
    plan: &Match,
    tables: Vec<[Contestant; 2]>,
    stop: &AtomicBool,
    saved: Option<SavedGames>,
    reports_each_forfeit: [bool; 2],
) -> (Results, std::io::Result<Option<SavedGames>>) {
    let bar = if plan.sprt.is_some() { progress::spinner("") } else { progress::bar(2 * plan.pairs) };
    let (mut forfeits_shown, mut saved) = (0, Ok(saved));
    let results = plan.play(tables, stop, |Results { score, forfeits, .. }, games| {
        let new = &forfeits[std::mem::replace(&mut forfeits_shown, forfeits.len())..];
        for forfeit in new.iter().filter(|it| reports_each_forfeit[it.contestant]) {
            bar.suspend(|| output::print_error(printable(&forfeit.to_string())));
        }
        if let Ok(Some(folder)) = &mut saved
            && let Err(error) = games.iter().try_for_each(|it| folder.add(it, &oxo_terminal::result_text(&it.record())))
        {
            saved = Err(error);
        }
        let test = plan.sprt.map(|test| format!(", {}", test.judge(score).brief()));
        bar.set_message(score.tally() + &test.unwrap_or_default());
        bar.inc(2);
    });
    (results, saved)
}

/// What each submission's author can learn from the match, and where its games are.
fn feedback(arguments: &Arguments, submissions: &[Option<Submission>; 2], saved: Option<&SavedGames>) -> Vec<String> {
    let Some(SavedGames { folder, lessons, .. }) = saved else { return Vec::new() };
    let (words, move_time) = ([&arguments.a, &arguments.b], arguments.time_for(true));
    let author = |contestant: usize| Author { bot: words[contestant].as_ref(), contestant, move_time };
    let sides = (0..2).filter(|&side| submissions[side].is_some());
    let paragraphs = sides.flat_map(|side| author(side).paragraphs(&lessons[side]));
    paragraphs.chain([format!("The games are in {}.", shown(folder))]).collect()
}

/// With `has_verdict`, the last line says in plain words who won.
fn report(arguments: &Arguments, results: &Results, has_verdict: bool, saved: Option<&SavedGames>) -> String {
    let Results { score, first_player, forfeits } = results;
    let forfeited = [0, 1].map(|contestant| forfeits.iter().filter(|it| it.contestant == contestant).count());
    let test = arguments.sprt.map(|test| test.judge(score));
    if arguments.json {
        let mut report = score.json();
        (report["first_player"], report["forfeits"]) = (first_player.json(), forfeited.into());
        report["sprt"] = test.map(|test| test.json()).into();
        saved.into_iter().for_each(|saved| report["saved_in"] = saved.folder.to_string_lossy().into());
        return report.to_string();
    }
    let lines = [
        Some(format!("{} against {}: {score}", arguments.a, arguments.b)),
        (forfeited != [0, 0]).then(|| format!("forfeits: {} by A, {} by B", forfeited[0], forfeited[1])),
        arguments.first_player.then(|| format!("the first player: {first_player}")),
        test.map(|test| format!("the sequential test: {test}")),
        has_verdict.then(|| score.verdict([&printable(&arguments.a), &printable(&arguments.b)])),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
