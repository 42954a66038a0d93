//! How likely each move of a position is, by the network's weights.

use oxo_rules::Coord;

use crate::network::{BEARINGS, Network, RINGS, at};
use crate::pattern::PATTERNS;
use crate::position::{Cell, NO_CELL, Position};
use crate::shape::Kind;

const BEARING_AT: [[u8; 6]; 6] =
    [[0, 1, 2, 3, 4, 0], [1, 1, 5, 0, 0, 0], [2, 5, 2, 0, 0, 0], [3, 0, 0, 3, 0, 0], [4, 0, 0, 0, 4, 0], [0; 6]];

/// What all the moves of one position share.
pub(crate) struct Setting<'a> {
    position: &'a Position<'a>,
    /// The mover's last move, and the other side's. Far off the board if there is none.
    recent: [Coord; 2],
}

impl<'a> Setting<'a> {
    pub(crate) fn of(position: &'a Position<'a>) -> Self {
        let [theirs, ours] =
            position.recent().map(|it| if it == NO_CELL { [u8::MAX; 2].into() } else { position.coord(it) });
        Self { position, recent: [ours, theirs] }
    }

    /// Higher for a likelier move, by [`UNIT`](crate::network::UNIT) for each factor of e.
    #[inline(always)]
    pub(crate) fn score(&self, network: &Network, cell: Cell) -> i32 {
        let kinds = self.kinds(cell);
        network.score(kinds, self.weights(cell, kinds))
    }

    /// The mover's, and then the other side's.
    #[inline(always)]
    pub(crate) fn kinds(&self, cell: Cell) -> [Kind; 2] {
        [self.position.kind(cell, self.position.mover()), self.position.kind(cell, self.position.waiter())]
    }

    /// The weights that count for a move besides those of its terms.
    #[inline(always)]
    pub(crate) fn weights(&self, cell: Cell, kinds: [Kind; 2]) -> [usize; 4] {
        let (here, strongest) = (self.position.coord(cell), [kinds[0].strongest, kinds[1].strongest].map(usize::from));
        let bearing = |role: usize| {
            let (down, across) = (here.row.abs_diff(self.recent[role].row), here.col.abs_diff(self.recent[role].col));
            let bearing = BEARING_AT[usize::from(down.min(5))][usize::from(across.min(5))];
            at::BEARING + (role * BEARINGS + usize::from(bearing)) * PATTERNS + strongest[role]
        };
        let ring = here.row.min(here.col).min(self.position.size() as u8 - 1 - here.row.max(here.col));
        let clash = at::CLASH + strongest[0] * PATTERNS + strongest[1];
        [clash, bearing(0), bearing(1), at::RING + usize::from(ring).min(RINGS - 1)]
    }
}
