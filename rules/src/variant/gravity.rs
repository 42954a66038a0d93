//! Gravity: a disc falls to the lowest empty cell of its column.

use super::definition::{BoardShape, Definition, Layout, MoveRules};
use super::turn::Turn;
use crate::board::Coord;

pub(super) const DEFINITION: Definition = Definition {
    name: "gravity",
    title: "Gravity",
    summary: "Pick a column, and your disc falls to its lowest empty cell. A line across, up or along a diagonal wins.",
    example: "d1 d2 c1 e1 c2 b1 d3",
    board: BoardShape::Rectangle { size: 7, rows: 6, k: 4 },
    layout: Layout::Columns,
    is_for_two: false,
    has_colours: false,
    rules: &Gravity,
};

struct Gravity;

impl MoveRules for Gravity {
    fn check(&self, turn: Turn<'_>, at: Coord) -> Result<(), &'static str> {
        let below = Coord { row: at.row + 1, ..at };
        let is_supported = below.row == turn.board.rows() || turn.board.get(below).is_some();
        is_supported.then_some(()).ok_or("With gravity, a disc falls to the lowest empty cell of its column.")
    }

    fn check_setup_stone(&self, turn: Turn<'_>, at: Coord) -> Result<(), &'static str> {
        self.check(turn, at)
    }

    fn confined_to(&self, turn: Turn<'_>) -> Option<Vec<Coord>> {
        let lowest_empty = |col| {
            let column = (0..turn.board.rows()).map(|row| Coord { row, col });
            column.take_while(|&at| turn.board.get(at).is_none()).last()
        };
        let mut legal = Vec::with_capacity(turn.board.columns().into());
        legal.extend((0..turn.board.columns()).filter_map(lowest_empty));
        legal.sort_unstable();
        Some(legal)
    }
}
