//! Helpers for the two-player formats, which speak of Black and White instead of seats.

use oxo_protocol::State;
use oxo_rules::{Position, Seat};

/// The other seat in a two-player game.
pub(crate) fn opponent(seat: Seat) -> Seat {
    Seat::all().find(|&other| other != seat).expect("there are two seats")
}

/// The seat that made the game's first move, or that is about to.
pub(crate) fn first_to_move(state: &State) -> Seat {
    state.moves.first().map(|mark| mark.seat).or(state.turn).or(state.playable.black.flatten()).unwrap_or(Seat::FIRST)
}

/// The seat that owns the first stone. That is the starter, unless an opening rule has given the stone to the other.
pub(crate) fn black(state: &State) -> Seat {
    state.playable.black.flatten().unwrap_or_else(|| first_to_move(state))
}

/// The colour of the next stone in a game for two, as the seat that stands for it: seat 0 for Black.
pub(crate) fn colour_to_move(position: &Position) -> Seat {
    let is_set_up = position.unplayed_moves() > position.ruleset().start().len();
    let is_black = if is_set_up { position.side() == Seat::FIRST } else { position.moves().len().is_multiple_of(2) };
    if is_black { Seat::FIRST } else { opponent(Seat::FIRST) }
}
