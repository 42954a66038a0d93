//! Principal variation search for any [`Bitboard`] game.
//!
//! Late moves are searched less deeply, but none is left out, so a win or a loss that it finds is proved.

use oxo_rules::Coord;

use super::game::{Bitboard, MAX_MOVES, Standing};
use crate::budget::Budget;
use crate::deepening::{AlphaBeta, Control, EXHAUSTIVE, Outlook};
use crate::position::{Cell, NO_CELL, splitmix64};
use crate::transposition::TranspositionTable;
use crate::verdict::{WIN, noise};

/// Added to the priority of the transposition table's move, which puts it first.
const TABLE_MOVE_PRIORITY: i32 = 1 << 24;
/// The bound on a history value, in the units of a move's priority.
const HISTORY_LIMIT: i32 = 512;
/// Nodes with less depth than this are cheaper to search again than to look up in the transposition table.
const MIN_TABLE_DEPTH: i32 = 2;
/// From this depth on, every move after the first [`UNREDUCED_MOVES`] is searched less deeply.
const MIN_REDUCED_DEPTH: i32 = 3;
const UNREDUCED_MOVES: usize = 2;

pub(super) struct Search<'a, Board> {
    root: Board,
    table: &'a TranspositionTable,
    control: Control<'a>,
    seed: u64,
    /// The history heuristic: for each side and cell, how often a move there has recently caused a beta cutoff.
    history: [[i32; MAX_MOVES]; 2],
    /// The moves of all nodes from the root to the current one, each with its priority.
    moves: Vec<(i32, Cell)>,
}

impl<'a, Board: Bitboard> Search<'a, Board> {
    pub(super) fn new(root: Board, table: &'a TranspositionTable, budget: Budget<'a>, seed: u64) -> Self {
        let (control, seed) = (Control::new(budget), splitmix64(seed));
        Self { root, table, control, seed, history: [[0; MAX_MOVES]; 2], moves: Vec::new() }
    }

    /// Returns the score for the side to move.
    fn search(&mut self, board: &Board, ply: i32, alpha: i32, beta: i32, depth: i32) -> i32 {
        if self.control.count_node() {
            return 0;
        }
        match board.standing() {
            Standing::Lost => return ply - WIN,
            Standing::Drawn => return 0,
            Standing::Wins(_) => return WIN - ply - 1,
            // Mate distance pruning: from here, no win is faster than 3 plies.
            Standing::Open if alpha >= WIN - ply - 3 => return WIN - ply - 3,
            Standing::Open if depth <= 0 => return board.evaluate() + noise(board.hash(), self.seed),
            Standing::Open => {}
        }
        let hash = board.hash();
        let entry = (depth >= MIN_TABLE_DEPTH).then(|| self.table.probe(hash)).flatten();
        if let Some(score) = entry.and_then(|entry| entry.cutoff(ply, alpha, beta, depth)) {
            return score;
        }
        let start = self.push_moves(board, ply, entry.map_or(NO_CELL, |entry| entry.best()));
        let (score, cell) = self.search_moves(board, start, ply, (alpha, beta), depth);
        if depth >= MIN_TABLE_DEPTH && !self.control.stopped {
            self.table.store_result(hash, ply, (alpha, beta), (score, cell), depth);
        }
        score
    }

    /// Pushes the position's moves on [`Self::moves`], best first, and returns where they start.
    fn push_moves(&mut self, board: &Board, ply: i32, first: Cell) -> usize {
        let (start, history) = (self.moves.len(), &self.history[ply as usize & 1]);
        board.moves(ply == 0, |cell, priority| {
            let bonus = if cell == first { TABLE_MOVE_PRIORITY } else { history[usize::from(cell)] };
            self.moves.push((priority + bonus, cell));
        });
        self.moves[start..].sort_unstable_by_key(|&(priority, _)| -priority);
        start
    }

