//! A node's name, to the database and to the other nodes.

use std::fmt;

/// Drawn anew each time that a server joins.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
pub(crate) struct NodeId(pub i64);

impl NodeId {
    pub(crate) fn random() -> Self {
        Self(rand::random_range(1..1 << 53))
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
