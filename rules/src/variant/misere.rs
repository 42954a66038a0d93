//! Misère: whoever completes a line loses.

use super::definition::{BoardShape, Definition, Layout, MoveRules};
use super::turn::Turn;
use crate::action::Outcome;
use crate::board::Coord;

pub(super) const DEFINITION: Definition = Definition {
    name: "misere",
    title: "Misère",
    summary: "Whoever completes a line across, down or along a diagonal loses, so leave your opponent no safe cell. A \
        full board is a draw.",
    example: "a3 a2 b3 b2 c3",
    board: BoardShape::Square,
    layout: Layout::Cells,
    is_for_two: true,
    has_colours: false,
    rules: &Misere,
};

struct Misere;

impl MoveRules for Misere {
    fn outcome(&self, turn: Turn<'_>, at: Coord) -> Option<Outcome> {
        turn.plain_outcome(at).map(|outcome| match outcome {
            Outcome::Won(_, line) => Outcome::Won(turn.next_side(), line),
            draw => draw,
        })
    }
}
