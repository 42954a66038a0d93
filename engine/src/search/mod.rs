//! Iterative-deepening alpha-beta, with a threat search before it and at its leaves.
//!
//! A score beyond [`PROVED`] is a proof. Moves are pruned only at a node that already has one that does not lose,
//! so no loss is ever claimed with a defence left untried.

mod alpha_beta;
mod move_picker;
mod threat_space;
mod transposition;

use oxo_rules::Coord;

pub(crate) use transposition::TranspositionTable;

use crate::budget::Budget;
use crate::position::{Cell, CellSet, MAX_CELLS, NO_CELL, Position, TacticalState, splitmix64};
use crate::verdict::{PROVED, WIN};

/// Depth is counted in sixteenths of a ply, so that a move can cost a part of one.
const PLY: i32 = 16;
/// The depth of a search that goes to the end of the game and prunes nothing.
const EXHAUSTIVE: i32 = i16::MAX as i32;
const MAX_DEPTH: i32 = 80;
/// With no more empty cells than 4×4 has, the search tries to solve the position.
const MAX_SOLVABLE_CELLS: u16 = 16;
/// Searched whatever the budget says. They solve 3×3, and take about a millisecond.
const MIN_NODES: u64 = 2000;
const NODES_BETWEEN_CHECKS: u64 = 256;

pub(crate) struct Search<'a> {
    position: Position<'a>,
    table: &'a mut TranspositionTable,
    budget: Budget<'a>,
    seed: u64,
    nodes: u64,
    /// At this count the budget is looked at next.
    next_check: u64,
    /// A part of the search may be given fewer nodes than the whole.
    node_limit: u64,
    stopped: bool,
    /// The move lists of all the nodes on the way from the root, one after the other.
    moves: Vec<move_picker::ScoredMove>,
    /// For each side and cell: how often a move there has lately been best.
    history: [[i16; MAX_CELLS]; 2],
    root_moves: Option<CellSet>,
    best_move: Cell,
}

pub(crate) struct SearchResult {
    /// Best play, beginning with the move to make. Never empty.
    pub line: Vec<Coord>,
    pub score: i32,
    /// Whether the search went to the end of the game, so that a score of 0 is a proved draw.
    pub is_solved: bool,
    pub nodes: u64,
}

impl<'a> Search<'a> {
    /// `position` has an empty cell, and so has `root_moves` if it is given.
    pub(crate) fn new(
        position: Position<'a>,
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

    /// With `hurry`, a move that has no alternative is not searched.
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
        // A few more rounds after a proof find a shorter win, or a longer defence. None is shorter than 5 plies.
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

    /// A proof may be longer than `depth` reaches, so it gives way only to a better one.
    fn deepen(&mut self, score: i32, depth: i32) -> Option<i32> {
        if score >= PROVED {
            // A faster win replaces the move as soon as it is found. The slower score stays true of it.
            self.search_root(score, WIN, depth).map(|faster| faster.max(score))
        } else {
            self.aspiration_search(score, depth)
                .map(|deeper| if score <= -PROVED && deeper > -PROVED { score } else { deeper })
        }
    }

    /// Searches a narrow window around `guess`, and widens it until the score falls inside.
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

    /// Counts a node, and says whether the search must stop.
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

    /// The best move, and then best play as far as it is certain or the table remembers.
    fn principal_variation(&mut self) -> Vec<Coord> {
        let (mut line, mut next) = (Vec::new(), Some(self.best_move));
        while let Some(cell) = next {
            line.push(self.position.coord(cell));
            if matches!(self.position.tactical_state(), TacticalState::Wins(1, winning) if winning == cell) {
                break;
            }
            self.position.make_move(cell);
            next = self.expected_move();
        }
        line
    }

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
