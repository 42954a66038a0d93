//! The network's small last layers, which turn the pooled features into an evaluation and into weights for moves.
//!
//! They use floating-point numbers. Every sum is taken in a fixed order, so the result does not depend on the width of
//! the vector instructions.

use std::ops::Range;

use pulp::Simd;

use super::{CHANNELS, MAX_FEATURE, Pooled};

/// The number of units in each hidden layer. It is also how many of a cell's features count towards its move's score.
pub const HIDDEN: usize = 32;
/// The classes of a cell's position relative to a recent move.
pub const PROXIMITIES: usize = 6;
/// What the pooled features are multiplied by, which brings their usual range near to 1.
pub const POOLED_SCALE: f32 = 0.25 / MAX_FEATURE as f32;

/// One weight for each hidden unit.
pub type HeadRow = [f32; HIDDEN];
/// All weights of the last layers. The ranges below say which rows belong to which.
pub type Head = [HeadRow; HEAD_ROWS];

/// The layer from the pooled features to the first hidden layer: a row for each input, and then the biases.
pub const FIRST_LAYER: Range<usize> = 0..CHANNELS + 1;
/// The layer from the first hidden layer to the second.
pub const SECOND_LAYER: Range<usize> = FIRST_LAYER.end..FIRST_LAYER.end + HIDDEN + 1;
/// The layer from the first hidden layer to the weights with which each cell's features are scored as a move.
pub const POLICY_LAYER: Range<usize> = SECOND_LAYER.end..SECOND_LAYER.end + HIDDEN + 1;
/// What is added to those weights for each proximity to the mover's last move, and then for each to the opponent's.
pub const PROXIMITY_ROWS: Range<usize> = POLICY_LAYER.end..POLICY_LAYER.end + 2 * PROXIMITIES;
/// The row of weights from the second hidden layer to the evaluation.
pub const OUTPUT_ROW: usize = PROXIMITY_ROWS.end;
/// The number of rows in a [`Head`].
pub const HEAD_ROWS: usize = OUTPUT_ROW + 1;

/// The input of the first hidden layer.
#[inline(always)]
pub fn scaled(pooled: &Pooled) -> [f32; CHANNELS] {
    let mut input = [0.0; CHANNELS];
    input.iter_mut().zip(pooled).for_each(|(input, &sum)| *input = f32::from(sum) * POOLED_SCALE);
    input
}

/// A fully connected layer. `rows` has one row for each input, and then the biases.
#[inline(always)]
pub fn linear<const INPUTS: usize>(simd: impl Simd, rows: &[HeadRow], input: &[f32; INPUTS]) -> HeadRow {
    // Two sums halve the chain of additions that must wait for each other.
    let (mut even, mut odd) = (rows[INPUTS], [0.0; HIDDEN]);
    for (rows, inputs) in rows[..INPUTS].as_chunks::<2>().0.iter().zip(input.as_chunks::<2>().0) {
        add_scaled(simd, &mut even, &rows[0], inputs[0]);
        add_scaled(simd, &mut odd, &rows[1], inputs[1]);
    }
    add_scaled(simd, &mut even, &odd, 1.0);
    even
}

/// A fully connected layer with the ReLU activation.
#[inline(always)]
pub fn hidden<const INPUTS: usize>(simd: impl Simd, rows: &[HeadRow], input: &[f32; INPUTS]) -> HeadRow {
    let mut units = linear(simd, rows, input);
    units.iter_mut().for_each(|unit| *unit = if *unit > 0.0 { *unit } else { 0.0 });
    units
}

/// The dot product of two rows.
#[inline(always)]
pub fn dot(a: &HeadRow, b: &HeadRow) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    let [a, b, c, d, e, f, g, h] = lanes;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// Adds `values`, each multiplied by `factor`, to `sum`. `N` must be a multiple of the widest vector's 16 lanes.
#[inline(always)]
pub fn add_scaled<S: Simd, const N: usize>(simd: S, sum: &mut [f32; N], values: &[f32; N], factor: f32) {
    const { assert!(N.is_multiple_of(16)) };
    let (sums, values, factor) = (S::as_mut_simd_f32s(sum).0, S::as_simd_f32s(values).0, simd.splat_f32s(factor));
    for n in 0..sums.len() {
        // A fused multiply-add would round differently on a processor that lacks it.
        sums[n] = simd.add_f32s(sums[n], simd.mul_f32s(values[n], factor));
    }
}
