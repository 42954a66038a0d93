//! The search for games with few legal moves. It tries every move of both sides.

use super::Turn;
use super::memory::{Memory, OutOfNodes};

/// A position that nobody has won, of a game in which a move can win only for the side that makes it.
pub(super) trait Game: Copy {
    /// The side to move, 0 or 1.
    fn side(&self) -> usize;
    /// Identifies the position in the transposition table.
    fn key(&self) -> u128;
    /// The legal moves, as one bit for each cell. There are none in a drawn game.
    fn moves(&self) -> u128;
    /// The position after a legal move that does not win.
    fn after(&self, cell: usize) -> Self;
    fn can_win_at_once(&self) -> bool;
    /// A lower bound on the moves that `side` needs to win, even if the other side helps.
    fn moves_needed(&self, side: usize) -> u8;
}

/// Whether the attacker can force a win within `moves`, which is at least 1.
pub(super) fn search(memory: &mut Memory, game: impl Game, turn: Turn, moves: u8) -> Result<bool, OutOfNodes> {
    match turn {
        Turn::Attacker => attack(memory, game, moves),
        Turn::Defender => defend(memory, game, moves),
    }
}

fn attack(memory: &mut Memory, game: impl Game, moves: u8) -> Result<bool, OutOfNodes> {
    memory.count_node()?;
    if game.can_win_at_once() {
        return Ok(true);
    }
    if moves == 1 || game.moves_needed(game.side()) > moves {
        return Ok(false);
    }
    if let Some(wins) = memory.recall(game.key(), moves) {
        return Ok(wins);
    }
    let wins = any_move(memory, game, moves, |memory, next| defend(memory, next, moves - 1))?;
    memory.store(game.key(), moves, wins);
    Ok(wins)
}

/// Whether the attacker, who has `moves` left, wins against every move of the defender.
fn defend(memory: &mut Memory, game: impl Game, moves: u8) -> Result<bool, OutOfNodes> {
    memory.count_node()?;
    if game.can_win_at_once() || game.moves() == 0 || game.moves_needed(1 - game.side()) > moves {
        return Ok(false);
    }
    Ok(!any_move(memory, game, moves, |memory, next| Ok(!attack(memory, next, moves)?))?)
}

/// Whether `succeeds` holds after any legal move. Moves that have succeeded most often are tried first.
fn any_move<G: Game>(
    memory: &mut Memory,
    game: G,
    moves: u8,
    succeeds: impl Fn(&mut Memory, G) -> Result<bool, OutOfNodes>,
) -> Result<bool, OutOfNodes> {
    let mut untried = game.moves();
    while let Some(cell) = cells(untried).max_by_key(|&cell| memory.history[game.side()][cell]) {
        untried ^= 1 << cell;
        if succeeds(memory, game.after(cell))? {
            memory.history[game.side()][cell] += u64::from(moves).pow(2);
            return Ok(true);
        }
    }
    Ok(false)
}

fn cells(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(cell)
    })
}
