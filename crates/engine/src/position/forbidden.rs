//! Renju's forbidden points in the search.
//!
//! A cell's patterns show at a glance that nearly every move is allowed. The few that remain are put to `oxo-rules`, so
//! the engine has no second copy of the rule.

use std::cell::RefCell;

use oxo_rules::{Action, Position};

use super::lines::LineSlot;
use super::{Cell, PatternBoard};
use crate::line_bits::WALL;
use crate::pattern::Pattern;
use crate::shape::Threat;

/// The search scores a position with at most this many empty cells as even, and proves nothing from it. With more, it
/// assumes that at least one is not forbidden, so that the game is not drawn for want of a move.
const MIN_EMPTY_CELLS: u16 = 20;

/// The side that has forbidden points, with the means to judge them.
pub(super) struct Restriction {
    side: usize,
    /// The game under the real rules. It catches up with the search's moves only when it is asked about a cell.
    referee: RefCell<Position>,
    moves_at_root: usize,
}

impl Restriction {
    pub(super) fn new(side: usize, root: &Position) -> Self {
        Self { side, referee: RefCell::new(root.clone()), moves_at_root: root.moves().len() }
    }
}

impl PatternBoard<'_> {
    #[inline]
    pub(super) fn is_restricted(&self, side: usize) -> bool {
        self.restriction.as_ref().is_some_and(|it| it.side == side)
    }

    /// Whether so few cells are empty that all of them might be forbidden.
    #[inline]
    pub(super) fn may_run_out_of_moves(&self) -> bool {
        self.restriction.is_some() && self.empty_count() <= MIN_EMPTY_CELLS
    }

    /// Whether the side to move may play this empty cell.
    #[inline]
    pub(crate) fn is_allowed(&self, cell: Cell) -> bool {
        self.stays_allowed(cell, self.side_to_move()) || self.ask_referee(cell)
    }

    /// Whether `side` may certainly play this empty cell, now and after any move of the opponent that leaves its
    /// strongest pattern alone. A cell for which this is false may still be allowed.
    #[inline]
    pub(super) fn stays_allowed(&self, cell: Cell, side: usize) -> bool {
        !self.is_restricted(side) || self.threats_at(cell, side).has(Threat::Five) || !self.looks_forbidden(cell, side)
    }

    /// Whether a mark would make an overline, two fours, or two shapes that may be open threes.
    fn looks_forbidden(&self, cell: Cell, side: usize) -> bool {
        let (shape, mut fours, mut threes) = (self.threats.shape(cell, side), 0, 0);
        for (slot, shift) in self.lines.slots(cell).into_iter().zip([0, 4, 8, 12]) {
            let (pattern, run) = (shape >> shift & 0xF, self.run_through(slot, side));
            // Two winning cells around fewer than four in a row, as in `X.XXX.X`, are two fours on one line.
            if run > 5 || pattern == Pattern::OpenFour as u16 && run < 4 {
                return true;
            }
            fours += u8::from(pattern >= Pattern::Four as u16);
            threes += u8::from((Pattern::OpenThree as u16..Pattern::Four as u16).contains(&pattern));
        }
        fours > 1 || threes > 1
    }

    /// The length of the unbroken row that a mark of `side` in this slot would be part of.
    fn run_through(&self, slot: LineSlot, side: usize) -> usize {
        let is_own = |index: &u8| self.lines.of(slot) >> (2 * index) & WALL == 1 << side;
        (0..slot.index).rev().take_while(is_own).count() + 1 + (slot.index + 1..).take_while(is_own).count()
    }

    #[cold]
    fn ask_referee(&self, cell: Cell) -> bool {
        let Some(Restriction { referee, moves_at_root, .. }) = &self.restriction else { return true };
        let mut referee = referee.borrow_mut();
        let path = self.path().iter().map(|&cell| self.coord(cell));
        let made = referee.moves()[*moves_at_root..].iter();
        let shared = made.zip(path.clone()).take_while(|(made, at)| made.at() == *at).count();
        while referee.moves().len() > moves_at_root + shared {
            referee.take_back();
        }
        path.skip(shared).chain([self.coord(cell)]).all(|at| referee.apply(Action::Place(at)).is_ok())
    }
}
