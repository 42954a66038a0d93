//! The events of a room's log, in the form in which they are stored.
//!
//! These types are a storage format, kept separate from the protocol's types so that either can change alone. A stored
//! event must stay readable forever, so only add variants and optional fields, and list them in [`Entry::format`]. A
//! field that a server does not know is an error, because ignoring it would play the game by other rules.

use oxo_protocol::{Detail, PlayerId, Seq, Symbol, TournamentId};
use oxo_rules::{Action, Choice, Position, Rules, RulesError, Ruleset, Seat};
use serde::{Deserialize, Serialize};

use super::stored_ruleset;
use crate::common::format::Format;
use crate::common::uptime::Uptime;

/// One entry of the log: an event, and the uptime at which it happened.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Entry {
    pub at: Uptime,
    /// The part of the turn that this event ends which is not charged to the player: their lag, and any time for which
    /// their clock waited for them.
    pub refund_ms: u64,
    pub event: Event,
}

impl Entry {
    pub(crate) fn new(at: Uptime, event: Event) -> Self {
        Self { at, refund_ms: 0, event }
    }

    /// The oldest format that can hold this entry.
    pub(crate) fn format(&self) -> Format {
        match self.event {
            Event::Created(Settings { ref hosted, .. }) if !hosted.is_empty() => Format::V2,
            Event::Created(Settings { hints: Some(_), .. } | Settings { whole_ruleset: Some(_), .. })
            | Event::Ended { detail: Some(_), .. }
            | Event::Retired { why: Ending::Crashed, .. }
            | Event::Chose { .. }
            | Event::Withdrawn { .. }
            | Event::Undone { restores_clocks: true, .. } => Format::V2,
            _ if self.refund_ms > 0 => Format::V2,
            _ => Format::V1,
        }
    }
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Event {
    /// The first event of every log.
    Created(Settings),
    Joined {
        seat: Seat,
        #[serde(rename = "sitter")]
        holder: SeatHolder,
    },
    Left {
        seat: Seat,
    },
    /// A game started: the room's first, or a rematch.
    Started {
        first: Seat,
    },
    /// `seen` is the `seq` in the `move` request. It is stored so that a resent request is recognised.
    Moved {
        seat: Seat,
        row: u8,
        col: u8,
        seen: Seq,
    },
    /// A choice under the opening rule. `seen` is as in `Moved`.
    Chose {
        seat: Seat,
        choice: Choice,
        seen: Seq,
    },
    Offered {
        seat: Seat,
        what: Proposal,
    },
    /// A player accepted an offer that still needs others' consent. The final acceptance is not logged as this event,
    /// but as the offer's effect, such as `Ended` or `Undone`.
    Accepted {
        seat: Seat,
        what: Proposal,
    },
    Declined {
        seat: Seat,
        what: Proposal,
    },
    /// The player who made an offer took it back.
    Withdrawn {
        seat: Seat,
        what: Proposal,
    },
    /// Moves were taken back, leaving `remaining` on the board.
    Undone {
        remaining: usize,
        /// Whether the clocks go back to what they showed in that position. In format 1 they lose only the increments.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        restores_clocks: bool,
    },
    Redone,
    Paused {
        seat: Seat,
    },
    Resumed {
        seat: Seat,
    },
    /// A seat dropped out of a game of three or more, and the others play on.
    Retired {
        seat: Seat,
        why: Ending,
    },
    Ended {
        winner: Option<Seat>,
        why: Ending,
        /// If a bot forfeited by a fault, what it did.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        detail: Option<Detail>,
    },
    /// The operator closed the room. No event follows this one.
    Closed,
}

impl Event {
    pub(crate) const fn ended(winner: Option<Seat>, why: Ending) -> Self {
        Self::Ended { winner, why, detail: None }
    }

