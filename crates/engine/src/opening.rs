//! Random balanced openings, for matches between engines and for training games.

use oxo_rules::{Game, Position, Rules, Ruleset, Seat};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::budget::Budget;
use crate::engine::Engine;
use crate::line_game::is_line_game;

/// The nodes with which an opening is judged in a game that has no network. Fewer would be too few to tell.
const NODES_WITHOUT_NETWORK: u64 = 20_000;

/// Generates an opening of a few random moves, close together, that a short search rates as about even. The game that
/// it returns is never over.
pub fn even_opening(engine: &mut Engine, rules: Rules, seed: u64) -> Game {
    Game::of(&even_position(engine, &rules.into(), seed)).expect("the rules are plain")
}

/// Like [`even_opening`], under any ruleset. The moves follow its starting moves. Under an opening rule they are the
/// stones before the next choice, which is left to the players.
pub fn even_position(engine: &mut Engine, ruleset: &Ruleset, seed: u64) -> Position {
    let (start, mut rng) = (Position::new(ruleset.clone(), Seat::FIRST), Xoshiro256PlusPlus::seed_from_u64(seed));
    let nodes = if is_line_game(&start) { 0 } else { NODES_WITHOUT_NETWORK };
    // The accepted margin grows with each attempt, because on some boards no opening is even.
    let is_even = |(margin, position): &(u8, Position)| {
        let analysis = engine.analyse_position(position, Budget::nodes(nodes));
        analysis.is_some_and(|it| it.verdict.is_none_or(|verdict| verdict.percent().abs_diff(50) <= *margin))
    };
    let found = (8..=u8::MAX).map(|margin| (margin, random_opening(start.clone(), &mut rng))).find(is_even);
    found.map_or(start, |(_, position)| position)
}

/// Makes a few random moves that are close together, with no regard to whom they favour.
pub fn random_opening(mut position: Position, rng: &mut Xoshiro256PlusPlus) -> Position {
    let size = i64::from(position.board().columns());
    let centre = [(); 2].map(|()| rng.random_range(1..size - 1));
    let mut attempts = rng.random_range(2..=6);
    while position.choices().is_empty() && (attempts > 0 || !position.are_sides_settled()) {
        attempts -= 1;
        let [row, col] = centre.map(|middle| middle + rng.random_range(-3..=3));
        let near = position.turn().and_then(|seat| position.check(seat, row, col).ok());
        // A cell near the centre is seldom legal in a variant that confines the move, and may never be under an opening
        // rule whose start has filled that part of the board.
        if position.confined_to().is_some() || near.is_none() && !position.are_sides_settled() {
            let action = *position.legal_actions().choose(rng).expect("a move is due");
            position.apply(action).expect("a legal action can be made");
        } else if let Some(legal) = near {
            position.play(legal);
        }
    }
    position
}
