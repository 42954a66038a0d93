//! The snapshot of a room that a client receives.

use oxo_rules::{Coord, Game, Move, Outcome, Position, Rules, Ruleset, Seat, Setup};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::common::is_default;
use crate::end_reason::EndReason;
use crate::id::{GameId, RoomId, Seq, TournamentId};
use crate::notes::Notes;
use crate::offer::{BarredOffer, OpenOffer};
use crate::playable::Playable;
use crate::player::Handle;
use crate::ruleset::{HasRuleset, VariantFields};
use crate::text::{Detail, Name, Symbol};

/// A snapshot of a room and one of its games. Apply the events that follow `seq` to keep it up to date.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct State {
    /// The id of the room.
    pub room: RoomId,
    /// The sequence number of the last event that this snapshot includes.
    pub seq: Seq,
    /// The number of the game within its room, counted from 1. Each rematch adds 1.
    pub game: u32,
    /// The seats that the recipient holds: none for a spectator, and several when people play at one screen.
    pub you: Vec<Seat>,
    /// The number of columns on the board, and of rows unless there is `rows`.
    pub size: u8,
    /// The number of marks in a row that wins.
    pub k: u8,
    /// Whether the game is waiting for players, in progress, paused or finished.
    pub status: Status,
    /// The player in each seat, or `null` for a free seat.
    pub seats: Vec<Option<Occupant>>,
    /// The moves on the board, oldest first.
    pub moves: Vec<Move>,
    /// The seat to move, or `null` unless the game is in progress or paused.
    pub turn: Option<Seat>,
    /// The seat that won, or `null` if the game is unfinished or nobody won.
    pub winner: Option<Seat>,
    /// The reason why the game ended. It is omitted while the game is unfinished.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<EndReason>,
    /// The cells of the winning line. It is omitted unless the game was won by a line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Vec<Coord>,
    /// The number of games that each seat has won in this room.
    #[serde(default)]
    pub score: Vec<u32>,
    /// The number of games in this room that were drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub draws: u32,
    /// The seats that have dropped out of this game. Their marks stay, and their turns are skipped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub retired: Vec<Seat>,
    /// The offers that are waiting for an answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offers: Vec<OpenOffer>,
    /// The number of moves taken back since the last new move. Players at one screen can redo them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub undone: usize,
    /// The time control. It is omitted if the room has no clock.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock: Option<Clock>,
    /// The milliseconds left on each seat's clock at `clocks_at_ms`. The clock of `turn` runs while the status is
    /// `playing`, unless there is `clock_waits_ms`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clocks: Vec<u64>,
    /// The server time at which `clocks` was read, in milliseconds. It is not Unix time, and does not advance while the
    /// server is down.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clocks_at_ms: Option<u64>,
    /// If present, the clock of `turn` is not running. It waits for its player, who has not been shown the game or was
    /// cut off by the server, for at most this many milliseconds from `clocks_at_ms`. A `state` or an event follows when
    /// the wait ends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock_waits_ms: Option<u64>,
    /// The offers that would be refused because of earlier ones, such as a rematch that was declined.
    #[serde(default, skip_serializing_if = "is_default")]
    pub barred: Vec<BarredOffer>,
    /// The room's rule for hints between players, as in `create`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hints: Option<bool>,
    /// If true, a line longer than `k` does not win.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exact: bool,
    /// If true, the game is drawn as soon as nobody can complete a line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub early_draw: bool,
    /// If true, the room and its games appear in the lobby and in public lists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub listed: bool,
    /// The only symbols that players may use. It is omitted if any symbol is allowed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub symbols: Vec<Symbol>,
    /// If true, the room's games change the players' ratings.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rated: bool,
    /// The player for whom the other seat is reserved, if the room was created as a challenge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub challenged: Option<Handle>,
    /// The id of the tournament that the game belongs to, if any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tournament: Option<TournamentId>,
    /// True if the operator has closed the room.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closed: bool,
    /// If a bot forfeited the game by a fault, what it did: for example its illegal move, or its exception.
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: Option<Detail>,
    /// The milliseconds that each of `moves` was charged for. It is present only in the replay of a tournament's game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub times_ms: Vec<u32>,
    /// In a record, how many of the first `moves` are stones that were set up, where no game leads to them. They are
    /// in no order, and where the game has colours, seat 0 holds Black.
    #[serde(default, skip_serializing_if = "is_default")]
    pub setup_stones: usize,
    /// In a record from a file or from the library, its date, comments and variations.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Option<Box<Notes>>,
    /// The variant, the opening rule and the starting moves.
    #[serde(flatten)]
    pub variant: VariantFields,
    /// What may be played next.
    #[serde(flatten)]
    pub playable: Playable,
}

impl HasRuleset for State {
    fn setup(&self) -> Setup {
        let (size, k, players) = (self.size.into(), self.k.into(), self.seats.len() as i64);
        let mut setup = self.variant.setup(Some(size), Some(k), Some(players), self.exact);
        setup.early_draw = self.early_draw;
        setup
    }

    fn set_ruleset(&mut self, ruleset: &Ruleset) {
        let rules = ruleset.rules();
        (self.size, self.k, self.exact, self.early_draw) = (rules.size(), rules.k(), rules.exact(), rules.early_draw());
        self.seats.resize(rules.players().into(), None);
        self.score.resize(rules.players().into(), 0);
        self.variant = VariantFields::of(ruleset);
    }
}

