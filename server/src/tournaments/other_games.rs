//! Makes a person's next tournament game wait while they play a timed game against somebody elsewhere, which they
//! would otherwise have to leave and lose.

use std::collections::HashMap;

use oxo_protocol::PlayerId;

use crate::common::constants::{OTHER_GAME_POLL, OTHER_GAME_WAIT};
use crate::common::uptime::Uptime;
use crate::domain::room::{Listing, PlayerKind, TimeControl};
use crate::players::Players;
use crate::store::{Reader, Store, StoreError};

/// The people who were in other games when their next game here was due.
#[derive(Default)]
pub(super) struct OtherGames(HashMap<PlayerId, Wait>);

struct Wait {
    is_busy: bool,
    next_check: Uptime,
    /// When the tournament stops waiting, so that no entrant can hold it up for ever.
    deadline: Uptime,
}

impl OtherGames {
    pub(super) fn is_waiting_for(&self, player: PlayerId) -> bool {
        self.0.get(&player).is_some_and(|wait| wait.is_busy)
    }

    /// Starts to wait for those of `people` who are in other games. Returns whether there are any.
    pub(super) async fn start_waiting(
        &mut self,
        store: &Store,
        players: &Players,
        people: Vec<PlayerId>,
    ) -> Result<bool, StoreError> {
        self.check(store, players, people.clone()).await?;
        let must_wait = people.iter().any(|&player| self.is_waiting_for(player));
        if !must_wait {
            // Their games here are about to begin, so the next ones may wait again.
            people.iter().for_each(|player| _ = self.0.remove(player));
        }
        Ok(must_wait)
    }

    /// Checks on the people who are waited for, and returns those who are now free.
    pub(super) async fn poll(&mut self, store: &Store, players: &Players) -> Result<Vec<PlayerId>, StoreError> {
        let now = store.clock.now();
        let mut due =
            Vec::from_iter(self.0.iter().filter(|(_, it)| it.is_busy && it.next_check <= now).map(|it| *it.0));
        self.check(store, players, due.clone()).await?;
        due.retain(|&player| !self.is_waiting_for(player));
        Ok(due)
    }

    /// Finds out which of `people` are busy. Nobody who is offline is.
    async fn check(&mut self, store: &Store, players: &Players, people: Vec<PlayerId>) -> Result<(), StoreError> {
        if people.is_empty() {
            return Ok(());
        }
        let read = move |db: Reader<'_>| {
            let is_playing =
                |player| Ok(db.games_with_running_clock(player)?.iter().any(|it| is_urgent(&it.listing, player)));
            people.into_iter().map(|player| is_playing(player).map(|it| (player, it))).collect()
        };
        let (found, now): (Vec<_>, _) = (store.read_for_play(read).await?, store.clock.now());
        for (player, is_playing) in found {
            let deadline = self.0.get(&player).map(|wait| wait.deadline);
            if is_playing || deadline.is_some() {
                let deadline = deadline.unwrap_or(now + OTHER_GAME_WAIT);
                let is_busy = is_playing && now < deadline && players.is_online(player);
                self.0.insert(player, Wait { is_busy, next_check: now + OTHER_GAME_POLL, deadline });
            }
        }
        Ok(())
    }
}

/// Whether `player` would lose a game with a running clock to another player, by leaving it for a tournament game.
fn is_urgent(game: &Listing, player: PlayerId) -> bool {
    let has_opponent = game.seats.iter().flatten().any(|it| it.player != player && it.kind != PlayerKind::Computer);
    has_opponent && !game.clock.is_some_and(TimeControl::is_slow)
}