    /// The event in which `seat` makes `action`, which is legal, at the request of a client that had seen `seen`.
    pub(super) fn of_action(seat: Seat, action: Action, seen: Seq) -> Self {
        match action {
            Action::Place(at) => Self::Moved { seat, row: at.row, col: at.col, seen },
            Action::Choose(choice) => Self::Chose { seat, choice, seen },
        }
    }

    /// The events that start a game: `Started`, and the moves that the server has made in `position`. Those are
    /// ordinary events, so that a client needs to know nothing of starting positions.
    pub(super) fn starting(position: &Position) -> Vec<Self> {
        let made = position.history().map(|(seat, action)| Self::of_action(seat, action, Seq(0)));
        std::iter::once(Self::Started { first: position.first() }).chain(made).collect()
    }

    /// The oldest format that can hold what [`Self::fit_to`] cannot leave out of a new room's events.
    pub(crate) fn required_format(&self) -> Format {
        Entry::new(Uptime::default(), self.clone().fit_to(Format::V1)).format()
    }

    /// Leaves out the settings that `format` cannot hold, and that a room can do without.
    pub(crate) fn fit_to(mut self, format: Format) -> Self {
        if let (Self::Created(settings), Format::V1) = (&mut self, format) {
            settings.hints = None;
        }
        self
    }
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub size: u8,
    /// How many marks in a row win.
    pub k: u8,
    pub players: u8,
    /// Whether a line longer than `k` does not win.
    pub exact: bool,
    /// Whether the game is drawn as soon as nobody can complete a line.
    pub early_draw: bool,
    /// The seat that starts the first game.
    pub first: Seat,
    /// Whether the room appears in the lobby and in other public lists.
    pub listed: bool,
    pub clock: Option<TimeControl>,
    /// The symbols that players may choose from. It is empty if any symbol is allowed.
    pub symbols: Vec<Symbol>,
    pub rated: bool,
    /// If the room is a challenge, the only player who may join.
    pub challenged: Option<PlayerId>,
    pub tournament: Option<TournamentId>,
    /// How many moves of the first game the server made for the players, as a tournament's random opening.
    #[serde(rename = "opening")]
    pub opening_moves: usize,
    /// Whether a player may ask for hints against another player, which everyone is then shown. With `None` they may,
    /// and nobody is told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hints: Option<bool>,
    /// The seats of the bots whose programs a tournament's organiser runs and times. See `bot_faults`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hosted: Vec<Seat>,
    /// See [`stored_ruleset`].
    #[serde(default, rename = "ruleset", skip_serializing_if = "Option::is_none")]
    pub whole_ruleset: Option<Ruleset>,
}

impl Settings {
    pub(crate) fn ruleset(&self) -> Result<Ruleset, RulesError> {
        let basic = Rules::new(self.size.into(), self.k.into(), self.players.into());
        let basic = basic.map(|rules| rules.with_exact(self.exact).with_early_draw(self.early_draw));
        stored_ruleset::read(basic, self.whole_ruleset.as_ref())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TimeControl {
    pub initial_ms: u64,
    pub increment_ms: u64,
    /// Whether each move gets `initial_ms` afresh, instead of drawing on one total for the game.
    pub per_move: bool,
}

/// The player in a seat. It holds an id and no name, so that a name can be changed or erased without editing the log.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SeatHolder {
    pub player: PlayerId,
    pub symbol: Symbol,
    pub kind: PlayerKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PlayerKind {
    Person,
    /// A program that a user runs and connects.
    Bot,
    /// One of the server's own computer opponents.
    Computer,
}

/// What an offer proposes. This is the stored form of [`oxo_protocol::OfferKind`].
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Proposal {
    Draw,
    Undo,
    Redo,
    Pause,
    Rematch,
}

/// Why a game ended or a seat retired. This is the stored form of [`oxo_protocol::EndReason`], which describes each
/// variant.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Line,
    Full,
    Blocked,
    Resigned,
    Timeout,
    Agreed,
    Abandoned,
    Discarded,
    Declined,
    Cancelled,
    NoShow,
    Illegal,
    Removed,
    Crashed,
}
