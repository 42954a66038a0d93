//! The network's weights, and the file that holds them.

use super::head::{HEAD_ROWS, HIDDEN, Head};
use super::line_input::LINE_ROWS;
use super::{CHANNELS, Features};

/// A weight of the first layer is at most this far from 0, so that the sum of two never overflows a byte.
pub const MAX_LINE_WEIGHT: i8 = 63;

/// The games that have weights of their own. Renju has a set for each side to move, because their rules differ.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Game {
    /// Five or more in a row.
    Five,
    /// Exactly five in a row.
    ExactlyFive,
    /// Renju, with Black to move.
    RenjuBlack,
    /// Renju, with White to move.
    RenjuWhite,
    /// K in a row, for any K but five.
    OtherK,
}

impl Game {
    /// Every game, in the order of the file.
    pub const ALL: [Self; 5] = [Self::Five, Self::ExactlyFive, Self::RenjuBlack, Self::RenjuWhite, Self::OtherK];
}

/// A value that starts on a cache line, so that no vector load from it spans two.
#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// A row of the first layer.
pub type LineRow = Aligned<Features>;

/// The weights for one [`Game`].
#[derive(Clone, PartialEq, Debug)]
pub struct GameWeights {
    /// The first layer, with [`LINE_ROWS`] rows.
    pub lines: Vec<LineRow>,
    /// The last layers.
    pub head: Box<Aligned<Head>>,
}

/// The weights for each of [`Game::ALL`].
#[derive(Clone, PartialEq, Debug)]
pub struct Weights(pub Vec<GameWeights>);

/// The error for bytes that are not weights of this network.
#[derive(Debug, thiserror::Error)]
#[error("these are {0} bytes, but the network's weights take {FILE_BYTES}")]
pub struct WrongSize(usize);

const LINE_BYTES: usize = LINE_ROWS * CHANNELS;
const GAME_BYTES: usize = LINE_BYTES + size_of::<Head>();
const FILE_BYTES: usize = Game::ALL.len() * GAME_BYTES;
const _: () = assert!(FILE_BYTES <= 2_000_000, "the weights are part of the binary, so they must stay small");

impl Weights {
    /// Reads a file of weights. For each game it has the first layer as signed bytes, and then the head as
    /// little-endian 32-bit floats.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WrongSize> {
        if bytes.len() != FILE_BYTES {
            return Err(WrongSize(bytes.len()));
        }
        let game = |bytes: &[u8]| {
            let (lines, floats) = bytes.split_at(LINE_BYTES);
            let mut head = Box::new(Aligned([[0.0; HIDDEN]; HEAD_ROWS]));
            for (weight, &bytes) in head.0.as_flattened_mut().iter_mut().zip(floats.as_chunks().0) {
                *weight = f32::from_le_bytes(bytes);
            }
            GameWeights {
                lines: lines.as_chunks().0.iter().map(|row| Aligned(row.map(u8::cast_signed))).collect(),
                head,
            }
        };
        Ok(Self(bytes.chunks(GAME_BYTES).map(game).collect()))
    }

    /// The inverse of [`Self::from_bytes`].
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(FILE_BYTES);
        for GameWeights { lines, head } in &self.0 {
            bytes.extend(lines.iter().flat_map(|row| row.0.map(i8::cast_unsigned)));
            bytes.extend(head.0.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()));
        }
        bytes
    }
}
