//! The transposition table: a cache of search results, keyed by the position's Zobrist hash.

use crate::position::{Cell, NO_CELL};
use crate::verdict::PROVED;

/// How a stored score relates to the position's true score.
#[derive(Clone, Copy, PartialEq, Default, Debug)]
pub(super) enum Bound {
    /// The entry is unused.
    #[default]
    None,
    /// The true score is at least this, because the search failed high.
    Lower,
    /// The true score is at most this, because the search failed low.
    Upper,
    Exact,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// The low 32 bits of the hash, which identify the position. The high 32 bits select the bucket.
    key: u32,
    /// The score. The distance to a proved win or loss is counted from this position, not from the root.
    score: i16,
    pub best: Cell,
    pub depth: i16,
    pub bound: Bound,
    /// The search that stored this entry.
    generation: u8,
}

/// The entries that share an index. Five of them fill one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Entry; 5]);

pub(crate) struct TranspositionTable {
    /// The entries. It is empty after [`Self::release`].
    buckets: Vec<Bucket>,
    bytes: usize,
    generation: u8,
}

impl TranspositionTable {
    pub(crate) fn new(bytes: usize) -> Self {
        Self { buckets: vec![Bucket::default(); bucket_count(bytes)], bytes, generation: 0 }
    }

    /// Frees the table's memory until the next search that needs it, and returns how many bytes that is.
    pub(crate) fn release(&mut self) -> usize {
        self.buckets = Vec::new();
        self.bytes
    }

    pub(crate) fn clear(&mut self) {
        self.buckets.fill(Bucket::default());
    }

    /// Starts a new generation. Entries of earlier searches stay usable, but are the first to be replaced.
    pub(super) fn begin_search(&mut self) {
        self.buckets.resize(bucket_count(self.bytes), Bucket::default());
        self.generation = self.generation.wrapping_add(1);
    }

    pub(super) fn probe(&self, hash: u64) -> Option<Entry> {
        self.buckets[self.index(hash)].0.iter().copied().find(|it| it.key == hash as u32 && it.bound != Bound::None)
    }

    /// Stores a result. It replaces the same position's entry, or else an unused one, an old one or the shallowest.
    pub(super) fn store(&mut self, hash: u64, ply: i32, (score, bound): (i32, Bound), mut best: Cell, depth: i32) {
        let (index, generation, key) = (self.index(hash), self.generation, hash as u32);
        let keep_priority = |entry: &&mut Entry| {
            (entry.key != key, entry.bound != Bound::None, entry.generation == generation, entry.depth)
        };
        let slot = self.buckets[index].0.iter_mut().min_by_key(keep_priority).expect("a bucket has entries");
        if slot.key == key && best == NO_CELL {
            best = slot.best;
        }
        *slot =
            Entry { key, score: shift_proved_score(score, ply) as i16, best, depth: depth as i16, bound, generation };
    }

    /// Maps the hash to a bucket by multiplication, which is faster than a modulo and works for any number of buckets.
    fn index(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }
}

impl Entry {
    /// The stored score, with a proof's distance counted from a root that is `ply` plies above.
    pub(super) fn score(self, ply: i32) -> i32 {
        shift_proved_score(self.score.into(), -ply)
    }
}

fn bucket_count(bytes: usize) -> usize {
    (bytes / size_of::<Bucket>()).max(1)
}

fn shift_proved_score(score: i32, plies: i32) -> i32 {
    if score.abs() >= PROVED { score + score.signum() * plies } else { score }
}
