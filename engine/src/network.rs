//! The trained weights, and the two things that they tell: how good a position is, and which moves look best.
//!
//! A cell's kind is made of terms: its patterns one by one, and in pairs. For the value, each term adds to the sums
//! of one small hidden layer. For the order of moves, each adds to the cell's score.

use std::sync::{Arc, LazyLock};

use crate::pattern::{PATTERN_COUNT, Pattern};
use crate::shape::{SHAPE_CLASSES, ShapeClass};

pub(crate) const HIDDEN: usize = 16;
/// Each pattern by itself, and with each that is no stronger.
pub(crate) const FEATURES: usize = PATTERN_COUNT * (PATTERN_COUNT + 1) / 2;
/// How a cell lies to a recent move: on a line 1 to 4 away, a knight's move away, or neither.
pub(crate) const PROXIMITIES: usize = 6;
/// Distances from the edge that are told apart.
pub(crate) const EDGE_DISTANCES: usize = 6;

/// Where each group of weights begins, in the one list of them all.
pub(crate) mod offset {
    use super::{EDGE_DISTANCES, FEATURES, HIDDEN, PATTERN_COUNT, PROXIMITIES};

    /// For the side to move and then the other, for each term, for each hidden unit.
    pub(crate) const INPUT: usize = 0;
    pub(crate) const BIAS: usize = INPUT + 2 * FEATURES * HIDDEN;
    pub(crate) const OUTPUT: usize = BIAS + HIDDEN;
    /// For the side to move and then the other, for each term.
    pub(crate) const MOVE: usize = OUTPUT + HIDDEN;
    /// For the two sides' strongest patterns in the cell.
    pub(crate) const PATTERN_PAIR: usize = MOVE + 2 * FEATURES;
    /// For each side, for the bearing to its last move, for its strongest pattern in the cell.
    pub(crate) const PROXIMITY: usize = PATTERN_PAIR + PATTERN_COUNT * PATTERN_COUNT;
    pub(crate) const EDGE_DISTANCE: usize = PROXIMITY + 2 * PROXIMITIES * PATTERN_COUNT;
    pub(crate) const END: usize = EDGE_DISTANCE + EDGE_DISTANCES;
}

/// A weight of 1 is stored as this whole number.
pub(crate) const WEIGHT_SCALE: i32 = 1024;
/// An evaluation of this much means odds of e to 1.
pub(crate) const POINTS_PER_LOGIT: i32 = 200;

/// One side's share of the hidden layer: when it is to move, and when it is not.
pub(crate) type Accumulator = [[i16; HIDDEN]; 2];

pub(crate) struct Network {
    weights: Vec<i32>,
    /// For each kind of cell.
    contributions: Vec<Accumulator>,
    move_scores: Vec<[i32; 2]>,
}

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
        let (contributions, move_scores) = (
            SHAPE_CLASSES.patterns.iter().map(contribution).collect(),
            SHAPE_CLASSES.patterns.iter().map(move_scores).collect(),
        );
        Self { weights, contributions, move_scores }
    }

    #[inline(always)]
    pub(crate) fn update(&self, accumulator: &mut Accumulator, old: ShapeClass, new: ShapeClass) {
        let (old, new) = (self.contributions[usize::from(old.index)], self.contributions[usize::from(new.index)]);
        for ((sum, old), new) in
            accumulator.as_flattened_mut().iter_mut().zip(old.as_flattened()).zip(new.as_flattened())
        {
            *sum = sum.wrapping_add(*new).wrapping_sub(*old);
        }
    }

    /// For the side to move.
    pub(crate) fn evaluate(&self, side_to_move: &Accumulator, opponent: &Accumulator) -> i32 {
        let (bias, output) = (&self.weights[offset::BIAS..][..HIDDEN], &self.weights[offset::OUTPUT..][..HIDDEN]);
        let unit = |n: usize| {
            (bias[n] + i32::from(side_to_move[0][n]) + i32::from(opponent[1][n])).clamp(0, 4 * WEIGHT_SCALE) * output[n]
        };
        (0..HIDDEN).map(unit).sum::<i32>() / WEIGHT_SCALE * POINTS_PER_LOGIT / WEIGHT_SCALE
    }

    /// What a cell's kinds for the mover and the other side, and the weights at `others`, say for moving there.
    #[inline(always)]
    pub(crate) fn score_move(&self, classes: [ShapeClass; 2], context_weights: [usize; 4]) -> i32 {
        let shapes =
            self.move_scores[usize::from(classes[0].index)][0] + self.move_scores[usize::from(classes[1].index)][1];
        shapes + context_weights.into_iter().map(|index| self.weights[index]).sum::<i32>()
    }
}

/// Patterns that touch no other mark count only beside one that does, so empty space adds nothing to any sum.
pub(crate) fn pattern_features(patterns: [u8; 4]) -> impl Iterator<Item = usize> {
    let pairs = (0..4).filter(move |&n| patterns[n] >= Pattern::Two as u8).flat_map(move |n| {
        patterns.into_iter().take(n).chain([0]).map(move |weaker| (usize::from(patterns[n]), usize::from(weaker)))
    });
    pairs.map(|(stronger, weaker)| stronger * (stronger + 1) / 2 + weaker)
}
