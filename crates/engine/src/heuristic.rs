//! A move heuristic with no lookahead. It scores each cell by the lines through it that can still be completed.

use oxo_rules::{Coord, Game, Line, Seat, SeatSet};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

/// Each mark in a line multiplies the line's score by this. It is larger than the 4 directions that cross in a cell,
/// and it is a power of two so that sums are exact and equally good cells tie.
const WEIGHT_PER_MARK: f64 = 16.0;
/// The player's own lines count this much more than an opponent's, because the player moves first.
const OWN_LINE_WEIGHT: f64 = 2.0;

/// The probability that the `easy` level notices that another player is about to win.
const BEGINNER_BLOCK_CHANCE: f64 = 0.6;

/// The cells where `seat` wins at once. If there are none, those of the next player in turn order who has any.
pub(crate) fn wins_or_blocks(game: &Game, seat: Seat) -> Option<Vec<Coord>> {
    game.active().round_from(seat).map(|seat| winning_cells(game, seat)).find(|cells| !cells.is_empty())
}

/// The candidate moves, best first, with ties in random order. If there are wins or blocks, it lists only those.
pub(crate) fn ranked_moves(game: &Game, seat: Seat, rng: &mut impl Rng) -> Vec<Coord> {
    let cells = wins_or_blocks(game, seat).unwrap_or_else(|| game.board().empty_cells().collect());
    rank(cells, &score_cells(game, seat, game.active()), rng)
}

/// The move of the `easy` level: a win, sometimes a block, or else one of the four best cells for its own lines.
pub(crate) fn beginner_move(game: &Game, seat: Seat, rng: &mut impl Rng) -> Option<Coord> {
    let seen = if rng.random_bool(BEGINNER_BLOCK_CHANCE) {
        wins_or_blocks(game, seat)
    } else {
        Some(winning_cells(game, seat))
    };
    let cells = seen.filter(|cells| !cells.is_empty()).unwrap_or_else(|| game.board().empty_cells().collect());
    let cells = rank(cells, &score_cells(game, seat, seat.into()), rng);
    cells[..cells.len().min(4)].choose(rng).copied()
}

fn rank(mut cells: Vec<Coord>, scores: &[Vec<f64>], rng: &mut impl Rng) -> Vec<Coord> {
    let scores = |at: &Coord| scores[usize::from(at.row)][usize::from(at.col)];
    cells.shuffle(rng);
    cells.sort_by(|a, b| scores(b).total_cmp(&scores(a)));
    cells
}

/// Whether `seat` has a line that no other seat has blocked.
pub fn can_still_win(game: &Game, seat: Seat) -> bool {
    Line::all(game.rules(), game.board()).any(|line| line.marks_needed(game.rules(), game.board(), seat).is_some())
}

/// The cells where `seat` would win at once.
pub(crate) fn winning_cells(game: &Game, seat: Seat) -> Vec<Coord> {
    game.board()
        .empty_cells()
        .filter(|&at| Line::completed_by(game.rules(), game.board(), seat, at).is_some())
        .collect()
}

/// Scores every cell for `me`, by row and column, counting the lines that `seats` can still complete.
fn score_cells(game: &Game, me: Seat, seats: SeatSet) -> Vec<Vec<f64>> {
    let (rules, size) = (game.rules(), usize::from(game.rules().size()));
    let mut scores = vec![vec![0.0; size]; size];
    for line in Line::all(rules, game.board()) {
        for seat in seats.iter() {
            let Some(needed) = line.marks_needed(rules, game.board(), seat) else { continue };
            let value = WEIGHT_PER_MARK.powi(-(needed as i32)) * if seat == me { OWN_LINE_WEIGHT } else { 1.0 };
            line.cells().for_each(|at| scores[usize::from(at.row)][usize::from(at.col)] += value);
        }
    }
    scores
}
