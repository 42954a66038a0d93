//! The neural network that evaluates positions of K in a row, and scores their moves.
//!
//! 1. Each of the four lines through an empty cell selects a row of [`CHANNELS`] bytes. `line_input` says which.
//! 2. The cell's *features* are the sum of its four rows, clamped to between 0 and [`MAX_FEATURE`].
//! 3. The features of all empty cells are summed, or *pooled*. A move changes only the cells on its lines, so this sum
//!    is updated and not computed again, as in NNUE.
//! 4. The small layers in `head` turn the sum into an evaluation, and into weights that score each cell as a move.
//!
//! The loops are written so that the compiler vectorises them, and `pulp` picks the widest instructions that the
//! processor has. All of them give the same numbers. The crate `oxo-trainer` makes `weights.bin`.

pub mod head;
pub mod line_input;
pub mod weights;

use std::sync::LazyLock;

use pulp::{Arch, Simd};

use crate::verdict::POINTS_PER_LOGIT;
use head::{FIRST_LAYER, HIDDEN, Head, HeadRow, OUTPUT_ROW, POLICY_LAYER, PROXIMITIES, PROXIMITY_ROWS, SECOND_LAYER};
use line_input::CellInput;
use weights::{Game, GameWeights, LineRow, Weights};

/// The number of features of a cell.
pub const CHANNELS: usize = 64;
/// The largest value of a feature. It stands for 1.
pub const MAX_FEATURE: i8 = i8::MAX;
/// The scale of moves' scores: a move with this many more points is e times as likely to be best.
pub(crate) const MOVE_POINTS_PER_LOGIT: i32 = 1024;
/// The integer that stands for 1 in the weights that score moves.
const POLICY_WEIGHT_SCALE: i32 = 128;
/// The largest such weight. It keeps the sum for a move below 2²⁴.
const MAX_POLICY_WEIGHT: i16 = 2047;

/// The features of one cell.
pub type Features = [i8; CHANNELS];
/// The sum of all cells' features. The largest board cannot overflow it.
pub type Pooled = [u16; CHANNELS];

/// A cell whose input has changed.
#[derive(Clone, Copy, Default)]
pub(crate) struct InputChange {
    pub cell: u16,
    pub old: CellInput,
    pub new: CellInput,
}

/// A move, as the network sees it.
#[derive(Clone, Copy)]
pub struct MoveInput {
    /// The input of its cell.
    pub cell: CellInput,
    /// The class of its proximity to the mover's last move, and to the opponent's.
    pub proximities: [u8; 2],
}

/// The built-in weights. They are read when the first search needs them.
pub(crate) static TRAINED: LazyLock<Network> =
    LazyLock::new(|| Network::new(Weights::from_bytes(include_bytes!("weights.bin")).expect("they fit the network")));

/// The weights, and the vector instructions to run them with.
pub(crate) struct Network {
    pub weights: Weights,
    pub instructions: Arch,
}

impl Network {
    pub(crate) fn new(weights: Weights) -> Self {
        Self { weights, instructions: Arch::new() }
    }

    #[inline(always)]
    pub(crate) fn of(&self, game: Game) -> &GameWeights {
        &self.weights.0[game as usize]
    }
}

/// The pooled features after these changes of cells' inputs.
#[inline(always)]
pub(crate) fn update(lines: &[LineRow], pooled: &Pooled, changes: &[InputChange]) -> Pooled {
    let mut pooled = *pooled;
    for change in changes {
        let (old, new) = (features::<CHANNELS>(lines, change.old), features::<CHANNELS>(lines, change.new));
        for n in 0..CHANNELS {
            pooled[n] = pooled[n].wrapping_add_signed(new[n].wrapping_sub(old[n]).into());
        }
    }
    pooled
}

/// The score of a position for the side to move, in units of 1/[`POINTS_PER_LOGIT`].
#[inline(always)]
pub(crate) fn evaluate(simd: impl Simd, weights: &Head, pooled: &Pooled) -> i32 {
    let first = head::hidden(simd, &weights[FIRST_LAYER], &head::scaled(pooled));
    let second = head::hidden(simd, &weights[SECOND_LAYER], &first);
    (head::dot(&second, &weights[OUTPUT_ROW]) * POINTS_PER_LOGIT as f32) as i32
}

