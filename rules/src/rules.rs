//! The settings of a game. They are validated on construction, so a `Rules` value is always in range.

use std::ops::RangeInclusive;

use crate::seat::{MAX_SEATS, Seat, SeatSet};

const _: () = assert!(Rules::MAX_PLAYERS == Rules::MAX_SIZE - 1);

/// The board's size, the length K of a winning line, the number of players, and the optional rules.
///
/// These describe plain K in a row. A [`Ruleset`](crate::Ruleset) adds a variant, an opening rule and starting moves.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Rules {
    size: u8,
    k: u8,
    players: u8,
    exact: bool,
    early_draw: bool,
}

/// The error for a setting that is out of range.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// The board is too small or too large.
    #[error("The size must be from {} to {}.", Rules::MIN_SIZE, Rules::MAX_SIZE)]
    Size,
    /// K is too small, or larger than the board's size, which the variant holds.
    #[error("On a {0}×{0} board, k must be from {min} to {0}.", min = Rules::MIN_K)]
    K(u8),
    /// There are too few players, or too many for the board's size, which the variant holds.
    #[error("On a {0}×{0} board, players must be from {min} to {max}.", min = Rules::MIN_PLAYERS, max = .0 - 1)]
    Players(u8),
}

impl Rules {
    /// The size of the smallest board.
    pub const MIN_SIZE: u8 = 3;
    /// The size of the largest board.
    pub const MAX_SIZE: u8 = 20;
    /// The length of the shortest winning line.
    pub const MIN_K: u8 = 3;
    /// The minimum number of players.
    pub const MIN_PLAYERS: u8 = 2;
    /// The maximum number of players, which needs the largest board.
    pub const MAX_PLAYERS: u8 = MAX_SEATS;

    /// Validates the settings, which may be untrusted input. By default `k` or more in a row win, and the game is drawn
    /// only when the board is full.
    pub fn new(size: i64, k: i64, players: i64) -> Result<Self, RulesError> {
        let size = within(size, Self::MIN_SIZE..=Self::MAX_SIZE).ok_or(RulesError::Size)?;
        let k = within(k, Self::MIN_K..=size).ok_or(RulesError::K(size))?;
        let players = within(players, Self::MIN_PLAYERS..=size - 1).ok_or(RulesError::Players(size))?;
        Ok(Self { size, k, players, exact: false, early_draw: false })
    }

    /// The default K of Gomoku programs and file formats: 5, or the board's size if that is smaller.
    pub fn gomoku_k<N: Ord + From<u8>>(size: N) -> N {
        size.min(5.into())
    }

    /// Sets whether a win needs exactly K in a row, so that a longer line (an overline) does not win.
    #[must_use]
    pub fn with_exact(self, exact: bool) -> Self {
        Self { exact, ..self }
    }

    /// Sets whether the game is drawn as soon as nobody can complete a line.
    #[must_use]
    pub fn with_early_draw(self, early_draw: bool) -> Self {
        Self { early_draw, ..self }
    }

    /// The number of rows and of columns on the board.
    pub fn size(self) -> u8 {
        self.size
    }

    /// The number of marks in a row that wins.
    pub fn k(self) -> u8 {
        self.k
    }

    /// The number of seats.
    pub fn players(self) -> u8 {
        self.players
    }

    /// Whether a win needs exactly K in a row.
    pub fn exact(self) -> bool {
        self.exact
    }

    /// Whether the game is drawn as soon as nobody can complete a line.
    pub fn early_draw(self) -> bool {
        self.early_draw
    }

    /// Whether K is so large for this board and this many players that simple blocking almost always draws. Clients
    /// warn about such settings. 3×3 is exempt, because everyone knows that game.
    pub fn is_drawish(self) -> bool {
        match (self.players, self.k) {
            (players, ..=3) => players >= 6,
            (2, 4) => self.size == 4,
            (2, 5) => self.size <= 9,
            (3, 4) => self.size <= 7,
            _ => true,
        }
    }

    /// The set of all seats in a game with these rules.
    pub fn seats(self) -> SeatSet {
        Seat::all().take(self.players.into()).collect()
    }
}

pub(crate) fn within(number: i64, range: RangeInclusive<u8>) -> Option<u8> {
    u8::try_from(number).ok().filter(|number| range.contains(number))
}
