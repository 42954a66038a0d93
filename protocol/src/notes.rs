//! What a record holds beside the game itself: where it was played, comments, and variations.

use std::collections::BTreeMap;

use derive_new::new;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;

/// The notes on a game from a file or from the library.
///
/// They refer to positions by number. In a game of N moves, position 0 is the empty board and position N the last. The
/// entries of `variations` lead to positions N + 1, N + 2 and so on. So the tree is a flat list, however deep it is.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Notes {
    /// The name of the game or the analysis.
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    /// When the game was played, as `2026-06-22` where the file allows.
    #[serde(skip_serializing_if = "is_default")]
    pub date: String,
    /// The tournament or the match.
    #[serde(skip_serializing_if = "is_default")]
    pub event: String,
    /// The moves that are not on the main line, each after the one that it follows. The sides move in turn.
    #[serde(skip_serializing_if = "is_default")]
    pub variations: Vec<VariationMove>,
    /// The comments, in the order of their positions.
    #[serde(skip_serializing_if = "is_default")]
    pub comments: Vec<Comment>,
}

/// One move of a variation.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct VariationMove {
    /// The number of the position in which it is made.
    pub from: usize,
    /// The row of the cell, counted from 0 at the top.
    pub row: u8,
    /// The column of the cell, counted from 0 at the left.
    pub col: u8,
}

/// A comment on a position, and so on the move that led to it.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Comment {
    /// The number of the position.
    pub at: usize,
    /// Plain text, which may have several lines.
    pub text: String,
}

impl Notes {
    /// For each position of a game of this many moves, the positions that follow it, with the main line's first.
    pub fn children(&self, moves: usize) -> Vec<Vec<usize>> {
        let mut children = Vec::from_iter((1..=moves).map(|next| vec![next]));
        children.push(Vec::new());
        for variation in &self.variations {
            let number = children.len();
            children.get_mut(variation.from).into_iter().for_each(|siblings| siblings.push(number));
            children.push(Vec::new());
        }
        children
    }

    /// The text of each comment, by the number of its position.
    pub fn comments_by_position(&self) -> BTreeMap<usize, &str> {
        self.comments.iter().map(|it| (it.at, it.text.as_str())).collect()
    }
}