/// Scores the moves of one position.
pub(crate) struct MoveScorer<'a> {
    lines: &'a [LineRow],
    /// The weights for a cell's features, by its proximity to the mover's last move.
    weights: [HeadRow; PROXIMITIES],
    /// What is added to those, by its proximity to the opponent's last move.
    corrections: [HeadRow; PROXIMITIES],
}

impl<'a> MoveScorer<'a> {
    #[inline(always)]
    pub(crate) fn new(simd: impl Simd, GameWeights { lines, head: rows }: &'a GameWeights, pooled: &Pooled) -> Self {
        let first = head::hidden(simd, &rows.0[FIRST_LAYER], &head::scaled(pooled));
        let (common, near) = (head::linear(simd, &rows.0[POLICY_LAYER], &first), &rows.0[PROXIMITY_ROWS]);
        let (mut weights, mut corrections) = ([[0.0; HIDDEN]; PROXIMITIES], [[0.0; HIDDEN]; PROXIMITIES]);
        for proximity in 0..PROXIMITIES {
            let mut own = common;
            head::add_scaled(simd, &mut own, &near[proximity], 1.0);
            (weights[proximity], corrections[proximity]) = (quantised(&own), quantised(&near[PROXIMITIES + proximity]));
        }
        Self { lines, weights, corrections }
    }

    /// The move's log-odds of being best, in units of 1/[`MOVE_POINTS_PER_LOGIT`].
    #[inline(always)]
    pub(crate) fn score<S: Simd>(&self, simd: S, MoveInput { cell, proximities: [own, other] }: MoveInput) -> i32 {
        let (weights, corrections) = (&self.weights[usize::from(own)], &self.corrections[usize::from(other)]);
        let (bytes, mut features) = (features::<HIDDEN>(self.lines, cell), [0.0; HIDDEN]);
        for n in 0..HIDDEN {
            features[n] = f32::from(bytes[n]);
        }
        let (weights, corrections) = (S::as_simd_f32s(weights).0, S::as_simd_f32s(corrections).0);
        // These are all whole numbers below 2²⁴, so nothing is rounded, and the order of the additions does not matter.
        let mut sums = simd.splat_f32s(0.0);
        for (n, &features) in S::as_simd_f32s(&features).0.iter().enumerate() {
            sums = simd.mul_add_e_f32s(simd.add_f32s(weights[n], corrections[n]), features, sums);
        }
        let sum = simd.reduce_sum_f32s(sums) as i32;
        sum >> (POLICY_WEIGHT_SCALE * (i32::from(MAX_FEATURE) + 1) / MOVE_POINTS_PER_LOGIT).ilog2()
    }
}

/// Runs `work` with these vector instructions. They reach only the code that is inlined into it, so the closure and all
/// that it calls need `#[inline(always)]`.
///
/// The bound `FnOnce` matters. A closure that is given straight to `dispatch` is called through a shim that is not inlined.
#[inline(always)]
pub(crate) fn vectorised<T>(instructions: Arch, work: impl FnOnce() -> T) -> T {
    instructions.dispatch(work)
}

/// The first `COUNT` features of a cell.
#[inline(always)]
pub fn features<const COUNT: usize>(lines: &[LineRow], cell: CellInput) -> [i8; COUNT] {
    let row = |direction: usize| &lines[cell.row(direction)].0;
    let (a, b, c, d, mut features) = (row(0), row(1), row(2), row(3), [0; COUNT]);
    for n in 0..COUNT {
        features[n] = a[n].wrapping_add(b[n]).saturating_add(c[n].wrapping_add(d[n])).max(0);
    }
    features
}

/// Scales weights and rounds them to whole numbers, of at most [`MAX_POLICY_WEIGHT`].
#[inline(always)]
fn quantised(weights: &HeadRow) -> HeadRow {
    let mut row = [0.0; HIDDEN];
    for n in 0..HIDDEN {
        row[n] = round(weights[n] * POLICY_WEIGHT_SCALE as f32).clamp(-MAX_POLICY_WEIGHT, MAX_POLICY_WEIGHT).into();
    }
    row
}

/// Rounds a number that fits into 16 bits. Unlike a cast, which must saturate, this is vectorised.
#[inline(always)]
pub fn round(number: f32) -> i16 {
    // Floats of this size have no fraction, so the sum's low bits are the rounded number.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    (number + ROUNDER).to_bits() as i16
}
