//! The offers that players make each other, as states and events show them.

use derive_new::new;
use oxo_rules::Seat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The kinds of offer that a player can make.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OfferKind {
    /// The players agree to end the game as a draw.
    Draw,
    /// The last move of the player who offers is taken back.
    Undo,
    /// A move that was undone is played again. This is possible only when people play at one screen.
    Redo,
    /// The game and its clocks are stopped until a player sends `resume`.
    Pause,
    /// A new game starts in the same room.
    Rematch,
    /// A kind of offer that was added in a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// An offer that is waiting for an answer. It lapses when the board, the turn or the status changes.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct OpenOffer {
    /// The seat that made the offer.
    pub seat: Seat,
    /// The kind of offer.
    pub what: OfferKind,
    /// The seats that have yet to accept.
    #[serde(default)]
    pub awaiting: Vec<Seat>,
}

/// A kind of offer that a seat may not make at the moment, because of the offers or undos that came before.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct BarredOffer {
    /// The seat that may not make the offer.
    pub seat: Seat,
    /// The kind of offer.
    pub what: OfferKind,
}
