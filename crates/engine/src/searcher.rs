//! Runs one search of a position: the fast one if it applies, and otherwise the general one. It holds the tables that
//! are kept between searches.

use std::sync::Arc;

use oxo_rules::{Action, Choice, Coord, Position};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::budget::Budget;
use crate::heuristic;
use crate::line_game::{is_line_game, legal_cells};
use crate::network::{Network, TRAINED};
use crate::pattern::PatternTable;
use crate::position::PatternBoard;
use crate::search::{Search, SearchResult, TranspositionTable};
use crate::tree_search::{TreeResult, TreeSearch};
use crate::verdict::Verdict;

/// The search depth of the `strong` level, in plies. Forced moves do not count.
const STRONG_DEPTH: i32 = 2;
/// The part of an engine's fixed memory that the general search's tree may use, besides the transposition table's.
const MIN_TREE_BYTES: usize = 1 << 20;

/// The result of analysing a position.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The principal variation: the best move, followed by the expected continuation. It is never empty.
    pub line: Vec<Coord>,
    /// The choice to make, if an opening rule asks for one. `line` is then what follows it.
    pub choice: Option<Choice>,
    /// The evaluation for the seat to move. With three or more players it is `None`, unless the move wins at once. It is
    /// also `None` for a stone of an opening rule that the same player follows with another.
    pub verdict: Option<Verdict>,
    /// The number of positions that were searched.
    pub nodes: u64,
}

/// The memory that searches work in.
pub(crate) struct Searcher {
    table: TranspositionTable,
    patterns: PatternTable,
    pub network: Arc<Network>,
}

impl Searcher {
    pub(crate) fn new(table_bytes: usize) -> Self {
        let table = TranspositionTable::new(table_bytes);
        Self { table, patterns: PatternTable::new(5, [false; 2]), network: Arc::clone(&TRAINED) }
    }

    /// Runs the fast search in a line game, which must have two players, and the general search in any other. The game
    /// must not be over, and its colours must be settled.
    pub(crate) fn analysis(
        &mut self,
        position: &Position,
        seed: u64,
        budget: Budget<'_>,
        goal: SearchGoal,
    ) -> Analysis {
        if is_line_game(position) {
            let SearchResult { line, score, is_solved, nodes } = self.search(position, seed, budget, goal);
            let verdict = if is_solved && score == 0 { Verdict::Draw } else { Verdict::from_score(score) };
            return Analysis { line, choice: None, verdict: Some(verdict), nodes };
        }
        let mut actions = position.legal_actions();
        actions.retain(|&action| cell_of(action).is_none_or(|at| goal.includes(at)));
        // The tree takes the place of the transposition table, so that the engine stays within its memory limit.
        let search =
            TreeSearch::new(position, actions, MIN_TREE_BYTES + self.table.release(), seeded_rng(position, seed));
        let TreeResult { line, verdict, nodes } = search.run(budget, goal == SearchGoal::Move);
        Analysis { line: line.into_iter().filter_map(cell_of).collect(), choice: None, verdict, nodes }
    }

    /// Runs the fast two-player search. The game must not be over. The marks of seats that have retired block both sides.
    pub(crate) fn search(
        &mut self,
        position: &Position,
        seed: u64,
        budget: Budget<'_>,
        goal: SearchGoal,
    ) -> SearchResult {
        let seat = position.turn().expect("the game is not over");
        if budget.nodes.is_some() {
            self.table.clear();
        }
        let cells = match goal {
            SearchGoal::Alternative(_) | SearchGoal::Only(_) => {
                Some(legal_cells(position).filter(|&at| goal.includes(at)).collect())
            }
            // The network has no input on an empty board, so the heuristic picks the first move.
            _ if position.moves().is_empty() && position.board().columns() > 4 => {
                Some(heuristic::ranked_moves(position, seat, &mut seeded_rng(position, seed))[..1].to_vec())
            }
            _ => None::<Vec<Coord>>,
        };
        let is_only_move = goal == SearchGoal::Move && cells.as_ref().is_some_and(|cells| cells.len() == 1);
        let sides = [seat, position.active().after(seat).unwrap_or(seat)];
        let board = PatternBoard::new(position, sides, &mut self.patterns, &self.network);
        let cells = cells.map(|cells| cells.into_iter().map(|at| board.cell(at)).collect());
        let max_depth = if is_only_move { Some(1) } else { (goal == SearchGoal::Shallow).then_some(STRONG_DEPTH) };
        Search::new(board, &mut self.table, budget, seed, cells).run(max_depth, goal == SearchGoal::Move)
    }

    /// Runs `work` with an empty transposition table of this size, and leaves the usual one as it is.
    pub(crate) fn with_own_table<T>(&mut self, bytes: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let main_table = std::mem::replace(&mut self.table, TranspositionTable::new(bytes));
        let result = work(self);
        self.table = main_table;
        result
    }
}

/// What the caller wants from a search.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SearchGoal {
    /// The best move. A forced move is returned at once, without a deep search.
    Move,
    /// The best move of a search to [`STRONG_DEPTH`].
    Shallow,
    /// An accurate evaluation, even if the move is forced.
    Verdict,
    /// The best move other than this one. There must be another legal move.
    Alternative(Coord),
    /// The evaluation of this one move.
    Only(Coord),
}

impl SearchGoal {
    /// Whether the search considers this first move.
    fn includes(self, at: Coord) -> bool {
        match self {
            Self::Alternative(to) => at != to,
            Self::Only(only) => at == only,
            Self::Move | Self::Shallow | Self::Verdict => true,
        }
    }
}

/// The cell of an action that places a mark.
pub(crate) fn cell_of(action: Action) -> Option<Coord> {
    if let Action::Place(at) = action { Some(at) } else { None }
}

/// A random number generator that depends only on the seed and the move number, so that games are reproducible.
pub(crate) fn seeded_rng(position: &Position, seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed ^ (position.moves().len() as u64).rotate_right(16))
}
