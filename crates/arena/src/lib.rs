//! Plays a match between two engines, with no server, and estimates their difference in Elo.
//!
//! Each [`Contestant`] is one of oxo's levels or an external Gomocup engine. Of oxo's crates this one imports `engine`,
//! `gomocup`, `records` and `rules`.
//!
//! This crate is part of the `oxo` command. No promise covers its items.

#![doc(hidden)]

mod contestant;
pub mod openings;
mod score;

use anyhow::{Context, Result};
use oxo_rules::{Game, Outcome};

pub use contestant::Contestant;
pub use score::Score;

/// Plays each opening twice, with the seats swapped, and returns the score of A, the first contestant.
/// `after_game` is called with the score so far.
pub fn play_match(
    contestants: &mut [Contestant; 2],
    openings: Vec<Game>,
    seed: u64,
    mut after_game: impl FnMut(&Score),
) -> Result<Score> {
    let mut score = Score::default();
    for (number, opening) in (0..).zip(openings) {
        for seat_of_a in 0..2 {
            score.add(play_game(contestants, opening.clone(), seat_of_a, seed.wrapping_add(number))?);
            after_game(&score);
        }
    }
    Ok(score)
}

/// Plays `game` to its end, with A in the seat `seat_of_a`. Returns A's points: 1 for a win, 0.5 for a draw and 0 for a
/// loss.
fn play_game(contestants: &mut [Contestant; 2], mut game: Game, seat_of_a: usize, seed: u64) -> Result<f64> {
    contestants.iter_mut().for_each(Contestant::new_game);
    while let Some(seat) = game.turn() {
        let contestant = seat.index() ^ seat_of_a;
        let at = contestants[contestant].choose(&game, seed).with_context(|| ["A", "B"][contestant])?;
        game.play(game.check(seat, at.row.into(), at.col.into())?);
    }
    Ok(if let Some(Outcome::Won(winner, _)) = game.outcome() { f64::from(winner.index() == seat_of_a) } else { 0.5 })
}
