//! One node of the main search.

use super::transposition::Bound;
use super::{EXHAUSTIVE, PLY, Search};
use crate::network::UNIT;
use crate::position::{Cell, Cells, NO_CELL, Outlook, scramble};
use crate::shape::Threat;
use crate::verdict::{PROVED, WIN};

/// Estimates stay within this.
const MOST: i32 = 3000;

/// The depth that an answer to a threat costs. There are few of them, so it is less than a ply.
const DEFENCE_COST: i32 = 12;
/// Added at a node that has no best move from an earlier round, and so is unlikely to matter.
const UNKNOWN_COST: i32 = 8;
/// Reductions: for the product of the logarithms of a move's place and the depth, and for each factor of e by which
/// the move is less likely than the first.
const LATENESS_COST: f32 = 10.0;
const UNLIKELINESS_COST: i32 = 10;

/// How far outside the window an estimate must be, for each ply of depth, to be trusted without a search.
const MARGIN_ABOVE: i32 = 80;
const MARGIN_BELOW: i32 = 100;
const MARGIN_THREATENED: i32 = 60;

/// Moves are dropped once their reduction takes them this far past the horizon, or once enough have been tried.
const BEYOND_HORIZON: i32 = 24;
const FEWEST_MOVES: i32 = 4;
const DEPTH_SQUARED_PER_MOVE: i32 = 300;

/// A node whose moves are being tried.
struct Node {
    alpha: i32,
    beta: i32,
    depth: i32,
    /// What is left of the depth after the likeliest move.
    next_depth: i32,
    is_threatened: bool,
    best: (i32, Cell),
    tried: i32,
}

