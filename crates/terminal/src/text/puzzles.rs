//! What is said about a puzzle, and about a player's progress with them.

use oxo_protocol::{Puzzle, PuzzleProgress};

use super::rulesets::preset_title;

/// For example "Daily puzzle · Renju · win in 3".
pub(crate) fn puzzle_title(puzzle: &Puzzle) -> String {
    let name = if puzzle.daily {
        "Daily puzzle".into()
    } else {
        format!("Puzzle {}", oxo_protocol::printable(&puzzle.puzzle))
    };
    format!("{name} · {} · win in {}", preset_title(puzzle.preset), puzzle.win_in)
}

/// For example "Puzzle rating: 1180? (+180) · Solved: 1 of 1 · Daily streak: 2 (longest: 5)".
pub(crate) fn puzzle_progress(
    PuzzleProgress { rating, solved, tried, streak, best_streak, .. }: PuzzleProgress,
) -> String {
    format!("Puzzle rating: {rating} · Solved: {solved} of {tried} · Daily streak: {streak} (longest: {best_streak})")
}
