//! Turns a ladder into a checkpoint, and back.

use oxo_protocol::TournamentId;

use super::Tournament;
use super::event::Checkpoint;
use super::ladder::Ladder;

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
