//! Runs a ladder: it watches a folder for new submissions and new versions, and keeps the standings on disk.
//!
//! The folder is polled, because a class's folder is often a network share, which reports no changes.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use oxo_protocol::{Name, PlayerId, Request, SetVersion};
use oxo_submissions::{Fault, Folder, Submission};
use tokio::time::MissedTickBehavior;

use crate::organiser::{News, Organiser};
use crate::player::SubmissionPlayer;
use crate::results::Results;

/// How often the folder is looked at. A change is taken once two looks agree, so that a file is not read half written.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// A submission that is, or was, in the folder.
#[derive(Default)]
struct Watched {
    /// Its fingerprint at the last look, and when it was last taken in. Each is `None` if it was not there.
    seen: Option<u64>,
    taken: Option<u64>,
    entrant: Option<(PlayerId, Arc<SubmissionPlayer>)>,
}

struct Watcher {
    watched: HashMap<Name, Watched>,
    results: Results,
    /// Whether the last look failed, which is reported only once.
    is_unreadable: bool,
}

/// Runs until the ladder is cancelled.
pub async fn run_ladder(organiser: &mut Organiser, folder: Option<&Path>) -> Result<()> {
    let mut watcher = Watcher { watched: HashMap::new(), results: Results::new(HashMap::new()), is_unreadable: false };
    let mut poll = tokio::time::interval(POLL_INTERVAL);
    poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
    if !organiser.tournament.summary.status.is_over() {
        organiser.enter_yardsticks().await?;
    }
    (organiser.news)(News::Progress(&organiser.tournament));
    while !organiser.tournament.summary.status.is_over() {
        tokio::select! {
            changed = organiser.next_change() => {
                changed?;
                // A log names the file of a forfeited game. The others stay only in the database.
                watcher.results.save_new_games(organiser, |game| game.detail.is_some()).await?;
                // The file may be open in a spreadsheet, which is no reason to stop the ladder.
                watcher.results.write_standings(organiser).unwrap_or_else(|error| (organiser.news)(News::Warning(error)));
                (organiser.news)(News::Progress(&organiser.tournament));
            }
            _ = poll.tick(), if folder.is_some() => watcher.look(organiser, folder.expect("the branch has a folder")).await?,
        }
    }
    Ok(())
}

impl Watcher {
    async fn look(&mut self, organiser: &mut Organiser, folder: &Path) -> Result<()> {
        let read = Folder::read(folder, &organiser.out.path);
        let was_unreadable = std::mem::replace(&mut self.is_unreadable, read.is_err());
        let submissions = match read {
            Ok(found) => found.submissions,
            Err(_) if was_unreadable => return Ok(()),
            Err(error) => {
                (organiser.news)(News::Warning(anyhow!(
                    "cannot read {}, so the bots stay as they are: {error}",
                    folder.display()
                )));
                return Ok(());
            }
        };
        submissions.iter().for_each(|it| _ = self.watched.entry(it.name.clone()).or_default());
        let mut names = Vec::from_iter(self.watched.keys().cloned());
        names.sort_by_key(Name::to_string);
        for name in names {
            let submission = submissions.iter().find(|it| it.name == name);
            let (watched, fingerprint) =
                (self.watched.entry(name).or_default(), submission.map(Submission::fingerprint));
            let is_settled = std::mem::replace(&mut watched.seen, fingerprint) == fingerprint;
            if !is_settled || std::mem::replace(&mut watched.taken, fingerprint) == fingerprint {
                continue;
            }
            match (submission, &watched.entrant) {
                (Some(submission), _) => take_in(organiser, submission, watched, &mut self.results).await?,
                (None, &Some((player, _))) => {
                    organiser.host(player, Some(Fault::crashed("it is no longer in the folder").public())).await?;
                }
                (None, None) => {}
            }
        }
        Ok(())
    }
}

/// Enters a new submission, or switches an entrant to its new version. One that cannot start is not paired.
async fn take_in(
    organiser: &mut Organiser,
    submission: &Submission,
    watched: &mut Watched,
    results: &mut Results,
) -> Result<()> {
    let accepted = organiser.accept(submission);
    let fault = organiser.check(&accepted).await;
    // The bot's own connection is busy playing, so this one is for the requests here.
    let mut connection = organiser.sign_in_bot(&submission.name, &format!("name: {}", submission.name)).await?;
    let player = connection.welcome().who.player;
    if let Some((_, strategy)) = &watched.entrant {
        accepted.copy.iter().filter(|_| fault.is_none()).for_each(|(copy, _)| strategy.replace(copy.clone()));
        organiser.host(player, fault.clone()).await?;
    } else {
        let playing = organiser.sign_in_bot(&submission.name, &format!("name: {}", submission.name)).await?;
        let strategy = organiser.player_for(&accepted);
        organiser.enter(playing, Arc::clone(&strategy) as _, fault.clone()).await?;
        watched.entrant = Some((player, strategy));
    }
    let (Ok((_, version)), None) = (accepted.copy, fault) else { return Ok(()) };
    match connection.ask(Request::SetVersion(SetVersion::new(organiser.id(), version.clone()))).await {
        Ok(_) => (organiser.news)(News::NewVersion(&submission.name, &version)),
        Err(oxo_client::Error::Refused(refusal)) => {
            (organiser.news)(News::Warning(anyhow!(
                "the version of {} is not marked: {}",
                submission.name,
                refusal.message
            )));
        }
        Err(error) => return Err(error.into()),
    }
    results.files.insert(player, [submission.file_name(), version]);
    Ok(())
}
