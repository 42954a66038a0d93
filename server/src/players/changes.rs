//! Detects that a player's record changed while it was being read, so that a stale copy is never cached.

use std::time::Instant;

use oxo_protocol::PlayerId;
use parking_lot::Mutex;

/// The time of the last change, in a fixed table indexed by the first byte of the player's id. A collision only costs
/// one more read.
pub(crate) struct Changes(Mutex<[Option<Instant>; 256]>);

impl Default for Changes {
    fn default() -> Self {
        Self(Mutex::new([None; 256]))
    }
}

impl Changes {
    /// Records a change. Call it after the commit, and before looking for the player in the cache.
    pub(crate) fn record(&self, player: PlayerId) {
        self.0.lock()[slot(player)] = Some(Instant::now());
    }

    /// Treats every player as changed, for when messages from another node may have been lost.
    pub(crate) fn record_all(&self) {
        self.0.lock().fill(Some(Instant::now()));
    }

    pub(crate) fn any_since(&self, time: Instant, player: PlayerId) -> bool {
        self.0.lock()[slot(player)] >= Some(time)
    }
}

fn slot(player: PlayerId) -> usize {
    player.0.as_bytes()[0].into()
}

#[cfg(test)]
#[test]
fn a_read_is_stale_only_after_a_change_to_its_own_player() {
    let [ada, bo] = [1, 2].map(|byte| PlayerId(uuid::Uuid::from_bytes([byte; 16])));
    let (changes, began) = (Changes::default(), Instant::now());
    changes.record(ada);
    assert_eq!([ada, bo].map(|player| changes.any_since(began, player)), [true, false]);
    assert!(!changes.any_since(Instant::now() + std::time::Duration::from_millis(1), ada));
    changes.record_all();
    assert!(changes.any_since(began, bo));
}
