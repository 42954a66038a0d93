//! Counts the illegal moves of bots in a tournament game, so that a forfeit gets its real reason.
//!
//! A bot forfeits at its third illegal move. One that tries fewer and then lets its time run out forfeits for the last
//! of them. People are not counted, and the count is kept in memory only.

use oxo_protocol::limits::ILLEGAL_MOVES;
use oxo_protocol::{Detail, ErrorCode, PlayerId, Refusal, Seq};

use super::commit::Origin;
use super::{RoomActor, World};
use crate::domain::room::{Action, Event, Room};
use crate::query::LoadedRoom;
use crate::store::StoreError;

pub(super) struct IllegalMove {
    player: PlayerId,
    /// The room's sequence number when it was tried.
    seq: Seq,
    detail: Detail,
}

/// Describes `action`, if `refusal` says that it breaks the rules of the board.
pub(super) fn describe(action: Action, refusal: &Refusal) -> Option<Detail> {
    let tried = match action {
        _ if !matches!(refusal.code, ErrorCode::Occupied | ErrorCode::OutOfBounds | ErrorCode::IllegalMove) => {
            return None;
        }
        Action::Move { row, col } => format!("played row {row}, col {col}"),
        Action::Choose(choice) => format!("chose {choice}"),
        _ => return None,
    };
    Some(Detail::fitted(&format!("{tried}: {}", refusal.message)))
}

impl<W: World> RoomActor<W> {
    pub(super) async fn count_illegal_move(
        &mut self,
        loaded: &mut LoadedRoom,
        player: PlayerId,
        detail: Detail,
    ) -> Result<(), StoreError> {
        self.illegal_moves.push(IllegalMove { player, seq: loaded.room.seq(), detail });
        if self.illegal_moves.iter().filter(|it| it.player == player).count() < ILLEGAL_MOVES.into() {
            // A bot that moves only when it is reminded gets its next try at once.
            loaded.roster.get(player).remind(self.id);
            return Ok(());
        }
        let events = self.forfeit_for_illegal_move(&loaded.room).into_iter().collect();
        self.commit(loaded, events, self.world.now(), Origin::default()).await
    }

    /// The event in which the seat to move forfeits, if it has tried an illegal move in this turn.
    pub(super) fn forfeit_for_illegal_move(&self, room: &Room) -> Option<Event> {
        let IllegalMove { seq, detail, .. } = self.illegal_moves.last()?;
        room.decide_illegal(*seq, detail.clone(), self.world.config().format)
    }
}
