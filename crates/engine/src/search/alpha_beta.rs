//! The recursive part of the search: negamax principal variation search (PVS), with its reductions.
//!
//! All depths and reductions are in fractions of a ply. See [`PLY`].

use std::sync::LazyLock;

use super::pruning::{MAX_EVAL, Treatment};
use super::{PLY, Search};
use crate::deepening::EXHAUSTIVE;
use crate::network::MOVE_POINTS_PER_LOGIT;
use crate::position::{Cell, CellSet, NO_CELL, TacticalState};
use crate::shape::Threat;
use crate::verdict::{PROVED, WIN};

/// The score of a node whose likely moves all lose, but whose others have not been tried.
const PROBABLY_LOST: i32 = -MAX_EVAL - 100;

/// The depth that a defence against a threat uses up. It is less than a ply, because there are few defences to try.
const DEFENCE_COST: i32 = 9;
/// The depth that is given back to a move which makes an open three, because long wins are made of those.
const OPEN_THREE_EXTENSION: i32 = 7;
/// Internal iterative reduction: a node with no best move in the transposition table is unlikely to matter.
const NO_TABLE_MOVE_REDUCTION: i32 = 4;
/// Late move reduction, for each unit of the product of the logarithms of the move's number and of the depth.
const LATE_MOVE_REDUCTION: f32 = 9.0;
/// A further reduction for each factor of e by which move ordering rates a move below the top one.
const LOW_SCORE_REDUCTION: i32 = 13;

/// The remaining moves are pruned once a move's reduced depth is this far below zero.
const PRUNE_BEYOND_HORIZON: i32 = 35;
/// Late move pruning skips the remaining moves after this many, plus depth² / [`DEPTH_SQUARED_PER_MOVE`].
const MIN_MOVES_BEFORE_PRUNING: i32 = 3;
const DEPTH_SQUARED_PER_MOVE: i32 = 350;
/// What is added to those two limits while every move so far loses.
const EXTRA_HORIZON_WHEN_LOSING: i32 = 36;
const EXTRA_MOVES_WHEN_LOSING: i32 = 4;

/// A cutoff at a greater depth than this counts as no more for move ordering.
const MAX_HISTORY_DEPTH: i32 = 12 * PLY;

/// The natural logarithms of the numbers up to any move's number or depth.
static LOGARITHMS: LazyLock<[f32; 2048]> = LazyLock::new(|| std::array::from_fn(|number| (number as f32).ln()));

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

impl Node {
    /// The late move reduction. It grows with the move's number and with its `score_gap` to the top move, and is
    /// smaller on the principal variation.
    fn reduction(&self, score_gap: i32) -> i32 {
        if self.depth == EXHAUSTIVE || self.tried == 0 {
            return 0;
        }
        let lateness =
            LOGARITHMS[self.tried as usize + 1] * (LOGARITHMS[(PLY + self.depth) as usize] - LOGARITHMS[PLY as usize]);
        let reduction =
            (lateness * LATE_MOVE_REDUCTION) as i32 + score_gap * LOW_SCORE_REDUCTION / MOVE_POINTS_PER_LOGIT;
        if self.beta - self.alpha > 1 { reduction * 3 / 4 } else { reduction }
    }

    /// Whether to skip the remaining moves, of which the best has this reduction. A node that seems lost is searched in
    /// full if it is under threat, or if the window asks for a proof.
    fn prunes_the_rest(&self, reduction: i32) -> bool {
        let is_losing = self.best.0 < -MAX_EVAL;
        if self.depth == EXHAUSTIVE || self.tried == 0 || is_losing && (self.is_threatened || self.alpha <= -MAX_EVAL) {
            return false;
        }
        let (horizon, moves) = if is_losing { (EXTRA_HORIZON_WHEN_LOSING, EXTRA_MOVES_WHEN_LOSING) } else { (0, 0) };
        self.next_depth - reduction < -PRUNE_BEYOND_HORIZON - horizon
            || self.tried > MIN_MOVES_BEFORE_PRUNING + self.depth.pow(2) / DEPTH_SQUARED_PER_MOVE + moves
    }
}

