//! A room as one client sees it.

use derive_new::new;
use oxo_rules::{Coord, Game, Move, Rules, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::id::{GameId, RoomId, Seq, TournamentId};
use crate::player::Handle;
use crate::text::Symbol;

/// All of a room's record that matters now. Events after `seq` keep it current.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct State {
    /// The room.
    pub room: RoomId,
    /// The last event that this state includes.
    pub seq: Seq,
    /// Which game of the series this is, from 1.
    pub game: u32,
    /// The seats that the asker holds.
    pub you: Vec<Seat>,
    /// The side of the board.
    pub size: u8,
    /// How many in a row win.
    pub k: u8,
    /// Where the game stands.
    pub status: Status,
    /// Who sits where; `null` for a free seat.
    pub seats: Vec<Option<Occupant>>,
    /// The moves on the board, oldest first.
    pub moves: Vec<Move>,
    /// The seat to move, in a game that is running or paused.
    pub turn: Option<Seat>,
    /// Who won a finished game; `null` for a draw too.
    pub winner: Option<Seat>,
    /// Why a finished game ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<EndReason>,
    /// The winning line's cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Vec<Coord>,
    /// Each seat's wins in this room.
    #[serde(default)]
    pub score: Vec<u32>,
    /// How many of the room's games were drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub draws: u32,
    /// The seats that are out of this game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub retired: Vec<Seat>,
    /// The offers that wait for an answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offers: Vec<OpenOffer>,
    /// How many moves were taken back since the last new one. At one screen they can be redone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub undone: usize,
    /// The room's time control.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock: Option<Clock>,
    /// Each seat's milliseconds left when this was sent. The clock of `turn` runs while the status is `playing`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clocks: Vec<u64>,
    /// When `clocks` was read, in milliseconds of the server's own time, which stands still while it is down.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clocks_at_ms: Option<u64>,
    /// Whether a line longer than `k` fails to win.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exact: bool,
    /// Whether the game is drawn once nobody can complete a line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub early_draw: bool,
    /// Whether strangers may find the room.
    #[serde(default, skip_serializing_if = "is_default")]
    pub listed: bool,
    /// The only symbols that seats may use, if the room restricts them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub symbols: Vec<Symbol>,
    /// Whether the room's games are rated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rated: bool,
    /// Whom the other seat is for, if the room was opened as a challenge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub challenged: Option<Handle>,
    /// The tournament that the game is part of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tournament: Option<TournamentId>,
    /// Whether the operator has closed the room.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closed: bool,
}

impl State {
    /// A room in which nothing has happened.
    pub fn empty(room: RoomId, rules: Rules) -> Self {
        Self {
            room,
            seq: Seq::default(),
            game: 1,
            you: Vec::new(),
            size: rules.size(),
            k: rules.k(),
            status: Status::Waiting,
            seats: vec![None; rules.players().into()],
            moves: Vec::new(),
            turn: None,
            winner: None,
            reason: None,
            line: Vec::new(),
            score: vec![0; rules.players().into()],
            draws: 0,
            retired: Vec::new(),
            offers: Vec::new(),
            undone: 0,
            clock: None,
            clocks: Vec::new(),
            clocks_at_ms: None,
            exact: rules.exact(),
            early_draw: rules.early_draw(),
            listed: false,
            symbols: Vec::new(),
            rated: false,
            challenged: None,
            tournament: None,
            closed: false,
        }
    }

    /// The position, for a program to reason about. `None` if the state breaks the rules.
    pub fn game(&self) -> Option<Game> {
        let rules = Rules::new(self.size.into(), self.k.into(), self.seats.len() as i64).ok()?;
        // The state does not say when a seat retired, and without that a replay could see an early draw too soon.
        let rules = rules.with_exact(self.exact).with_early_draw(self.early_draw && self.retired.is_empty());
        let mut game = Game::from_moves(rules, &self.moves, self.turn.unwrap_or(Seat::FIRST)).ok()?;
        self.retired.iter().for_each(|&seat| game.retire(seat));
        Some(game)
    }

    /// The id of this game of the series.
    pub fn game_id(&self) -> GameId {
        GameId { room: self.room, number: Some(self.game) }
    }

