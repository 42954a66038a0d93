//! A room as a pure, event-sourced state machine. It does no I/O, and the current time is an argument.
//!
//! [`Room::decide`] validates a command and returns events without changing anything. [`Room::apply`] is the only way
//! to change a game, and a room is loaded by applying its stored log. So live play, a restart and a replay all share
//! one code path.
//!
//! - `command` is the entry point for decisions, which `seating`, `play`, `offers`, `absence` and `bot_faults`
//!   make.
//! - `clocks` are the game clocks, and `hold` stops one while its player cannot be expected to move.
//! - `create` and `arranged_game` produce a new room's first events.
//! - `event` defines the stored events, and `apply` their effects.
//! - `view` converts a room for clients. `projections`, `result` and `snapshot` derive what the store keeps beside the
//!   log.
//!
//! Throughout, `mine` is the set of seats that the requesting player holds. It has several in a local game, where
//! people share one screen and one connection.

mod absence;
mod apply;
mod arranged_game;
mod bot_faults;
mod clocks;
mod command;
mod create;
mod event;
mod hint;
mod hold;
mod offer_tracker;
mod offers;
mod play;
mod projections;
mod rejection;
mod result;
mod seating;
mod snapshot;
pub(crate) mod stored_ruleset;
#[cfg(test)]
mod tests;
mod variant_support;
mod view;

use oxo_protocol::{Detail, PlayerId, RoomId, Seq, Status, TournamentId};
use oxo_rules::{Action as BoardAction, Position, Ruleset, Seat, SeatSet};

pub(crate) use apply::BrokenLog;
pub(crate) use arranged_game::{ArrangedGame, GameTerms};
pub(crate) use bot_faults::Fault;
pub(crate) use command::{Action, Command, Decision, DecisionContext};
pub(crate) use create::{CreateRoom, require_in_range, time_control};
pub(crate) use event::{Ending, Entry, Event, PlayerKind, SeatHolder, TimeControl};
pub(crate) use hint::HintRequest;
pub(crate) use hold::ClockHold;
pub(crate) use play::Adjudication;
pub(crate) use projections::{Listing, LobbyList, WaitingFor};
pub(crate) use rejection::Rejection;
pub(crate) use result::{GameResult, Participant, Score};
pub(crate) use snapshot::Snapshot;
pub(crate) use variant_support::require_known;
pub(crate) use view::NameLookup;

use crate::common::uptime::Uptime;
use clocks::Clocks;
use event::Settings;
use offer_tracker::OfferTracker;

/// The state of one room: a set of seats, and the series of games played between them.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Room {
    id: RoomId,
    /// The sequence number of the last event applied, which is also the length of the log.
    seq: Seq,
    /// The sequence number of the last event that changed the board, the turn or the status. An action from a client
    /// that has not seen this event is rejected as stale.
    last_change: Seq,
    /// The sequence numbers at which the previous game and the current one started. They decide when a snapshot is due.
    last_starts: [Seq; 2],
    settings: Settings,
    seats: Vec<Option<SeatHolder>>,
    /// The number of games that each seat has won.
    score: Vec<u32>,
    draws: u32,
    current: CurrentGame,
    is_closed: bool,
}

/// The room's current game, with all the state that a rematch resets.
#[derive(Clone, PartialEq, Debug)]
struct CurrentGame {
    /// The game's number in the room, counted from 1.
    number: u32,
    phase: Phase,
    /// If a bot has forfeited the game by a fault, what it did.
    detail: Option<Detail>,
    position: Position,
    /// One receipt for each entry of the position's history, in the same order.
    receipts: Vec<MoveReceipt>,
    clocks: Option<Clocks>,
    offers: OfferTracker,
    /// Moves before this index can no longer be undone, except in a local game.
    undo_floor: usize,
    /// The time of the last event that changed the board, the turn or the status.
    turn_began: Uptime,
    /// Whether that event resumed the game, and came from a player other than the one to move.
    is_resumed_by_another: bool,
    hold: ClockHold,
}

