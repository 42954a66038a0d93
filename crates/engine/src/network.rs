//! The trained models: a small neural network that evaluates a position, and a linear model that orders moves.
//!
//! Both take the features of the empty cells as input. A cell's features are its four line patterns, singly and in
//! pairs. As in NNUE, the inputs of the network's one hidden layer are kept in an accumulator, which each move updates
//! incrementally. `examples/tune` trains the weights in `weights.txt`.

use std::sync::{Arc, LazyLock};

use crate::pattern::{PATTERN_COUNT, Pattern};
use crate::shape::{SHAPE_CLASSES, ShapeClass};

/// The number of units in the hidden layer.
pub(crate) const HIDDEN: usize = 16;
/// The number of features for one side: each pattern alone, and paired with each pattern that is no stronger.
pub(crate) const FEATURES: usize = PATTERN_COUNT * (PATTERN_COUNT + 1) / 2;
/// The number of classes for a cell's position relative to a recent move. `move_ordering` defines them.
pub(crate) const PROXIMITIES: usize = 6;
/// The number of distances from the edge that have a weight. Greater distances share the last one.
pub(crate) const EDGE_DISTANCES: usize = 6;

/// The offset of each group of weights in the flat list. "Role" is 0 for the side to move and 1 for the opponent.
pub(crate) mod offset {
    use super::{EDGE_DISTANCES, FEATURES, HIDDEN, PATTERN_COUNT, PROXIMITIES};

    /// The hidden layer's input weights, indexed by role, feature and hidden unit.
    pub(crate) const INPUT: usize = 0;
    /// The hidden layer's biases.
    pub(crate) const BIAS: usize = INPUT + 2 * FEATURES * HIDDEN;
    /// The output weights, one for each hidden unit.
    pub(crate) const OUTPUT: usize = BIAS + HIDDEN;
    /// Move-ordering weights, indexed by role and feature.
    pub(crate) const MOVE: usize = OUTPUT + HIDDEN;
    /// Move-ordering weights, indexed by each side's strongest pattern in the cell.
    pub(crate) const PATTERN_PAIR: usize = MOVE + 2 * FEATURES;
    /// Move-ordering weights, indexed by role, proximity to that side's last move, and its strongest pattern.
    pub(crate) const PROXIMITY: usize = PATTERN_PAIR + PATTERN_COUNT * PATTERN_COUNT;
    /// Move-ordering weights, indexed by the distance from the edge.
    pub(crate) const EDGE_DISTANCE: usize = PROXIMITY + 2 * PROXIMITIES * PATTERN_COUNT;
    pub(crate) const END: usize = EDGE_DISTANCE + EDGE_DISTANCES;
}

/// Weights are fixed-point numbers, in which this integer stands for 1.
pub(crate) const WEIGHT_SCALE: i32 = 1024;
/// The scale of evaluations: a score of this many points means winning odds of e to 1.
pub(crate) const POINTS_PER_LOGIT: i32 = 200;

/// One side's summed input to each hidden unit: first for when that side is to move, and then for when it is not.
pub(crate) type Accumulator = [[i16; HIDDEN]; 2];

/// The weights, with their sums precomputed for each shape class.
pub(crate) struct Network {
    weights: Vec<i32>,
    /// What a cell of each shape class adds to the accumulator.
    contributions: Vec<Accumulator>,
    /// What each shape class adds to a move's score, by role.
    move_scores: Vec<[i32; 2]>,
}

/// The built-in weights.
pub(crate) static TRAINED: LazyLock<Arc<Network>> = LazyLock::new(|| {
    let weights = include_str!("weights.txt").split_whitespace().map(|weight| weight.parse().expect("a whole number"));
    Arc::new(Network::new(weights.collect()))
});

impl Network {
    pub(crate) fn new(weights: Vec<i32>) -> Self {
        assert_eq!(weights.len(), offset::END, "the weights are for another layout");
        let total = |patterns, first: usize, step: usize| {
            pattern_features(patterns).map(|it| weights[first + it * step]).sum::<i32>()
        };
        let contribution = |&patterns| {
            let unit = |role, unit| total(patterns, offset::INPUT + role * FEATURES * HIDDEN + unit, HIDDEN) as i16;
            [0, 1].map(|role| std::array::from_fn(|n| unit(role, n)))
        };
        let move_scores = |&patterns| [0, 1].map(|role| total(patterns, offset::MOVE + role * FEATURES, 1));
        let contributions = SHAPE_CLASSES.patterns.iter().map(contribution).collect();
        let move_scores = SHAPE_CLASSES.patterns.iter().map(move_scores).collect();
        Self { weights, contributions, move_scores }
    }

    /// Updates the accumulator for a cell whose shape class has changed.
    #[inline(always)]
    pub(crate) fn update(&self, accumulator: &mut Accumulator, old: ShapeClass, new: ShapeClass) {
        let (old, new) = (self.contributions[usize::from(old.index)], self.contributions[usize::from(new.index)]);
        for ((sum, old), new) in
            accumulator.as_flattened_mut().iter_mut().zip(old.as_flattened()).zip(new.as_flattened())
        {
            *sum = sum.wrapping_add(*new).wrapping_sub(*old);
        }
    }

    /// The score of a position for the side to move. The hidden layer's activation is a clipped ReLU.
    pub(crate) fn evaluate(&self, side_to_move: &Accumulator, opponent: &Accumulator) -> i32 {
        let (bias, output) = (&self.weights[offset::BIAS..][..HIDDEN], &self.weights[offset::OUTPUT..][..HIDDEN]);
        let unit = |n: usize| {
            (bias[n] + i32::from(side_to_move[0][n]) + i32::from(opponent[1][n])).clamp(0, 4 * WEIGHT_SCALE) * output[n]
        };
        (0..HIDDEN).map(unit).sum::<i32>() / WEIGHT_SCALE * POINTS_PER_LOGIT / WEIGHT_SCALE
    }

    /// The score of a move, from the cell's shape class for each role and the indices of its context weights.
    #[inline(always)]
    pub(crate) fn score_move(&self, classes: [ShapeClass; 2], context_weights: [usize; 4]) -> i32 {
        let shapes =
            self.move_scores[usize::from(classes[0].index)][0] + self.move_scores[usize::from(classes[1].index)][1];
        shapes + context_weights.into_iter().map(|index| self.weights[index]).sum::<i32>()
    }
}

/// The feature indices of a cell, given its four patterns from weakest to strongest. A pattern below [`Pattern::Two`]
/// counts only when paired with a stronger one, so cells far from any mark have no features.
pub(crate) fn pattern_features(patterns: [u8; 4]) -> impl Iterator<Item = usize> {
    let pairs = (0..4).filter(move |&n| patterns[n] >= Pattern::Two as u8).flat_map(move |n| {
        patterns.into_iter().take(n).chain([0]).map(move |weaker| (usize::from(patterns[n]), usize::from(weaker)))
    });
    pairs.map(|(stronger, weaker)| stronger * (stronger + 1) / 2 + weaker)
}
