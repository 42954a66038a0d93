//! Judges each cell by the lines through it that somebody could still complete.

use oxo_rules::{Coord, Game, Line, Seat};

/// How much more a line is worth for each mark that it has. Above the 4 lines that can cross in a cell, and
/// a power of two, so that sums are exact and equal cells tie.
const GROWTH: f64 = 16.0;
/// A threat of one's own comes a move sooner than the opponent's like one.
const INITIATIVE: f64 = 2.0;

/// The cells that are best for `seat`, and equally good.
pub(crate) fn best_cells(game: &Game, seat: Seat) -> Vec<Coord> {
    // One's own win comes first, then the blocks, in the order in which the others get to move.
    let order = std::iter::successors(Some(seat), |&seat| game.active().after(seat)).take(game.active().len());
    let urgent = order.map(|seat| winning_cells(game, seat)).find(|cells| !cells.is_empty());
    let mut cells = urgent.unwrap_or_else(|| game.board().empty_cells().collect());
    let worth = worth_of_cells(game, seat);
    let worth = |at: &Coord| worth[usize::from(at.row)][usize::from(at.col)];
    let best = cells.iter().map(worth).fold(0.0, f64::max);
    cells.retain(|at| worth(at) == best);
    cells
}

/// Whether some line is still open to `seat`.
pub fn can_still_win(game: &Game, seat: Seat) -> bool {
    Line::all(game.rules(), game.board()).any(|line| line.marks_needed(game.rules(), game.board(), seat).is_some())
}

fn winning_cells(game: &Game, seat: Seat) -> Vec<Coord> {
    game.board()
        .empty_cells()
        .filter(|&at| Line::completed_by(game.rules(), game.board(), seat, at).is_some())
        .collect()
}

fn worth_of_cells(game: &Game, me: Seat) -> Vec<Vec<f64>> {
    let (rules, size) = (game.rules(), usize::from(game.rules().size()));
    let mut worth = vec![vec![0.0; size]; size];
    for line in Line::all(rules, game.board()) {
        for seat in game.active().iter() {
            let Some(needed) = line.marks_needed(rules, game.board(), seat) else { continue };
            let value = GROWTH.powi(-(needed as i32)) * if seat == me { INITIATIVE } else { 1.0 };
            line.cells().for_each(|at| worth[usize::from(at.row)][usize::from(at.col)] += value);
        }
    }
    worth
}
