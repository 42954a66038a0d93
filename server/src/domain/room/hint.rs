//! Decides whether a player may have a hint.

use oxo_protocol::{PlayerId, Seq};
use oxo_rules::{Position, Seat};

use super::{Rejection, Room};

/// A hint that the room allows.
#[derive(Debug)]
pub(crate) struct HintRequest {
    pub position: Position,
    pub seat: Seat,
    /// Whether everyone in the room is to be shown the hint.
    pub is_public: bool,
}

impl Room {
    /// Only the player to move may ask, and only about the current position. The room's rule for hints applies when
    /// there is another player in the game, and not against the computer or at one screen.
    pub(crate) fn decide_hint(&self, who: PlayerId, seen: Seq) -> Result<HintRequest, Rejection> {
        let mine = self.require_seats(who)?;
        self.require_fresh(seen)?;
        let seat = self.require_own_turn(mine)?;
        match self.settings.hints.filter(|_| !self.is_only_person(mine)) {
            Some(false) => Err(Rejection::NotAllowed("Hints are off in this game. An invitation can allow them.")),
            rule => Ok(HintRequest { position: self.current.position.clone(), seat, is_public: rule.is_some() }),
        }
    }
}
