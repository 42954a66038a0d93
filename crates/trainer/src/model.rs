//! The network while it is trained: its rounded weights, and the optimisers that hold the exact ones.

use oxo_engine::training::head::{FIRST_LAYER, HEAD_ROWS, HIDDEN, OUTPUT_ROW, POLICY_LAYER, SECOND_LAYER};
use oxo_engine::training::line_input::{LINE_ROWS, WINDOWS};
use oxo_engine::training::weights::{Aligned, Game, GameWeights, LineRow, MAX_LINE_WEIGHT, Weights};
use oxo_engine::training::{CHANNELS, MAX_FEATURE, patterns_of_windows, round};
use pulp::{Arch, Simd, WithSimd};
use rand::{Rng, RngExt};

use crate::gradient::{Gradient, Loss, Scratch, backpropagate};
use crate::optimiser::Optimiser;
use crate::samples::Sample;

/// What the rows that share a factor have in common.
#[derive(PartialEq, Eq, Hash)]
enum Shared {
    /// Both players' patterns on the line.
    Patterns(u16),
    /// The patterns, the game, and whether the line is a diagonal.
    PatternsInGame(u16, usize, bool),
    /// The window of five in a row, and whether the line is a diagonal.
    Window(usize, bool),
    /// The row of the head, in every game.
    HeadRow(usize),
    /// The row of the head and the game.
    HeadRowInGame(usize, usize),
}

pub(crate) struct Model {
    pub weights: Weights,
    lines: Optimiser<CHANNELS>,
    heads: Optimiser<HIDDEN>,
    /// The gradient for each game.
    gradients: Vec<Gradient>,
    scratch: Scratch,
}

impl Model {
    pub(crate) fn new(weights: Weights) -> Self {
        let patterns = patterns_of_windows();
        let line = |(game, row): (usize, usize)| {
            let (input, is_diagonal) = (row % WINDOWS, row >= WINDOWS);
            let factors = pair_of(&patterns, game, row).map_or(Vec::new(), |pair| {
                let window = (Game::ALL[game] != Game::OtherK).then_some(Shared::Window(input, is_diagonal));
                [Shared::Patterns(pair), Shared::PatternsInGame(pair, game, is_diagonal)]
                    .into_iter()
                    .chain(window)
                    .collect()
            });
            (weights.0[game].lines[row].0.map(|weight| f32::from(weight) / f32::from(MAX_FEATURE)), factors)
        };
        let head = |(game, row): (usize, usize)| {
            (weights.0[game].head.0[row], vec![Shared::HeadRow(row), Shared::HeadRowInGame(row, game)])
        };
        let rows = |count| (0..Game::ALL.len()).flat_map(move |game| (0..count).map(move |row| (game, row)));
        let (lines, heads) = (Optimiser::new(rows(LINE_ROWS).map(line)), Optimiser::new(rows(HEAD_ROWS).map(head)));
        let gradients = Game::ALL.iter().map(|_| Gradient::default()).collect();
        Self { weights, lines, heads, gradients, scratch: Scratch::default() }
    }

    /// Takes one step of gradient descent on a batch. Each sample's loss before the step goes to `on_loss`.
    pub(crate) fn learn(&mut self, batch: &[Sample], rate: f32, on_loss: &mut dyn FnMut(Loss)) {
        Arch::new().dispatch(Learn { model: self, batch, rate, on_loss });
    }
}

/// [`Model::learn`], in the form that `pulp` compiles for each set of vector instructions.
struct Learn<'a> {
    model: &'a mut Model,
    batch: &'a [Sample],
    rate: f32,
    on_loss: &'a mut dyn FnMut(Loss),
}

impl WithSimd for Learn<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { model, batch, rate, on_loss } = self;
        for sample in batch {
            let game = sample.input.game as usize;
            on_loss(backpropagate(
                simd,
                &model.weights.0[game],
                sample,
                &mut model.gradients[game],
                &mut model.scratch,
            ));
        }
        for (game, gradient) in model.gradients.iter_mut().enumerate() {
            model.lines.collect(simd, game * LINE_ROWS, gradient.lines.iter_mut().map(|row| &mut row.0));
            model.heads.collect(simd, game * HEAD_ROWS, gradient.head.0.iter_mut());
        }
        model.lines.step(rate);
        model.heads.step(rate);
        for (game, GameWeights { lines, head }) in model.weights.0.iter_mut().enumerate() {
            for (index, row) in lines.iter_mut().enumerate() {
                *row = rounded(&model.lines.row(simd, game * LINE_ROWS + index));
            }
            for (index, row) in head.0.iter_mut().enumerate() {
                *row = model.heads.row(simd, game * HEAD_ROWS + index);
            }
        }
    }
}

/// Random weights to start from. Lines with the same patterns start alike, and so do all games.
pub(crate) fn random_weights(rng: &mut impl Rng) -> Weights {
    let by_pair = Vec::from_iter((0..=u8::MAX).map(|_| Aligned([(); CHANNELS].map(|()| rng.random_range(-8..=8)))));
    let mut head = Box::new(Aligned([[0.0; HIDDEN]; HEAD_ROWS]));
    for rows in [FIRST_LAYER, SECOND_LAYER, POLICY_LAYER, OUTPUT_ROW..HEAD_ROWS] {
        head.0[rows].as_flattened_mut().iter_mut().for_each(|weight| *weight = rng.random_range(-0.15..0.15));
    }
    let patterns = patterns_of_windows();
    let game = |game| {
        let line =
            |row| pair_of(&patterns, game, row).map_or(Aligned([0; CHANNELS]), |pair| by_pair[usize::from(pair)]);
        GameWeights { lines: (0..LINE_ROWS).map(line).collect(), head: head.clone() }
    };
    Weights((0..Game::ALL.len()).map(game).collect())
}

/// Both players' patterns on the line that a row of the first layer stands for. It is `None` if no line uses the row.
fn pair_of(patterns_of_windows: &[u16], game: usize, row: usize) -> Option<u16> {
    match Game::ALL[game] {
        _ if row >= 2 * WINDOWS => None,
        Game::OtherK => u8::try_from(row % WINDOWS).ok().map(u16::from),
        _ => Some(patterns_of_windows[row % WINDOWS]),
    }
}

#[inline(always)]
fn rounded(weights: &[f32; CHANNELS]) -> LineRow {
    let (mut row, limit) = ([0; CHANNELS], f32::from(MAX_LINE_WEIGHT));
    for n in 0..CHANNELS {
        row[n] = round((weights[n] * f32::from(MAX_FEATURE)).max(-limit).min(limit)) as i8;
    }
    Aligned(row)
}
