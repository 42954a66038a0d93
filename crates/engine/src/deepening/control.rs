//! The state that an alpha-beta search shares with the loop that deepens it: its node count, and its root's moves.

use crate::budget::Budget;
use crate::position::{Cell, CellSet, NO_CELL};

const NODES_BETWEEN_CHECKS: u64 = 256;

pub(crate) struct Control<'a> {
    budget: Budget<'a>,
    pub nodes: u64,
    /// The node count at which the budget is next checked.
    next_check: u64,
    /// A temporary limit on the node count.
    node_limit: u64,
    /// Whether the search must unwind. Scores are meaningless from then on.
    pub stopped: bool,
    /// The only moves to consider at the root, if they are restricted.
    pub root_moves: Option<CellSet>,
    /// The best of the root's moves so far. It is searched first.
    pub best_move: Cell,
}

impl<'a> Control<'a> {
    pub(crate) fn new(budget: Budget<'a>) -> Self {
        Self {
            budget,
            nodes: 0,
            next_check: 0,
            node_limit: u64::MAX,
            stopped: false,
            root_moves: None,
            best_move: NO_CELL,
        }
    }

    /// Counts a node, and returns whether the search must stop.
    #[inline]
    pub(crate) fn count_node(&mut self) -> bool {
        self.nodes += 1;
        if self.nodes >= self.next_check {
            self.next_check = self.nodes + NODES_BETWEEN_CHECKS;
            self.stopped = self.nodes >= self.node_limit || self.is_out_of_budget();
        }
        self.stopped
    }

    /// Stops the search after this many more nodes, until [`Self::lift_limit`].
    pub(crate) fn limit_to(&mut self, nodes: u64) {
        self.node_limit = self.nodes + nodes;
    }

    pub(crate) fn lift_limit(&mut self) {
        self.node_limit = u64::MAX;
        self.stopped = self.is_out_of_budget();
    }

    fn is_out_of_budget(&self) -> bool {
        self.nodes >= self.budget.min_nodes && self.best_move != NO_CELL && self.budget.is_exhausted(self.nodes)
    }
}
