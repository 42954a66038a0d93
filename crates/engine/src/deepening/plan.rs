//! What an alpha-beta search is to do at its root, and the lines that it comes back with.

use oxo_rules::{Coord, Position};

use crate::analysis::{Analysis, Request, SearchGoal, cell_of};
use crate::position::{Cell, CellSet, cell_at};
use crate::verdict::Verdict;

#[derive(Clone, Copy)]
pub(crate) struct Plan {
    /// The root's moves to consider. They are all legal, and there is at least one.
    pub moves: CellSet,
    /// Whether `moves` leaves out a legal move.
    pub is_restricted: bool,
    pub lines: usize,
    /// A depth at which to stop, with no attempt to solve the position.
    pub max_depth: Option<i32>,
    /// Whether a forced move gets only one iteration.
    pub skip_if_forced: bool,
}

impl Plan {
    /// Plans to consider the legal moves that the request allows and `keep` accepts.
    pub(crate) fn new(position: &Position, request: Request<'_>, keep: impl Fn(Coord) -> bool) -> Self {
        let legal = Vec::from_iter(position.legal_actions().into_iter().filter_map(cell_of));
        let cells = Vec::from_iter(legal.iter().copied().filter(|&at| request.goal.includes(at) && keep(at)));
        let skip_if_forced = request.goal == SearchGoal::Move;
        Self {
            moves: cells.iter().map(|&at| cell_at(at, position.board().columns())).collect(),
            is_restricted: cells.len() < legal.len(),
            lines: request.lines.get(),
            max_depth: (skip_if_forced && cells.len() == 1).then_some(1),
            skip_if_forced,
        }
    }
}

/// One line that a search found.
#[derive(Clone)]
pub(crate) struct RootLine {
    pub(super) first: Cell,
    /// The principal variation, starting with the move to make. It is never empty.
    pub line: Vec<Coord>,
    pub score: i32,
    /// The depth of the last iteration that was completed for this line.
    pub depth: i32,
    /// Whether the search was exhaustive, so that a score of 0 is a proved draw.
    pub is_solved: bool,
    /// The nodes that the whole search has visited.
    pub nodes: u64,
}

/// The public form of these lines.
pub(crate) fn analyses(lines: &[RootLine]) -> Vec<Analysis> {
    let analysis = |RootLine { line, score, depth, is_solved, nodes, .. }: RootLine| {
        let verdict = if is_solved && score == 0 { Verdict::Draw } else { Verdict::from_score(score) };
        Analysis { line, choice: None, verdict: Some(verdict), nodes, depth: depth as u16 }
    };
    lines.iter().cloned().map(analysis).collect()
}
