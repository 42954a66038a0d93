//! How likely each move of a position is, by the network's weights.

use oxo_rules::Coord;

use crate::network::{EDGE_DISTANCES, Network, PROXIMITIES, offset};
use crate::pattern::PATTERN_COUNT;
use crate::position::{Cell, NO_CELL, Position};
use crate::shape::ShapeClass;

const PROXIMITY_BY_OFFSET: [[u8; 6]; 6] =
    [[0, 1, 2, 3, 4, 0], [1, 1, 5, 0, 0, 0], [2, 5, 2, 0, 0, 0], [3, 0, 0, 3, 0, 0], [4, 0, 0, 0, 4, 0], [0; 6]];

/// What all the moves of one position share.
pub(crate) struct MoveScorer<'a> {
    position: &'a Position<'a>,
    /// The mover's last move, and the other side's. Far off the board if there is none.
    last_moves: [Coord; 2],
}

impl<'a> MoveScorer<'a> {
    pub(crate) fn new(position: &'a Position<'a>) -> Self {
        let [theirs, ours] =
            position.last_moves().map(|it| if it == NO_CELL { [u8::MAX; 2].into() } else { position.coord(it) });
        Self { position, last_moves: [ours, theirs] }
    }

    /// Higher for a likelier move, by [`WEIGHT_SCALE`](crate::network::UNIT) for each factor of e.
    #[inline(always)]
    pub(crate) fn score(&self, network: &Network, cell: Cell) -> i32 {
        let classes = self.classes(cell);
        network.score_move(classes, self.context_weights(cell, classes))
    }

    /// The mover's, and then the other side's.
    #[inline(always)]
    pub(crate) fn classes(&self, cell: Cell) -> [ShapeClass; 2] {
        [
            self.position.shape_class(cell, self.position.side_to_move()),
            self.position.shape_class(cell, self.position.opponent()),
        ]
    }

    /// The weights that count for a move besides those of its terms.
    #[inline(always)]
    pub(crate) fn context_weights(&self, cell: Cell, classes: [ShapeClass; 2]) -> [usize; 4] {
        let (here, strongest) =
            (self.position.coord(cell), [classes[0].strongest, classes[1].strongest].map(usize::from));
        let proximity = |role: usize| {
            let (down, across) =
                (here.row.abs_diff(self.last_moves[role].row), here.col.abs_diff(self.last_moves[role].col));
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
