//! Fits the weights by gradient descent. The evaluation network learns the search scores and the games' results, and
//! the move-ordering model learns the moves that the search chose.

use oxo_engine::training::{BIAS, FeatureExtractor, HIDDEN, INPUTS, OUTPUT, WEIGHT_SCALE, WEIGHTS};
use oxo_rules::{Game, Seat};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::games::{PROVED_SCORE, SelfPlayGame, make_move};

/// The weight of the game's result in a position's training target. The search score has the rest.
const RESULT_WEIGHT: f32 = 0.2;
const BATCH: usize = 128;
/// More positions than this do not improve move ordering, and each one takes kilobytes of memory.
const MAX_MOVE_SAMPLES: usize = 80_000;

/// A training sample for the evaluation network: a position's inputs and its expected score from 0 to 1.
struct ValueSample {
    inputs: Vec<(u16, u16)>,
    target: f32,
}

/// A training sample for move ordering.
struct MoveSample {
    /// The indices of each candidate move's weights. The move that the search chose is first.
    moves: Vec<Vec<u16>>,
}

pub(crate) fn fit(games: &[SelfPlayGame]) -> Vec<i32> {
    let (mut value_samples, mut move_samples) = samples(games);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    // Some inputs count dozens of cells and others only one. Scale each input's learning rate by its mean count, so
    // that all have a similar effect on the hidden layer.
    let mut scale = vec![1.0; WEIGHTS];
    let mut totals = [(1.0, 1.0); INPUTS];
    for &(input, count) in value_samples.iter().flat_map(|sample| &sample.inputs) {
        let (sum, uses) = &mut totals[usize::from(input)];
        (*sum, *uses) = (*sum + f64::from(count), *uses + 1.0);
    }
    (0..INPUTS * HIDDEN).for_each(|n| scale[n] = (0.5 * totals[n / HIDDEN].1 / totals[n / HIDDEN].0) as f32);

    let mut weights = vec![0.0; WEIGHTS];
    (0..INPUTS * HIDDEN)
        .filter(|n| totals[n / HIDDEN].1 > 1.0)
        .for_each(|n| weights[n] = scale[n] * rng.random_range(-0.2..0.2));
    (0..HIDDEN).for_each(|n| (weights[BIAS + n], weights[OUTPUT + n]) = (1.0, if n % 2 == 0 { 0.3 } else { -0.3 }));
    optimise("value", &mut weights, &scale, &mut value_samples, (12, 0.01), value_loss);
    optimise("moves", &mut weights, &scale, &mut move_samples, (3, 0.02), move_loss);
    weights.iter().map(|weight| (weight * WEIGHT_SCALE).round() as i32).collect()
}

/// Extracts the training samples. Those for move ordering come from the newest games, which are last in `games`.
fn samples(games: &[SelfPlayGame]) -> (Vec<ValueSample>, Vec<MoveSample>) {
    let (mut extractor, mut value_samples, mut move_samples) = (FeatureExtractor::default(), Vec::new(), Vec::new());
    for played in games.iter().rev() {
        let mut game = Game::new(played.rules, Seat::FIRST);
        for (ply, &(at, score)) in played.moves.iter().enumerate() {
            if let Some(score) = score
                && let Some(features) =
                    extractor.features(&game, move_samples.len() < MAX_MOVE_SAMPLES && score > -PROVED_SCORE)
            {
                let result = if ply % 2 == 0 { played.result } else { 1.0 - played.result };
                let target = RESULT_WEIGHT * result + (1.0 - RESULT_WEIGHT) * sigmoid(score);
                value_samples.push(ValueSample { inputs: features.inputs, target });
                let mut moves = features.moves;
                if let Some(index) = moves.iter().position(|&(cell, _)| cell == at) {
                    moves.swap(0, index);
                    move_samples.push(MoveSample { moves: moves.into_iter().map(|(_, weights)| weights).collect() });
                }
            }
            make_move(&mut game, at);
        }
    }
    (value_samples, move_samples)
}

