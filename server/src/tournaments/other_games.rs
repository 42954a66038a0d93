//! Makes a person's next tournament game wait while they finish a timed game elsewhere, which they would otherwise have
//! to leave and lose.

use std::collections::HashMap;

use oxo_protocol::{GameId, PlayerId};

use crate::common::constants::{OTHER_GAME_POLL, SLOW_CLOCK};
use crate::common::uptime::Uptime;
use crate::domain::room::TimeControl;
use crate::store::{Reader, Store, StoreError};

/// The people who were in other games when their next game here was due.
#[derive(Default)]
pub(super) struct OtherGames(HashMap<PlayerId, Wait>);

struct Wait {
    /// The games that are waited for. One that starts later is not added, or an entrant could hold the tournament up for
    /// ever with rematches.
    games: Vec<GameId>,
    next_check: Uptime,
}

impl OtherGames {
    pub(super) fn is_waiting_for(&self, player: PlayerId) -> bool {
        self.0.get(&player).is_some_and(|wait| !wait.games.is_empty())
    }

    /// Starts to wait for those of `people` who are in other games. Returns whether there are any.
    pub(super) async fn start_waiting(&mut self, store: &Store, people: Vec<PlayerId>) -> Result<bool, StoreError> {
        let unchecked = Vec::from_iter(people.iter().copied().filter(|player| !self.0.contains_key(player)));
        let next_check = store.clock.now() + OTHER_GAME_POLL;
        let busy = urgent_games(store, unchecked).await?.into_iter().filter(|(_, games)| !games.is_empty());
        self.0.extend(busy.map(|(player, games)| (player, Wait { games, next_check })));
        let must_wait = people.iter().any(|&player| self.is_waiting_for(player));
        if !must_wait {
            // Their games here are about to begin, so the next ones may wait again.
            people.iter().for_each(|player| _ = self.0.remove(player));
        }
        Ok(must_wait)
    }

    /// Drops the games that have ended, and returns the people who have no more to finish.
    pub(super) async fn poll(&mut self, store: &Store) -> Result<Vec<PlayerId>, StoreError> {
        let (now, mut freed) = (store.clock.now(), Vec::new());
        let due = self.0.iter().filter(|(_, wait)| !wait.games.is_empty() && wait.next_check <= now);
        for (player, running) in urgent_games(store, due.map(|(&player, _)| player).collect()).await? {
            let Some(wait) = self.0.get_mut(&player) else { continue };
            wait.games.retain(|game| running.contains(game));
            wait.next_check = now + OTHER_GAME_POLL;
            freed.extend(wait.games.is_empty().then_some(player));
        }
        Ok(freed)
    }
}

/// Each player's games in which a clock is running that they could not leave for the length of another game.
async fn urgent_games(store: &Store, players: Vec<PlayerId>) -> Result<Vec<(PlayerId, Vec<GameId>)>, StoreError> {
    if players.is_empty() {
        return Ok(Vec::new());
    }
    let now = store.clock.now();
    let of_player = move |db: Reader<'_>, player| {
        let mut urgent = Vec::new();
        for (game, deadline) in db.games_with_running_clock(player)? {
            let is_near = deadline < db.room_uptime(game.room)?.unwrap_or(now) + SLOW_CLOCK;
            if is_near && !game.listing.clock.is_some_and(TimeControl::is_slow) {
                urgent.push(GameId { room: game.room, number: Some(game.listing.number) });
            }
        }
        Ok((player, urgent))
    };
    store.read_for_play(move |db| players.into_iter().map(|player| of_player(db, player)).collect()).await
}