impl State {
    /// The state of a room before its first event.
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
            clock_waits_ms: None,
            barred: Vec::new(),
            hints: None,
            exact: rules.exact(),
            early_draw: rules.early_draw(),
            listed: false,
            symbols: Vec::new(),
            rated: false,
            challenged: None,
            tournament: None,
            closed: false,
            detail: None,
            times_ms: Vec::new(),
            setup_stones: 0,
            notes: None,
            variant: VariantFields::default(),
            playable: Playable::default(),
        }
    }

    /// Sets the moves, and the turn or the result, as they are in `position`.
    pub fn set_position(&mut self, position: &Position) {
        (self.moves, self.turn) = (position.moves().to_vec(), position.turn());
        self.status = if self.turn.is_some() { Status::Playing } else { Status::Finished };
        self.playable = Playable::of(position, self.turn.is_some());
        (self.winner, self.reason, self.line) = match position.outcome() {
            Some(Outcome::Won(winner, line)) => (Some(winner), Some(EndReason::Line), line.cells().collect()),
            Some(Outcome::Full) => (None, Some(EndReason::Full), Vec::new()),
            Some(Outcome::Blocked) => (None, Some(EndReason::Blocked), Vec::new()),
            None => (None, None, Vec::new()),
        };
        self.setup_stones = if position.ruleset().start().is_empty() { position.unplayed_moves() } else { 0 };
    }

    /// The state of a game that has no room, with no players. Its room's id is `imported`.
    pub fn of_position(position: &Position) -> Self {
        let (room, ruleset) = ("imported".parse().expect("that is a valid id"), position.ruleset());
        let mut state = Self::empty(room, ruleset.rules()).with_ruleset(ruleset);
        state.set_position(position);
        state
    }

    /// Replays the moves into a [`Position`], for a bot to search. Returns `None` if the state breaks the rules, or has
    /// a variant from a later release.
    pub fn position(&self) -> Option<Position> {
        let mut setup = self.setup();
        // The state does not say when a seat retired, so a replay could detect an early draw that never happened.
        setup.early_draw &= self.retired.is_empty();
        let mut position = match (setup.ruleset().ok()?, self.setup_stones) {
            (ruleset, 0) => Position::replay(ruleset, &self.moves, &self.playable.chosen, self.turn).ok()?,
            (ruleset, stones) => Position::replay_from_setup(ruleset, &self.moves, stones, self.turn).ok()?,
        };
        self.retired.iter().for_each(|&seat| position.retire(seat));
        Some(position)
    }

    /// Like [`Self::position`], for a program that plays only plain K in a row. Returns `None` for a variant too.
    pub fn game(&self) -> Option<Game> {
        Game::of(&self.position()?)
    }

    /// The number of rows on the board.
    pub fn rows(&self) -> u8 {
        self.variant.rows.and_then(|rows| rows.try_into().ok()).unwrap_or(self.size)
    }

    /// The id of this game, as `ROOM-N`.
    pub fn game_id(&self) -> GameId {
        GameId { room: self.room, number: Some(self.game) }
    }

    /// The player in `seat`, or `None` if the seat is free.
    pub fn occupant(&self, seat: Seat) -> Option<&Occupant> {
        self.seats.get(seat.index())?.as_ref()
    }

    /// Whether the game is in progress and the recipient is to move.
    pub fn is_your_turn(&self) -> bool {
        self.status == Status::Playing && self.turn.is_some_and(|seat| self.you.contains(&seat))
    }

    /// Whether the game has ended with no result: it was called off, or every player who was left forfeited it.
    pub fn is_void(&self) -> bool {
        self.reason.is_some_and(|reason| reason.is_void() || reason.is_forfeit() && self.winner.is_none())
    }

    /// Whether the recipient holds every seat, as when several people play at one screen.
    pub fn is_at_one_screen(&self) -> bool {
        self.you.len() == self.seats.len()
    }

    /// The offers that are waiting for the recipient's answer.
    pub fn offers_to_you(&self) -> impl Iterator<Item = &OpenOffer> {
        self.offers.iter().filter(|offer| offer.awaiting.iter().any(|seat| self.you.contains(seat)))
    }
}

/// The stage that a game is in. No later release will add a value.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The game has not started, because a seat is still free.
    Waiting,
    /// The game is in progress, and a player is to move.
    Playing,
    /// The game is paused. Nobody may move, and the clocks are stopped.
    Paused,
    /// The game has ended.
    Finished,
}

/// The player in a seat, with their symbol.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Occupant {
    /// The player. A `local` seat may have a name of its own, which is not claimed and so has a tag.
    #[serde(flatten)]
    pub who: Handle,
    /// The symbol that shows this seat's marks on the board.
    pub symbol: Symbol,
    /// The bot's level, if the player is one of the server's built-in bots.
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: Option<String>,
    /// The name of that level to show to people.
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: Option<Name>,
}

impl Occupant {
    /// Builds an occupant who is not one of the server's built-in bots.
    pub fn new(who: Handle, symbol: Symbol) -> Self {
        Self { who, symbol, level: None, title: None }
    }
}
