//! Plays and referees the two games of one opening.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use oxo_gomocup::ExternalEngineError;
use oxo_rules::{Outcome, Position, Seat};

use crate::contestant::Contestant;

/// A finished game.
pub(crate) struct Game {
    pub end: Position,
    /// The contestant that lost by a fault, 0 for A or 1 for B, and the fault.
    pub forfeit: Option<(usize, ExternalEngineError)>,
}

impl Game {
    /// The points of [`Seat::FIRST`]: 1 for a win, 0.5 for a draw and 0 for a loss.
    pub(crate) fn first_players_points(&self) -> f64 {
        match self.end.outcome() {
            Some(Outcome::Won(winner, _)) => f64::from(winner == Seat::FIRST),
            Some(_) => 0.5,
            // The seat to move has forfeited.
            None => f64::from(self.end.turn() != Some(Seat::FIRST)),
        }
    }
}

/// Plays an opening with A in the first seat, and then with B. Returns `None` if `stop` is set meanwhile.
pub(crate) fn play_pair(
    contestants: &mut [Contestant; 2],
    opening: &Position,
    seed: u64,
    stop: &AtomicBool,
) -> Option<[Game; 2]> {
    // Two copies of one level would play the same game twice if both games had the same seed.
    let other_seed = if contestants[0].is_same_level_as(&contestants[1]) { seed ^ 1 << 32 } else { seed };
    Some([play(contestants, opening.clone(), 0, seed, stop)?, play(contestants, opening.clone(), 1, other_seed, stop)?])
}

fn play(
    contestants: &mut [Contestant; 2],
    mut position: Position,
    seat_of_a: usize,
    seed: u64,
    stop: &AtomicBool,
) -> Option<Game> {
    contestants.iter_mut().for_each(Contestant::new_game);
    while let Some(seat) = position.turn() {
        let contestant = seat.index() ^ seat_of_a;
        match contestants[contestant].choose(&position, seed, stop) {
            _ if stop.load(Relaxed) => return None,
            Ok(action) => position.apply(action).expect("a contestant returns only legal actions"),
            Err(fault) => return Some(Game { end: position, forfeit: Some((contestant, fault)) }),
        }
    }
    Some(Game { end: position, forfeit: None })
}
