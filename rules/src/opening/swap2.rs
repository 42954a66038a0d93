//! Swap2: the starter sets up a position, and the other player picks a side. So the starter must make it even.

use super::stage::Choice::{self, Black, More, White};
use super::stage::Role::{Responder, Starter};
use super::stage::Stage;

pub(super) const SUMMARY: &str = "The starter places three stones: black, white, black. The other player then takes \
    Black or White, or places a white and a black stone and lets the starter choose. White moves next.";

/// The shortest winning line that the opening's three black stones cannot complete.
pub(super) const MIN_K: u8 = 4;

pub(super) fn stage(moves: usize, mut chosen: impl Iterator<Item = Choice>) -> Stage {
    match (chosen.next(), chosen.next()) {
        (None, _) if moves < 3 => Stage::Placing(Starter),
        (None, _) => Stage::Choosing(Responder, &[Black, White, More]),
        (Some(More), None) if moves < 5 => Stage::Placing(Responder),
        (Some(More), None) => Stage::Choosing(Starter, &[Black, White]),
        (Some(White), _) | (Some(More), Some(Black)) => Stage::Settled { black: Starter },
        (Some(Black), _) | (Some(More), Some(_)) => Stage::Settled { black: Responder },
    }
}
