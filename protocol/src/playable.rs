//! What the server tells clients of the rules in the present position, so that they need not know a variant's rules.

use oxo_rules::{Choice, Chosen, Coord, Position, Region, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::common::is_default;

/// What may be played next, and what the variant and the opening rule have decided so far. Every field is omitted in
/// plain K in a row. An event that changes the board, the turn or the status has them all, and replaces the old ones.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Playable {
    /// The only cells that the seat to move may play. It is omitted unless a move is due in a variant that confines it.
    #[serde(skip_serializing_if = "is_default")]
    pub legal: Option<Vec<Coord>>,
    /// The empty cells that the seat to move may not play. It is omitted unless a move is due in a variant that has
    /// forbidden points.
    #[serde(skip_serializing_if = "is_default")]
    pub forbidden: Option<Vec<Coord>>,
    /// What the seat to move must pick from with `choose`, before any other move. It is omitted unless a choice is due.
    #[serde(skip_serializing_if = "is_default")]
    pub choices: Vec<Choice>,
    /// The choices that were made in this game, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub chosen: Vec<Chosen>,
    /// The seat that holds Black, or `null` until that is settled. It is omitted in a game without colours. Where it is
    /// present, the marks alternate from Black, and a move's `seat` says only who placed it.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "present")]
    pub black: Option<Option<Seat>>,
    /// The parts of the board that are decided and take no more marks.
    #[serde(skip_serializing_if = "is_default")]
    pub regions: Vec<Region>,
}

impl Playable {
    /// The fields for `position`. Unless the game `is_under_way`, nothing may be played.
    pub fn of(position: &Position, is_under_way: bool) -> Self {
        let mut playable = Self {
            chosen: position.chosen().to_vec(),
            black: position.ruleset().has_colours().then(|| position.black()),
            regions: position.regions(),
            ..Self::default()
        };
        if is_under_way {
            (playable.legal, playable.forbidden) = (position.confined_to(), position.forbidden());
            playable.choices = position.choices().to_vec();
        }
        playable
    }
}

/// Tells a field that is `null` from one that is omitted.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<Seat>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}
