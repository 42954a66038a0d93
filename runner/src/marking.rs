//! Runs a folder of submissions through a tournament, from the check of each to the results.

use std::collections::HashMap;
use std::pin::pin;

use anyhow::{Result, ensure};
use futures::future::join_all;
use oxo_protocol::{InTournament, Request, TournamentStatus};
use oxo_submissions::Submission;

use crate::organiser::{News, Organiser};
use crate::results::Results;

/// The tournament starts once it has `start_at` entrants, or when `go` completes. The results are in the folder when
/// this returns.
pub async fn run_to_the_end(
    organiser: &mut Organiser,
    submissions: &[Submission],
    start_at: usize,
    go: impl Future<Output = ()>,
) -> Result<()> {
    let mut results = Results::new(enter_all(organiser, submissions).await?);
    let (mut go, mut may_start) = (pin!(go), false);
    loop {
        (organiser.news)(News::Progress(&organiser.tournament));
        results.save_new_games(organiser, |_| true).await?;
        let (status, entrants) = (organiser.tournament.summary.status, organiser.tournament.entrants.len());
        if status.is_over() {
            results.write_standings(organiser).and_then(|()| results.write_games(organiser))?;
            ensure!(status == TournamentStatus::Finished, "the tournament was cancelled; its results so far are saved");
            return Ok(());
        }
        if status == TournamentStatus::Open && entrants >= 2 && (may_start || entrants >= start_at) {
            let start = Request::StartTournament(InTournament::new(organiser.id()));
            organiser.connection.ask(start).await?;
        }
        tokio::select! {
            changed = organiser.next_change() => changed?,
            () = &mut go, if !may_start => may_start = true,
        }
    }
}

/// Checks and enters the submissions and the yardsticks. Returns each bot's file name and version.
async fn enter_all(
    organiser: &mut Organiser,
    submissions: &[Submission],
) -> Result<HashMap<oxo_protocol::PlayerId, [String; 2]>> {
    let accepted = Vec::from_iter(submissions.iter().map(|it| organiser.accept(it)));
    let status = organiser.tournament.summary.status;
    // A run that is resumed keeps the outcome of its first check.
    let checks = accepted.iter().filter(|_| status == TournamentStatus::Open).map(|it| organiser.check(it));
    let mut faults = join_all(checks).await.into_iter();
    let mut files = HashMap::new();
    for accepted in &accepted {
        let file_name = accepted.original.file_name();
        let connection = organiser.sign_in_bot(&accepted.original.name, &format!("file: {file_name}")).await?;
        let player = connection.welcome().who.player;
        files.insert(player, [file_name, accepted.copy.as_ref().map(|it| it.1.clone()).unwrap_or_default()]);
        if !status.is_over() {
            let known = organiser.tournament.entrants.iter().find(|it| it.who.player == player);
            let fault = faults.next().unwrap_or_else(|| known.and_then(|it| it.fault.clone()));
            organiser.enter(connection, organiser.player_for(accepted), fault).await?;
        }
    }
    if !status.is_over() {
        organiser.enter_yardsticks().await?;
    }
    Ok(files)
}
