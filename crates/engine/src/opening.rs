//! Random balanced openings, for matches between engines and for training games.

use oxo_rules::{Game, Rules, Seat};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::budget::Budget;
use crate::engine::Engine;

/// Generates an opening of a few random moves, close together, that a short search rates as about even. The game that
/// it returns is never over.
pub fn even_opening(engine: &mut Engine, rules: Rules, seed: u64) -> Game {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    // The accepted margin grows with each attempt, because on some boards no opening is even.
    let is_even = |(margin, game): &(u8, Game)| {
        let analysis = engine.analyse(game, Budget::nodes(0));
        analysis.is_some_and(|it| it.verdict.is_none_or(|verdict| verdict.percent().abs_diff(50) <= *margin))
    };
    let found = (8..=u8::MAX).map(|margin| (margin, random_opening(rules, &mut rng))).find(is_even);
    found.map_or_else(|| Game::new(rules, Seat::FIRST), |(_, game)| game)
}

fn random_opening(rules: Rules, rng: &mut Xoshiro256PlusPlus) -> Game {
    let (mut game, size) = (Game::new(rules, Seat::FIRST), i64::from(rules.size()));
    let centre = [(); 2].map(|()| rng.random_range(1..size - 1));
    for _ in 0..rng.random_range(2..=6) {
        let [row, col] = centre.map(|middle| middle + rng.random_range(-3..=3));
        if let Some(legal) = game.turn().and_then(|seat| game.check(seat, row, col).ok()) {
            game.play(legal);
        }
    }
    game
}