    /// Searches and pops the moves from `start` on. Returns the best score and its move.
    fn search_moves(
        &mut self,
        board: &Board,
        start: usize,
        ply: i32,
        (mut alpha, beta): (i32, i32),
        depth: i32,
    ) -> (i32, Cell) {
        let end = self.moves.len();
        // A forced move costs no depth.
        let next_depth = if depth == EXHAUSTIVE || end - start == 1 { depth } else { depth - 1 };
        // The moves that were left out let the opponent win at once.
        let mut best = (ply + 2 - WIN, NO_CELL);
        for (number, index) in (start..end).enumerate() {
            let cell = self.moves[index].1;
            let child = board.after(cell);
            let mut score = alpha + 1;
            if number > 0 {
                let reduction = reduction(number, depth);
                score = -self.search(&child, ply + 1, -alpha - 1, -alpha, next_depth - reduction);
                if score > alpha && reduction > 0 {
                    score = -self.search(&child, ply + 1, -alpha - 1, -alpha, next_depth);
                }
            }
            if number == 0 || alpha < score && score < beta {
                score = -self.search(&child, ply + 1, -beta, -alpha, next_depth);
            }
            if self.control.stopped {
                break;
            }
            if score > best.0 || number == 0 {
                best = (score, cell);
            }
            if ply == 0 && (score > alpha || self.control.best_move == NO_CELL) {
                self.control.best_move = cell;
            }
            alpha = alpha.max(score);
            if score >= beta {
                self.update_history(ply, start..index + 1, depth);
                break;
            }
        }
        self.moves.truncate(start);
        best
    }

    /// Rewards the last of these moves, which caused a cutoff, and penalises the others.
    fn update_history(&mut self, ply: i32, tried: std::ops::Range<usize>, depth: i32) {
        if depth == EXHAUSTIVE {
            return;
        }
        let bonus = (depth * depth).min(HISTORY_LIMIT / 4);
        for index in tried.clone() {
            let entry = &mut self.history[ply as usize & 1][usize::from(self.moves[index].1)];
            *entry += if index + 1 == tried.end { bonus } else { -bonus } - *entry * bonus / HISTORY_LIMIT;
        }
    }

    /// The next move of the principal variation, if one is known.
    fn expected_move(&self, board: &Board) -> Option<Cell> {
        match board.standing() {
            Standing::Lost | Standing::Drawn => None,
            Standing::Wins(cell) => Some(cell),
            Standing::Open => {
                let stored = self.table.probe(board.hash()).map(|entry| entry.best());
                let (safe, all) = (cells(board, false), cells(board, true));
                // Near the end of a proof, the nodes are too shallow to be in the table.
                let wins_soon = |&cell: &Cell| {
                    cells(&board.after(cell), false).is_empty() && board.after(cell).standing() == Standing::Open
                };
                let forced = if safe.len() <= 1 { safe.first().or(all.first()).copied() } else { None };
                safe.iter().copied().find(wins_soon).or(stored.filter(|cell| all.contains(cell))).or(forced)
            }
        }
    }
}

/// The late move reduction of the move with this number, counted from 0.
fn reduction(number: usize, depth: i32) -> i32 {
    if depth == EXHAUSTIVE || depth < MIN_REDUCED_DEPTH || number < UNREDUCED_MOVES {
        return 0;
    }
    1 + (number.ilog2() * depth.ilog2()) as i32 / 4
}

fn cells(board: &impl Bitboard, all: bool) -> Vec<Cell> {
    let mut cells = Vec::new();
    board.moves(all, |cell, _| cells.push(cell));
    cells
}

impl<'a, Board: Bitboard> AlphaBeta<'a> for Search<'a, Board> {
    fn control(&mut self) -> &mut Control<'a> {
        &mut self.control
    }

    fn outlook(&self) -> Outlook {
        let plies_left = self.root.plies_left();
        Outlook {
            is_forced: cells(&self.root, false).len() <= 1,
            plies_left,
            solve_after: (plies_left <= Board::SOLVABLE_PLIES).then_some(Board::DEPTH_BEFORE_SOLVING.min(plies_left)),
        }
    }

    fn search_root(&mut self, alpha: i32, beta: i32, depth: i32) -> i32 {
        let root = self.root;
        self.push_moves(&root, 0, self.control.best_move);
        self.moves.retain(|&(_, cell)| self.control.root_moves.is_none_or(|allowed| allowed.contains(cell)));
        self.search_moves(&root, 0, 0, (alpha, beta), depth).0
    }

    fn best_line(&mut self) -> (Cell, Vec<Coord>) {
        let (mut board, mut line, mut next) = (self.root, Vec::new(), Some(self.control.best_move));
        while let Some(cell) = next {
            line.push(board.coord(cell));
            board = board.after(cell);
            next = self.expected_move(&board);
        }
        (self.control.best_move, line)
    }
}
