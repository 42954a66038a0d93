//! Messages about a player's library: the games from files and the analyses that they have saved.

use derive_new::new;
use oxo_rules::{Ruleset, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::games::Search;
use crate::ruleset::VariantFields;
use crate::state::{State, Status};
use crate::text::Name;

/// The body of `library`, which lists the sender's saved games one page at a time. Every field is optional.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Library {
    /// Lists only the games that match.
    #[serde(skip_serializing_if = "is_default")]
    pub search: Option<Box<Search>>,
    /// The `next` value of the previous page. Omit it for the first page.
    #[serde(skip_serializing_if = "is_default")]
    pub cursor: Option<String>,
    /// The maximum number of games on the page. The default is 20, and a page has at most 100.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: Option<u32>,
}

/// The body of `open_saved`, which fetches one of the sender's saved games.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct OpenSaved {
    /// The id of the saved game.
    pub saved: String,
}

/// The body of `delete_saved`, which deletes some of the sender's saved games.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct DeleteSaved {
    /// The ids of the saved games. One that does not exist is ignored.
    pub saved: Vec<String>,
}

/// One page of a library.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct LibraryPage {
    /// The games, with the one that was saved last first.
    pub games: Vec<SavedGame>,
    /// The `cursor` with which to request the next page, or `null` on the last page.
    pub next: Option<String>,
    /// What the whole library holds.
    pub used: LibrarySize,
    /// The most that it may hold.
    pub quota: LibrarySize,
}

/// An amount of saved games.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct LibrarySize {
    /// The number of games.
    pub games: u64,
    /// Their size as JSON records.
    pub bytes: u64,
}

/// A saved game as it appears in a list, without its moves.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SavedGame {
    /// Its id, which depends only on what it held when it was first saved. So a game that is saved twice is kept once.
    pub saved: String,
    /// The record's title or else its event. It may be empty.
    pub title: String,
    /// The record's date, or else the day on which it was saved, in UTC.
    pub date: String,
    /// The players, by seat.
    pub names: Vec<Name>,
    /// The seat that holds Black, or else that made the first move.
    pub first: Seat,
    /// `finished`, or `playing` for a game with no result.
    pub status: Status,
    /// The seat that won, or `null` if nobody did.
    pub winner: Option<Seat>,
    /// The number of moves on the main line.
    pub length: usize,
    /// The number of columns on the board, and of rows unless there is `rows`.
    pub size: u8,
    /// The number of marks in a row that wins.
    pub k: u8,
    /// If true, a line longer than `k` does not win.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exact: bool,
    /// The variant, the opening rule and the starting moves.
    #[serde(flatten)]
    pub variant: VariantFields,
}

impl SavedGame {
    /// The entry for `state`, which is saved under the id `saved` on the day `today`.
    pub fn of(state: &State, saved: String, today: &str) -> Self {
        let notes = state.notes.as_deref().cloned().unwrap_or_default();
        let or = |text: String, other: &str| if text.is_empty() { other.into() } else { text };
        let first_mover = state.moves.first().map(|mark| mark.seat);
        Self {
            saved,
            title: or(notes.title, &notes.event),
            date: or(notes.date, today),
            names: state.seats.iter().flatten().map(|it| it.who.name.clone()).collect(),
            first: state.playable.black.flatten().or(first_mover).unwrap_or(Seat::FIRST),
            status: state.status,
            winner: state.winner,
            length: state.moves.len(),
            size: state.size,
            k: state.k,
            exact: state.exact,
            variant: state.variant.clone(),
        }
    }

    /// The game's ruleset, unless its variant is from a later release.
    pub fn ruleset(&self) -> Option<Ruleset> {
        let (size, k, players) = (self.size.into(), self.k.into(), self.names.len() as i64);
        self.variant.setup(Some(size), Some(k), Some(players), self.exact).ruleset().ok()
    }
}
