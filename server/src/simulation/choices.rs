//! The source of a simulation's random choices: a seeded generator, or a fuzzer's input.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

pub(super) enum Choices<'a> {
    #[cfg_attr(not(test), expect(dead_code, reason = "a fuzzer brings its own bytes"))]
    Seeded(Xoshiro256PlusPlus),
    /// One byte for each choice. After the last byte, every choice is 0.
    Bytes(std::slice::Iter<'a, u8>),
}

impl<'a> Choices<'a> {
    #[cfg(test)]
    pub(super) fn seeded(seed: u64) -> Self {
        Self::Seeded(rand::SeedableRng::seed_from_u64(seed))
    }

    pub(super) fn from_bytes(bytes: &'a [u8]) -> Self {
        Self::Bytes(bytes.iter())
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        match self {
            Self::Seeded(generator) => generator.random_range(0..count),
            Self::Bytes(bytes) => usize::from(bytes.next().copied().unwrap_or_default()) % count,
        }
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}
