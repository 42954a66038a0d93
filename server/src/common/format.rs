//! The versions of what the server stores, and of what the nodes of a cluster send each other.
//!
//! During a rolling upgrade two releases share one database, so a node may produce only what every living node can
//! read. `Store::format` says which version that is. On SQLite it is always the latest. `docs/architecture.md` explains
//! how to add to a format.

use oxo_protocol::{ErrorCode, Refusal};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Format {
    /// The first release's.
    V1 = 1,
    /// Adds refunds and holds of clocks, undos that restore the clocks, withdrawn offers, a room's rule for hints, byes
    /// that count in tie-breaks, players struck from the leaderboards, libraries, rulesets other than plain K in a row,
    /// passwords, puzzles, and the computer's levels between the first five.
    V2 = 2,
}

impl Format {
    pub(crate) const LATEST: Self = Self::V2;

    /// The format with this number, or the latest if the number is higher.
    pub(crate) fn up_to(number: i64) -> Self {
        if number <= Self::V1 as i64 { Self::V1 } else { Self::LATEST }
    }

    /// Refuses a request that needs a later format than this one. Clients retry it, so it succeeds after the upgrade.
    pub(crate) fn require(self, needed: Self) -> Result<(), Refusal> {
        let message = "The service is being upgraded, and can do that once the upgrade is complete.";
        (self >= needed).then_some(()).ok_or_else(|| Refusal::new(ErrorCode::Unavailable, message))
    }
}
