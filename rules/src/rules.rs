//! The settings that decide a game, valid by construction.

use std::ops::RangeInclusive;

use crate::seat::{MAX_SEATS, Seat, SeatSet};

const _: () = assert!(Rules::MAX_PLAYERS == Rules::MAX_SIZE - 1);

/// The board's size, the length of a winning line, the number of players and the variants in force.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Rules {
    size: u8,
    k: u8,
    players: u8,
    exact: bool,
    early_draw: bool,
}

/// A setting outside its range.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// The board is too small or too large.
    #[error("The size must be from {} to {}.", Rules::MIN_SIZE, Rules::MAX_SIZE)]
    Size,
    /// The line is too short, or longer than this board's side.
    #[error("On a {0}×{0} board, k must be from {min} to {0}.", min = Rules::MIN_K)]
    K(u8),
    /// Too few players, or too many for a board of this size.
    #[error("On a {0}×{0} board, players must be from {min} to {max}.", min = Rules::MIN_PLAYERS, max = .0 - 1)]
    Players(u8),
}

impl Rules {
    /// The side of the smallest board.
    pub const MIN_SIZE: u8 = 3;
    /// The side of the largest board.
    pub const MAX_SIZE: u8 = 20;
    /// The shortest winning line.
    pub const MIN_K: u8 = 3;
    /// The fewest players.
    pub const MIN_PLAYERS: u8 = 2;
    /// The most players, on the largest board.
    pub const MAX_PLAYERS: u8 = MAX_SEATS;

    /// `k` or more in a row on `size`×`size`, drawn when the board is full. Takes the numbers as anyone may send them.
    pub fn new(size: i64, k: i64, players: i64) -> Result<Self, RulesError> {
        let size = within(size, Self::MIN_SIZE..=Self::MAX_SIZE).ok_or(RulesError::Size)?;
        let k = within(k, Self::MIN_K..=size).ok_or(RulesError::K(size))?;
        let players = within(players, Self::MIN_PLAYERS..=size - 1).ok_or(RulesError::Players(size))?;
        Ok(Self { size, k, players, exact: false, early_draw: false })
    }

    /// The K that Gomoku's tools and files mean when they name none: 5, or the size on a smaller board.
    pub fn gomoku_k<N: Ord + From<u8>>(size: N) -> N {
        size.min(5.into())
    }

    /// With `exact`, a line longer than K does not win.
    #[must_use]
    pub fn with_exact(self, exact: bool) -> Self {
        Self { exact, ..self }
    }

    /// With `early_draw`, the game is drawn as soon as nobody can complete a line.
    #[must_use]
    pub fn with_early_draw(self, early_draw: bool) -> Self {
        Self { early_draw, ..self }
    }

    /// The side of the board.
    pub fn size(self) -> u8 {
        self.size
    }

    /// How many in a row win.
    pub fn k(self) -> u8 {
        self.k
    }

    /// How many seats there are.
    pub fn players(self) -> u8 {
        self.players
    }

    /// See [`Self::with_exact`].
    pub fn exact(self) -> bool {
        self.exact
    }

    /// See [`Self::with_early_draw`].
    pub fn early_draw(self) -> bool {
        self.early_draw
    }

    /// Whether lines are so long, for the board and the table, that players who merely block will almost always draw.
    /// 3×3 is left out: everyone knows it.
    pub fn is_drawish(self) -> bool {
        match (self.players, self.k) {
            (players, ..=3) => players >= 6,
            (2, 4) => self.size == 4,
            (2, 5) => self.size <= 9,
            (3, 4) => self.size <= 7,
            _ => true,
        }
    }

    /// Every seat at this table.
    pub fn seats(self) -> SeatSet {
        Seat::all().take(self.players.into()).collect()
    }
}

fn within(number: i64, range: RangeInclusive<u8>) -> Option<u8> {
    u8::try_from(number).ok().filter(|number| range.contains(number))
}
