//! The engine's entry point, which picks the algorithm for a level and a number of players.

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

/// The search depth of the `strong` level, in plies. Forced moves do not count.
const STRONG_DEPTH: i32 = 2;
/// The total number of moves in the playouts of the `strong` level, with three or more players.
const STRONG_PLAYOUT_MOVES: u64 = 20_000;
/// The size of the smallest transposition table.
const MIN_TABLE_BYTES: usize = 64 << 10;

/// The result of analysing a position.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The principal variation: the best move, followed by the expected continuation. It is never empty.
    pub line: Vec<Coord>,
    /// The evaluation for the seat to move. With three or more players it is `None`, unless the move wins at once.
    pub verdict: Option<Verdict>,
    /// The number of positions that were searched.
    pub nodes: u64,
}

/// Chooses moves and analyses positions. It keeps its transposition table between calls, and one engine can serve many
/// games with different rules.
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
    /// The memory limit of [`Engine::default`], in bytes.
    pub const DEFAULT_MEMORY: usize = 20 << 20;
    /// The bytes that an engine needs besides its transposition table, on the largest board.
    const FIXED_MEMORY: usize = 4 << 20;

    /// Creates an engine that uses at most `memory` bytes, or its minimum of 4.1 MiB if that is more.
    pub fn new(memory: usize) -> Self {
        let table = TranspositionTable::new(memory.saturating_sub(Self::FIXED_MEMORY).max(MIN_TABLE_BYTES));
        Self { table, patterns: PatternTable::new(5, false), network: Arc::clone(&TRAINED) }
    }

    /// Chooses a move for the seat whose turn it is, or returns `None` if the game is over. Only [`Level::Best`] uses
    /// much of the budget.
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
                // Use an empty table, because entries from deeper searches would make this level too strong.
                let main_table = std::mem::replace(&mut self.table, TranspositionTable::new(MIN_TABLE_BYTES));
                let result = self.search(game, seat, seed, budget, SearchGoal::Shallow);
                self.table = main_table;
                result.line.first().copied()
            }
            Level::Best => self.search(game, seat, seed, budget, SearchGoal::Move).line.first().copied(),
        }
    }

    /// Finds the best move and evaluates the position. Returns `None` if the game is over.
    pub fn analyse(&mut self, game: &Game, budget: Budget<'_>) -> Option<Analysis> {
        let seat = game.turn()?;
        if game.active().len() <= 2 {
            return Some(self.analysis(game, seat, budget, SearchGoal::Verdict));
        }
        let (at, nodes) = monte_carlo::search(game, seat, budget, &mut seeded_rng(game, 0))?;
        let verdict = heuristic::winning_cells(game, seat).contains(&at).then_some(Verdict::Win(1));
        Some(Analysis { line: vec![at], verdict, nodes })
    }

    /// Runs the two-player search, and converts its score to a verdict.
    pub(crate) fn analysis(&mut self, game: &Game, seat: Seat, budget: Budget<'_>, goal: SearchGoal) -> Analysis {
        let SearchResult { line, score, is_solved, nodes } = self.search(game, seat, 0, budget, goal);
        let verdict = if is_solved && score == 0 { Verdict::Draw } else { Verdict::from_score(score) };
        Analysis { line, verdict: Some(verdict), nodes }
    }

    /// Runs the two-player search for `seat`. The marks of seats that have retired block both sides.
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
            // The network has no input on an empty board, so the heuristic picks the first move.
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

/// What the caller wants from a two-player search.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SearchGoal {
    /// The best move. A forced move is returned at once, without a deep search.
    Move,
    /// The best move of a search to [`STRONG_DEPTH`].
    Shallow,
    /// An accurate evaluation, even if the move is forced.
    Verdict,
    /// The best move other than this one. The board must have another empty cell.
    Alternative(Coord),
    /// The evaluation of this one move.
    Only(Coord),
}

/// A random number generator that depends only on the seed and the move number, so that games are reproducible.
fn seeded_rng(game: &Game, seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed ^ (game.moves().len() as u64).rotate_right(16))
}
