//! Plays the games that the network learns from.

use oxo_engine::{Engine, training};
use oxo_rules::{Action, Coord, Position, Ruleset, Seat};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::record::{self, PROVED_SCORE, Record, Turn};

/// The rulesets that are played, each with its share of the games.
const RULESETS: [(&str, u32); 13] = [
    ("15,5,free", 280),
    ("15,5,exact", 200),
    ("15,5,renju", 300),
    ("20,5,free", 50),
    ("19,5,exact", 10),
    ("11,5,free", 15),
    ("8,5,free", 15),
    ("5,4,free", 30),
    ("6,4,free", 50),
    ("7,4,exact", 20),
    ("10,6,free", 10),
    ("15,6,free", 15),
    ("12,7,free", 5),
];
/// A game is cut off after a number of moves in this range. The long ones are mostly drawn, and teach little.
const MAX_MOVES: std::ops::Range<usize> = 50..150;
/// The chance that an opening is played without a check of how even it is.
const UNEVEN_OPENING_CHANCE: f64 = 0.05;
/// The nodes of that check.
const OPENING_NODES: u64 = 250;
/// The chance of playing a likely move in place of the best, so that the network also sees what follows a mistake.
const EXPLORATION_CHANCE: f64 = 0.04;
/// The same chance for a player who is ahead by [`AHEAD`]. It is higher, which keeps games open for longer.
const EXPLORATION_CHANCE_WHEN_AHEAD: f64 = 0.2;
/// A lead in log-odds.
const AHEAD: f32 = 0.7;
/// The softmax temperature of exploring moves.
const TEMPERATURE: f32 = 1.5;

/// Plays one game, with a search of this many nodes for each move.
pub(crate) fn play(engine: &mut Engine, nodes: u64, seed: u64) -> Record {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let name = RULESETS.choose_weighted(rng, |&(_, share)| share).expect("the shares are positive").0;
    let ruleset = record::ruleset(name).expect("the listed rulesets are valid");
    let mut position = opening(engine, &ruleset, rng);
    let mut turns = Vec::from_iter(position.moves().iter().map(|mark| Turn { played: mark.at(), search: None }));
    let max_moves = rng.random_range(MAX_MOVES);
    while position.turn().is_some() && turns.len() < max_moves {
        let (best, score) = training::search(engine, &position, seed, nodes);
        let chance = if score > AHEAD { EXPLORATION_CHANCE_WHEN_AHEAD } else { EXPLORATION_CHANCE };
        let explores = score.abs() < PROVED_SCORE && rng.random_bool(chance);
        let played = explores.then(|| likely_move(engine, &position, rng)).flatten().unwrap_or(best);
        position.apply(Action::Place(played)).expect("the engine's moves are legal");
        turns.push(Turn { played, search: Some((best, score)) });
    }
    Record { ruleset, turns }
}

/// A few random moves, which are usually about even.
fn opening(engine: &mut Engine, ruleset: &Ruleset, rng: &mut Xoshiro256PlusPlus) -> Position {
    let start = Position::new(ruleset.clone(), Seat::FIRST);
    loop {
        let position = training::random_opening(start.clone(), rng);
        if position.turn().is_some()
            && (rng.random_bool(UNEVEN_OPENING_CHANCE)
                || training::search(engine, &position, 0, OPENING_NODES).1.abs() < AHEAD)
        {
            return position;
        }
    }
}

/// A random move, weighted by how likely the network thinks it is to be best. There is none if the move is forced.
fn likely_move(engine: &Engine, position: &Position, rng: &mut Xoshiro256PlusPlus) -> Option<Coord> {
    let moves = training::likely_moves(engine, position);
    moves.choose_weighted(rng, |&(_, logit)| (logit / TEMPERATURE).exp()).ok().map(|&(at, _)| at)
}
