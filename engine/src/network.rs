//! The trained weights, and the two things that they tell: how good a position is, and which moves look best.
//!
//! A cell's kind is made of terms: its patterns one by one, and in pairs. For the value, each term adds to the sums
//! of one small hidden layer. For the order of moves, each adds to the cell's score.

use std::sync::{Arc, LazyLock};

use crate::pattern::{PATTERNS, Pattern};
use crate::shape::{KINDS, Kind};

pub(crate) const HIDDEN: usize = 16;
/// Each pattern by itself, and with each that is no stronger.
pub(crate) const TERMS: usize = PATTERNS * (PATTERNS + 1) / 2;
/// How a cell lies to a recent move: on a line 1 to 4 away, a knight's move away, or neither.
pub(crate) const BEARINGS: usize = 6;
/// Distances from the edge that are told apart.
pub(crate) const RINGS: usize = 6;

/// Where each group of weights begins, in the one list of them all.
pub(crate) mod at {
    use super::{BEARINGS, HIDDEN, PATTERNS, RINGS, TERMS};

    /// For the side to move and then the other, for each term, for each hidden unit.
    pub(crate) const INPUT: usize = 0;
    pub(crate) const BIAS: usize = INPUT + 2 * TERMS * HIDDEN;
    pub(crate) const OUTPUT: usize = BIAS + HIDDEN;
    /// For the side to move and then the other, for each term.
    pub(crate) const MOVE: usize = OUTPUT + HIDDEN;
    /// For the two sides' strongest patterns in the cell.
    pub(crate) const CLASH: usize = MOVE + 2 * TERMS;
    /// For each side, for the bearing to its last move, for its strongest pattern in the cell.
    pub(crate) const BEARING: usize = CLASH + PATTERNS * PATTERNS;
    pub(crate) const RING: usize = BEARING + 2 * BEARINGS * PATTERNS;
    pub(crate) const END: usize = RING + RINGS;
}

/// A weight of 1 is stored as this whole number.
pub(crate) const UNIT: i32 = 1024;
/// An evaluation of this much means odds of e to 1.
pub(crate) const POINTS_PER_LOGIT: i32 = 200;

/// One side's share of the hidden layer: when it is to move, and when it is not.
pub(crate) type Sums = [[i16; HIDDEN]; 2];

pub(crate) struct Network {
    weights: Vec<i32>,
    /// For each kind of cell.
    sums: Vec<Sums>,
    scores: Vec<[i32; 2]>,
}

pub(crate) static TRAINED: LazyLock<Arc<Network>> = LazyLock::new(|| {
    let weights = include_str!("weights.txt").split_whitespace().map(|weight| weight.parse().expect("a whole number"));
    Arc::new(Network::new(weights.collect()))
});

impl Network {
    pub(crate) fn new(weights: Vec<i32>) -> Self {
        assert_eq!(weights.len(), at::END, "the weights are for another layout");
        let total =
            |patterns, first: usize, step: usize| terms(patterns).map(|it| weights[first + it * step]).sum::<i32>();
        let sums = |&patterns| {
            let unit = |role, unit| total(patterns, at::INPUT + role * TERMS * HIDDEN + unit, HIDDEN) as i16;
            [0, 1].map(|role| std::array::from_fn(|n| unit(role, n)))
        };
        let scores = |&patterns| [0, 1].map(|role| total(patterns, at::MOVE + role * TERMS, 1));
        let (sums, scores) = (KINDS.patterns.iter().map(sums).collect(), KINDS.patterns.iter().map(scores).collect());
        Self { weights, sums, scores }
    }

    #[inline(always)]
    pub(crate) fn update(&self, sums: &mut Sums, old: Kind, new: Kind) {
        let (old, new) = (self.sums[usize::from(old.index)], self.sums[usize::from(new.index)]);
        for ((sum, old), new) in sums.as_flattened_mut().iter_mut().zip(old.as_flattened()).zip(new.as_flattened()) {
            *sum = sum.wrapping_add(*new).wrapping_sub(*old);
        }
    }

    /// For the side to move.
    pub(crate) fn value(&self, mover: &Sums, waiter: &Sums) -> i32 {
        let (bias, output) = (&self.weights[at::BIAS..][..HIDDEN], &self.weights[at::OUTPUT..][..HIDDEN]);
        let unit =
            |n: usize| (bias[n] + i32::from(mover[0][n]) + i32::from(waiter[1][n])).clamp(0, 4 * UNIT) * output[n];
        (0..HIDDEN).map(unit).sum::<i32>() / UNIT * POINTS_PER_LOGIT / UNIT
    }

    /// What a cell's kinds for the mover and the other side, and the weights at `others`, say for moving there.
    #[inline(always)]
    pub(crate) fn score(&self, kinds: [Kind; 2], others: [usize; 4]) -> i32 {
        let shapes = self.scores[usize::from(kinds[0].index)][0] + self.scores[usize::from(kinds[1].index)][1];
        shapes + others.into_iter().map(|index| self.weights[index]).sum::<i32>()
    }
}

/// Patterns that touch no other mark count only beside one that does, so empty space adds nothing to any sum.
pub(crate) fn terms(patterns: [u8; 4]) -> impl Iterator<Item = usize> {
    let pairs = (0..4).filter(move |&n| patterns[n] >= Pattern::Two as u8).flat_map(move |n| {
        patterns.into_iter().take(n).chain([0]).map(move |weaker| (usize::from(patterns[n]), usize::from(weaker)))
    });
    pairs.map(|(stronger, weaker)| stronger * (stronger + 1) / 2 + weaker)
}
