//! How long a search may go on.

/// When a search must end. It always takes the millisecond that it needs to have a sound move.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub(crate) nodes: Option<u64>,
    is_time_up: &'a dyn Fn() -> bool,
}

impl<'a> Budget<'a> {
    /// Until `is_time_up`, which is asked several times a millisecond.
    pub fn until(is_time_up: &'a dyn Fn() -> bool) -> Self {
        Self { nodes: None, is_time_up }
    }

    /// A count of nodes alone.
    pub fn nodes(nodes: u64) -> Self {
        Self::until(&|| false).within(Some(nodes))
    }

    /// Also within a count of nodes. Such a search starts afresh, so that a seed repeats it on any machine.
    #[must_use]
    pub fn within(self, nodes: Option<u64>) -> Self {
        Self { nodes, ..self }
    }

    pub(crate) fn is_exhausted(&self, nodes: u64) -> bool {
        self.nodes.is_some_and(|limit| nodes >= limit) || (self.is_time_up)()
    }
}
