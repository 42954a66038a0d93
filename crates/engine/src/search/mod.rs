//! The two-player search: alpha-beta with iterative deepening and a transposition table.
//!
//! This file has the iterative deepening loop. `alpha_beta` searches the nodes, in the order that `move_picker` gives.
//! `threat_space` looks for forced wins, at the leaves and between iterations. `Engine` starts a search on a
//! `PatternBoard`.
//!
//! A score beyond [`PROVED`] is a proof. Moves are pruned only at a node that already has a move that does not lose, so
//! the search never reports a loss while a defence is untried.

mod alpha_beta;
mod move_picker;
mod threat_space;
mod transposition;

use oxo_rules::Coord;

pub(crate) use transposition::TranspositionTable;

use crate::budget::Budget;
use crate::position::{Cell, CellSet, MAX_CELLS, NO_CELL, PatternBoard, TacticalState, splitmix64};
use crate::verdict::{PROVED, WIN};

/// One ply of depth. Depth is counted in sixteenths of a ply, so that reductions can be fractional.
const PLY: i32 = 16;
/// The special depth of a search that goes to the end of the game, with no reductions or forward pruning.
const EXHAUSTIVE: i32 = i16::MAX as i32;
/// The maximum depth of iterative deepening, in whole plies.
const MAX_DEPTH: i32 = 80;
/// With at most this many empty cells, as on 4×4, the search tries to solve the position exhaustively.
const MAX_SOLVABLE_CELLS: u16 = 16;
/// The nodes that are searched whatever the budget says. They are enough to solve 3×3, and take about a millisecond.
const MIN_NODES: u64 = 2000;
const NODES_BETWEEN_CHECKS: u64 = 256;

/// The state of one search.
pub(crate) struct Search<'a> {
    position: PatternBoard<'a>,
    table: &'a mut TranspositionTable,
    budget: Budget<'a>,
    seed: u64,
    nodes: u64,
    /// The node count at which the budget is next checked.
    next_check: u64,
    /// A temporary limit on the node count, which bounds the threat-space search.
    node_limit: u64,
    stopped: bool,
    /// A stack of the move lists of all nodes from the root to the current one.
    moves: Vec<move_picker::ScoredMove>,
    /// The history heuristic: for each side and cell, how often a move there has recently caused a beta cutoff.
    history: [[i16; MAX_CELLS]; 2],
    /// The only moves to consider at the root, if the caller restricts them.
    root_moves: Option<CellSet>,
    /// The best move at the root so far.
    best_move: Cell,
}

pub(crate) struct SearchResult {
    /// The principal variation, starting with the move to make. It is never empty.
    pub line: Vec<Coord>,
    pub score: i32,
    /// Whether the search was exhaustive, so that a score of 0 is a proved draw.
    pub is_solved: bool,
    pub nodes: u64,
}

impl<'a> Search<'a> {
    /// `position` must have an empty cell, and `root_moves` must not be empty if it is given.
    pub(crate) fn new(
        position: PatternBoard<'a>,
        table: &'a mut TranspositionTable,
        budget: Budget<'a>,
        seed: u64,
        root_moves: Option<CellSet>,
    ) -> Self {
        table.begin_search();
        Self {
            position,
            table,
            budget,
            seed: splitmix64(seed),
            nodes: 0,
            next_check: 0,
            node_limit: u64::MAX,
            stopped: false,
            moves: Vec::new(),
            history: [[0; MAX_CELLS]; 2],
            root_moves,
            best_move: NO_CELL,
        }
    }

    /// Deepens iteratively up to `max_depth` plies, or until the budget is used up. With `skip_if_forced`, a forced
    /// move gets only one iteration.
    pub(crate) fn run(mut self, max_depth: Option<i32>, skip_if_forced: bool) -> SearchResult {
        let (mut score, mut depth, mut is_solved) = (0, 0, false);
        let is_solvable = max_depth.is_none() && self.position.empty_count() <= MAX_SOLVABLE_CELLS;
        let is_forced = matches!(self.position.tactical_state(), TacticalState::MustBlock(_) | TacticalState::Loses(_));
        let last = max_depth.unwrap_or(if is_solvable {
            2
        } else if skip_if_forced && is_forced {
            1
        } else {
            MAX_DEPTH
        });
        let mut iterations_after_proof = 0;
        // A few more iterations after a proof may find a shorter win or a longer defence. One of at most 5 plies cannot
        // be improved.
        while depth < last && iterations_after_proof < 4 && WIN - i32::abs(score) > 5 {
            depth += 1;
            iterations_after_proof += i32::from(i32::abs(score) >= PROVED);
            let Some(deeper) = self.deepen(score, depth * PLY) else { break };
            score = deeper;
            if score.abs() < PROVED && max_depth.is_none() && !is_solvable && depth % 3 == 0 {
                score = self.run_threat_space_search().unwrap_or(score);
            }
        }
        if is_solvable && let Some(exact) = self.search_root(-WIN, WIN, EXHAUSTIVE) {
            (score, is_solved) = (exact, true);
        }
        SearchResult { line: self.principal_variation(), score, is_solved, nodes: self.nodes }
    }

