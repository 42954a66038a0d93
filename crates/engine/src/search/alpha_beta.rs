//! The recursive part of the search: negamax principal variation search (PVS), with its pruning and reductions.
//!
//! All depths and reductions are in fractions of a ply. See [`PLY`].

use super::{PLY, Search};
use crate::deepening::EXHAUSTIVE;
use crate::network::MOVE_POINTS_PER_LOGIT;
use crate::position::{Cell, CellSet, NO_CELL, TacticalState};
use crate::shape::Threat;
use crate::verdict::{PROVED, WIN, noise};

/// Static evaluations are clamped to this, far below the scores of proved results.
const MAX_EVAL: i32 = 3000;

/// The depth that a defence against a threat uses up. It is less than a ply, because there are few defences to try.
const DEFENCE_COST: i32 = 12;
/// Internal iterative reduction: a node with no best move in the transposition table is unlikely to matter.
const NO_TABLE_MOVE_REDUCTION: i32 = 8;
/// Late move reduction, for each unit of the product of the logarithms of the move's number and of the depth.
const LATE_MOVE_REDUCTION: f32 = 10.0;
/// A further reduction for each factor of e by which move ordering rates a move below the top one.
const LOW_SCORE_REDUCTION: i32 = 10;

/// Reverse futility pruning skips a node whose static evaluation is this far above beta for each ply of depth.
const REVERSE_FUTILITY_MARGIN: i32 = 80;
/// Razoring goes straight to quiescence if the static evaluation is this far below alpha for each ply of depth.
const RAZORING_MARGIN: i32 = 100;
/// Added to the margin of reverse futility pruning when the side to move is under threat.
const THREATENED_MARGIN: i32 = 60;

/// The remaining moves are pruned once a move's reduced depth is this far below zero.
const PRUNE_BEYOND_HORIZON: i32 = 24;
/// Late move pruning skips the remaining moves after this many, plus depth² / [`DEPTH_SQUARED_PER_MOVE`].
const MIN_MOVES_BEFORE_PRUNING: i32 = 4;
const DEPTH_SQUARED_PER_MOVE: i32 = 300;

/// The state of a node while its moves are searched.
struct Node {
    alpha: i32,
    beta: i32,
    depth: i32,
    /// The depth to which its children are searched, before any late move reduction.
    next_depth: i32,
    is_threatened: bool,
    /// The best score so far, and the move that has it.
    best: (i32, Cell),
    /// The number of moves searched so far.
    tried: i32,
}

