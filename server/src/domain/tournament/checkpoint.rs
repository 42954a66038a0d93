//! A ladder's whole state as one stored event, which replaces all the events before it.

use oxo_protocol::{PlayerId, TournamentId};
use serde::{Deserialize, Serialize};

use super::ladder::Ladder;
use super::{Entrant, Hosted, Settings, Tournament};

/// A ladder at the start of a round, when it has no pairings.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Checkpoint {
    /// The sequence number of the checkpoint's own event.
    pub seq: u64,
    settings: Settings,
    entrants: Vec<Entrant>,
    barred: Vec<PlayerId>,
    hosted: Hosted,
    ladder: Ladder,
}

impl Tournament {
    pub(super) fn checkpoint(&self, ladder: &Ladder) -> Checkpoint {
        let Self { seq, settings, entrants, barred, hosted, .. } = self.clone();
        Checkpoint { seq: seq + 1, settings, entrants, barred, hosted, ladder: ladder.clone() }
    }

    pub(super) fn from_checkpoint(id: TournamentId, checkpoint: Checkpoint) -> Self {
        let Checkpoint { seq, settings, entrants, barred, hosted, ladder } = checkpoint;
        Self { seq, entrants, barred, hosted, ladder: Some(ladder), ..Self::new(id, settings) }
    }
}
