//! The id by which the database and the other nodes know a node.

use std::fmt;

/// A random id, drawn again each time that a server joins. So a node that was declared dead never comes back under the
/// same id.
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
