//! Runs a ladder: it watches a folder for new submissions and new versions, and keeps the standings on disk.
//!
//! The folder is polled, because a class's folder is often a network share, which reports no changes.

use std::collections::HashMap;
use std::mem::replace;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use futures::future::join_all;
use oxo_protocol::{BotFault, Name, PlayerId, Request, SetVersion};
use oxo_submissions::{Fault, Folder};
use tokio::time::{Instant, MissedTickBehavior, interval_at};

use crate::organiser::{Accepted, News, Organiser};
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
    let mut poll = interval_at(Instant::now() + POLL_INTERVAL, POLL_INTERVAL);
    poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
    if !organiser.tournament.summary.status.is_over() {
        watcher.look(organiser, folder, true).await?;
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
            _ = poll.tick() => watcher.look(organiser, folder, false).await?,
        }
    }
    Ok(())
}

impl Watcher {
    async fn look(&mut self, organiser: &mut Organiser, folder: Option<&Path>, is_first: bool) -> Result<()> {
        let Some(folder) = folder else { return Ok(()) };
        let read = Folder::read(folder, &organiser.out.path);
        let was_unreadable = replace(&mut self.is_unreadable, read.is_err());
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
        let mut changed = Vec::new();
        for submission in &submissions {
            let (watched, fingerprint) =
                (self.watched.entry(submission.name.clone()).or_default(), submission.fingerprint());
            // At the start there is no earlier look to compare with, and nobody should miss the first round.
            watched.seen = if is_first { Some(fingerprint) } else { watched.seen };
            changed.extend(watched.has_changed_to(Some(fingerprint)).then(|| organiser.accept(submission)));
        }
        for (name, watched) in &mut self.watched {
            if submissions.iter().all(|it| it.name != *name)
                && watched.has_changed_to(None)
                && let Some((player, _)) = watched.entrant
            {
                organiser.host(player, Some(Fault::crashed("it is no longer in the folder").public())).await?;
            }
        }
        let faults = join_all(changed.iter().map(|accepted| organiser.check(accepted))).await;
        for (accepted, fault) in changed.into_iter().zip(faults) {
            let watched = self.watched.entry(accepted.original.name.clone()).or_default();
            take_in(organiser, accepted, fault, watched, &mut self.results).await?;
        }
        Ok(())
    }
}

impl Watched {
    /// Records a look. Returns whether it shows a change that the look before it showed too.
    fn has_changed_to(&mut self, fingerprint: Option<u64>) -> bool {
        replace(&mut self.seen, fingerprint) == fingerprint && replace(&mut self.taken, fingerprint) != fingerprint
    }
}

/// Enters a new submission, or switches an entrant to its new version. One that cannot start is not paired.
async fn take_in(
    organiser: &mut Organiser,
    accepted: Accepted,
    fault: Option<BotFault>,
    watched: &mut Watched,
    results: &mut Results,
) -> Result<()> {
    let submission = &accepted.original;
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
    let (Ok((_, version)), None) = (accepted.copy.clone(), fault) else { return Ok(()) };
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
