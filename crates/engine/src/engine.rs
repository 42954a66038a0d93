//! The engine's entry point, which picks the algorithm for a ruleset, a level and a number of players.

use std::cell::RefCell;
use std::num::NonZeroUsize;

use oxo_rules::{Action, Coord, Game, Outcome, Position};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};

use crate::analysis::{Analysis, Request, SearchGoal, cell_of, seeded_rng};
use crate::budget::Budget;
use crate::level::Level;
use crate::line_game::{is_line_game, legal_cells};
use crate::searcher::Searcher;
use crate::strategy::Strategy;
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
/// The size of the transposition table of [`Strategy::Limited`].
const LIMITED_TABLE_BYTES: usize = 512 << 10;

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

    /// Chooses a move for the seat whose turn it is, or returns `None` if the game is over. Only the levels above
    /// [`Level::Strong`] use much of the budget.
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
        let strategy = Strategy::for_move(level, position, seed);
        // The level `strong` ignores the caller's node limit in playouts, and must keep its moves. The levels that
        // borrow its strategy obey that limit.
        let max_nodes = budget.nodes.filter(|_| level != Level::Strong).unwrap_or(u64::MAX);
        self.choose_by(strategy, position, request, max_nodes)
    }

    /// Chooses an action by `strategy`. `max_nodes` lowers the node limit of [`Strategy::Shallow`].
    fn choose_by(
        &mut self,
        strategy: Strategy,
        position: &Position,
        request: Request<'_>,
        max_nodes: u64,
    ) -> Option<Action> {
        let Request { seed, budget, .. } = request;
        let (seat, rng) = (position.turn()?, &mut seeded_rng(position, seed));
        let by_lines = is_line_game(position) && position.are_sides_settled();
        match strategy {
            Strategy::Random if by_lines => legal_cells(position).choose(rng).map(Action::Place),
            Strategy::Random => position.legal_actions().choose(rng).copied(),
            Strategy::WinOrRandom => win_or_random(position, rng),
            Strategy::Beginner if by_lines => heuristic::beginner_move(position, seat, rng).map(Action::Place),
            Strategy::Heuristic if by_lines => {
                heuristic::ranked_moves(position, seat, rng).first().copied().map(Action::Place)
            }
            Strategy::Beginner if position.are_sides_settled() && rng.random_bool(EASY_RANDOM_SHARE) => {
                win_or_random(position, rng)
            }
            Strategy::Beginner | Strategy::Heuristic => {
                search(&mut self.searcher, position, shallow(request, Some(0)), rng)
            }
            Strategy::BlockingBeginner => self
                .choose_by(Strategy::Beginner, position, request, max_nodes)
                .filter(|&action| !loses_at_once(position, action))
                .or_else(|| self.choose_by(Strategy::Heuristic, position, request, max_nodes)),
            // Use an empty table, because entries from deeper searches would make this strategy too strong.
            Strategy::Shallow if by_lines && position.active().len() <= 2 => {
                self.searcher.with_own_table(MIN_TABLE_BYTES, |searcher| {
                    search(searcher, position, shallow(request, budget.nodes), rng)
                })
            }
            Strategy::Shallow => {
                let nodes = if by_lines { STRONG_PLAYOUT_MOVES } else { STRONG_NODES };
                search(&mut self.searcher, position, shallow(request, Some(nodes.min(max_nodes))), rng)
            }
            // A node limit clears the table, so use another, and keep what the engine has found for other games.
            Strategy::Limited { nodes } => self.searcher.with_own_table(LIMITED_TABLE_BYTES, |searcher| {
                search(searcher, position, Request { budget: budget.at_most(nodes), ..request }, rng)
            }),
            Strategy::Full => search(&mut self.searcher, position, request, rng),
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

/// An action that wins at once if there is one, and otherwise any legal action.
fn win_or_random(position: &Position, rng: &mut impl Rng) -> Option<Action> {
    let win = tree_search::winning_actions(position).next();
    win.or_else(|| position.legal_actions().choose(rng).copied())
}

/// Whether another player has won after `action`, or can win with the next move.
fn loses_at_once(position: &Position, action: Action) -> bool {
    let mut next = position.clone();
    next.apply(action).expect("a strategy's action is legal");
    match next.outcome() {
        Some(Outcome::Won(winner, _)) => Some(winner) != position.turn(),
        Some(_) => false,
        None => tree_search::winning_actions(&next).next().is_some(),
    }
}

/// Turns `request` into one for a shallow search with this node limit.
fn shallow(request: Request<'_>, nodes: Option<u64>) -> Request<'_> {
    Request { goal: SearchGoal::Shallow, budget: request.budget.within(nodes), ..request }
}

/// The best action, by the search that suits the position. The game must not be over.
fn search(searcher: &mut Searcher, position: &Position, request: Request<'_>, rng: &mut impl Rng) -> Option<Action> {
    let analysis = if !position.are_sides_settled() {
        opening_rule::analyse(searcher, position, request.budget, rng)
    } else if is_line_game(position) && position.active().len() > 2 {
        monte_carlo::search(position, position.turn()?, request.budget, rng, &mut drop).into_iter().next()?
    } else {
        searcher.best_line(position, request)
    };
    Some(analysis.choice.map_or(Action::Place(analysis.line[0]), Action::Choose))
}
