//! Whether a player can still hope to win, which decides whether a bot accepts a draw.

use oxo_rules::{Game, Line, Position, Seat};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::budget::MIN_NODES;
use crate::line_game::{is_line_game, line_rules};
use crate::tree_search::play_out;

/// Whether `seat` has a line that no other seat has blocked.
pub fn can_still_win(game: &Game, seat: Seat) -> bool {
    has_winning_chances(&game.clone().into(), seat)
}

/// Like [`can_still_win`], under any ruleset. In a variant where an open line means little, it says whether `seat` wins
/// any of the nearly random games that can be played in a few milliseconds.
pub fn has_winning_chances(position: &Position, seat: Seat) -> bool {
    if is_line_game(position) {
        let (rules, board) = (line_rules(position, seat), position.board());
        return Line::all(rules, board).any(|line| line.marks_needed(rules, board, seat).is_some());
    }
    let (mut position, mut rng, mut nodes) = (position.clone(), Xoshiro256PlusPlus::seed_from_u64(0), 0);
    while nodes < MIN_NODES {
        let (winner, moves) = play_out(&mut position, &mut rng);
        if winner == Some(seat) {
            return true;
        }
        nodes += moves.max(1);
    }
    false
}
