//! The tree of a puzzle's winning moves.

use oxo_rules::Coord;

/// The solution from one of the solver's turns onwards.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Solution {
    /// Every move that wins within the moves that are left. The first is the main line's. It is empty after the win.
    pub moves: Vec<WinningMove>,
}

/// A move that wins in time, and what follows it.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct WinningMove {
    /// The solver's move.
    pub at: Coord,
    /// A reply that holds out longest, or `None` if the move ends the game.
    pub defence: Option<Coord>,
    /// The solution after that reply.
    pub then: Solution,
}

impl Solution {
    /// The moves of both sides up to the win, with the first winning move at each turn.
    pub fn main_line(&self) -> Vec<Coord> {
        let turns = std::iter::successors(self.moves.first(), |turn| turn.then.moves.first());
        turns.flat_map(WinningMove::cells).collect()
    }
}

impl WinningMove {
    /// The move, followed by its defence if there is one.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Coord> {
        std::iter::once(self.at).chain(self.defence)
    }
}