    /// Runs one iteration, given the previous one's score. Returns `None` if the search was stopped.
    ///
    /// An earlier proof may be longer than `depth`, so only another proof can replace it.
    fn deepen(&mut self, score: i32, depth: i32) -> Option<i32> {
        if score >= PROVED {
            // A faster win replaces the best move as soon as it is found. If the search then stops, the previous score
            // is still a valid bound for that move.
            self.search_root(score, WIN, depth).map(|faster| faster.max(score))
        } else {
            self.aspiration_search(score, depth)
                .map(|deeper| if score <= -PROVED && deeper > -PROVED { score } else { deeper })
        }
    }

    /// Searches an aspiration window around `guess`, and widens it until the score falls inside.
    fn aspiration_search(&mut self, guess: i32, depth: i32) -> Option<i32> {
        let mut width = if depth > 3 * PLY && guess.abs() < PROVED { 30 } else { 2 * WIN };
        let (mut alpha, mut beta) = ((guess - width).max(-WIN), (guess + width).min(WIN));
        loop {
            let score = self.search_root(alpha, beta, depth)?;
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

    fn search_root(&mut self, alpha: i32, beta: i32, depth: i32) -> Option<i32> {
        let score = self.search(alpha, beta, depth);
        (!self.stopped).then_some(score)
    }

    /// Counts a node, and returns whether the search must stop.
    #[inline]
    fn count_node(&mut self) -> bool {
        self.nodes += 1;
        if self.nodes >= self.next_check {
            self.next_check = self.nodes + NODES_BETWEEN_CHECKS;
            self.stopped = self.nodes >= self.node_limit || self.is_out_of_budget();
        }
        self.stopped
    }

    fn is_out_of_budget(&self) -> bool {
        self.nodes >= MIN_NODES && self.best_move != NO_CELL && self.budget.is_exhausted(self.nodes)
    }

    /// The best move, followed by the best play for as long as it is forced or is in the transposition table.
    fn principal_variation(&mut self) -> Vec<Coord> {
        let (mut line, mut next) = (Vec::new(), Some(self.best_move));
        while let Some(cell) = next.and_then(|cell| self.allowed_in_place_of(cell)) {
            line.push(self.position.coord(cell));
            if matches!(self.position.tactical_state(), TacticalState::Wins(1, winning) if winning == cell) {
                break;
            }
            self.position.make_move(cell);
            next = self.expected_move();
        }
        line
    }

    /// `cell`, or else the allowed cell that is nearest to it. A lost position's move may be a forbidden block.
    fn allowed_in_place_of(&self, cell: Cell) -> Option<Cell> {
        if self.position.is_allowed(cell) {
            return Some(cell);
        }
        let wanted = self.position.coord(cell);
        let distance = |at: Coord| at.row.abs_diff(wanted.row) + at.col.abs_diff(wanted.col);
        let allowed = self.position.empty().iter().filter(|&cell| self.position.is_allowed(cell));
        allowed.min_by_key(|&cell| distance(self.position.coord(cell)))
    }

    /// The next move of the principal variation, if one is known.
    fn expected_move(&mut self) -> Option<Cell> {
        let tactical_state = self.position.tactical_state();
        if let TacticalState::Wins(_, cell) | TacticalState::Loses(cell) | TacticalState::MustBlock(cell) =
            tactical_state
        {
            return Some(cell);
        }
        (self.stopped, self.next_check) = (false, u64::MAX);
        let table_move =
            [self.position.hash(), self.threat_hash()].into_iter().filter_map(|hash| self.table.probe(hash));
        let table_move =
            table_move.map(|entry| entry.best).find(|&it| it != NO_CELL && self.position.empty().contains(it));
        self.find_vcf().map(|(_, cell)| cell).or(table_move).or_else(|| self.position.unstoppable_cell())
    }
}
