//! Builds the position that the manager's stones stand for.

use oxo_rules::{Action, Choice, Coord, Game, Move, OpeningRule, Position, Rules, Ruleset, Seat, Setup, Variant};

use crate::notation::{EXACT_RULE, RENJU_RULE, write_cells};

pub(super) const GAME_OVER: &str = "the game is over";

/// The ruleset for a board size and the bit mask of `INFO rule`. `k` defaults to 5, or to the size of a smaller board.
pub(super) fn ruleset(
    size: i64,
    k: Option<u8>,
    rule: u64,
    opening_rule: Option<OpeningRule>,
) -> Result<Ruleset, String> {
    let (mut setup, is_renju) = (Setup::default(), rule & RENJU_RULE != 0);
    (setup.size, setup.k) = (Some(size), Some(k.map_or(Rules::gomoku_k(size), i64::from)));
    setup.exact = rule & EXACT_RULE != 0 && !is_renju;
    setup.variant = is_renju.then(|| Variant::Renju.name().into());
    setup.opening_rule = opening_rule.map(|rule| rule.name().into());
    setup.ruleset().map_err(|error| error.to_string().replace('×', "x"))
}

/// The position with these marks, in which the engine is to move. Its own marks are those of [`Seat::FIRST`].
///
/// Their order matters only in Renju, where it shows who is Black and decides which points were forbidden.
pub(super) fn of_marks(ruleset: Ruleset, marks: &[Move]) -> Result<Position, String> {
    if ruleset.is_plain() {
        return Game::from_position(ruleset.rules(), marks, Seat::FIRST)
            .map(Position::from)
            .map_err(|_| GAME_OVER.into());
    }
    let mut position = Position::new(ruleset, marks.first().map_or(Seat::FIRST, |mark| mark.seat));
    for (seat, at) in marks.iter().map(|mark| (mark.seat, Some(mark.at()))).chain([(Seat::FIRST, None)]) {
        if position.turn().ok_or(GAME_OVER)? != seat {
            return Err("in Renju the stones must be in the order of play, with the opponent's last".into());
        }
        at.map(|at| place(&mut position, at)).transpose()?;
    }
    Ok(position)
}

/// The position after the stones of `SWAP2BOARD`.
pub(super) fn of_swap2(ruleset: Ruleset, stones: &[Coord]) -> Result<Position, String> {
    if ![0, 3, 5].contains(&stones.len()) {
        return Err("SWAP2BOARD takes 0, 3 or 5 stones".into());
    }
    let mut position = Position::new(ruleset, Seat::FIRST);
    for &at in stones {
        if !position.choices().is_empty() {
            position.apply(Action::Choose(Choice::More)).expect("that choice is due after three stones");
        }
        place(&mut position, at)?;
    }
    Ok(position)
}

fn place(position: &mut Position, at: Coord) -> Result<(), String> {
    position.apply(Action::Place(at)).map_err(|error| format!("{} is illegal: {error}", write_cells([at])))
}