    /// Who sits in `seat`.
    pub fn occupant(&self, seat: Seat) -> Option<&Occupant> {
        self.seats.get(seat.index())?.as_ref()
    }

    /// Whether the game is running and the asker is to move.
    pub fn is_your_turn(&self) -> bool {
        self.status == Status::Playing && self.turn.is_some_and(|seat| self.you.contains(&seat))
    }

    /// Whether the asker holds every seat.
    pub fn is_at_one_screen(&self) -> bool {
        self.you.len() == self.seats.len()
    }

    /// The offers that wait for the asker's answer.
    pub fn offers_to_you(&self) -> impl Iterator<Item = &OpenOffer> {
        self.offers.iter().filter(|offer| offer.awaiting.iter().any(|seat| self.you.contains(seat)))
    }
}

/// Where a game stands. There will be no others.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// A seat is still free.
    Waiting,
    /// Somebody is to move.
    Playing,
    /// Nobody may move, and no clock runs.
    Paused,
    /// The game has ended.
    Finished,
}

/// Who holds a seat.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Occupant {
    /// The holder. At a shared screen the name is the seat's own, and so has a tag.
    #[serde(flatten)]
    pub who: Handle,
    /// The seat's mark.
    pub symbol: Symbol,
    /// The level, if the holder is one of the server's own bots.
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: Option<String>,
}

impl Occupant {
    /// Anyone but the server's own bots.
    pub fn new(who: Handle, symbol: Symbol) -> Self {
        Self { who, symbol, level: None }
    }
}

/// A time control: each seat starts with `initial_ms`, and gains `increment_ms` with each move.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Clock {
    /// The time at the start.
    pub initial_ms: i64,
    /// The time added after each move.
    #[serde(default)]
    pub increment_ms: i64,
    /// Whether each move has `initial_ms` to itself, with nothing carried over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub per_move: bool,
}

impl Clock {
    /// A time for the whole game, and more with each move.
    pub const fn new(initial_ms: i64, increment_ms: i64) -> Self {
        Self { initial_ms, increment_ms, per_move: false }
    }

    /// Whether a bot across a network could lose on it through no fault of its play. Bots are not made to play so.
    pub fn is_hurried(self) -> bool {
        self.initial_ms < if self.per_move { 1000 } else { 30_000 }
    }

    /// The same time for each move.
    pub const fn per_move(ms: i64) -> Self {
        Self { initial_ms: ms, increment_ms: 0, per_move: true }
    }
}

/// What a player may propose.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OfferKind {
    /// End the game with no winner.
    Draw,
    /// Take back the proposer's last move.
    Undo,
    /// Make an undone move again, at one screen.
    Redo,
    /// Stop the game and its clocks.
    Pause,
    /// Play again in this room.
    Rematch,
    /// An offer from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// An offer that waits for an answer.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct OpenOffer {
    /// Who made it.
    pub seat: Seat,
    /// What it proposes.
    pub what: OfferKind,
    /// The seats that have yet to accept.
    #[serde(default)]
    pub awaiting: Vec<Seat>,
}

/// Why a game ended, or why a seat is out of it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EndReason {
    /// The winner completed a line.
    Line,
    /// The board is full.
    Full,
    /// Nobody can complete a line, in a room that draws early.
    Blocked,
    /// A player gave up.
    Resigned,
    /// A player's time ran out.
    Timeout,
    /// The players agreed to a draw.
    Agreed,
    /// A player was gone too long, and another claimed.
    Abandoned,
    /// The only person in the game dropped it. It counts for nothing.
    Discarded,
    /// The challenge was turned down. It counts for nothing.
    Declined,
    /// The tournament was cancelled, or the room closed. The game counts for nothing.
    Cancelled,
    /// In a tournament, a player's time ran out before they had made any move.
    NoShow,
    /// In a tournament, a bot kept making illegal moves.
    Illegal,
    /// A player withdrew from the tournament, or was removed.
    Removed,
    /// A reason from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl EndReason {
    /// Whether the game counts for nothing: it is neither won nor drawn.
    pub fn is_void(self) -> bool {
        matches!(self, Self::Discarded | Self::Declined | Self::Cancelled)
    }

    /// Whether the loser failed to play, and did not lose on the board or give up.
    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::Timeout | Self::Abandoned | Self::NoShow | Self::Illegal | Self::Removed)
    }
}
