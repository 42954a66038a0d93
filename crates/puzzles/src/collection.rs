//! The puzzles that are built into the program.

use std::sync::LazyLock;

use crate::puzzle::Puzzle;
use crate::read::read;

/// The text of the built-in collection.
pub const COLLECTION: &str = include_str!("../collection.txt");

static PUZZLES: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
    read(COLLECTION).map(|(_, puzzle)| puzzle.expect("the built-in collection is well formed")).collect()
});

impl Puzzle {
    /// Every built-in puzzle. The collection is parsed on first use.
    pub fn all() -> &'static [Self] {
        &PUZZLES
    }

    /// The built-in puzzle with this id, in either case.
    pub fn find(id: &str) -> Option<&'static Self> {
        Self::all().iter().find(|puzzle| puzzle.id().eq_ignore_ascii_case(id))
    }
}
