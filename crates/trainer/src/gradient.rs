//! The loss of the network on one position, and its gradient, by backpropagation.
//!
//! The forward pass uses the engine's own code and its rounded weights, so the network learns to work with the rounding
//! (quantisation-aware training). The backward pass treats the rounding as if it were not there.

use oxo_engine::training::head::{
    self, FIRST_LAYER, HEAD_ROWS, HIDDEN, Head, HeadRow, OUTPUT_ROW, POLICY_LAYER, POOLED_SCALE, PROXIMITIES,
    PROXIMITY_ROWS, SECOND_LAYER, add_scaled,
};
use oxo_engine::training::line_input::LINE_ROWS;
use oxo_engine::training::weights::{Aligned, GameWeights};
use oxo_engine::training::{CHANNELS, Features, MAX_FEATURE, MoveInput, features};
use pulp::Simd;

use crate::record::sigmoid;
use crate::samples::Sample;

/// The weight of the moves' loss beside the evaluation's. They share the first layer, and compete for it.
const MOVE_LOSS_WEIGHT: f32 = 0.1;
const ONE: f32 = MAX_FEATURE as f32;

/// The gradient of the loss for one game's weights. A weight of the first layer counts in units of [`MAX_FEATURE`].
pub(crate) struct Gradient {
    pub lines: Vec<Aligned<[f32; CHANNELS]>>,
    pub head: Box<Aligned<Head>>,
}

impl Default for Gradient {
    fn default() -> Self {
        Self { lines: vec![Aligned([0.0; CHANNELS]); LINE_ROWS], head: Box::new(Aligned([[0.0; HIDDEN]; HEAD_ROWS])) }
    }
}

/// How wrong the network is about one position. Both are cross-entropies.
#[derive(Clone, Copy, Default)]
pub(crate) struct Loss {
    /// For the expected score, less the target's own entropy, so that a perfect evaluation has 0.
    pub value: f32,
    /// For the best move, if the sample has one.
    pub best_move: Option<f32>,
}

/// Memory that is reused from one sample to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    features: Vec<Features>,
    odds: Vec<f32>,
}

/// Adds the sample's gradient to `gradient`, and returns its loss.
#[inline(always)]
pub(crate) fn backpropagate(
    simd: impl Simd,
    weights: &GameWeights,
    sample: &Sample,
    gradient: &mut Gradient,
    scratch: &mut Scratch,
) -> Loss {
    let (lines, rows, cells) = (weights.lines.as_slice(), &weights.head.0, &sample.input.cells);
    let mut pooled = [0; CHANNELS];
    scratch.features.resize(cells.len(), [0; CHANNELS]);
    for (slot, input) in scratch.features.iter_mut().zip(cells) {
        *slot = features(lines, input.cell);
        (0..CHANNELS).for_each(|n| pooled[n] = u16::wrapping_add_signed(pooled[n], slot[n].into()));
    }
    let input = head::scaled(&pooled);
    let first = head::hidden(simd, &rows[FIRST_LAYER], &input);
    let second = head::hidden(simd, &rows[SECOND_LAYER], &first);
    let (expected, target) = (sigmoid(dot(simd, &second, &rows[OUTPUT_ROW])), sample.target);

    add_scaled(simd, &mut gradient.head.0[OUTPUT_ROW], &second, expected - target);
    let mut to_second = [0.0; HIDDEN];
    add_scaled(simd, &mut to_second, &rows[OUTPUT_ROW], expected - target);
    let to_second = through_relu(to_second, &second);
    let mut to_first = through_layer(simd, &rows[SECOND_LAYER], &mut gradient.head.0[SECOND_LAYER], &first, &to_second);

    // After this, `scratch.odds` holds the gradient for each move's score.
    let common = head::linear(simd, &rows[POLICY_LAYER], &first);
    let moves = if sample.best_move.is_some() { &cells[..sample.input.moves.len()] } else { &[] };
    scratch.odds.clear();
    for (input, features) in moves.iter().zip(&scratch.features) {
        scratch.odds.push(dot(simd, &move_weights(simd, rows, &common, input), &as_floats(features)));
    }
    let move_loss = sample.best_move.map(|best| softmax_gradient(&mut scratch.odds, best));
    let mut to_common = [0.0; HIDDEN];
    for ((input, features), &slope) in moves.iter().zip(&scratch.features).zip(&scratch.odds) {
        let features = as_floats(features);
        add_scaled(simd, &mut to_common, &features, slope);
        for row in proximity_rows(input) {
            add_scaled(simd, &mut gradient.head.0[row], &features, slope);
        }
    }
    let from_moves = through_layer(simd, &rows[POLICY_LAYER], &mut gradient.head.0[POLICY_LAYER], &first, &to_common);
    add_scaled(simd, &mut to_first, &from_moves, 1.0);
    let to_first = through_relu(to_first, &first);
    let to_input = through_layer(simd, &rows[FIRST_LAYER], &mut gradient.head.0[FIRST_LAYER], &input, &to_first);

    let mut to_every_cell = [0.0; CHANNELS];
    add_scaled(simd, &mut to_every_cell, &to_input, POOLED_SCALE * ONE);
    for (number, (input, features)) in cells.iter().zip(&scratch.features).enumerate() {
        let mut slopes = to_every_cell;
        if let Some(&slope) = scratch.odds.get(number) {
            add_scaled(
                simd,
                slopes.first_chunk_mut().expect("it fits"),
                &move_weights(simd, rows, &common, input),
                slope,
            );
        }
        for n in 0..CHANNELS {
            slopes[n] = if (features[n] > 0) & (features[n] < MAX_FEATURE) { slopes[n] } else { 0.0 };
        }
        for direction in 0..4 {
            add_scaled(simd, &mut gradient.lines[input.cell.row(direction)].0, &slopes, 1.0);
        }
    }
    Loss { value: cross_entropy(target, expected) - cross_entropy(target, target), best_move: move_loss }
}

