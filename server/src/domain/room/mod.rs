//! A room as a pure state machine: no I/O, no tasks, and time is an argument.
//!
//! [`Room::decide`] turns a command into events and changes nothing. [`Room::apply`] is the only way to change a
//! room, and loading one is `apply` over its log, so live play, a restart and a replay share one code path.

mod apply;
mod arranged_game;
mod clocks;
mod command;
mod create;
mod event;
mod offers;
mod play;
mod projections;
mod rejection;
mod result;
mod seating;
#[cfg(test)]
mod tests;
mod view;

use oxo_protocol::{PlayerId, RoomId, Seq, Status, TournamentId};
use oxo_rules::{Game, Seat, SeatSet};

pub(crate) use apply::BrokenLog;
pub(crate) use arranged_game::{ArrangedGame, GameTerms};
pub(crate) use command::{Action, Command, Decision, DecisionContext};
pub(crate) use create::{CreateRoom, require_in_range, time_control};
pub(crate) use event::{Ending, Entry, Event, PlayerKind, SeatHolder, TimeControl};
pub(crate) use play::Adjudication;
pub(crate) use projections::{Listing, LobbyList, WaitingFor};
pub(crate) use rejection::Rejection;
pub(crate) use result::{GameResult, Participant, Score};
pub(crate) use view::NameLookup;

use crate::common::uptime::Uptime;
use clocks::Clocks;
use event::Settings;
use offers::Offers;

/// A series of games between the same seats.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Room {
    id: RoomId,
    seq: Seq,
    /// The last event that changed the board, the turn or the status. A command that saw less is stale.
    last_change: Seq,
    settings: Settings,
    seats: Vec<Option<SeatHolder>>,
    score: Vec<u32>,
    draws: u32,
    current: CurrentGame,
    is_closed: bool,
}

/// The current game of the series, and all that starts afresh with a rematch.
#[derive(Clone, PartialEq, Debug)]
struct CurrentGame {
    number: u32,
    phase: Phase,
    game: Game,
    /// One for each move on the board.
    receipts: Vec<MoveReceipt>,
    clocks: Option<Clocks>,
    offers: Offers,
    /// Moves before this index can no longer be taken back, except at one screen.
    undo_floor: usize,
    /// From when the seat to move can be held to be stalling.
    absence_counts_from: Uptime,
}

#[derive(Clone, Copy, PartialEq, Debug)]
enum Phase {
    Waiting,
    Playing,
    Paused { by: Seat },
    Finished { winner: Option<Seat>, why: Ending },
}

/// What it takes to answer a move that is sent again.
#[derive(Clone, Copy, PartialEq, Debug)]
struct MoveReceipt {
    /// The `seq` that the request carried. A redo had no `move` request.
    seen: Option<Seq>,
    /// The `seq` that its `ok` carried.
    ok_seq: Seq,
}

impl Room {
    pub(crate) fn id(&self) -> RoomId {
        self.id
    }

    pub(crate) fn seq(&self) -> Seq {
        self.seq
    }

    pub(crate) fn game_number(&self) -> u32 {
        self.current.number
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub(crate) fn tournament(&self) -> Option<TournamentId> {
        self.settings.tournament
    }

    pub(crate) fn challenged(&self) -> Option<PlayerId> {
        self.settings.challenged
    }

    /// Everyone whose name a state shows.
    pub(crate) fn players(&self) -> Vec<PlayerId> {
        self.seat_holders().map(|(_, holder)| holder.player).chain(self.challenged()).collect()
    }

    pub(crate) fn status(&self) -> Status {
        match self.current.phase {
            Phase::Waiting => Status::Waiting,
            Phase::Playing => Status::Playing,
            Phase::Paused { .. } => Status::Paused,
            Phase::Finished { .. } => Status::Finished,
        }
    }

    /// Whether a game has started and not ended.
    pub(crate) fn is_under_way(&self) -> bool {
        matches!(self.current.phase, Phase::Playing | Phase::Paused { .. })
    }

    /// The seat to move, in a game that is under way.
    pub(crate) fn turn(&self) -> Option<Seat> {
        self.current.game.turn().filter(|_| self.is_under_way())
    }

    /// The seat to move, in a game that is running.
    fn running_turn(&self) -> Option<Seat> {
        self.turn().filter(|_| self.current.phase == Phase::Playing)
    }

    /// The seats that are taken, and by whom.
    pub(crate) fn seat_holders(&self) -> impl Iterator<Item = (Seat, &SeatHolder)> {
        Seat::all().zip(&self.seats).filter_map(|(seat, holder)| Some((seat, holder.as_ref()?)))
    }

    pub(crate) fn seats_of(&self, player: PlayerId) -> SeatSet {
        self.seats_where(|holder| holder.player == player)
    }

    fn seats_where(&self, holds: impl Fn(&SeatHolder) -> bool) -> SeatSet {
        self.seat_holders().filter(|(_, holder)| holds(holder)).map(|(seat, _)| seat).collect()
    }

    /// Every seat of the player who holds `seat`.
    fn seats_of_holder(&self, seat: Seat) -> SeatSet {
        self.seats[seat.index()].as_ref().map(|holder| self.seats_of(holder.player)).unwrap_or_default()
    }

    fn all_seats(&self) -> SeatSet {
        self.current.game.rules().seats()
    }

    /// The seats that have made a move of their own in this game.
    fn seats_that_moved(&self) -> SeatSet {
        self.current.game.moves().iter().skip(self.settings.opening_moves).map(|mark| mark.seat).collect()
    }

    /// Whether no person but the holder of `mine` has a seat.
    fn is_only_person(&self, mine: SeatSet) -> bool {
        (self.seats_where(|holder| holder.kind != PlayerKind::Computer) - mine).is_empty()
    }
}
