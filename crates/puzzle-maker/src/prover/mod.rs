//! Exact answers to one question: can a side force a win within so many of its own moves?
//!
//! That side is the *attacker*, and the other is the *defender*. `five` answers for five in a row and Renju, and
//! `full_width` for `gravity` and `ultimate`. Neither evaluates a position: heuristics only order the moves.

mod five;
mod full_width;
mod gravity;
mod memory;
#[cfg(test)]
mod tests;
mod ultimate;

use oxo_rules::{Action, Coord, Outcome, Position, Variant};

use self::gravity::Gravity;
use self::memory::Memory;
pub(crate) use self::memory::OutOfNodes;
use self::ultimate::Ultimate;

/// The side that is to move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Attacker,
    Defender,
}

/// Answers questions about positions of one of the presets that have puzzles, and remembers its results.
pub(crate) struct Prover {
    memory: Memory,
}

impl Prover {
    /// A prover that gives up after this many nodes.
    pub(crate) fn new(nodes: u64) -> Self {
        Self { memory: Memory::new(nodes) }
    }

    /// Lets the prover search this many more nodes.
    pub(crate) fn add_nodes(&mut self, nodes: u64) {
        self.memory.nodes_left += nodes;
    }

    /// Whether the side to move can force a win with at most `moves` of its own.
    pub(crate) fn wins_within(&mut self, position: &Position, moves: u8) -> Result<bool, OutOfNodes> {
        self.search(position, Turn::Attacker, moves)
    }

    /// The fewest moves with which the side to move can force a win, if that is at most `limit`.
    pub(crate) fn shortest_win(&mut self, position: &Position, limit: u8) -> Result<Option<u8>, OutOfNodes> {
        for moves in 1..=limit {
            if self.wins_within(position, moves)? {
                return Ok(Some(moves));
            }
        }
        Ok(None)
    }

    /// Every legal move that forces a win with at most `moves`, itself included. They are listed row by row.
    pub(crate) fn winning_moves(&mut self, position: &Position, moves: u8) -> Result<Vec<Coord>, OutOfNodes> {
        let mut winning = Vec::new();
        for at in legal_moves(position) {
            let next = after(position, at);
            if matches!(next.outcome(), Some(Outcome::Won(..))) || self.search(&next, Turn::Defender, moves - 1)? {
                winning.push(at);
            }
        }
        Ok(winning)
    }

    fn search(&mut self, position: &Position, turn: Turn, moves: u8) -> Result<bool, OutOfNodes> {
        if moves == 0 || position.outcome().is_some() {
            return Ok(false);
        }
        match position.ruleset().variant() {
            Some(Variant::Gravity) => full_width::search(&mut self.memory, Gravity::of(position), turn, moves),
            Some(Variant::Ultimate) => full_width::search(&mut self.memory, Ultimate::of(position), turn, moves),
            Some(Variant::Renju) | None => five::search(&mut self.memory, position, turn, moves),
            Some(other) => unreachable!("{other:?} has no puzzles"),
        }
    }
}

/// The cells that the side to move may play, row by row.
pub(crate) fn legal_moves(position: &Position) -> impl Iterator<Item = Coord> + use<> {
    position.legal_actions().into_iter().filter_map(|action| match action {
        Action::Place(at) => Some(at),
        _ => None,
    })
}

/// The position after a legal move.
pub(crate) fn after(position: &Position, at: Coord) -> Position {
    let mut next = position.clone();
    next.apply(Action::Place(at)).expect("the move is legal");
    next
}
