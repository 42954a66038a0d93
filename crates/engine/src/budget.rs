//! The limits of a search, in time and in nodes.

/// The nodes that are searched whatever the limits say. They are enough to solve 3×3.
pub(crate) const MIN_NODES: u64 = 2000;

/// Says when a search must stop. Whatever the budget, a search takes the few milliseconds that it needs for a sound move.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub(crate) nodes: Option<u64>,
    /// [`MIN_NODES`], except in training games.
    pub(crate) min_nodes: u64,
    pub(crate) is_time_up: &'a dyn Fn() -> bool,
}

impl<'a> Budget<'a> {
    /// Searches until the callback `is_time_up` returns true. It is polled several times a millisecond.
    pub fn until(is_time_up: &'a dyn Fn() -> bool) -> Self {
        Self { nodes: None, min_nodes: MIN_NODES, is_time_up }
    }

    /// Searches about this many nodes, with no time limit.
    pub fn nodes(nodes: u64) -> Self {
        Self::until(&|| false).within(Some(nodes))
    }

    /// Sets or removes the node limit. A search with a node limit first clears the transposition table, so that the
    /// same seed gives the same move on any machine.
    #[must_use]
    pub fn within(self, nodes: Option<u64>) -> Self {
        Self { nodes, ..self }
    }

    /// Lowers the node limit to `nodes`, unless it is lower already.
    pub(crate) fn at_most(self, nodes: u64) -> Self {
        self.within(Some(self.nodes.map_or(nodes, |limit| limit.min(nodes))))
    }

    pub(crate) fn is_exhausted(&self, nodes: u64) -> bool {
        self.nodes.is_some_and(|limit| nodes >= limit) || (self.is_time_up)()
    }
}
