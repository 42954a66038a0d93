//! Playouts, which are quick games to the end with nearly random moves, and the one-move lookahead that they use.

use oxo_rules::{Action, Outcome, Position, Seat};
use rand::{Rng, RngExt};

/// A player in a playout looks for a win among this many of the legal actions. Looking at all of them would be too slow
/// on a large board.
const ACTIONS_EXAMINED: usize = 8;

/// Plays the game to its end and takes the moves back. Returns the winner and the number of moves.
pub(crate) fn play_out(position: &mut Position, rng: &mut impl Rng) -> (Option<Seat>, u64) {
    let mut moves = 0;
    while let Some(seat) = position.turn() {
        let action = quick_action(position, seat, rng);
        position.apply(action).expect("a legal action can be made");
        moves += 1;
    }
    let winner = position.outcome().and_then(winner_of);
    (0..moves).for_each(|_| _ = position.take_back());
    (winner, moves)
}

/// A win, if one is among a few random actions. Otherwise a random action that does not lose on the spot, if any.
fn quick_action(position: &Position, seat: Seat, rng: &mut impl Rng) -> Action {
    let (mut actions, mut safe) = (position.legal_actions(), None);
    let count = actions.len();
    for index in 0..count {
        if safe.is_none() || count > ACTIONS_EXAMINED {
            actions.swap(index, rng.random_range(index..count));
        }
        match outcome_of(position, actions[index]).and_then(winner_of) {
            Some(winner) if winner == seat => return actions[index],
            Some(_) => {}
            None => safe = safe.or(Some(actions[index])),
        }
        if safe.is_some() && index + 1 >= ACTIONS_EXAMINED {
            break;
        }
    }
    safe.unwrap_or(actions[0])
}

/// The actions with which the seat to move wins at once.
pub(crate) fn winning_actions(position: &Position) -> impl Iterator<Item = Action> {
    let wins = |&action: &Action| outcome_of(position, action).and_then(winner_of) == position.turn();
    position.legal_actions().into_iter().filter(wins)
}

/// How a legal action would end the game, if it would.
pub(super) fn outcome_of(position: &Position, action: Action) -> Option<Outcome> {
    let Action::Place(at) = action else { return None };
    position.check(position.turn()?, at.row.into(), at.col.into()).ok()?.outcome()
}

pub(super) fn winner_of(outcome: Outcome) -> Option<Seat> {
    if let Outcome::Won(winner, _) = outcome { Some(winner) } else { None }
}