impl Search<'_> {
    /// Returns the score for the side to move. Forced moves cost no depth. The score is meaningless once `stopped` is
    /// set.
    pub(super) fn search(&mut self, alpha: i32, beta: i32, depth: i32) -> i32 {
        let (ply, tactical_state) = (self.position.ply() as i32, self.position.tactical_state());
        if self.control.count_node() {
            return 0;
        }
        let root_moves = self.control.root_moves.filter(|_| ply == 0);
        let (score, cell) = match tactical_state {
            _ if root_moves.is_some() => return self.search_node(alpha, beta, depth.max(PLY), false, root_moves),
            TacticalState::Full => return 0,
            TacticalState::Wins(plies, cell) => (WIN - ply - plies, cell),
            TacticalState::Loses(cell) => (ply + 2 - WIN, cell),
            TacticalState::MustBlock(cell) => (self.search_child(cell, alpha, beta, depth), cell),
            // Mate distance pruning: from here, no win is faster than 5 plies and no loss is faster than 4.
            _ if ply > 0 && alpha >= WIN - ply - 5 => return WIN - ply - 5,
            _ if ply > 0 && beta <= ply + 4 - WIN => return ply + 4 - WIN,
            _ if depth <= 0 => return self.quiescence(beta),
            _ => return self.search_node(alpha, beta, depth, tactical_state == TacticalState::Threatened, None),
        };
        if ply == 0 {
            self.control.best_move = cell;
        }
        score
    }

    /// Makes the move, searches the resulting position, and returns the score for the side that moved.
    fn search_child(&mut self, cell: Cell, alpha: i32, beta: i32, depth: i32) -> i32 {
        // An immediate win gets here only at a root whose moves the caller has restricted.
        if self.position.ply() == 0 && self.position.threats_at(cell, 0).has(Threat::Five) {
            return WIN - 1;
        }
        self.position.make_move(cell);
        let score = -self.search(-beta, -alpha, depth);
        self.position.unmake_move();
        score
    }

    fn static_eval(&mut self) -> i32 {
        self.position.evaluate().clamp(-MAX_EVAL, MAX_EVAL) + noise(self.position.hash(), self.seed)
    }

    /// The score at the horizon: the static evaluation, unless the side to move wins by continuous fours.
    fn quiescence(&mut self, beta: i32) -> i32 {
        let static_eval = self.static_eval();
        if static_eval >= beta { static_eval } else { self.find_vcf().map_or(static_eval, |(score, _)| score) }
    }

    /// Searches a node that has no forced move: probes the transposition table, tries to prune, searches the moves and
    /// stores the result.
    fn search_node(
        &mut self,
        alpha: i32,
        beta: i32,
        depth: i32,
        is_threatened: bool,
        root_moves: Option<CellSet>,
    ) -> i32 {
        let (ply, hash, is_null_window) = (self.position.ply() as i32, self.position.hash(), beta - alpha == 1);
        let entry = self.table.probe(hash);
        if let Some(score) = entry.filter(|_| ply > 0).and_then(|entry| entry.cutoff(ply, alpha, beta, depth)) {
            return score;
        }
        if is_null_window
            && ply > 0
            && depth != EXHAUSTIVE
            && alpha.abs() < PROVED
            && let Some(score) = self.prune_by_static_eval(alpha, depth, is_threatened)
        {
            return score;
        }

        let cells = root_moves
            .unwrap_or_else(|| if is_threatened { self.position.defences() } else { self.position.candidate_cells() });
        let table_move = if ply == 0 { Some(self.control.best_move) } else { entry.map(|entry| entry.best()) };
        let table_move = table_move.filter(|&cell| cell != NO_CELL && cells.contains(cell));
        let cost = if is_threatened { DEFENCE_COST } else { PLY }
            + if table_move.is_none() && depth > 3 * PLY { NO_TABLE_MOVE_REDUCTION } else { 0 };
        let next_depth = if depth == EXHAUSTIVE { depth } else { depth - cost };

        let mut node = Node { alpha, beta, depth, next_depth, is_threatened, best: (-WIN, NO_CELL), tried: 0 };
        self.search_moves(&mut node, cells, table_move);
        // Cells far from every mark are searched only if all other moves lose, or in an exhaustive search.
        if !is_threatened
            && root_moves.is_none()
            && node.alpha < beta
            && (node.best.0 <= -PROVED || depth == EXHAUSTIVE)
        {
            self.search_moves(&mut node, self.position.empty().without(&cells), None);
        }
        if node.tried == 0 {
            // There is no defence against the threat.
            node.best = (ply + 4 - WIN, self.position.unstoppable_cell().unwrap_or(NO_CELL));
        }

        let (score, cell) = node.best;
        if ply == 0 && self.control.best_move == NO_CELL {
            self.control.best_move = cell;
        }
        if !self.control.stopped && root_moves.is_none() {
            self.table.store_result(hash, ply, (alpha, beta), node.best, depth);
        }
        score
    }

    /// Reverse futility pruning and razoring. Returns a score if the static evaluation is so far outside the null
    /// window that the node need not be searched.
    fn prune_by_static_eval(&mut self, alpha: i32, depth: i32, is_threatened: bool) -> Option<i32> {
        let static_eval = self.static_eval();
        let margin = REVERSE_FUTILITY_MARGIN * depth / PLY + if is_threatened { THREATENED_MARGIN } else { 0 };
        if static_eval - margin > alpha {
            Some(static_eval)
        } else if static_eval + RAZORING_MARGIN * (depth + PLY) / PLY <= alpha {
            Some(self.quiescence(alpha + 1))
        } else {
            None
        }
    }

    /// Searches the transposition table's move and then the other `cells`, best first, until a beta cutoff or until the
    /// rest are pruned.
    fn search_moves(&mut self, node: &mut Node, mut cells: CellSet, table_move: Option<Cell>) {
        if let Some(cell) = table_move {
            cells.toggle(cell);
            if self.search_move(node, cell, 0) {
                return;
            }
        }
        let mut list = self.generate_moves(cells);
        let (start, mut top) = (list.start, None);
        while let Some(next) = self.moves.pick_best(&mut list) {
            let score_gap = *top.get_or_insert(next.score) - next.score;
            let reduction = self.reduction(node, score_gap);
            let may_prune =
                node.best.0 > -PROVED && self.position.ply() > 0 && !node.is_threatened && node.depth != EXHAUSTIVE;
            if may_prune
                && (node.next_depth - reduction < -PRUNE_BEYOND_HORIZON
                    || node.tried > MIN_MOVES_BEFORE_PRUNING + node.depth.pow(2) / DEPTH_SQUARED_PER_MOVE)
            {
                break;
            }
            if self.search_move(node, next.cell, reduction) {
                let bonus = node.depth.min(12 * PLY);
                self.update_history(next.cell, bonus);
                (start..list.start - 1).for_each(|index| self.update_history(self.moves.cell(index), -bonus / 2));
                break;
            }
        }
        self.moves.truncate(start);
    }

    /// The late move reduction. It grows with the move's number and with its `score_gap` to the top move, and is
    /// smaller on the principal variation.
    fn reduction(&self, node: &Node, score_gap: i32) -> i32 {
        if node.depth == EXHAUSTIVE || node.tried == 0 {
            return 0;
        }
        let lateness = ((node.tried + 1) as f32).ln() * (1.0 + node.depth as f32 / PLY as f32).ln();
        let reduction =
            (lateness * LATE_MOVE_REDUCTION) as i32 + score_gap * LOW_SCORE_REDUCTION / MOVE_POINTS_PER_LOGIT;
        if node.beta - node.alpha > 1 { reduction * 3 / 4 } else { reduction }
    }

    /// Searches one move by PVS: every move but the first gets a reduced null-window search, and is searched again if
    /// it beats alpha. Returns true on a beta cutoff, or if the search has stopped.
    fn search_move(&mut self, node: &mut Node, cell: Cell, reduction: i32) -> bool {
        if !self.position.is_allowed(cell) {
            return false;
        }
        let Node { alpha, beta, next_depth: depth, .. } = *node;
        let mut score = alpha + 1;
        if node.tried > 0 {
            score = self.search_child(cell, alpha, alpha + 1, depth - reduction);
            if score > alpha && reduction > 0 && depth > 0 {
                score = self.search_child(cell, alpha, alpha + 1, depth);
            }
        }
        if node.tried == 0 || alpha < score && score < beta {
            score = self.search_child(cell, alpha, beta, depth);
        }
        if self.control.stopped {
            return true;
        }
        node.tried += 1;
        if score > node.best.0 {
            node.best = (score, cell);
        }
        if score > alpha {
            node.alpha = score;
            if self.position.ply() == 0 {
                self.control.best_move = cell;
            }
        }
        score >= beta
    }
}
