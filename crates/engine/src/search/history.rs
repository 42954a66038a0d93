//! What a search learns from its beta cutoffs about which moves to try first.

use crate::position::{Cell, MAX_CELLS, NO_CELL, PatternBoard};

/// The bound on a history value, in the units of a move's score.
const HISTORY_LIMIT: i32 = 1500;
/// What the killer move, the countermove and the follow-up move each add to their score.
const BONUSES: [i32; 3] = [500, 900, 500];

pub(super) struct History {
    /// The history heuristic: for each side and cell, how often a move there has recently caused a cutoff.
    values: [[i16; MAX_CELLS]; 2],
    /// The killer heuristic: for each ply, the move that last caused a cutoff there.
    killers: [Cell; MAX_CELLS],
    /// For each side, the move that last caused a cutoff after each move of the opponent (the countermove), and after
    /// each of its own (the follow-up move).
    replies: [[[Cell; MAX_CELLS + 1]; 2]; 2],
}

/// The indices of the last move and of the one before it, in a table that has one more entry for "no move".
pub(super) fn recent_moves(position: &PatternBoard<'_>) -> [usize; 2] {
    position.last_moves().map(|cell| usize::from(cell).min(MAX_CELLS))
}

impl History {
    pub(super) fn new() -> Self {
        Self { values: [[0; MAX_CELLS]; 2], killers: [NO_CELL; MAX_CELLS], replies: [[[NO_CELL; MAX_CELLS + 1]; 2]; 2] }
    }

    /// Returns a function that gives the points to add to each move's score in this position.
    pub(super) fn bonuses(&self, position: &PatternBoard<'_>) -> impl Fn(Cell) -> i32 + use<'_> {
        let (side, [last, earlier]) = (position.side_to_move(), recent_moves(position));
        let favoured = [self.killers[position.ply()], self.replies[side][0][last], self.replies[side][1][earlier]];
        let values = &self.values[side];
        move |cell| {
            let bonuses = favoured.iter().zip(BONUSES).map(|(&it, bonus)| if it == cell { bonus } else { 0 });
            i32::from(values[usize::from(cell)]) + bonuses.sum::<i32>()
        }
    }

    /// Records that `cell` caused a cutoff after the moves in `failed` did not. `weight` grows with the node's depth.
    pub(super) fn record_cutoff(
        &mut self,
        position: &PatternBoard<'_>,
        cell: Cell,
        failed: impl Iterator<Item = Cell>,
        weight: i32,
    ) {
        let (side, [last, earlier]) = (position.side_to_move(), recent_moves(position));
        (self.killers[position.ply()], self.replies[side][0][last], self.replies[side][1][earlier]) =
            (cell, cell, cell);
        for (cell, change) in failed.map(|cell| (cell, -weight / 2)).chain([(cell, weight)]) {
            // The change is scaled down as the value nears its bound.
            let value = &mut self.values[side][usize::from(cell)];
            *value += (change - i32::from(*value) * change.abs() / HISTORY_LIMIT) as i16;
        }
    }
}
