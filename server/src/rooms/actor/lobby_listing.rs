//! Takes a listed game out of the lobby while all of its players are disconnected, and puts it back when one returns.

use oxo_protocol::{GameId, Status};

use super::{RoomActor, World};
use crate::common::uptime::Uptime;
use crate::domain::room::Room;
use crate::store::StoreError;

impl<W: World> RoomActor<W> {
    /// When the game is to leave the lobby, unless a player comes back first. The open seat of a slow game stays, as nobody
    /// waits beside it.
    pub(super) fn unlist_at(&self, room: &Room) -> Option<Uptime> {
        let is_slow_seat = room.status() == Status::Waiting && room.has_slow_clock();
        if !room.belongs_in_lobby() || is_slow_seat || self.is_in_lobby == Some(false) {
            return None;
        }
        self.presence.all_absent_since(room).map(|since| since + self.world.config().claim_after)
    }

    pub(super) async fn update_lobby_listing(&mut self, room: &Room) -> Result<(), StoreError> {
        if !room.belongs_in_lobby() {
            return Ok(());
        }
        let is_in_lobby = match self.unlist_at(room) {
            Some(time) if time <= self.world.now() => false,
            _ if self.is_in_lobby != Some(true) && self.presence.all_absent_since(room).is_none() => true,
            _ => return Ok(()),
        };
        let game = GameId { room: self.id, number: Some(room.game_number()) };
        Box::pin(self.world.set_lobby_list(game, room.listing().lobby_list().filter(|_| is_in_lobby))).await?;
        self.is_in_lobby = Some(is_in_lobby);
        Ok(())
    }
}