impl Search<'_> {
    /// Returns the score for the side to move. Forced moves cost no depth. The score is meaningless once `stopped` is
    /// set.
    pub(super) fn search(&mut self, alpha: i32, beta: i32, depth: i32, treatment: Treatment) -> i32 {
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
            // Mate distance pruning: from here, no win is faster than 5 plies and no loss is faster than 4. In Renju a
            // four with a forbidden block wins in 3, so a win there may be reported as 2 plies longer than it is.
            _ if ply > 0 && alpha >= WIN - ply - 5 => return WIN - ply - 5,
            _ if ply > 0 && beta <= ply + 4 - WIN => return ply + 4 - WIN,
            _ if let Treatment::Quiescence(evaluation) = treatment => return self.quiescence(evaluation),
            _ => return self.search_node(alpha, beta, depth, tactical_state == TacticalState::Threatened, None),
        };
        if ply == 0 {
            self.control.best_move = cell;
        }
        score
    }

    /// Makes the move, searches the resulting position, and returns the score for the side that moved.
    fn search_child(&mut self, cell: Cell, alpha: i32, beta: i32, depth: i32) -> i32 {
        let (mover, threats) =
            (self.position.side_to_move(), self.position.threats_at(cell, self.position.side_to_move()));
        // An immediate win gets here only at a root whose moves are restricted.
        if threats.has(Threat::Five) {
            return WIN - 1;
        }
        let has_threat = |threat| self.position.threat_count(mover, threat) > 0;
        let is_forcing = threats.has(Threat::Four) || has_threat(Threat::Five);
        let may_threaten = threats.has(Threat::OpenThree) || has_threat(Threat::Unstoppable);
        self.position.place(cell);
        let score = match if is_forcing { Treatment::Open } else { self.treatment(-beta, -alpha, depth, may_threaten) }
        {
            Treatment::Settled(score) => {
                self.control.count_node();
                score
            }
            treatment => {
                self.position.update_threats();
                self.search(-beta, -alpha, depth, treatment)
            }
        };
        self.position.unmake_move();
        -score
    }

    /// Searches the moves of a node that has no forced one, and stores the result.
    fn search_node(
        &mut self,
        alpha: i32,
        beta: i32,
        depth: i32,
        is_threatened: bool,
        root_moves: Option<CellSet>,
    ) -> i32 {
        let (ply, hash) = (self.position.ply() as i32, self.position.hash());
        let cells = root_moves
            .unwrap_or_else(|| if is_threatened { self.position.defences() } else { self.position.candidate_cells() });
        let table_move =
            if ply == 0 { Some(self.control.best_move) } else { self.table.probe(hash).map(|entry| entry.best()) };
        let table_move = table_move.filter(|&cell| cell != NO_CELL && cells.contains(cell));
        let cost = if is_threatened { DEFENCE_COST } else { PLY }
            + if table_move.is_none() && depth > 3 * PLY { NO_TABLE_MOVE_REDUCTION } else { 0 };
        let next_depth = if depth == EXHAUSTIVE { depth } else { depth - cost };

        let mut node =
            Node { alpha, beta, depth: depth.max(0), next_depth, is_threatened, best: (-WIN, NO_CELL), tried: 0 };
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
            self.table.store_result(hash, ply, (alpha, beta), node.best, node.depth);
            self.learn_correction(score, (alpha, beta), node.depth);
        }
        score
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
        while let Some(next) = self.pick_best(&mut list) {
            let score_gap = *top.get_or_insert(next.score) - next.score;
            let reduction = node.reduction(score_gap);
            if self.position.ply() > 0 && node.prunes_the_rest(reduction) {
                node.best.0 = node.best.0.max(PROBABLY_LOST);
                break;
            }
            if self.search_move(node, next.cell, reduction) {
                let failed = (start..list.start - 1).map(|index| self.moves.get(index).cell);
                let weight = node.depth.min(MAX_HISTORY_DEPTH) * 3 / 2;
                self.history.record_cutoff(&self.position, next.cell, failed, weight);
                break;
            }
        }
        self.moves.truncate(start);
    }

    /// Searches one move by PVS: every move but the first gets a reduced null-window search, and is searched again if
    /// it beats alpha. Returns true on a beta cutoff, or if the search has stopped.
    fn search_move(&mut self, node: &mut Node, cell: Cell, reduction: i32) -> bool {
        if !self.position.is_allowed(cell) {
            return false;
        }
        let Node { alpha, beta, next_depth, .. } = *node;
        let threats = self.position.threats_at(cell, self.position.side_to_move());
        let is_extended = threats.has(Threat::OpenThree) && !threats.has(Threat::Four) && next_depth != EXHAUSTIVE;
        let depth = next_depth + if is_extended { OPEN_THREE_EXTENSION } else { 0 };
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
