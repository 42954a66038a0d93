//! Asks `oxo-rules` about Renju's forbidden points, so that the prover has no second copy of that rule.

use oxo_rules::{Action, Position};

use super::geometry::coord_of;

/// Follows a search under the real rules. It catches up with the search's moves only when it is asked about a cell.
pub(super) struct Referee<'a> {
    root: &'a Position,
    position: Option<Position>,
    /// The moves that the search has made since the root.
    pub(super) path: Vec<usize>,
}

impl<'a> Referee<'a> {
    pub(super) fn new(root: &'a Position) -> Self {
        Self { root, position: None, path: Vec::new() }
    }

    /// Whether the side to move at the end of the path may play `cell`.
    pub(super) fn allows(&mut self, cell: usize) -> bool {
        let position = self.position.get_or_insert_with(|| self.root.clone());
        let (at_root, path) = (self.root.moves().len(), self.path.iter().map(|&cell| coord_of(cell)));
        let shared = position.moves()[at_root..].iter().zip(path.clone()).take_while(|(it, at)| it.at() == *at).count();
        while position.moves().len() > at_root + shared {
            position.take_back();
        }
        path.skip(shared).chain([coord_of(cell)]).all(|at| position.apply(Action::Place(at)).is_ok())
    }
}
