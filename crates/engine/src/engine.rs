//! The engine's entry point, which picks the algorithm for a ruleset, a level and a number of players.

use std::cell::RefCell;
use std::num::NonZeroUsize;

use oxo_rules::{Action, Coord, Game, Position};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::analysis::{Analysis, Request, SearchGoal, cell_of, seeded_rng};
use crate::budget::Budget;
use crate::level::Level;
use crate::line_game::{is_line_game, legal_cells};
use crate::searcher::Searcher;
use crate::verdict::Verdict;
use crate::{heuristic, monte_carlo, opening_rule, tree_search};

/// The total number of moves in the playouts of the `strong` level, with three or more players.
const STRONG_PLAYOUT_MOVES: u64 = 20_000;
/// The nodes of the `strong` level in the general search, and under an opening rule.
const STRONG_NODES: u64 = 30_000;
/// The share of its moves that the `easy` level makes at random in the general search, unless it can win.
const EASY_RANDOM_SHARE: f64 = 0.5;
/// The size of the smallest transposition table.
const MIN_TABLE_BYTES: usize = 64 << 10;

/// Chooses moves and analyses positions. It keeps its transposition table between calls, and one engine can serve many
/// games with different rules.
pub struct Engine {
    pub(crate) searcher: Searcher,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new(Self::DEFAULT_MEMORY)
    }
}

impl Engine {
    /// The memory limit of [`Engine::default`], in bytes.
    pub const DEFAULT_MEMORY: usize = 20 << 20;
    /// The most bytes that a further thread needs.
    pub const MEMORY_PER_THREAD: usize = 3 << 20;
    /// The bytes that an engine needs besides its transposition table, on the largest board.
    const FIXED_MEMORY: usize = 4 << 20;

    /// Creates an engine that uses at most `memory` bytes, or its minimum of 4.1 MiB if that is more.
    pub fn new(memory: usize) -> Self {
        Self { searcher: Searcher::new(memory.saturating_sub(Self::FIXED_MEMORY).max(MIN_TABLE_BYTES)) }
    }

    /// Lets each search run on this many threads. The default is one, and only then is a search repeatable. Each further
    /// thread may take [`Self::MEMORY_PER_THREAD`] beyond the engine's limit. The general search always uses one.
    pub fn set_threads(&mut self, threads: NonZeroUsize) {
        self.searcher.threads = threads;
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
        self.choose_with_progress(level, position, seed, budget, |_| {})
    }

    /// Like [`Self::choose_action`], and passes the best line so far to `on_progress` as the search deepens. The levels
    /// that do not search report nothing.
    pub fn choose_with_progress(
        &mut self,
        level: Level,
        position: &Position,
        seed: u64,
        budget: Budget<'_>,
        on_progress: impl FnMut(&Analysis),
    ) -> Option<Action> {
        position.turn()?;
        let on_progress = RefCell::new(on_progress);
        let on_progress = &|lines: &[Analysis]| on_progress.borrow_mut()(&lines[0]);
        let request = Request { on_progress, ..Request::new(SearchGoal::Move, seed, budget) };
        if is_line_game(position) && position.are_sides_settled() {
            return self.choose_in_line_game(level, position, request).map(Action::Place);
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
            let goal = if level == Level::Best { SearchGoal::Move } else { SearchGoal::Shallow };
            self.searcher.best_line(position, Request { budget, goal, ..request })
        } else {
            opening_rule::analyse(&mut self.searcher, position, budget, rng)
        };
        Some(analysis.choice.map_or(Action::Place(analysis.line[0]), Action::Choose))
    }

    fn choose_in_line_game(&mut self, level: Level, position: &Position, request: Request<'_>) -> Option<Coord> {
        let Request { seed, budget, .. } = request;
        let (seat, rng) = (position.turn()?, &mut seeded_rng(position, seed));
        match level {
            Level::Random => legal_cells(position).choose(rng),
            Level::Easy => heuristic::beginner_move(position, seat, rng),
            Level::Heuristic => heuristic::ranked_moves(position, seat, rng).first().copied(),
            Level::Strong | Level::Best if position.active().len() > 2 => {
                let nodes = if level == Level::Strong { Some(STRONG_PLAYOUT_MOVES) } else { budget.nodes };
                monte_carlo::search(position, seat, budget.within(nodes), rng, &mut drop).first().map(|it| it.line[0])
            }
            // Use an empty table, because entries from deeper searches would make this level too strong.
            Level::Strong => self.searcher.with_own_table(MIN_TABLE_BYTES, |searcher| {
                searcher.best_line(position, Request { goal: SearchGoal::Shallow, ..request }).line.first().copied()
            }),
            Level::Best => self.searcher.best_line(position, request).line.first().copied(),
        }
    }

    /// Finds the best move and evaluates the position. Returns `None` if the game is over.
    pub fn analyse(&mut self, game: &Game, budget: Budget<'_>) -> Option<Analysis> {
        self.analyse_position(&game.clone().into(), budget)
    }

    /// Like [`Self::analyse`], under any ruleset.
    pub fn analyse_position(&mut self, position: &Position, budget: Budget<'_>) -> Option<Analysis> {
        let mut best = self.best_lines(position, NonZeroUsize::MIN, budget, |_| {}).into_iter().next()?;
        // Callers take an estimate to be between two sides.
        best.verdict
            .take_if(|it| matches!(it, Verdict::Estimate(_)) && position.active().len() > 2 && is_line_game(position));
        Some(best)
    }

    /// Finds the best `count` lines, best first, each with a different first move. There are fewer if there are fewer
    /// moves, and none if the game is over. There is only one while an opening rule applies. In K in a row for three or
    /// more players each is one move, with the mover's share of the points in playouts as its estimate.
    ///
    /// `on_progress` receives the lines so far as the search deepens. The search can be stopped at any moment through
    /// its budget, and then returns the best that it has.
    pub fn best_lines(
        &mut self,
        position: &Position,
        count: NonZeroUsize,
        budget: Budget<'_>,
        mut on_progress: impl FnMut(&[Analysis]),
    ) -> Vec<Analysis> {
        let Some(seat) = position.turn() else { return Vec::new() };
        let rng = &mut seeded_rng(position, 0);
        if !position.are_sides_settled() {
            return vec![opening_rule::analyse(&mut self.searcher, position, budget, rng)];
        }
        if position.active().len() <= 2 || !is_line_game(position) {
            let on_progress = RefCell::new(on_progress);
            let on_progress = &|lines: &[Analysis]| on_progress.borrow_mut()(lines);
            let request = Request { lines: count, on_progress, ..Request::new(SearchGoal::Verdict, 0, budget) };
            return self.searcher.best_lines(position, request);
        }
        let best = |lines: Vec<Analysis>| Vec::from_iter(lines.into_iter().take(count.get()));
        best(monte_carlo::search(position, seat, budget, rng, &mut |lines| on_progress(&best(lines))))
    }
}
