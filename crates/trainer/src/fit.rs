//! Fits the weights to a set of games by stochastic gradient descent.

use std::fmt;

use oxo_engine::training::weights::Weights;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::gradient::Loss;
use crate::model::Model;
use crate::record::Record;
use crate::samples::{self, Sample};

/// The positions of one step.
const BATCH: usize = 512;
/// The games whose positions are shuffled together. Their samples take about 100 MB.
const GAMES_IN_MEMORY: usize = 1500;
/// The steps over which the learning rate rises at the start.
const WARM_UP_STEPS: f32 = 100.0;

/// The average losses over a set of positions.
#[derive(Default)]
pub(crate) struct MeanLoss {
    positions: u32,
    value: f64,
    moves: u32,
    best_move: f64,
}

impl MeanLoss {
    fn add(&mut self, Loss { value, best_move }: Loss) {
        self.positions += 1;
        self.value += f64::from(value);
        self.moves += u32::from(best_move.is_some());
        self.best_move += f64::from(best_move.unwrap_or_default());
    }

    /// The average loss of the evaluation, and that of the best move.
    pub(crate) fn means(&self) -> [f64; 2] {
        [self.value / f64::from(self.positions), self.best_move / f64::from(self.moves)]
    }
}

impl fmt::Display for MeanLoss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, best_move] = self.means();
        write!(f, "{} positions, value loss {value:.4}, move loss {best_move:.3}", self.positions)
    }
}

/// Goes through `games` once, in random order, while the learning rate falls from `rate` to zero. A game may be listed
/// several times.
pub(crate) fn fit(start: Weights, mut games: Vec<&Record>, rate: f32, rng: &mut impl Rng) -> Weights {
    let (mut model, mut steps) = (Model::new(start), 0.0);
    games.shuffle(rng);
    for (number, chunk) in games.chunks(GAMES_IN_MEMORY).enumerate() {
        let mut samples = samples_of(chunk.iter().copied());
        samples.shuffle(rng);
        for (index, batch) in samples.chunks(BATCH).enumerate() {
            let games_done = number * GAMES_IN_MEMORY + chunk.len() * index * BATCH / samples.len();
            steps += 1.0;
            let schedule = (1.0 - games_done as f32 / games.len() as f32) * (steps / WARM_UP_STEPS).min(1.0);
            model.learn(batch, rate * schedule, &mut |_| {});
        }
    }
    model.weights
}

/// How well the weights predict these games.
pub(crate) fn loss(weights: &Weights, games: &[Record]) -> MeanLoss {
    let (mut model, mut mean) = (Model::new(weights.clone()), MeanLoss::default());
    for chunk in games.chunks(GAMES_IN_MEMORY) {
        model.learn(&samples_of(chunk.iter()), 0.0, &mut |loss| mean.add(loss));
    }
    mean
}

fn samples_of<'a>(games: impl Iterator<Item = &'a Record>) -> Vec<Sample> {
    games.flat_map(samples::of).collect()
}