impl Search<'_> {
    /// The score for the side to move. It means nothing once the search has stopped.
    pub(super) fn search(&mut self, alpha: i32, beta: i32, depth: i32) -> i32 {
        let (ply, outlook) = (self.position.ply() as i32, self.position.outlook());
        if self.visit() {
            return 0;
        }
        let chosen = self.root_moves.filter(|_| ply == 0);
        let (score, cell) = match outlook {
            _ if chosen.is_some() => return self.expand(alpha, beta, depth.max(PLY), false, chosen),
            Outlook::Full => return 0,
            Outlook::Wins(plies, cell) => (WIN - ply - plies, cell),
            Outlook::Loses(cell) => (ply + 2 - WIN, cell),
            Outlook::MustBlock(cell) => (self.try_move(cell, alpha, beta, depth), cell),
            // Nothing that is left can be faster than a win in 5, or a loss in 4.
            _ if ply > 0 && alpha >= WIN - ply - 5 => return WIN - ply - 5,
            _ if ply > 0 && beta <= ply + 4 - WIN => return ply + 4 - WIN,
            _ if depth <= 0 => return self.leaf(beta),
            _ => return self.expand(alpha, beta, depth, outlook == Outlook::Threatened, None),
        };
        if ply == 0 {
            self.best = cell;
        }
        score
    }

    fn try_move(&mut self, cell: Cell, alpha: i32, beta: i32, depth: i32) -> i32 {
        // Only a root that was told which moves to try can get here with a win on the board.
        if self.position.ply() == 0 && self.position.kind(cell, 0).has(Threat::Five) {
            return WIN - 1;
        }
        self.position.play(cell);
        let score = -self.search(-beta, -alpha, depth);
        self.position.take_back();
        score
    }

    /// A few points of noise, the same for a position throughout a search, make games differ.
    fn estimate(&self) -> i32 {
        self.position.evaluate().clamp(-MOST, MOST) + (scramble(self.position.hash() ^ self.seed) % 9) as i32 - 4
    }

    fn leaf(&mut self, beta: i32) -> i32 {
        let estimate = self.estimate();
        if estimate >= beta { estimate } else { self.win_by_fours().map_or(estimate, |(score, _)| score) }
    }

    fn expand(&mut self, alpha: i32, beta: i32, depth: i32, is_threatened: bool, chosen: Option<Cells>) -> i32 {
        let (ply, hash, is_narrow) = (self.position.ply() as i32, self.position.hash(), beta - alpha == 1);
        let entry = self.table.get(hash);
        if let Some(entry) = entry.filter(|_| ply > 0) {
            let (score, is_deep) = (entry.score(ply), is_narrow && i32::from(entry.depth) >= depth);
            let is_above = score >= beta && entry.bound != Bound::AtMost && (is_deep || score >= PROVED);
            let is_below = score <= alpha && entry.bound != Bound::AtLeast && (is_deep || score <= -PROVED);
            if is_above || is_below {
                return score;
            }
        }
        if is_narrow
            && ply > 0
            && depth != EXHAUSTIVE
            && alpha.abs() < PROVED
            && let Some(score) = self.shortcut(alpha, depth, is_threatened)
        {
            return score;
        }

        let cells =
            chosen.unwrap_or_else(|| if is_threatened { self.position.defences() } else { self.cells_in_contact() });
        let first = if ply == 0 { Some(self.best) } else { entry.map(|entry| entry.best) };
        let first = first.filter(|&cell| cell != NO_CELL && cells.contains(cell));
        let cost = if is_threatened { DEFENCE_COST } else { PLY }
            + if first.is_none() && depth > 3 * PLY { UNKNOWN_COST } else { 0 };
        let next_depth = if depth == EXHAUSTIVE { depth } else { depth - cost };

        let mut node = Node { alpha, beta, depth, next_depth, is_threatened, best: (-WIN, NO_CELL), tried: 0 };
        self.try_all(&mut node, cells, first);
        // Cells out of contact are worth a look only if all else loses, or if nothing may be left out.
        if !is_threatened && chosen.is_none() && node.alpha < beta && (node.best.0 <= -PROVED || depth == EXHAUSTIVE) {
            self.try_all(&mut node, self.position.empty().combine(&cells, |all, tried| all & !tried), None);
        }
        if node.tried == 0 {
            // There is no defence against the threat.
            node.best = (ply + 4 - WIN, self.position.unstoppable_cell().unwrap_or(NO_CELL));
        }

        let (score, cell) = node.best;
        if ply == 0 && self.best == NO_CELL {
            self.best = cell;
        }
        if !self.stopped && chosen.is_none() {
            let bound = if score >= beta {
                Bound::AtLeast
            } else if score > alpha {
                Bound::Exact
            } else {
                Bound::AtMost
            };
            let is_known = bound != Bound::AtMost || score <= -PROVED;
            self.table.put(hash, ply, (score, bound), if is_known { cell } else { NO_CELL }, depth);
        }
        score
    }

    /// Near the leaves, a position far outside the window is not searched.
    fn shortcut(&mut self, alpha: i32, depth: i32, is_threatened: bool) -> Option<i32> {
        let estimate = self.estimate();
        if estimate - MARGIN_ABOVE * depth / PLY - if is_threatened { MARGIN_THREATENED } else { 0 } > alpha {
            Some(estimate)
        } else if estimate + MARGIN_BELOW * (depth + PLY) / PLY <= alpha {
            Some(self.leaf(alpha + 1))
        } else {
            None
        }
    }

    fn try_all(&mut self, node: &mut Node, mut cells: Cells, first: Option<Cell>) {
        if let Some(cell) = first {
            cells.toggle(cell);
            if self.try_one(node, cell, 0) {
                return;
            }
        }
        let mut list = self.list(cells);
        let (start, mut top) = (list.start, None);
        while let Some(next) = self.pick(&mut list) {
            let behind = *top.get_or_insert(next.score) - next.score;
            let reduction = self.reduction(node, behind);
            let may_prune =
                node.best.0 > -PROVED && self.position.ply() > 0 && !node.is_threatened && node.depth != EXHAUSTIVE;
            if may_prune
                && (node.next_depth - reduction < -BEYOND_HORIZON
                    || node.tried > FEWEST_MOVES + node.depth.pow(2) / DEPTH_SQUARED_PER_MOVE)
            {
                break;
            }
            if self.try_one(node, next.cell, reduction) {
                let bonus = node.depth.min(12 * PLY);
                self.reward(next.cell, bonus);
                (start..list.start - 1).for_each(|index| self.reward(self.moves[index].cell, -bonus / 2));
                break;
            }
        }
        self.moves.truncate(start);
    }

    /// How much less deep a move is searched at first: more if it comes late, and if it scores far behind the top.
    fn reduction(&self, node: &Node, behind: i32) -> i32 {
        if node.depth == EXHAUSTIVE || node.tried == 0 {
            return 0;
        }
        let lateness = ((node.tried + 1) as f32).ln() * (1.0 + node.depth as f32 / PLY as f32).ln();
        let reduction = (lateness * LATENESS_COST) as i32 + behind * UNLIKELINESS_COST / UNIT;
        if node.beta - node.alpha > 1 { reduction * 3 / 4 } else { reduction }
    }

    /// Returns whether the node is done.
    fn try_one(&mut self, node: &mut Node, cell: Cell, reduction: i32) -> bool {
        let Node { alpha, beta, next_depth: depth, .. } = *node;
        let mut score = alpha + 1;
        if node.tried > 0 {
            score = self.try_move(cell, alpha, alpha + 1, depth - reduction);
            if score > alpha && reduction > 0 && depth > 0 {
                score = self.try_move(cell, alpha, alpha + 1, depth);
            }
        }
        if node.tried == 0 || alpha < score && score < beta {
            score = self.try_move(cell, alpha, beta, depth);
        }
        if self.stopped {
            return true;
        }
        node.tried += 1;
        if score > node.best.0 {
            node.best = (score, cell);
        }
        if score > alpha {
            node.alpha = score;
            if self.position.ply() == 0 {
                self.best = cell;
            }
        }
        score >= beta
    }
}