#[derive(Clone, Copy, PartialEq, Debug)]
enum Phase {
    Waiting,
    Playing,
    Paused { by: Seat },
    Finished { winner: Option<Seat>, why: Ending },
}

/// Makes a move or a choice idempotent: a client that resends it after a reconnect gets the same `ok` again.
#[derive(Clone, Copy, PartialEq, Debug)]
struct MoveReceipt {
    /// The `seq` in the request. It is `None` for what was made by a redo, which had no such request.
    seen: Option<Seq>,
    /// The `seq` in the `ok` that answered the request.
    ok_seq: Seq,
    /// The time that the player was charged for it.
    spent_ms: u32,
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

    /// The player for whom the free seat is reserved, if the room is a challenge.
    pub(crate) fn challenged(&self) -> Option<PlayerId> {
        self.settings.challenged
    }

    /// Every player whose name appears in the room's state: the seat holders and the challenged player.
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

    /// Whether a game has started and not ended. A paused game is under way.
    pub(crate) fn is_under_way(&self) -> bool {
        matches!(self.current.phase, Phase::Playing | Phase::Paused { .. })
    }

    /// The seat to move, if the game is running or paused.
    pub(crate) fn turn(&self) -> Option<Seat> {
        self.current.position.turn().filter(|_| self.is_under_way())
    }

    /// The seat to move, if the game is running and not paused.
    fn running_turn(&self) -> Option<Seat> {
        self.turn().filter(|_| self.current.phase == Phase::Playing)
    }

    /// The occupied seats, each with its holder.
    pub(crate) fn seat_holders(&self) -> impl Iterator<Item = (Seat, &SeatHolder)> {
        Seat::all().zip(&self.seats).filter_map(|(seat, holder)| Some((seat, holder.as_ref()?)))
    }

    pub(crate) fn seats_of(&self, player: PlayerId) -> SeatSet {
        self.seats_where(|holder| holder.player == player)
    }

    fn seats_where(&self, holds: impl Fn(&SeatHolder) -> bool) -> SeatSet {
        self.seat_holders().filter(|(_, holder)| holds(holder)).map(|(seat, _)| seat).collect()
    }

    /// All the seats of the player who holds `seat`.
    fn seats_of_holder(&self, seat: Seat) -> SeatSet {
        self.seats[seat.index()].as_ref().map(|holder| self.seats_of(holder.player)).unwrap_or_default()
    }

    pub(crate) fn all_seats(&self) -> SeatSet {
        self.ruleset().rules().seats()
    }

    pub(crate) fn ruleset(&self) -> &Ruleset {
        self.current.position.ruleset()
    }

    /// Whether the ruleset's starting moves have all been made.
    pub(crate) fn is_past_start(&self) -> bool {
        self.current.position.next_of_start().is_none()
    }

    /// The seats that have moved or chosen in this game, not counting the first moves that the server made for them.
    fn seats_that_moved(&self) -> SeatSet {
        self.own_actions().map(|(seat, _)| seat).collect()
    }

    /// The moves and choices that the players have made themselves.
    fn own_actions(&self) -> impl Iterator<Item = (Seat, BoardAction)> {
        let position = &self.current.position;
        position.history().skip(position.actions_of_start() + self.settings.opening_moves)
    }

    /// Whether every seat has made a move of its own in this game.
    fn has_everyone_moved(&self) -> bool {
        self.seats_that_moved() == self.all_seats()
    }

    /// Whether `player` is one of the server's computer opponents, and has a seat here.
    pub(crate) fn is_computer(&self, player: PlayerId) -> bool {
        self.seat_holders().any(|(_, holder)| holder.player == player && holder.kind == PlayerKind::Computer)
    }

    /// Whether every occupied seat outside `mine` is held by the server's computer opponents.
    pub(crate) fn is_only_person(&self, mine: SeatSet) -> bool {
        (self.seats_where(|holder| holder.kind != PlayerKind::Computer) - mine).is_empty()
    }
}
