//! Plays a match between two programs, with no server. It estimates their difference in Elo, and how much the game
//! favours the first player.
//!
//! Each [`Contestant`] is one of oxo's levels, a submission or an external Gomocup engine. This file shares the openings
//! out among threads, `game` plays them, `results` adds them up, `sprt` says when enough have been played, and
//! `saved_games` keeps them. Of oxo's crates this one imports `engine`, `records`, `submissions` and what those do.
//!
//! This crate is part of the `oxo` command. No promise covers its items.

#![doc(hidden)]

mod contestant;
mod first_player;
mod game;
pub mod openings;
mod points;
mod results;
mod saved_games;
mod score;
mod sprt;

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc;

pub use contestant::Contestant;
pub use first_player::FirstPlayerScore;
pub use game::Game;
pub use openings::Openings;
pub use results::{Forfeit, Results};
pub use saved_games::{Lessons, SavedGame, SavedGames, mistakes};
pub use score::Score;
pub use sprt::{Sprt, SprtResult};

/// What a match is to play.
pub struct Match {
    pub openings: Openings,
    /// The most openings to play. Each is played twice, with the seats swapped.
    pub pairs: u64,
    pub seed: u64,
    /// A test that ends the match early, once it is decided.
    pub sprt: Option<Sprt>,
}

impl Match {
    /// Plays the match, with one thread for each two contestants in `tables`, until it is over or `stop` is set.
    /// `after_pair` is called with the results so far, and the pair's games.
    ///
    /// The pairs are counted in the order of their openings, whichever ends first. So short games are not favoured, and
    /// with node limits the result does not depend on the number of threads.
    pub fn play(
        &self,
        tables: Vec<[Contestant; 2]>,
        stop: &AtomicBool,
        mut after_pair: impl FnMut(&Results, &[Game; 2]),
    ) -> Results {
        let (next_number, (sender, finished)) = (&AtomicU64::new(0), mpsc::channel());
        std::thread::scope(|scope| {
            for (mut contestants, sender) in tables.into_iter().zip(std::iter::repeat(sender)) {
                scope.spawn(move || {
                    let numbers = std::iter::repeat_with(|| next_number.fetch_add(1, Relaxed));
                    let play = |number: u64| {
                        let (opening, seed) = (self.openings.get(number, self.seed), self.seed.wrapping_add(number));
                        sender.send((number, game::play_pair(&mut contestants, &opening, seed, stop)?)).ok()
                    };
                    numbers.take_while(|&number| number < self.pairs).try_for_each(play)
                });
            }
            let (mut results, mut waiting) = (Results::default(), BTreeMap::new());
            for (number, games) in finished {
                waiting.insert(number, games);
                while let Some(games) = waiting.remove(&u64::from(results.score.games() / 2)) {
                    results.add_pair(&games);
                    after_pair(&results, &games);
                    if self.sprt.is_some_and(|test| test.judge(&results.score).has_passed().is_some()) {
                        stop.store(true, Relaxed);
                        return results;
                    }
                }
            }
            results
        })
    }
}
