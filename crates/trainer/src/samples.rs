//! Turns the records of games into the positions that the network is fitted to.

use oxo_engine::training::{PositionInput, inputs};

use crate::record::{PROVED_SCORE, Record, Turn};

/// One position, with what the network should say about it.
pub(crate) struct Sample {
    pub input: PositionInput,
    /// The expected score of the side to move, from 0 to 1.
    pub target: f32,
    /// The index of the best move among the input's. A lost position has none.
    pub best_move: Option<usize>,
}

/// The positions of a game that were searched, and in which a search would ask the network.
pub(crate) fn of(record: &Record) -> impl Iterator<Item = Sample> {
    let inputs = inputs(&record.ruleset, record.turns.iter().map(|turn| turn.played));
    let sample = |((input, target), turn): ((Option<PositionInput>, Option<f32>), &Turn)| {
        let (input, (best, score)) = input.zip(turn.search)?;
        let best_move = input.moves.iter().position(|&at| at == best).filter(|_| score > -PROVED_SCORE);
        Some(Sample { input, target: target?, best_move })
    };
    inputs.into_iter().zip(record.targets()).zip(&record.turns).filter_map(sample)
}
