//! Where a simulation's choices come from.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

pub(super) enum Dice<'a> {
    #[cfg_attr(not(test), expect(dead_code, reason = "a fuzzer brings its own bytes"))]
    Seeded(Xoshiro256PlusPlus),
    /// After the last byte, every choice is the first.
    Loaded(std::slice::Iter<'a, u8>),
}

impl<'a> Dice<'a> {
    #[cfg(test)]
    pub(super) fn seeded(seed: u64) -> Self {
        Self::Seeded(rand::SeedableRng::seed_from_u64(seed))
    }

    pub(super) fn loaded(bytes: &'a [u8]) -> Self {
        Self::Loaded(bytes.iter())
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        match self {
            Self::Seeded(generator) => generator.random_range(0..count),
            Self::Loaded(bytes) => usize::from(bytes.next().copied().unwrap_or_default()) % count,
        }
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}