/// Runs the Adam optimiser, with a short warm-up and a learning rate that decays linearly to zero. `loss` returns one
/// sample's loss, and adds its gradient to its last argument.
fn optimise<S>(
    name: &str,
    weights: &mut [f32],
    scale: &[f32],
    samples: &mut [S],
    (epochs, rate): (usize, f32),
    loss: impl Fn(&S, &[f32], &mut [f32]) -> f32,
) {
    let (held_out, samples) = samples.split_at_mut(samples.len() / 20);
    let (mut mean, mut square, mut gradient) = (vec![0.0; WEIGHTS], vec![0.0; WEIGHTS], vec![0.0; WEIGHTS]);
    let (mut rng, batches) = (Xoshiro256PlusPlus::seed_from_u64(0), samples.len().div_ceil(BATCH));
    for epoch in 0..epochs {
        samples.shuffle(&mut rng);
        for (number, batch) in samples.chunks(BATCH).enumerate() {
            gradient.fill(0.0);
            batch.iter().for_each(|sample| _ = loss(sample, weights, &mut gradient));
            let step = (epoch * batches + number) as f32;
            let rate = rate * (1.0 - step / (epochs * batches) as f32) * (step / 200.0).min(1.0);
            for n in 0..WEIGHTS {
                mean[n] = 0.9 * mean[n] + 0.1 * gradient[n] + 1e-12;
                square[n] = 0.995 * square[n] + 0.005 * gradient[n] * gradient[n] + 1e-12;
                weights[n] -= rate * scale[n] * mean[n] / (square[n].sqrt() + 1e-2);
            }
        }
    }
    let total: f32 = held_out.iter().map(|sample| loss(sample, weights, &mut gradient)).sum();
    eprintln!("{name}: {} positions, loss {:.4} on others", samples.len(), total / held_out.len() as f32);
}

/// The squared error of the predicted score. The gradient is that of the cross-entropy.
fn value_loss(sample: &ValueSample, weights: &[f32], gradient: &mut [f32]) -> f32 {
    let rows = || sample.inputs.iter().map(|&(input, count)| (usize::from(input) * HIDDEN, f32::from(count)));
    let mut sums: [f32; HIDDEN] = std::array::from_fn(|n| weights[BIAS + n]);
    for (row, count) in rows() {
        sums.iter_mut().zip(&weights[row..row + HIDDEN]).for_each(|(sum, weight)| *sum += count * weight);
    }
    let units = sums.map(|sum| sum.clamp(0.0, 4.0));
    let error = sigmoid((0..HIDDEN).map(|n| units[n] * weights[OUTPUT + n]).sum()) - sample.target;
    let back: [f32; HIDDEN] =
        std::array::from_fn(|n| if units[n] == sums[n] { error * weights[OUTPUT + n] } else { 0.0 });
    (0..HIDDEN).for_each(|n| gradient[OUTPUT + n] += error * units[n]);
    for (row, count) in rows().chain([(BIAS, 1.0)]) {
        gradient[row..row + HIDDEN].iter_mut().zip(back).for_each(|(slope, back)| *slope += count * back);
    }
    error * error
}

/// The softmax cross-entropy of the move that the search chose.
fn move_loss(sample: &MoveSample, weights: &[f32], gradient: &mut [f32]) -> f32 {
    let score = |indices: &Vec<u16>| indices.iter().map(|&n| weights[usize::from(n)]).sum::<f32>().exp();
    let odds: Vec<f32> = sample.moves.iter().map(score).collect();
    let total: f32 = odds.iter().sum();
    for (number, (indices, odds)) in sample.moves.iter().zip(&odds).enumerate() {
        indices.iter().for_each(|&n| gradient[usize::from(n)] += odds / total - f32::from(number == 0));
    }
    (total / odds[0]).ln()
}

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
