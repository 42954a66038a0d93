//! Plays a match between two engines, with no server. It estimates their difference in Elo, and how much the game
//! favours the first player.
//!
//! Each [`Contestant`] is one of oxo's levels or an external Gomocup engine. Of oxo's crates this one imports `engine`,
//! `gomocup`, `records` and `rules`.
//!
//! This crate is part of the `oxo` command. No promise covers its items.

#![doc(hidden)]

mod contestant;
mod first_player;
pub mod openings;
mod points;
mod score;

use anyhow::{Context, Result};
use oxo_rules::{Outcome, Position, Seat};

pub use contestant::Contestant;
pub use first_player::FirstPlayerScore;
pub use score::Score;

/// The results of a match.
#[derive(Default)]
pub struct Results {
    /// The score of A, the first contestant.
    pub score: Score,
    pub first_player: FirstPlayerScore,
}

/// Plays each opening twice, with the seats swapped. `after_game` is called with A's score so far.
pub fn play_match(
    contestants: &mut [Contestant; 2],
    openings: Vec<Position>,
    seed: u64,
    mut after_game: impl FnMut(&Score),
) -> Result<Results> {
    let mut results = Results::default();
    for (number, opening) in (0..).zip(openings) {
        for seat_of_a in 0..2 {
            // Two copies of one level would play the same game twice if both games had the same seed.
            let own_seed = if contestants[0].is_same_level_as(&contestants[1]) { (seat_of_a as u64) << 32 } else { 0 };
            let end = play_game(contestants, opening.clone(), seat_of_a, seed.wrapping_add(number) ^ own_seed)?;
            let first_players_points = points(&end, Seat::FIRST);
            results.score.add(if seat_of_a == 0 { first_players_points } else { 1.0 - first_players_points });
            results.first_player.add(first_players_points, &end);
            after_game(&results.score);
        }
    }
    Ok(results)
}

/// Plays from `position` to the end of the game, with A in the seat `seat_of_a`.
fn play_game(
    contestants: &mut [Contestant; 2],
    mut position: Position,
    seat_of_a: usize,
    seed: u64,
) -> Result<Position> {
    contestants.iter_mut().for_each(Contestant::new_game);
    while let Some(seat) = position.turn() {
        let contestant = seat.index() ^ seat_of_a;
        let action = contestants[contestant].choose(&position, seed).with_context(|| ["A", "B"][contestant])?;
        position.apply(action)?;
    }
    Ok(position)
}

/// The points of `seat` in a finished game: 1 for a win, 0.5 for a draw and 0 for a loss.
fn points(end: &Position, seat: Seat) -> f64 {
    if let Some(Outcome::Won(winner, _)) = end.outcome() { f64::from(winner == seat) } else { 0.5 }
}
