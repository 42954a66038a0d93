//! What the tuner in `examples/tune` needs of the engine's insides. No promise covers it.

use std::sync::Arc;

use oxo_rules::{Coord, Game};

use crate::budget::Budget;
use crate::engine::{Engine, SearchGoal};
use crate::move_ordering::MoveScorer;
use crate::network::{self, Network, offset, pattern_features};
use crate::pattern::PatternTable;
use crate::position::{Position, TacticalState};
use crate::shape::SHAPE_CLASSES;

/// The hidden layer's units.
pub const HIDDEN: usize = network::HIDDEN;
/// The value's inputs. Input n's weights are the [`HIDDEN`] from n × [`HIDDEN`] on.
pub const INPUTS: usize = 2 * network::FEATURES;
/// Where the hidden layer's biases begin.
pub const BIAS: usize = offset::BIAS;
/// Where the output's weights begin.
pub const OUTPUT: usize = offset::OUTPUT;
/// How many weights there are.
pub const WEIGHTS: usize = offset::END;
/// What a weight of 1 is stored as.
pub const WEIGHT_SCALE: f32 = network::WEIGHT_SCALE as f32;

/// An engine with a small table, and other weights if they are given.
pub fn engine(weights: Option<Vec<i32>>) -> Engine {
    let mut engine = Engine::new(0);
    engine.network = weights.map_or(engine.network, |weights| Arc::new(Network::new(weights)));
    engine
}

/// The best move of a game that is not over, and its score as the logarithm of the odds.
pub fn search(engine: &mut Engine, game: &Game, seed: u64, nodes: u64) -> (Coord, f32) {
    let found =
        engine.search(game, game.turn().expect("the game goes on"), seed, Budget::nodes(nodes), SearchGoal::Verdict);
    (found.line[0], found.score as f32 / network::POINTS_PER_LOGIT as f32)
}

/// A position as the network sees it.
pub struct Features {
    /// Each input of the value that is not 0, with its count.
    pub inputs: Vec<(u16, u16)>,
    /// The moves that the search would list, each with the weights whose sum is its score.
    pub moves: Vec<(Coord, Vec<u16>)>,
}

/// Reads positions for training.
pub struct FeatureExtractor(PatternTable);

impl Default for FeatureExtractor {
    fn default() -> Self {
        Self(PatternTable::new(5, false))
    }
}

impl FeatureExtractor {
    /// `None` for a position that the network is never asked about, because its next move is forced.
    pub fn features(&mut self, game: &Game, with_moves: bool) -> Option<Features> {
        let seat = game.turn()?;
        let mut position = Position::new(game, [seat, game.active().after(seat)?], &mut self.0, &network::TRAINED);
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
