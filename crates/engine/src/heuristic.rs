//! A move heuristic with no lookahead. It scores each cell by the lines through it that can still be completed.

use oxo_rules::{Coord, Line, Position, Seat, SeatSet};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use crate::line_game::{legal_cells, line_rules};

/// Each mark in a line multiplies the line's score by this. It is larger than the 4 directions that cross in a cell,
/// and it is a power of two so that sums are exact and equally good cells tie.
const WEIGHT_PER_MARK: f64 = 16.0;
/// The player's own lines count this much more than an opponent's, because the player moves first.
const OWN_LINE_WEIGHT: f64 = 2.0;

/// The probability that the `easy` level notices that another player is about to win.
const BEGINNER_BLOCK_CHANCE: f64 = 0.6;

/// The cells where `seat` wins at once. If there are none, those of the next player in turn order who has any.
pub(crate) fn wins_or_blocks(position: &Position, seat: Seat) -> Option<Vec<Coord>> {
    let mut cells = position.active().round_from(seat).map(|seat| winning_cells(position, seat));
    cells.find(|cells| !cells.is_empty())
}

/// The candidate moves, best first, with ties in random order. If there are wins or blocks, it lists only those.
pub(crate) fn ranked_moves(position: &Position, seat: Seat, rng: &mut impl Rng) -> Vec<Coord> {
    let cells = legal_among(position, wins_or_blocks(position, seat));
    rank(cells, &score_cells(position, seat, position.active()), rng)
}

/// The move of the `easy` level: a win, sometimes a block, or else one of the four best cells for its own lines.
pub(crate) fn beginner_move(position: &Position, seat: Seat, rng: &mut impl Rng) -> Option<Coord> {
    let seen = if rng.random_bool(BEGINNER_BLOCK_CHANCE) {
        wins_or_blocks(position, seat)
    } else {
        Some(winning_cells(position, seat))
    };
    let cells = legal_among(position, seen);
    let cells = rank(cells, &score_cells(position, seat, seat.into()), rng);
    cells[..cells.len().min(4)].choose(rng).copied()
}

/// The legal cells among `urgent`, or every legal cell if there are none.
fn legal_among(position: &Position, urgent: Option<Vec<Coord>>) -> Vec<Coord> {
    let (urgent, legal) = (urgent.unwrap_or_default(), Vec::from_iter(legal_cells(position)));
    let legal_urgent = Vec::from_iter(urgent.into_iter().filter(|at| legal.contains(at)));
    if legal_urgent.is_empty() { legal } else { legal_urgent }
}

fn rank(mut cells: Vec<Coord>, scores: &[Vec<f64>], rng: &mut impl Rng) -> Vec<Coord> {
    let scores = |at: &Coord| scores[usize::from(at.row)][usize::from(at.col)];
    cells.shuffle(rng);
    cells.sort_by(|a, b| scores(b).total_cmp(&scores(a)));
    cells
}

/// The cells where `seat` would win at once.
pub(crate) fn winning_cells(position: &Position, seat: Seat) -> Vec<Coord> {
    let (rules, board) = (line_rules(position, seat), position.board());
    board.empty_cells().filter(|&at| Line::completed_by(rules, board, seat, at).is_some()).collect()
}

/// Scores every cell for `me`, by row and column, counting the lines that `seats` can still complete.
fn score_cells(position: &Position, me: Seat, seats: SeatSet) -> Vec<Vec<f64>> {
    let (rules, size) = (position.ruleset().rules(), usize::from(position.board().columns()));
    let mut scores = vec![vec![0.0; size]; size];
    for line in Line::all(rules, position.board()) {
        for seat in seats.iter() {
            let Some(needed) = line.marks_needed(line_rules(position, seat), position.board(), seat) else { continue };
            let value = WEIGHT_PER_MARK.powi(-(needed as i32)) * if seat == me { OWN_LINE_WEIGHT } else { 1.0 };
            line.cells().for_each(|at| scores[usize::from(at.row)][usize::from(at.col)] += value);
        }
    }
    scores
}
