//! The engine's entry point, which picks the algorithm for a ruleset, a level and a number of players.

use std::sync::Arc;

use oxo_rules::{Action, Choice, Coord, Game, Position};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use crate::budget::Budget;
use crate::level::Level;
use crate::line_game::{is_line_game, legal_cells};
use crate::network::{Network, TRAINED};
use crate::pattern::PatternTable;
use crate::position::PatternBoard;
use crate::search::{Search, SearchResult, TranspositionTable};
use crate::tree_search::{self, TreeResult, TreeSearch};
use crate::verdict::Verdict;
use crate::{heuristic, monte_carlo, opening_rule};

/// The search depth of the `strong` level, in plies. Forced moves do not count.
const STRONG_DEPTH: i32 = 2;
/// The total number of moves in the playouts of the `strong` level, with three or more players.
const STRONG_PLAYOUT_MOVES: u64 = 20_000;
/// The nodes of the `strong` level in the general search, and under an opening rule.
const STRONG_NODES: u64 = 30_000;
/// The share of its moves that the `easy` level makes at random in the general search, unless it can win.
const EASY_RANDOM_SHARE: f64 = 0.5;
/// The part of an engine's fixed memory that the general search's tree may use, besides the transposition table's.
const MIN_TREE_BYTES: usize = 1 << 20;
/// The size of the smallest transposition table.
const MIN_TABLE_BYTES: usize = 64 << 10;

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
        Self { table, patterns: PatternTable::new(5, [false; 2]), network: Arc::clone(&TRAINED) }
    }

    /// Chooses a move for the seat whose turn it is, or returns `None` if the game is over. Only [`Level::Best`] uses
    /// much of the budget.
    pub fn choose(&mut self, level: Level, game: &Game, seed: u64, budget: Budget<'_>) -> Option<Coord> {
        self.choose_action(level, &game.clone().into(), seed, budget).and_then(cell_of)
    }

    /// Like [`Self::choose`], under any ruleset. The action is a choice if the opening rule asks for one.
    pub fn choose_action(
        &mut self,
        level: Level,
        position: &Position,
        seed: u64,
        budget: Budget<'_>,
    ) -> Option<Action> {
        position.turn()?;
        if is_line_game(position) && position.are_sides_settled() {
            return self.choose_in_line_game(level, position, seed, budget).map(Action::Place);
        }
        let rng = &mut seeded_rng(position, seed);
        let budget = match level {
            Level::Random => return position.legal_actions().choose(rng).copied(),
            Level::Easy if position.are_sides_settled() && rng.random_bool(EASY_RANDOM_SHARE) => {
                let win = tree_search::winning_actions(position).next();
                return win.or_else(|| position.legal_actions().choose(rng).copied());
            }
            Level::Easy | Level::Heuristic => budget.within(Some(0)),
            Level::Strong => budget.within(Some(STRONG_NODES)),
            Level::Best => budget,
        };
        let analysis = if position.are_sides_settled() {
            self.analysis(position, seed, budget, SearchGoal::Move)
        } else {
            opening_rule::analyse(self, position, budget, rng)
        };
        Some(analysis.choice.map_or(Action::Place(analysis.line[0]), Action::Choose))
    }

    fn choose_in_line_game(
        &mut self,
        level: Level,
        position: &Position,
        seed: u64,
        budget: Budget<'_>,
    ) -> Option<Coord> {
        let (seat, rng) = (position.turn()?, &mut seeded_rng(position, seed));
        match level {
            Level::Random => legal_cells(position).choose(rng),
            Level::Easy => heuristic::beginner_move(position, seat, rng),
            Level::Heuristic => heuristic::ranked_moves(position, seat, rng).first().copied(),
            Level::Strong | Level::Best if position.active().len() > 2 => {
                let nodes = if level == Level::Strong { Some(STRONG_PLAYOUT_MOVES) } else { budget.nodes };
                monte_carlo::search(position, seat, budget.within(nodes), rng).map(|(at, _)| at)
            }
            // Use an empty table, because entries from deeper searches would make this level too strong.
            Level::Strong => self.with_own_table(MIN_TABLE_BYTES, |engine| {
                engine.search(position, seed, budget, SearchGoal::Shallow).line.first().copied()
            }),
            Level::Best => self.search(position, seed, budget, SearchGoal::Move).line.first().copied(),
        }
    }

    /// Finds the best move and evaluates the position. Returns `None` if the game is over.
    pub fn analyse(&mut self, game: &Game, budget: Budget<'_>) -> Option<Analysis> {
        self.analyse_position(&game.clone().into(), budget)
    }

    /// Like [`Self::analyse`], under any ruleset.
    pub fn analyse_position(&mut self, position: &Position, budget: Budget<'_>) -> Option<Analysis> {
        let (seat, rng) = (position.turn()?, &mut seeded_rng(position, 0));
        if !position.are_sides_settled() {
            return Some(opening_rule::analyse(self, position, budget, rng));
        }
        if position.active().len() <= 2 || !is_line_game(position) {
            return Some(self.analysis(position, 0, budget, SearchGoal::Verdict));
        }
        let (at, nodes) = monte_carlo::search(position, seat, budget, rng)?;
        let verdict = heuristic::winning_cells(position, seat).contains(&at).then_some(Verdict::Win(1));
        Some(Analysis { line: vec![at], choice: None, verdict, nodes })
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

    /// Runs `work` with an empty transposition table of this size, and leaves the engine's own table as it is.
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
fn seeded_rng(position: &Position, seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed ^ (position.moves().len() as u64).rotate_right(16))
}
