//! Keeping the lobby to games that somebody is at. A listed game leaves it while all of its players are gone.

use oxo_protocol::GameId;

use super::{Actor, World};
use crate::common::uptime::Uptime;
use crate::domain::room::Room;
use crate::store::StoreError;

impl<W: World> Actor<W> {
    /// When the game is to leave the lobby, unless a player comes back.
    pub(super) fn hide_at(&self, room: &Room) -> Option<Uptime> {
        let is_shown = room.belongs_in_lobby() && self.is_shown != Some(false);
        is_shown
            .then(|| self.attendance.deserted_since(room))
            .flatten()
            .map(|since| since + self.world.rules().claim_after)
    }

    pub(super) async fn keep_lobby_true(&mut self, room: &Room) -> Result<(), StoreError> {
        if !room.belongs_in_lobby() {
            return Ok(());
        }
        let is_shown = match self.hide_at(room) {
            Some(time) if time <= self.world.now() => false,
            _ if self.is_shown != Some(true) && self.attendance.deserted_since(room).is_none() => true,
            _ => return Ok(()),
        };
        let game = GameId { room: self.id, number: Some(room.game_number()) };
        Box::pin(self.world.set_lobby_list(game, room.listing().lobby_list().filter(|_| is_shown))).await?;
        self.is_shown = Some(is_shown);
        Ok(())
    }
}
