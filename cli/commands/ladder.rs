//! `oxo ladder`: serves a ladder, and runs the bots of a folder on it.

use std::path::PathBuf;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, ensure};
use oxo_protocol::limits::ROUND_MS;
use oxo_protocol::{Name, System, Tournament};
use oxo_runner::{News, run_ladder};

use crate::class_run::{self, ClassRun, Settings};
use crate::error::usage_error;
use crate::flags::duration;
use crate::flags::hosted_bots::HostedBotFlags;
use crate::flags::server::ServerFlags;
use crate::flags::tournament_terms::TournamentTerms;
use crate::{output, signals};

/// Pair bots by rating again and again, all term
///
/// The bots are those in a folder, which is watched for new versions, and any that enter by the link and stay online.
/// Without --server, this command is the server too. Run it again with the same flags to go on.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder with a file or a folder for each bot
    #[arg(long, value_name = "DIR")]
    bots: Option<PathBuf>,
    /// Where the ladder, its standings and the bots' logs are kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The least time from one round to the next. In a round, each bot plays two games
    #[arg(long, value_name = "TIME", default_value = "10min", value_parser = duration::parse)]
    every: Duration,
    /// Start every game from the empty board, and not from a few random moves
    #[arg(long)]
    no_random_openings: bool,
    /// Your name [default: Organiser]
    #[arg(long)]
    name: Option<Name>,
    #[command(flatten)]
    terms: TournamentTerms,
    #[command(flatten)]
    hosted: HostedBotFlags,
    #[command(flatten)]
    server: ServerFlags,
}

pub(super) async fn run(arguments: Arguments) -> Result<()> {
    let Arguments { bots, out, every, no_random_openings, name, terms, hosted, server } = arguments;
    let (mut request, round_ms) = (terms.request("Ladder")?, every.as_millis() as i64);
    ensure!(ROUND_MS.contains(&round_ms), usage_error("--every must be from a second to a week"));
    (request.system, request.round_ms) = (Some(System::Ladder), Some(round_ms));
    request.opening = Some(!no_random_openings && request.variant.start.is_none());
    bots.as_ref().map(|bots| class_run::read_folder(bots, &out)).transpose()?;

    let stop = signals::shutdown(false)?;
    signals::ignore_sighup()?;
    let settings = Settings {
        bots: bots.as_deref(),
        out: &out,
        organiser: name,
        request,
        hosted: &hosted,
        server: &server,
        needs_port: true,
    };
    let last_round = AtomicU32::new(0);
    let news = move |news: News<'_>| match news {
        News::Progress(ladder) => {
            round_result(ladder).filter(|_| last_round.swap(ladder.rounds, Relaxed) != ladder.rounds)
        }
        news => class_run::describe(&news),
    };
    let mut run = ClassRun::open(settings, &[], move |it| news(it).into_iter().for_each(output::print_status)).await?;
    let play = async {
        run.print_links(true).await?;
        run_ladder(&mut run.organiser, bots.as_deref()).await
    };
    let outcome = tokio::select! {
        ended = play => ended.map(|()| "The ladder has been cancelled. To begin another, give another --out."),
        () = stop => Ok("The ladder is stopped. The same command goes on with it."),
    };
    run.stop().await;
    outcome.map(output::print_status)
}

/// One line about the latest round, once its games are over.
fn round_result(ladder: &Tournament) -> Option<String> {
    let games = Vec::from_iter(ladder.pairings.iter().flat_map(|pairing| &pairing.games));
    let leader =
        ladder.entrants.first().filter(|_| !games.is_empty() && games.iter().all(|game| game.reason.is_some()))?;
    Some(format!(
        "Round {}: {} games. {} leads, rated {}.",
        ladder.rounds,
        games.len(),
        leader.who,
        leader.ladder.as_ref()?.rating
    ))
}
