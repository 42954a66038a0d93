//! The transposition table: a cache of search results, keyed by the position's Zobrist hash.
//!
//! The threads of a search share it without locks. A slot holds an entry in one word, and the hash XORed with that word
//! in another. If two threads write a slot at once and its words get mixed, it matches no position.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::position::{Cell, NO_CELL};
use crate::verdict::PROVED;

/// How a stored score relates to the position's true score.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Bound {
    /// The true score is at least this, because the search failed high.
    Lower = 1,
    /// The true score is at most this, because the search failed low.
    Upper,
    Exact,
}

/// A search result, packed into a word that is never 0: 16 bits each for the score, the move and the depth, and 8 each
/// for the bound and for the generation of the search that stored it.
#[derive(Clone, Copy)]
pub(crate) struct Entry(u64);

#[derive(Default)]
struct Slot {
    check: AtomicU64,
    entry: AtomicU64,
}

/// The slots that share an index. They fill one cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

pub(crate) struct TranspositionTable {
    /// It is empty before the first search, and after [`Self::release`].
    buckets: Vec<Bucket>,
    bytes: usize,
    generation: u8,
}

impl TranspositionTable {
    pub(crate) fn new(bytes: usize) -> Self {
        Self { buckets: Vec::new(), bytes, generation: 0 }
    }

    /// Frees the table's memory until the next search that needs it, and returns how many bytes that is.
    pub(crate) fn release(&mut self) -> usize {
        self.buckets = Vec::new();
        self.bytes
    }

    /// Starts a new generation. Entries of earlier searches stay usable, but are the first to be replaced.
    ///
    /// A search with a node limit must be repeatable, so it gets an empty table, of no more slots than it can use.
    pub(crate) fn begin_search(&mut self, node_limit: Option<u64>) -> &Self {
        let wanted = node_limit.map_or(usize::MAX, |nodes| (nodes as usize / 4).max(1024));
        let buckets = (self.bytes / size_of::<Bucket>()).clamp(1, wanted);
        if node_limit.is_some() || buckets != self.buckets.len() {
            self.buckets.clear();
            self.buckets.reserve_exact(buckets);
            self.buckets.resize_with(buckets, Bucket::default);
        }
        self.generation = self.generation.wrapping_add(1);
        self
    }

    #[inline]
    pub(crate) fn probe(&self, hash: u64) -> Option<Entry> {
        self.bucket(hash).iter().map(Slot::read).find(|&(key, entry)| key == hash && entry.0 != 0).map(|(_, it)| it)
    }

    /// Stores a result. It replaces the same position's entry, or else an unused one, an old one or the shallowest.
    pub(crate) fn store(&self, hash: u64, ply: i32, (score, bound): (i32, Bound), mut best: Cell, depth: i32) {
        let keep_priority = |(_, (key, entry)): &(&Slot, (u64, Entry))| match entry {
            _ if *key == hash => i32::MIN,
            Entry(0) => -1,
            _ => i32::from(entry.generation() == self.generation) << 16 | entry.depth(),
        };
        let slots = self.bucket(hash).iter().map(|slot| (slot, slot.read()));
        let (slot, (key, old)) = slots.min_by_key(keep_priority).expect("a bucket has slots");
        if key == hash && best == NO_CELL {
            best = old.best();
        }
        let words =
            [shift_proved_score(score, ply) as u16, best, depth as u16, bound as u16 | u16::from(self.generation) << 8];
        let entry = words.into_iter().rfold(0, |entry, word| entry << 16 | u64::from(word));
        slot.entry.store(entry, Relaxed);
        slot.check.store(hash ^ entry, Relaxed);
    }

    /// Stores the result of a search between `alpha` and `beta`. One that failed low has no best move, unless it is lost.
    pub(crate) fn store_result(
        &self,
        hash: u64,
        ply: i32,
        (alpha, beta): (i32, i32),
        (score, best): (i32, Cell),
        depth: i32,
    ) {
        let bound = match score {
            _ if score >= beta => Bound::Lower,
            _ if score > alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        self.store(hash, ply, (score, bound), if score > alpha || score <= -PROVED { best } else { NO_CELL }, depth);
    }

    /// Maps the hash to a bucket by multiplication, which is faster than a modulo and works for any number of buckets.
    fn bucket(&self, hash: u64) -> &[Slot; 4] {
        &self.buckets[(((hash >> 32) * self.buckets.len() as u64) >> 32) as usize].0
    }
}

impl Slot {
    /// The hash of the position that the slot is for, and its entry.
    fn read(&self) -> (u64, Entry) {
        let entry = self.entry.load(Relaxed);
        (self.check.load(Relaxed) ^ entry, Entry(entry))
    }
}

impl Entry {
    /// The stored score, with a proof's distance counted from a root that is `ply` plies above.
    pub(crate) fn score(self, ply: i32) -> i32 {
        shift_proved_score((self.0 as i16).into(), -ply)
    }

    /// The score, if it settles a search of this window and depth. A proof does so at any depth. An estimate does so
    /// only for a null window, because the principal variation would otherwise be cut short.
    pub(crate) fn cutoff(self, ply: i32, alpha: i32, beta: i32, depth: i32) -> Option<i32> {
        let (score, is_deep) = (self.score(ply), beta - alpha == 1 && self.depth() >= depth);
        let fails_high = score >= beta && self.is_lower_bound() && (is_deep || score >= PROVED);
        let fails_low = score <= alpha && self.is_upper_bound() && (is_deep || score <= -PROVED);
        (fails_high || fails_low).then_some(score)
    }

    pub(crate) fn best(self) -> Cell {
        (self.0 >> 16) as Cell
    }

    pub(crate) fn depth(self) -> i32 {
        ((self.0 >> 32) as u16).into()
    }

    /// Whether the true score is at least [`Self::score`].
    pub(crate) fn is_lower_bound(self) -> bool {
        self.0 >> 48 & Bound::Lower as u64 != 0
    }

    /// Whether the true score is at most [`Self::score`].
    pub(crate) fn is_upper_bound(self) -> bool {
        self.0 >> 48 & Bound::Upper as u64 != 0
    }

    fn generation(self) -> u8 {
        (self.0 >> 56) as u8
    }
}

/// Proved scores are stored with their distance counted from the position itself, and not from the root.
fn shift_proved_score(score: i32, plies: i32) -> i32 {
    if score.abs() >= PROVED { score + score.signum() * plies } else { score }
}
