//! Keeps the list of challenges to the user up to date, with whether each challenger is online.

use std::time::Duration;

use oxo_client::Locate;
use oxo_protocol::{EndReason, GameFilter, GameSummary, Profile, ProfileQuery, Reply, Request, Status};
use tokio::time::Instant;

use super::Controller;
use crate::error::Error;
use crate::lobby::challenge::Challenge;
use crate::lobby::frontend::Frontend;
use crate::text;

/// How often the challengers' profiles are fetched. No notice says when a player comes or goes.
const CHECK_INTERVAL: Duration = Duration::from_secs(10);
/// How many of the newest challengers are checked, so that a long list does not use up the user's rate limit.
const MAX_CHECKED: usize = 5;

impl<L: Locate + Clone, F: Frontend> Controller<'_, L, F> {
    pub(super) async fn fetch_challenges(&mut self) -> Result<(), Error> {
        let games = self.session.list_games(Some(GameFilter::Challenges), None).await?.games;
        self.challenges = games.into_iter().map(Challenge::new).collect();
        for request in self.start_challenger_check() {
            if let Ok(Reply::Profile(profile)) = self.request(request).await {
                self.apply_challenger_profile(&profile);
            }
        }
        Ok(())
    }

    /// Asks for the challengers' profiles. The replies go to [`Self::apply_challenger_profile`].
    pub(super) fn check_challengers(&mut self) {
        for request in self.start_challenger_check() {
            self.session.connection.send(request);
        }
    }

    /// Schedules the next check, and returns the requests for this one.
    fn start_challenger_check(&mut self) -> Vec<Request> {
        self.next_challenger_check = Instant::now() + CHECK_INTERVAL;
        let challengers = self.challenges.iter().take(MAX_CHECKED).filter_map(Challenge::challenger);
        challengers.map(|player| Request::Profile(ProfileQuery::new(Some(player.0.to_string())))).collect()
    }

    pub(super) fn apply_challenger_profile(&mut self, profile: &Profile) {
        for challenge in self.challenges.iter_mut().filter(|it| it.challenger() == Some(profile.who.player)) {
            challenge.is_challenger_offline = !profile.online;
        }
    }

    /// Adds a new challenge, or removes one that has ended. Returns a message if the challenger has taken it back.
    pub(super) fn apply_challenge(&mut self, game: GameSummary) -> Option<String> {
        let was_listed = self.challenges.extract_if(.., |other| other.game.game == game.game).count() > 0;
        if game.status == Status::Waiting {
            self.challenges.insert(0, Challenge::new(game));
            return None;
        }
        let challenger = &game.seats.first()?.as_ref()?.who;
        (was_listed && game.reason == Some(EndReason::Discarded))
            .then(|| format!("{} has taken their challenge back.", text::label(challenger)))
    }
}
