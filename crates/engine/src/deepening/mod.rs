//! Iterative deepening, which drives both alpha-beta searches: `search` and `bitboard`.
//!
//! It finds one or several best lines. In each iteration, the second line is the best among the moves other than the
//! first line's, and so on. `plan` says what to search, `control` counts nodes, and `threads` runs several searches at
//! once.

mod control;
mod plan;
mod threads;

use std::cmp::Reverse;

use oxo_rules::Coord;

pub(crate) use control::Control;
pub(crate) use plan::{Plan, RootLine, analyses};
pub(crate) use threads::{Task, search_on_threads};

use crate::position::{Cell, CellSet, NO_CELL};
use crate::verdict::{PROVED, WIN};

/// The special depth of a search that goes to the end of the game, with no reductions or forward pruning.
pub(crate) const EXHAUSTIVE: i32 = i16::MAX as i32;
/// The maximum depth of iterative deepening, in plies.
const MAX_DEPTH: i32 = 80;
/// The iterations that follow a proof. They may find a shorter win or a longer defence.
const ITERATIONS_AFTER_PROOF: u32 = 4;
/// A proof of at most this many plies cannot be improved.
const SHORTEST_PROOF: i32 = 5;
/// How far the first aspiration window reaches to each side of the previous score.
const ASPIRATION_WIDTH: i32 = 42;

/// What a search can tell about its root before it begins.
pub(crate) struct Outlook {
    /// Whether the side to move has only one move that does not lose at once.
    pub is_forced: bool,
    /// The most plies that the game can last.
    pub plies_left: i32,
    /// If the rest of the game is small enough to search exhaustively, the depth after which to try that.
    pub solve_after: Option<i32>,
}

/// An alpha-beta search of one position.
pub(crate) trait AlphaBeta<'a> {
    fn control(&mut self) -> &mut Control<'a>;

    fn outlook(&self) -> Outlook;

    /// Searches the root to this depth in plies, or [`EXHAUSTIVE`], and keeps [`Control::best_move`] up to date.
    fn search_root(&mut self, alpha: i32, beta: i32, depth: i32) -> i32;

    /// Runs after an iteration that proved nothing. It returns the score of a win that it finds by other means.
    fn look_for_win(&mut self, _depth: i32) -> Option<i32> {
        None
    }

    /// The best move so far, which is legal, and the line that starts with it.
    fn best_line(&mut self) -> (Cell, Vec<Coord>);
}

/// Deepens until the task's plan or budget ends, and returns the best lines, best first.
pub(crate) fn deepen<'a>(search: &mut impl AlphaBeta<'a>, Task { plan, on_progress, .. }: Task<'_>) -> Vec<RootLine> {
    let Outlook { is_forced, solve_after, .. } = search.outlook();
    let max_depth = plan.max_depth.or((plan.skip_if_forced && is_forced).then_some(1));
    let solve_after = solve_after.filter(|_| max_depth.is_none());
    let (mut lines, mut iterations_after_proof) = (Vec::new(), 0);
    for depth in 1..=max_depth.or(solve_after).unwrap_or(MAX_DEPTH) {
        lines = iterate(search, &plan, lines, depth, on_progress);
        let least_decided = lines.iter().map(|it| it.score.abs()).min().expect("there is a line");
        iterations_after_proof += u32::from(least_decided >= PROVED);
        if search.control().stopped
            || iterations_after_proof > ITERATIONS_AFTER_PROOF
            || WIN - least_decided <= SHORTEST_PROOF
        {
            break;
        }
    }
    // The first exhaustive iteration finds out who wins, and the second how quickly, which takes longer.
    if solve_after.is_some() {
        lines = (0..2).fold(lines, |lines, _| iterate(search, &plan, lines, EXHAUSTIVE, on_progress));
    }
    lines
}

/// Reports the `old` lines, and searches each to `depth`. If the search stops meanwhile, the remaining lines stay as they were.
fn iterate<'a>(
    search: &mut impl AlphaBeta<'a>,
    plan: &Plan,
    mut old: Vec<RootLine>,
    depth: i32,
    on_progress: &dyn Fn(&[RootLine]),
) -> Vec<RootLine> {
    if !old.is_empty() && !search.control().stopped {
        on_progress(&old);
    }
    let (mut lines, mut moves) = (Vec::new(), plan.moves);
    while lines.len() < plan.lines && moves != CellSet::default() && !search.control().stopped {
        let (previous, control) = (old.first(), search.control());
        control.root_moves = Some(moves).filter(|_| plan.is_restricted || !lines.is_empty());
        control.best_move = previous.map_or(NO_CELL, |it| it.first);
        let guess = previous.map_or(0, |it| it.score);
        let mut score = search_line(search, guess, depth);
        if plan.max_depth.is_none() && depth != EXHAUSTIVE && score.is_some_and(|score| score.abs() < PROVED) {
            score = search.look_for_win(depth).or(score);
        }
        // A further line is left out if it has never been searched to the end of an iteration.
        if score.is_none() && previous.is_none() && !lines.is_empty() {
            break;
        }
        let (depth, is_solved) = match score {
            Some(_) => (depth.min(search.outlook().plies_left), depth == EXHAUSTIVE),
            None => previous.map_or((0, false), |it| (it.depth, it.is_solved)),
        };
        let (first, line) = search.best_line();
        lines.push(RootLine { first, line, score: score.unwrap_or(guess), depth, is_solved, nodes: 0 });
        moves.toggle(first);
        old.retain(|it| it.first != first);
    }
    lines.extend(old.into_iter().take(plan.lines - lines.len()));
    lines.sort_by_key(|it| Reverse(it.score));
    lines.iter_mut().for_each(|it| it.nodes = search.control().nodes);
    lines
}

/// Searches the root's moves, given their score in the previous iteration. Returns `None` if the search was stopped.
///
/// An earlier proof may be longer than `depth`, so only another proof can replace it.
fn search_line<'a>(search: &mut impl AlphaBeta<'a>, guess: i32, depth: i32) -> Option<i32> {
    if guess >= PROVED {
        // A faster win replaces the best move as soon as it is found. If the search then stops, the previous score is
        // still a valid bound for that move.
        search_window(search, guess, WIN, depth).map(|faster| faster.max(guess))
    } else if guess <= -PROVED {
        search_window(search, -WIN, WIN, depth).map(|deeper| if deeper > -PROVED { guess } else { deeper })
    } else if depth == EXHAUSTIVE {
        search_window(search, -1, 1, depth)
    } else {
        aspiration_search(search, guess, depth)
    }
}

/// Searches an aspiration window around `guess`, and widens it until the score falls inside.
fn aspiration_search<'a>(search: &mut impl AlphaBeta<'a>, guess: i32, depth: i32) -> Option<i32> {
    let mut width = if depth > 3 { ASPIRATION_WIDTH } else { 2 * WIN };
    let (mut alpha, mut beta) = ((guess - width).max(-WIN), (guess + width).min(WIN));
    loop {
        let score = search_window(search, alpha, beta, depth)?;
        width *= 2;
        if score <= alpha {
            alpha = (score - width).max(-WIN);
        } else if score >= beta {
            beta = (score + width).min(WIN);
        } else {
            return Some(score);
        }
    }
}

fn search_window<'a>(search: &mut impl AlphaBeta<'a>, alpha: i32, beta: i32, depth: i32) -> Option<i32> {
    let score = search.search_root(alpha, beta, depth);
    (!search.control().stopped).then_some(score)
}
