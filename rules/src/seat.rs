//! Seats, which identify the players of a game by their position in the turn order, and sets of seats.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The number of seats in the largest game.
pub(crate) const MAX_SEATS: u8 = 19;

/// A seat: a player's position in the turn order, counted from 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u8")]
pub struct Seat(u8);

/// The error for a seat number that no game can have.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("seats count from 0 to {}", MAX_SEATS - 1)]
#[non_exhaustive]
pub struct NoSuchSeat;

impl Seat {
    /// Seat 0.
    pub const FIRST: Self = Self(0);

    /// The seat's number, for indexing.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Every seat of the largest game, in order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..MAX_SEATS).map(Self)
    }
}

impl TryFrom<u8> for Seat {
    type Error = NoSuchSeat;

    fn try_from(number: u8) -> Result<Self, NoSuchSeat> {
        (number < MAX_SEATS).then_some(Self(number)).ok_or(NoSuchSeat)
    }
}

/// A set of seats, stored as a bit mask.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct SeatSet(u32);

impl SeatSet {
    /// Whether `seat` is in the set.
    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat.0 & 1 == 1
    }

    /// Whether the set is empty.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The number of seats in the set.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The seat with the lowest number.
    pub fn first(self) -> Option<Seat> {
        (!self.is_empty()).then(|| Seat(self.0.trailing_zeros() as u8))
    }

    /// The next seat of the set after `seat` in turn order, wrapping around. That is `seat` itself if it is the only
    /// one.
    pub fn after(self, seat: Seat) -> Option<Seat> {
        Self(self.0 & (u32::MAX << (seat.0 + 1))).first().or(self.first())
    }

    /// Every seat of the set once, in turn order, starting with `first`. `first` must be in the set.
    pub fn round_from(self, first: Seat) -> impl Iterator<Item = Seat> + Clone {
        std::iter::successors(Some(first), move |&seat| self.after(seat)).take(self.len())
    }

    /// The seats in ascending order.
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        Seat::all().filter(move |&seat| self.contains(seat))
    }

    /// The bit mask, in which bit n stands for seat n.
    pub fn bits(self) -> u32 {
        self.0
    }
}

impl From<Seat> for SeatSet {
    fn from(seat: Seat) -> Self {
        Self(1 << seat.0)
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::default(), |set, seat| set | seat)
    }
}

impl<T: Into<Self>> std::ops::BitOr<T> for SeatSet {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl std::ops::BitAnd for SeatSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<T: Into<Self>> std::ops::Sub<T> for SeatSet {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self(self.0 & !other.into().0)
    }
}
