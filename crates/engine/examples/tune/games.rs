//! Plays self-play games, and reads and writes them as lines of text.

use std::error::Error;
use std::fmt;
use std::str::FromStr;

use oxo_engine::{Budget, Engine, Level, even_opening, training};
use oxo_rules::{Coord, Game, Outcome, Rules, Seat};

/// A game that reaches this many moves counts as a draw.
pub(crate) const MAX_MOVES: usize = 110;
/// A score beyond this, in log-odds, is a proved win or loss.
pub(crate) const PROVED_SCORE: f32 = 100.0;

pub(crate) struct SelfPlayGame {
    pub rules: Rules,
    /// The first player's points: 1, 0.5 or 0.
    pub result: f32,
    /// Each move with its search score for the side that made it. The moves of the opening have no score.
    pub moves: Vec<(Coord, Option<f32>)>,
}

pub(crate) fn gomoku() -> Rules {
    Rules::new(15, 5, 2).expect("these are within the rules")
}

pub(crate) fn make_move(game: &mut Game, at: Coord) {
    game.play(game.check(game.turn().expect("the game goes on"), at.row.into(), at.col.into()).expect("it is legal"));
}

/// Plays one game. Most are five in a row on 15×15, and one in eight is on another board so that the weights
/// generalise.
pub(crate) fn play(engine: &mut Engine, nodes: u64, seed: u64) -> SelfPlayGame {
    let (size, k) = [(6, 4), (5, 4), (20, 5), (9, 5), (12, 6)].get(seed as usize % 40).copied().unwrap_or((15, 5));
    let rules = Rules::new(size, k, 2).expect("these are within the rules");
    let mut game = even_opening(engine, rules, seed);
    let mut moves: Vec<_> = game.moves().iter().map(|mark| (mark.at(), None)).collect();
    while game.turn().is_some() && moves.len() < MAX_MOVES {
        let (at, score) = match nodes {
            0 => (engine.choose(Level::Heuristic, &game, seed, Budget::nodes(0)).expect("the game goes on"), 0.0),
            // Once a win is proved, the rest is played out quickly.
            _ if moves.last().is_some_and(|(_, score)| score.is_some_and(|it: f32| it.abs() > PROVED_SCORE)) => {
                training::search(engine, &game, seed, nodes / 2)
            }
            _ => training::search(engine, &game, seed, nodes),
        };
        make_move(&mut game, at);
        moves.push((at, Some(score)));
    }
    let result = if let Some(Outcome::Won(seat, _)) = game.outcome() { f32::from(seat == Seat::FIRST) } else { 0.5 };
    SelfPlayGame { rules, result, moves }
}

/// Writes the game as `SIZE K RESULT ROW,COL[,SCORE] …`.
impl fmt::Display for SelfPlayGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.rules.size(), self.rules.k(), self.result)?;
        self.moves.iter().try_for_each(|(Coord { row, col }, score)| {
            write!(f, " {row},{col}{}", score.map(|score| format!(",{score:.2}")).unwrap_or_default())
        })
    }
}

impl FromStr for SelfPlayGame {
    type Err = Box<dyn Error>;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let [size, k, result, moves @ ..] = &line.split(' ').collect::<Vec<_>>()[..] else {
            return Err("a short line".into());
        };
        let parse_move = |text: &&str| -> Result<_, Self::Err> {
            let [row, col, score @ ..] = &text.split(',').collect::<Vec<_>>()[..] else {
                return Err("a short move".into());
            };
            Ok((Coord { row: row.parse()?, col: col.parse()? }, score.first().map(|score| score.parse()).transpose()?))
        };
        let rules = Rules::new(size.parse()?, k.parse()?, 2)?;
        Ok(Self { rules, result: result.parse()?, moves: moves.iter().map(parse_move).collect::<Result<_, _>>()? })
    }
}
