//! Static move ordering: scores each move by how likely it is to be best, with the linear model in `network`.

use oxo_rules::Coord;

use crate::network::{EDGE_DISTANCES, Network, PROXIMITIES, offset};
use crate::pattern::PATTERN_COUNT;
use crate::position::{Cell, NO_CELL, PatternBoard};
use crate::shape::ShapeClass;

/// The proximity class of a cell, indexed by its distance in rows and in columns from an earlier move. Classes 1 to 4
/// are that far away on a shared line, 5 is a knight's move away, and 0 is anywhere else.
const PROXIMITY_BY_OFFSET: [[u8; 6]; 6] =
    [[0, 1, 2, 3, 4, 0], [1, 1, 5, 0, 0, 0], [2, 5, 2, 0, 0, 0], [3, 0, 0, 3, 0, 0], [4, 0, 0, 0, 4, 0], [0; 6]];

/// Scores the moves of one position.
pub(crate) struct MoveScorer<'a> {
    position: &'a PatternBoard<'a>,
    /// The last move of the side to move, and then the opponent's. A missing move is placed far outside the board.
    last_moves: [Coord; 2],
}

impl<'a> MoveScorer<'a> {
    pub(crate) fn new(position: &'a PatternBoard<'a>) -> Self {
        let [theirs, ours] =
            position.last_moves().map(|it| if it == NO_CELL { [u8::MAX; 2].into() } else { position.coord(it) });
        Self { position, last_moves: [ours, theirs] }
    }

    /// The move's log-odds of being best, in units of 1/[`WEIGHT_SCALE`](crate::network::WEIGHT_SCALE).
    #[inline(always)]
    pub(crate) fn score(&self, network: &Network, cell: Cell) -> i32 {
        let classes = self.classes(cell);
        network.score_move(classes, self.context_weights(cell, classes))
    }

    /// The cell's shape class for the side to move, and then for the opponent.
    #[inline(always)]
    pub(crate) fn classes(&self, cell: Cell) -> [ShapeClass; 2] {
        [
            self.position.shape_class(cell, self.position.side_to_move()),
            self.position.shape_class(cell, self.position.opponent()),
        ]
    }

    /// The indices of the weights that score a move besides its pattern features: for the pair of strongest patterns,
    /// the proximity to each side's last move, and the distance from the edge.
    #[inline(always)]
    pub(crate) fn context_weights(&self, cell: Cell, classes: [ShapeClass; 2]) -> [usize; 4] {
        let here = self.position.coord(cell);
        let strongest = [classes[0].strongest, classes[1].strongest].map(usize::from);
        let proximity = |role: usize| {
            let down = here.row.abs_diff(self.last_moves[role].row);
            let across = here.col.abs_diff(self.last_moves[role].col);
            let proximity = PROXIMITY_BY_OFFSET[usize::from(down.min(5))][usize::from(across.min(5))];
            offset::PROXIMITY + (role * PROXIMITIES + usize::from(proximity)) * PATTERN_COUNT + strongest[role]
        };
        let edge_distance = here.row.min(here.col).min(self.position.size() as u8 - 1 - here.row.max(here.col));
        let pattern_pair = offset::PATTERN_PAIR + strongest[0] * PATTERN_COUNT + strongest[1];
        [
            pattern_pair,
            proximity(0),
            proximity(1),
            offset::EDGE_DISTANCE + usize::from(edge_distance).min(EDGE_DISTANCES - 1),
        ]
    }
}
