//! `oxo tournament --bots DIR --out DIR`: its progress and its last words. `oxo-runner` does the work.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Result, anyhow, ensure};
use indicatif::ProgressBar;
use oxo_protocol::{Entrant, Tournament, TournamentStatus};
use oxo_runner::{News, run_to_the_end};
use tokio::sync::oneshot;

use super::Arguments;
use crate::bot_feedback::shown;
use crate::class_run::{self, ClassRun, Settings};
use crate::error::usage_error;
use crate::{output, progress, signals};

pub(super) async fn run(arguments: &Arguments, bots: &Path, out: &Path) -> Result<()> {
    let (request, submissions) = (arguments.request()?, class_run::read_folder(bots, out)?);
    let own = submissions.len() + HashSet::<_>::from_iter(&arguments.hosted.yardsticks).len();
    let (most, takes_entries) =
        (arguments.max_entrants(), arguments.wait || arguments.start_at.map(usize::from) > Some(own));
    let too_few = format!(
        "a tournament needs two entrants, and {} has {own}. Add --yardsticks easy, or --wait for others",
        shown(bots)
    );
    ensure!(own >= 2 || takes_entries, usage_error(too_few));
    ensure!(own <= most, usage_error(format!("there are {own} bots, and this --system takes at most {most}")));

    let stop = signals::shutdown(true)?;
    let (organiser, hosted, server) = (arguments.name.clone(), &arguments.hosted, &arguments.server);
    let settings = Settings { bots: Some(bots), out, organiser, request, hosted, server, needs_port: takes_entries };
    let bar = progress::bar(0);
    let mut run = ClassRun::open(settings, &submissions, show_news(bar.clone(), own.max(1), arguments.wait)).await?;
    let start_at = arguments.start_at.map_or(if arguments.wait { usize::MAX } else { own }, usize::from);
    let play = async {
        let status = run.organiser.tournament.summary.status;
        match status {
            TournamentStatus::Open => {}
            TournamentStatus::Running => output::print_status("This run goes on where it was."),
            _ => output::print_status("This run is over already. For a new one, give another --out."),
        }
        run.print_links(takes_entries && status == TournamentStatus::Open).await?;
        run_to_the_end(&mut run.organiser, &submissions, start_at, enter_key(arguments.wait)).await
    };
    let outcome = tokio::select! {
        ended = play => ended,
        () = stop => Err(anyhow!("interrupted. The same command goes on where it was")),
    };
    bar.finish_and_clear();
    let tournament = run.organiser.tournament.clone();
    run.stop().await;
    outcome?;
    let files = format!("{} has standings.csv, games.csv, the games, and each bot's log.", shown(out));
    Ok(output::print_line(format!("\n{}\n{files}\n{}", table(&tournament), winners(&tournament)))?)
}

/// Completes when a line is typed, or when the input ends. Unless it `is_wanted`, it never does.
async fn enter_key(is_wanted: bool) {
    if !is_wanted {
        return std::future::pending().await;
    }
    let (typed, line) = oneshot::channel();
    // A task of the runtime that waits for input would keep the process from exiting.
    std::thread::spawn(move || typed.send(std::io::stdin().lines().next()));
    let _ = line.await;
}

/// Entries are reported once the `own` bots are in.
fn show_news(bar: ProgressBar, own: usize, waits_for_key: bool) -> impl Fn(News<'_>) {
    let last_count = Mutex::new(0);
    move |news| match news {
        News::Progress(tournament) if tournament.summary.status == TournamentStatus::Open => {
            let count = tournament.entrants.len();
            if std::mem::replace(&mut *last_count.lock().expect("nothing panics with the lock"), count) != count
                && count >= own
            {
                output::print_status(format!(
                    "{count} have entered.{}",
                    if waits_for_key { " Press Enter to start." } else { "" }
                ));
            }
        }
        News::Progress(Tournament { entrants, pairings, rounds, .. }) => {
            let games = pairings.iter().flat_map(|pairing| &pairing.games);
            bar.set_length(u64::from(*rounds) * (entrants.len() as u64 / 2) * 2);
            bar.set_position(games.filter(|game| game.reason.is_some()).count() as u64);
        }
        news => bar.suspend(|| class_run::describe(&news).into_iter().for_each(output::print_error)),
    }
}

/// The name comes last, so that the columns line up in any script.
fn table(tournament: &Tournament) -> String {
    let row = |entrant: &Entrant| {
        let Entrant { rank, who, points, tally, forfeits, forfeit_wins, fault, .. } = entrant;
        let (by_play, lost) = (tally.wins - u64::from(*forfeit_wins), tally.losses - u64::from(*forfeits));
        let note = fault.as_ref().map(|fault| format!(" (could not start: {})", fault.detail)).unwrap_or_default();
        format!(
            "{rank:4} {:>6} {by_play:4} {forfeit_wins:11} {:6} {lost:5} {forfeits:10}  {who}{note}\n",
            points.to_string(),
            tally.draws
        )
    };
    let heading = "Rank Points  Won  By forfeit  Drawn  Lost  Forfeited  Name\n";
    tournament.entrants.iter().map(row).fold(heading.into(), |table: String, row| table + &row)
}

fn winners(tournament: &Tournament) -> String {
    match Vec::from_iter(tournament.entrants.iter().filter(|it| it.rank == 1)).as_slice() {
        [first, ..] if first.points.quarters == 0 => "Nobody won a game.".into(),
        [winner] => format!("{} won.", winner.who),
        all => format!("{} share first place.", Vec::from_iter(all.iter().map(|it| it.who.to_string())).join(", ")),
    }
}
