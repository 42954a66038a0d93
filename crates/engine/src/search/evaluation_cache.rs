//! A cache of what the search has worked out at its leaves. Many orders of moves lead to the same position, and each
//! iteration visits those of the one before again.

use crate::budget::Budget;

/// The most entries. Together they fit into a processor's second-level cache.
const MAX_ENTRIES: u64 = 1 << 15;
/// The bits of an entry that are taken from the position's hash. The lowest 16 are the evaluation.
const KEY_BITS: u64 = u64::MAX << 17;
const NO_VCF_BIT: u64 = 1 << 16;

/// What is known of a position.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub evaluation: i32,
    /// Whether it is known that nothing is decided, and that the side to move has no win by continuous fours.
    pub has_no_vcf: bool,
}

pub(super) struct EvaluationCache(Vec<u64>);

impl EvaluationCache {
    pub(super) fn new(budget: Budget<'_>) -> Self {
        Self(vec![0; budget.nodes.unwrap_or(MAX_ENTRIES).clamp(1024, MAX_ENTRIES).next_power_of_two() as usize])
    }

    #[inline]
    pub(super) fn get(&self, hash: u64) -> Option<Leaf> {
        let entry = Some(self.0[self.index(hash)]).filter(|entry| (entry ^ hash) & KEY_BITS == 0)?;
        Some(Leaf { evaluation: (entry as i16).into(), has_no_vcf: entry & NO_VCF_BIT != 0 })
    }

    #[inline]
    pub(super) fn set(&mut self, hash: u64, Leaf { evaluation, has_no_vcf }: Leaf) {
        let index = self.index(hash);
        self.0[index] = hash & KEY_BITS | if has_no_vcf { NO_VCF_BIT } else { 0 } | u64::from(evaluation as u16);
    }

    fn index(&self, hash: u64) -> usize {
        hash as usize & (self.0.len() - 1)
    }
}
