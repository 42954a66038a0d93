//! Black and White, for the formats that know no seats.

use oxo_protocol::State;
use oxo_rules::Seat;

/// The other seat of a game of two.
pub(crate) fn opponent(seat: Seat) -> Seat {
    Seat::all().find(|&other| other != seat).expect("there are two seats")
}

pub(crate) fn first_to_move(state: &State) -> Seat {
    state.moves.first().map(|mark| mark.seat).or(state.turn).unwrap_or(Seat::FIRST)
}
