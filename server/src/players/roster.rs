//! The players of one room or tournament.

use std::sync::Arc;

use oxo_protocol::{Handle, Name, Occupant, PlayerId};
use oxo_rules::Seat;

use super::player::Player;
use crate::domain::room::{NameLookup, SeatHolder};

/// Keeps the players of a loaded room or tournament in the cache, so that its actor can look up names without waiting.
#[derive(Default)]
pub(crate) struct Roster {
    players: Vec<Arc<Player>>,
    /// By seat, the names of people who share one screen and so one player.
    pub aliases: Vec<Option<Name>>,
}

impl Roster {
    pub(crate) fn add(&mut self, player: &Arc<Player>) {
        if !self.players.iter().any(|known| known.id == player.id) {
            self.players.push(Arc::clone(player));
        }
    }

    /// Panics if the player was never added.
    pub(crate) fn get(&self, id: PlayerId) -> &Player {
        self.players.iter().find(|player| player.id == id).expect("everyone in a log is on its roster")
    }
}

impl NameLookup for Roster {
    fn occupant(&self, seat: Seat, holder: &SeatHolder) -> Occupant {
        self.get(holder.player).record.lock().occupant(holder, self.aliases.get(seat.index()).and_then(Option::as_ref))
    }

    fn handle(&self, player: PlayerId) -> Handle {
        self.get(player).handle()
    }
}
