//! The engine's internals that the trainer in `examples/tune` needs. This module is not part of the stable API.

use std::sync::Arc;

use oxo_rules::{Coord, Game};

use crate::budget::Budget;
use crate::engine::Engine;
use crate::move_ordering::MoveScorer;
use crate::network::{self, Network, offset, pattern_features};
use crate::pattern::PatternTable;
use crate::position::{PatternBoard, TacticalState};
use crate::searcher::SearchGoal;
use crate::shape::SHAPE_CLASSES;

/// The number of units in the hidden layer.
pub const HIDDEN: usize = network::HIDDEN;
/// The number of inputs of the evaluation network. Input n has [`HIDDEN`] weights, starting at n × [`HIDDEN`].
pub const INPUTS: usize = 2 * network::FEATURES;
/// The offset of the hidden layer's biases.
pub const BIAS: usize = offset::BIAS;
/// The offset of the output weights.
pub const OUTPUT: usize = offset::OUTPUT;
/// The total number of weights.
pub const WEIGHTS: usize = offset::END;
/// The stored integer that stands for a weight of 1.
pub const WEIGHT_SCALE: f32 = network::WEIGHT_SCALE as f32;

/// Creates an engine with the smallest transposition table, and with these weights in place of the built-in ones.
pub fn engine(weights: Option<Vec<i32>>) -> Engine {
    let mut engine = Engine::new(0);
    engine.searcher.network = weights.map_or(engine.searcher.network, |weights| Arc::new(Network::new(weights)));
    engine
}

/// Returns the best move and its score in log-odds. The game must not be over.
pub fn search(engine: &mut Engine, game: &Game, seed: u64, nodes: u64) -> (Coord, f32) {
    let found = engine.searcher.search(&game.clone().into(), seed, Budget::nodes(nodes), SearchGoal::Verdict);
    (found.line[0], found.score as f32 / network::POINTS_PER_LOGIT as f32)
}

/// The inputs of both models for one position.
pub struct Features {
    /// The index and count of each nonzero input of the evaluation network.
    pub inputs: Vec<(u16, u16)>,
    /// The moves that the search would generate, each with the indices of the weights that add up to its score.
    pub moves: Vec<(Coord, Vec<u16>)>,
}

/// Extracts the features of positions. It caches line patterns between calls.
pub struct FeatureExtractor(PatternTable);

impl Default for FeatureExtractor {
    fn default() -> Self {
        Self(PatternTable::new(5, [false; 2]))
    }
}

impl FeatureExtractor {
    /// Returns `None` if the position is decided or its next move is forced, because the search never evaluates those.
    pub fn features(&mut self, game: &Game, with_moves: bool) -> Option<Features> {
        let seat = game.turn()?;
        let sides = [seat, game.active().after(seat)?];
        let mut position = PatternBoard::new(&game.clone().into(), sides, &mut self.0, &network::TRAINED);
        let connected = position.connected_cells();
        let candidates = match position.tactical_state() {
            TacticalState::Quiet => connected,
            TacticalState::Threatened => position.defences(),
            _ => return None,
        };
        let features_of = |cell| {
            let of = |role: usize| {
                pattern_features(SHAPE_CLASSES.patterns[usize::from(position.shape_class(cell, role).index)])
                    .map(move |it| role * network::FEATURES + it)
            };
            of(0).chain(of(1))
        };
        let mut counts = [0; INPUTS];
        connected.iter().flat_map(features_of).for_each(|input| counts[input] += 1);
        let scorer = MoveScorer::new(&position);
        let weights_of = |cell| {
            let context_weights = scorer.context_weights(cell, scorer.classes(cell));
            features_of(cell)
                .map(|feature| offset::MOVE + feature)
                .chain(context_weights)
                .map(|index| index as u16)
                .collect()
        };
        Some(Features {
            inputs: (0..).zip(counts).filter(|&(_, count)| count > 0).collect(),
            moves: candidates
                .iter()
                .filter(|_| with_moves)
                .map(|cell| (position.coord(cell), weights_of(cell)))
                .collect(),
        })
    }
}
