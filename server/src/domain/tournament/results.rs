//! The counts of one entrant's games.

use oxo_protocol::Tally;
use serde::{Deserialize, Serialize};

use crate::domain::room::{Ending, Score};

/// A ladder's checkpoint stores these, so the serde names are fixed.
#[derive(Clone, Copy, PartialEq, Default, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Results {
    pub tally: Tally,
    /// The losses that were forfeits.
    pub forfeits: u32,
    /// The wins in which the opponent forfeited.
    pub forfeit_wins: u32,
}

impl Results {
    pub(super) fn add(&mut self, score: Score, why: Ending) {
        score.add_to(&mut self.tally);
        self.forfeits += u32::from(score == Score::Loss && why.is_forfeit());
        self.forfeit_wins += u32::from(score == Score::Win && why.is_forfeit());
    }
}
