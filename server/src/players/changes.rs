//! When players' stored records last changed, so that a read which a change has overtaken is made again.

use std::time::Instant;

use oxo_protocol::PlayerId;
use parking_lot::Mutex;

/// Players share a slot by the first byte of their id, which at worst costs a needless read.
pub(crate) struct Changes(Mutex<[Option<Instant>; 256]>);

impl Default for Changes {
    fn default() -> Self {
        Self(Mutex::new([None; 256]))
    }
}

impl Changes {
    /// After the commit, and before the player is looked for in memory.
    pub(crate) fn note(&self, player: PlayerId) {
        self.0.lock()[slot(player)] = Some(Instant::now());
    }

    /// For when word of a change may have been lost.
    pub(crate) fn note_all(&self) {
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
fn a_read_is_overtaken_by_a_change_to_its_player_alone() {
    let [ada, bo] = [1, 2].map(|byte| PlayerId(uuid::Uuid::from_bytes([byte; 16])));
    let (changes, began) = (Changes::default(), Instant::now());
    changes.note(ada);
    assert_eq!([ada, bo].map(|player| changes.any_since(began, player)), [true, false]);
    assert!(!changes.any_since(Instant::now() + std::time::Duration::from_millis(1), ada));
    changes.note_all();
    assert!(changes.any_since(began, bo));
}
