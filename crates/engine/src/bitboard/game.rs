//! What the search needs to know of a game.

use oxo_rules::Coord;

use crate::position::Cell;

/// The most moves that a position can have.
pub(crate) const MAX_MOVES: usize = 81;

/// How the game stands for the side to move.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Standing {
    /// The opponent's last move won.
    Lost,
    /// There is no move left.
    Drawn,
    /// It wins at once with this move.
    Wins(Cell),
    Open,
}

/// A position of a game for two players who move in turn. A [`Cell`] is `row * columns + col`.
pub(crate) trait Bitboard: Copy {
    /// With at most this many plies left, the search tries to solve the position exhaustively.
    const SOLVABLE_PLIES: i32;
    /// The depth to which it searches first, so as to have a good move if it runs out of time.
    const DEPTH_BEFORE_SOLVING: i32;

    /// A hash of the position and its rules.
    fn hash(&self) -> u64;

    /// The most plies that the game can still last.
    fn plies_left(&self) -> i32;

    fn standing(&self) -> Standing;

    /// Passes moves of an open position to `add`, each with a priority that is higher for a more promising one. It may
    /// leave out moves after which the opponent wins at once, unless `all` is set.
    fn moves(&self, all: bool, add: impl FnMut(Cell, i32));

    /// The position after a legal move.
    #[must_use]
    fn after(&self, cell: Cell) -> Self;

    /// The score of an open position for the side to move, in units of
    /// 1/[`POINTS_PER_LOGIT`](crate::verdict::POINTS_PER_LOGIT).
    fn evaluate(&self) -> i32;

    fn coord(&self, cell: Cell) -> Coord;
}
