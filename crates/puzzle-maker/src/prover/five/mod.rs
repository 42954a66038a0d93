//! The search for five in a row and Renju, on 15×15.
//!
//! The defender tries every legal move, unless a five must be blocked. So does the attacker, with one shortcut.
//!
//! A cell is *live* if it is in a window that either side could still fill in the moves that are left, and otherwise
//! *dead*. A dead cell stays dead, and is part of no five that comes in time. A stone there can matter only by changing
//! Renju's forbidden points. So one search stands for all the attacker's dead moves: a pass in the *relaxed* game, which
//! ignores dead stones and settles every doubt about a forbidden point in the attacker's favour. In that game:
//!
//! - The attacker may pass or play any live cell, and wins with an overline too.
//! - The defender plays only live cells, and as Black only those that no further white stones could make forbidden.
//!
//! A defence that holds in the relaxed game is legal in the real one, and holds there, wherever the attacker's dead
//! stones are. If there is no such defence, the dead moves are searched one by one.

mod bit_set;
mod board;
mod geometry;
mod referee;

use oxo_rules::{Position, Variant};

use self::board::{BLACK, Board};
use self::geometry::{CELLS, Cells};
use self::referee::Referee;
use super::Turn;
use super::memory::{KEYS, Memory, OutOfNodes};

/// The game that is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Game {
    Real,
    Relaxed,
}

struct Search<'a> {
    memory: &'a mut Memory,
    referee: Referee<'a>,
    attacker: usize,
    defender: usize,
    is_renju: bool,
}

/// Whether the attacker can force a win within `moves`, which is at least 1.
pub(super) fn search(memory: &mut Memory, position: &Position, turn: Turn, moves: u8) -> Result<bool, OutOfNodes> {
    let (board, mover) = (Board::of(position), position.side().index());
    let is_renju = position.ruleset().variant() == Some(Variant::Renju);
    let attacker = if turn == Turn::Attacker { mover } else { 1 - mover };
    let mut search = Search { memory, referee: Referee::new(position), attacker, defender: 1 - attacker, is_renju };
    match turn {
        Turn::Attacker => search.attack(&board, Game::Real, moves),
        Turn::Defender => search.defend(&board, Game::Real, moves),
    }
}

impl Search<'_> {
    /// Whether the attacker, who is to move, wins within `moves`.
    fn attack(&mut self, board: &Board, game: Game, moves: u8) -> Result<bool, OutOfNodes> {
        self.memory.count_node()?;
        if !self.five_points(board, game, self.attacker).is_empty() {
            return Ok(true);
        }
        if moves == 1 || board.fillable(self.attacker, moves).is_empty() {
            return Ok(false);
        }
        // Any move but a block loses at once.
        if let Some(block) = self.five_points(board, game, self.defender).iter().next() {
            return self.any_attack(board, game, moves, [block]);
        }
        if moves == 2 {
            return self.any_attack(board, game, moves, self.last_threats(board).iter());
        }
        let key = board.key ^ KEYS[self.attacker][CELLS + game as usize];
        if let Some(wins) = self.memory.recall(key, moves) {
            return Ok(wins);
        }
        // A shorter win costs far less to find, and most defences allow one.
        let wins = self.attack(board, game, moves - 1)? || self.attack_anywhere(board, game, moves)?;
        self.memory.store(key, moves, wins);
        Ok(wins)
    }

    fn attack_anywhere(&mut self, board: &Board, game: Game, moves: u8) -> Result<bool, OutOfNodes> {
        let live = board.gaps(board.fillable(self.attacker, moves) | board.fillable(self.defender, moves - 1));
        if self.any_attack(board, game, moves, board.best_first(self.attacker, live))? {
            return Ok(true);
        }
        Ok(self.defend(board, Game::Relaxed, moves - 1)?
            && (game == Game::Relaxed || self.any_attack(board, game, moves, (board.empty - live).iter())?))
    }

    /// Whether any of these cells is a legal move that wins within `moves`.
    fn any_attack(
        &mut self,
        board: &Board,
        game: Game,
        moves: u8,
        cells: impl IntoIterator<Item = usize>,
    ) -> Result<bool, OutOfNodes> {
        for cell in cells {
            if self.is_allowed(board, game, self.attacker, cell)
                && self.after(board, self.attacker, cell, |search, next| search.defend(next, game, moves - 1))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the attacker, who has `moves` left, wins against every move of the defender.
    fn defend(&mut self, board: &Board, game: Game, moves: u8) -> Result<bool, OutOfNodes> {
        self.memory.count_node()?;
        if board.fillable(self.attacker, moves).is_empty() || !self.five_points(board, game, self.defender).is_empty() {
            return Ok(false);
        }
        if let Some(block) = self.five_points(board, game, self.attacker).iter().next() {
            // Any move but a block loses at once.
            return self.every_defence_loses(board, game, moves, [block]);
        }
        // A move of the defender adds no stone to the attacker's windows, so it cannot supply a missing threat.
        if moves == 1 || moves == 2 && self.last_threats(board).is_empty() {
            return Ok(false);
        }
        let cells = match game {
            Game::Real => board.empty,
            Game::Relaxed => board.gaps(board.fillable(self.attacker, moves) | board.fillable(self.defender, moves)),
        };
        self.every_defence_loses(board, game, moves, board.best_first(self.defender, cells))
    }

    /// Whether each legal move among these cells loses, and the game is not drawn for want of any legal move.
    fn every_defence_loses(
        &mut self,
        board: &Board,
        game: Game,
        moves: u8,
        cells: impl IntoIterator<Item = usize>,
    ) -> Result<bool, OutOfNodes> {
        for cell in cells {
            if self.is_allowed(board, game, self.defender, cell)
                && !self.after(board, self.defender, cell, |search, next| search.attack(next, game, moves))?
            {
                return Ok(false);
            }
        }
        Ok(game == Game::Relaxed || board.empty.iter().any(|cell| self.is_allowed(board, game, self.defender, cell)))
    }

    /// Includes every move that wins in two, if the attacker has no five point yet. Such a move makes two five points,
    /// or one that the defender may be forbidden to block.
    fn last_threats(&self, board: &Board) -> Cells {
        if self.is_restricted(self.defender) {
            board.gaps(board.fillable(self.attacker, 2))
        } else {
            board.double_four_points(self.attacker)
        }
    }

    fn five_points(&self, board: &Board, game: Game, side: usize) -> Cells {
        board.five_points(side, self.is_restricted(side) && (game == Game::Real || side == self.defender))
    }

    /// Whether `side`, which is to move and has no five point, may play this empty cell.
    fn is_allowed(&mut self, board: &Board, game: Game, side: usize, cell: usize) -> bool {
        !self.is_restricted(side)
            || match game {
                Game::Real => board.is_surely_allowed(cell) || self.referee.allows(cell),
                Game::Relaxed => side == self.attacker || board.is_surely_allowed(cell),
            }
    }

    fn is_restricted(&self, side: usize) -> bool {
        self.is_renju && side == BLACK
    }

    /// Runs `search` on the board after a move.
    fn after<T>(&mut self, board: &Board, side: usize, cell: usize, search: impl FnOnce(&mut Self, &Board) -> T) -> T {
        let mut next = *board;
        next.place(side, cell);
        self.referee.path.push(cell);
        let result = search(self, &next);
        self.referee.path.pop();
        result
    }
}
