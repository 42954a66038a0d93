//! The way in: a move at some level, or an analysis.

use std::sync::Arc;

use oxo_rules::{Coord, Game, Seat};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

use crate::budget::Budget;
use crate::level::Level;
use crate::network::{Network, TRAINED};
use crate::pattern::PatternTable;
use crate::position::Position;
use crate::search::{Search, SearchResult, TranspositionTable};
use crate::verdict::Verdict;
use crate::{heuristic, monte_carlo};

/// The plies that `strong` looks ahead, forced moves aside.
const STRONG_DEPTH: i32 = 2;
/// Among three or more, the moves that `strong` plays out.
const STRONG_PLAYOUT_MOVES: u64 = 20_000;
/// In bytes.
const MIN_TABLE_BYTES: usize = 64 << 10;

/// What a search found.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The best move, and the play that is expected after it. Never empty.
    pub line: Vec<Coord>,
    /// For the seat to move. `None` among three or more, unless it wins at once.
    pub verdict: Option<Verdict>,
    /// How many positions were looked at.
    pub nodes: u64,
}

/// A searcher, with what it remembers from move to move. It plays any game, and any number of them in turn.
pub struct Engine {
    table: TranspositionTable,
    patterns: PatternTable,
    pub(crate) network: Arc<Network>,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new(Self::DEFAULT_MEMORY)
    }
}

impl Engine {
    /// What an engine takes unless it is told otherwise, in bytes.
    pub const DEFAULT_MEMORY: usize = 20 << 20;
    /// What it needs besides its table, on the largest board.
    const FIXED_MEMORY: usize = 4 << 20;

    /// An engine that stays within `memory` bytes, or within the 4.1 MiB that it cannot do without.
    pub fn new(memory: usize) -> Self {
        let table = TranspositionTable::new(memory.saturating_sub(Self::FIXED_MEMORY).max(MIN_TABLE_BYTES));
        Self { table, patterns: PatternTable::new(5, false), network: Arc::clone(&TRAINED) }
    }

    /// A move for the seat whose turn it is, or `None` if the game is over. Only `best` needs much of its budget.
    pub fn choose(&mut self, level: Level, game: &Game, seed: u64, budget: Budget<'_>) -> Option<Coord> {
        let (seat, rng) = (game.turn()?, &mut seeded_rng(game, seed));
        match level {
            Level::Random => game.board().empty_cells().choose(rng),
            Level::Easy => heuristic::beginner_move(game, seat, rng),
            Level::Heuristic => heuristic::ranked_moves(game, seat, rng).first().copied(),
            Level::Strong | Level::Best if game.active().len() > 2 => {
                let nodes = if level == Level::Strong { Some(STRONG_PLAYOUT_MOVES) } else { budget.nodes };
                monte_carlo::search(game, seat, budget.within(nodes), rng).map(|(at, _)| at)
            }
            Level::Strong => {
                // What deeper searches have left in the table would make it stronger than its level.
                let main_table = std::mem::replace(&mut self.table, TranspositionTable::new(MIN_TABLE_BYTES));
                let result = self.search(game, seat, seed, budget, SearchGoal::Shallow);
                self.table = main_table;
                result.line.first().copied()
            }
            Level::Best => self.search(game, seat, seed, budget, SearchGoal::Move).line.first().copied(),
        }
    }

    /// `None` if the game is over.
    pub fn analyse(&mut self, game: &Game, budget: Budget<'_>) -> Option<Analysis> {
        let seat = game.turn()?;
        if game.active().len() <= 2 {
            return Some(self.analysis(game, seat, budget, SearchGoal::Verdict));
        }
        let (at, nodes) = monte_carlo::search(game, seat, budget, &mut seeded_rng(game, 0))?;
        let verdict = heuristic::winning_cells(game, seat).contains(&at).then_some(Verdict::Win(1));
        Some(Analysis { line: vec![at], verdict, nodes })
    }

    pub(crate) fn analysis(&mut self, game: &Game, seat: Seat, budget: Budget<'_>, goal: SearchGoal) -> Analysis {
        let SearchResult { line, score, is_solved, nodes } = self.search(game, seat, 0, budget, goal);
        let verdict = if is_solved && score == 0 { Verdict::Draw } else { Verdict::from_score(score) };
        Analysis { line, verdict: Some(verdict), nodes }
    }

    /// Between two seats. The marks of any that have retired are walls.
    pub(crate) fn search(
        &mut self,
        game: &Game,
        seat: Seat,
        seed: u64,
        budget: Budget<'_>,
        goal: SearchGoal,
    ) -> SearchResult {
        if budget.nodes.is_some() {
            self.table.clear();
        }
        let cells = match goal {
            SearchGoal::Alternative(to) => Some(game.board().empty_cells().filter(|&at| at != to).collect()),
            SearchGoal::Only(at) => Some(vec![at]),
            // The network has nothing to go by on an empty board.
            _ if game.moves().is_empty() && game.rules().size() > 4 => {
                Some(heuristic::ranked_moves(game, seat, &mut seeded_rng(game, seed))[..1].to_vec())
            }
            _ => None::<Vec<Coord>>,
        };
        let is_only_move = goal == SearchGoal::Move && cells.as_ref().is_some_and(|cells| cells.len() == 1);
        let sides = [seat, game.active().after(seat).unwrap_or(seat)];
        let position = Position::new(game, sides, &mut self.patterns, &self.network);
        let cells = cells.map(|cells| cells.into_iter().map(|at| position.cell(at)).collect());
        let max_depth = if is_only_move { Some(1) } else { (goal == SearchGoal::Shallow).then_some(STRONG_DEPTH) };
        Search::new(position, &mut self.table, budget, seed, cells).run(max_depth, goal == SearchGoal::Move)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SearchGoal {
    /// A move, with no time spent on one that has no alternative.
    Move,
    /// A move, after a short look ahead.
    Shallow,
    Verdict,
    /// The best move but this one. The board has another empty cell.
    Alternative(Coord),
    /// This move's worth.
    Only(Coord),
}

fn seeded_rng(game: &Game, seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed ^ (game.moves().len() as u64).rotate_right(16))
}
