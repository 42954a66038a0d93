//! The Adam optimiser, over rows of weights that share factors.
//!
//! Most lines are rare, and each game has its own copy of every weight. So a row is trained as the sum of its starting
//! value and a few *factors*, each of which it shares with similar rows. What is learnt about one line in one game then
//! carries over to the others. The factors exist only during training.

use std::collections::HashMap;
use std::hash::Hash;

use oxo_engine::training::head::add_scaled;
use pulp::Simd;

/// The decay rates of Adam's running means, of the gradient and of its square.
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.998;
/// A gradient far below this moves its weight less than in proportion, so that a rare line does not jump at each sight.
const EPSILON: f32 = 0.3;

#[derive(Clone)]
#[repr(align(64))]
struct Factor<const N: usize> {
    value: [f32; N],
    gradient: [f32; N],
    mean: [f32; N],
    square: [f32; N],
}

/// Trains rows of `N` weights.
pub(crate) struct Optimiser<const N: usize> {
    /// Each row's starting value, and the indices of its factors.
    rows: Vec<([f32; N], Vec<usize>)>,
    factors: Vec<Factor<N>>,
    steps: i32,
}

impl<const N: usize> Optimiser<N> {
    /// Takes each row's starting value with the names of its factors. Rows that name the same factor share it.
    pub(crate) fn new<Name: Hash + Eq>(rows: impl Iterator<Item = ([f32; N], Vec<Name>)>) -> Self {
        let mut indices = HashMap::new();
        let mut index_of = |name| {
            let next = indices.len();
            *indices.entry(name).or_insert(next)
        };
        let rows = rows.map(|(start, names)| (start, names.into_iter().map(&mut index_of).collect())).collect();
        let zero = Factor { value: [0.0; N], gradient: [0.0; N], mean: [0.0; N], square: [0.0; N] };
        Self { rows, factors: vec![zero; indices.len()], steps: 0 }
    }

    /// Collects the gradients of consecutive rows, from the row `first` on, and sets them to zero.
    #[inline(always)]
    pub(crate) fn collect<'a>(
        &mut self,
        simd: impl Simd,
        first: usize,
        gradients: impl Iterator<Item = &'a mut [f32; N]>,
    ) {
        for ((_, factors), gradient) in self.rows[first..].iter().zip(gradients) {
            for &factor in factors {
                add_scaled(simd, &mut self.factors[factor].gradient, gradient, 1.0);
            }
            *gradient = [0.0; N];
        }
    }

    /// Moves every factor against the gradients that were collected.
    #[inline(always)]
    pub(crate) fn step(&mut self, rate: f32) {
        self.steps += 1;
        let square_correction = 1.0 / (1.0 - SQUARE_DECAY.powi(self.steps));
        for Factor { value, gradient, mean, square } in &mut self.factors {
            for n in 0..N {
                // The tiny terms keep the means of unused weights from becoming subnormal, which is very slow.
                mean[n] = MEAN_DECAY * mean[n] + (1.0 - MEAN_DECAY) * gradient[n] + 1e-20;
                square[n] = SQUARE_DECAY * square[n] + (1.0 - SQUARE_DECAY) * gradient[n] * gradient[n] + 1e-20;
                value[n] -= rate * mean[n] / ((square[n] * square_correction).sqrt() + EPSILON);
            }
            *gradient = [0.0; N];
        }
    }

    /// The present value of a row.
    #[inline(always)]
    pub(crate) fn row(&self, simd: impl Simd, index: usize) -> [f32; N] {
        let (mut sum, factors) = (self.rows[index].0, &self.rows[index].1);
        for &factor in factors {
            add_scaled(simd, &mut sum, &self.factors[factor].value, 1.0);
        }
        sum
    }
}