fn cross_entropy(target: f32, expected: f32) -> f32 {
    -target * expected.max(1e-6).ln() - (1.0 - target) * (1.0 - expected).max(1e-6).ln()
}

/// Replaces the moves' scores by the gradient of their weighted loss, and returns the loss.
#[inline(always)]
fn softmax_gradient(scores: &mut [f32], best: usize) -> f32 {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - top).max(-30.0).exp());
    let total: f32 = scores.iter().sum();
    let loss = (total / scores[best]).ln();
    scores.iter_mut().for_each(|odds| *odds *= MOVE_LOSS_WEIGHT / total);
    scores[best] -= MOVE_LOSS_WEIGHT;
    loss
}

#[inline(always)]
fn proximity_rows(input: &MoveInput) -> [usize; 2] {
    let [own, other] = input.proximities;
    [PROXIMITY_ROWS.start + usize::from(own), PROXIMITY_ROWS.start + PROXIMITIES + usize::from(other)]
}

/// The weights with which a cell's features make its move's score.
#[inline(always)]
fn move_weights(simd: impl Simd, rows: &Head, common: &HeadRow, input: &MoveInput) -> HeadRow {
    let mut weights = *common;
    for row in proximity_rows(input) {
        add_scaled(simd, &mut weights, &rows[row], 1.0);
    }
    weights
}

/// The features that count towards a move's score.
#[inline(always)]
fn as_floats(features: &Features) -> HeadRow {
    let mut floats = [0.0; HIDDEN];
    (0..HIDDEN).for_each(|n| floats[n] = f32::from(features[n]) * (1.0 / (ONE + 1.0)));
    floats
}

/// Given the gradient for a layer's output, adds that for its weights to `gradient`, and returns that for its input.
#[inline(always)]
fn through_layer<const N: usize>(
    simd: impl Simd,
    rows: &[HeadRow],
    gradient: &mut [HeadRow],
    input: &[f32; N],
    output: &HeadRow,
) -> [f32; N] {
    let mut slopes = [0.0; N];
    for n in 0..N {
        add_scaled(simd, &mut gradient[n], output, input[n]);
        slopes[n] = dot(simd, &rows[n], output);
    }
    add_scaled(simd, &mut gradient[N], output, 1.0);
    slopes
}

#[inline(always)]
fn through_relu(mut slopes: HeadRow, units: &HeadRow) -> HeadRow {
    (0..HIDDEN).for_each(|n| slopes[n] = if units[n] > 0.0 { slopes[n] } else { 0.0 });
    slopes
}

/// Like [`head::dot`] but faster, because the order of the additions may depend on the processor.
#[inline(always)]
fn dot<S: Simd>(simd: S, a: &HeadRow, b: &HeadRow) -> f32 {
    let mut sum = simd.splat_f32s(0.0);
    for (&a, &b) in S::as_simd_f32s(a).0.iter().zip(S::as_simd_f32s(b).0) {
        sum = simd.mul_add_e_f32s(a, b, sum);
    }
    simd.reduce_sum_f32s(sum)
}

#[cfg(test)]
mod tests {
    use oxo_engine::training::built_in_weights;

    use super::*;
    use crate::record::Record;
    use crate::samples;

    /// The loss that training minimises, and its gradient.
    fn loss_and_gradient(weights: &GameWeights, sample: &Sample) -> (f32, Gradient) {
        let mut gradient = Gradient::default();
        let loss = backpropagate(pulp::Scalar::new(), weights, sample, &mut gradient, &mut Scratch::default());
        (loss.value + MOVE_LOSS_WEIGHT * loss.best_move.unwrap(), gradient)
    }

    #[test]
    fn the_gradient_of_each_layer_predicts_what_a_small_step_does_to_the_loss() {
        let record: Record = "15,5,free 7,7 7,8 8,8 6,6 8,6 8,7,1.00".parse().unwrap();
        let sample = samples::of(&record).next().unwrap();
        let weights = built_in_weights().0.swap_remove(sample.input.game as usize);
        let (before, gradient) = loss_and_gradient(&weights, &sample);
        for layer in [FIRST_LAYER, SECOND_LAYER, POLICY_LAYER, PROXIMITY_ROWS, OUTPUT_ROW..HEAD_ROWS] {
            let (slopes, mut moved, change) = (gradient.head.0[layer.clone()].as_flattened(), weights.clone(), 1e-4);
            let step = change / slopes.iter().map(|slope| slope * slope).sum::<f32>();
            let pairs = moved.head.0[layer.clone()].as_flattened_mut().iter_mut().zip(slopes);
            pairs.for_each(|(weight, slope)| *weight += step * slope);
            let ratio = (loss_and_gradient(&moved, &sample).0 - before) / change;
            assert!((0.9..1.1).contains(&ratio), "{layer:?}: {ratio}");
        }
    }
}
