//! Keeps the illegal moves of bots in a tournament game, so that a forfeit gets its real reason.
//!
//! A bot forfeits at its third move to a cell that is occupied or off the board. A move that only the variant forbids is
//! not counted. If a bot lets its time run out after either kind, it forfeits for that move. People are not counted, and
//! all this is kept in memory only.

use oxo_protocol::limits::ILLEGAL_MOVES;
use oxo_protocol::{Detail, ErrorCode, PlayerId, Refusal, Seq};

use super::commit::Origin;
use super::{RoomActor, World};
use crate::domain::room::{Action, Event, Room};
use crate::query::LoadedRoom;
use crate::store::StoreError;

#[derive(Default)]
pub(super) struct IllegalMoves {
    /// One entry for each move that is counted.
    counted: Vec<PlayerId>,
    /// The latest move, with the room's sequence number when it was tried.
    last: Option<(Seq, Detail)>,
}

impl<W: World> RoomActor<W> {
    /// Takes note of a bot's `action`, if `refusal` says that it breaks the rules of the board.
    pub(super) async fn note_refusal(
        &mut self,
        loaded: &mut LoadedRoom,
        bot: PlayerId,
        action: Action,
        refusal: &Refusal,
    ) -> Result<(), StoreError> {
        let is_counted = matches!(refusal.code, ErrorCode::Occupied | ErrorCode::OutOfBounds);
        let tried = match action {
            _ if !is_counted && refusal.code != ErrorCode::IllegalMove => return Ok(()),
            Action::Move { row, col } => format!("played row {row}, col {col}"),
            Action::Choose(choice) => format!("chose {choice}"),
            _ => return Ok(()),
        };
        let IllegalMoves { counted, last } = &mut **self.illegal_moves.get_or_insert_default();
        *last = Some((loaded.room.seq(), Detail::fitted(&format!("{tried}: {}", refusal.message))));
        if !is_counted {
            return Ok(());
        }
        counted.push(bot);
        if counted.iter().filter(|&&it| it == bot).count() < ILLEGAL_MOVES.into() {
            // A bot that moves only when it is reminded gets its next try at once.
            loaded.roster.get(bot).remind(self.id);
            return Ok(());
        }
        let events = self.forfeit_for_illegal_move(&loaded.room).into_iter().collect();
        self.commit(loaded, events, self.world.now(), Origin::default()).await
    }

    /// The event in which the seat to move forfeits, if it has tried an illegal move in this turn.
    pub(super) fn forfeit_for_illegal_move(&self, room: &Room) -> Option<Event> {
        let (seq, detail) = self.illegal_moves.as_ref()?.last.clone()?;
        room.decide_illegal(seq, detail, self.world.config().format)
    }
}
