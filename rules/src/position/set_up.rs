//! Positions that are set up for study, with stones in any number and order, which no game need lead to.

use super::{Position, ReplayError};
use crate::action::{ActionError, Move, MoveError};
use crate::ruleset::Ruleset;
use crate::seat::Seat;
use crate::variant::Turn;

impl Position {
    /// Like [`Self::replay`], where the first `setup_stones` of the moves were put on the board together. They cannot be
    /// undone. Where the game has colours, seat 0 holds Black. `turn` is needed if no move follows them.
    pub fn replay_from_setup(
        ruleset: Ruleset,
        moves: &[Move],
        setup_stones: usize,
        turn: Option<Seat>,
    ) -> Result<Self, ReplayError> {
        let (stones, played) = moves.split_at(setup_stones.min(moves.len()));
        let next = played.first().map(|mark| mark.seat).or(turn).unwrap_or(Seat::FIRST);
        Self::set_up(ruleset, stones, next)?.replay_rest(moves, &[])?.with_stated_turn(turn)
    }

    /// The position with these stones, and `turn` to move. Fails if the variant cannot have it, or if the game is over.
    pub fn set_up(ruleset: Ruleset, stones: &[Move], turn: Seat) -> Result<Self, ReplayError> {
        let fail = |index, cause| ReplayError { index, cause };
        if ruleset.opening_rule().is_some() || !ruleset.start().is_empty() {
            return Err(fail(0, ActionError::Rule("Setup stones do not go with an opening rule or a start.")));
        }
        let mut position = Self::before_start(ruleset, Seat::FIRST);
        for (index, stone) in stones.iter().enumerate() {
            let free = position.give_turn(stone.seat);
            let free = free.and_then(|()| position.free_cell(stone.seat, stone.row.into(), stone.col.into()));
            position.board.set(free.map_err(|error| fail(index, error.into()))?, Some(stone.seat));
        }
        (position.moves, position.setup_stones) = (stones.to_vec(), stones.len());
        position.give_turn(turn).map_err(|error: MoveError| fail(0, error.into()))?;
        let check =
            |(index, &stone)| position.check_setup_stone(stone).map_err(|rule| fail(index, ActionError::Rule(rule)));
        stones.iter().enumerate().try_for_each(check)?;
        Ok(position)
    }

    /// Judges a stone as if it were the last to be placed.
    fn check_setup_stone(&self, stone: Move) -> Result<(), &'static str> {
        let (mut board, rules) = (self.board.clone(), self.ruleset.definition().rules);
        board.set(stone.at(), None);
        let turn = Turn { board: &board, moves: &self.moves[1..], side: stone.seat, ..self.as_turn() };
        rules.check_setup_stone(turn, stone.at())?;
        rules.outcome(turn, stone.at()).map_or(Ok(()), |_| Err("With these stones the game is already over."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Preset;

    fn set_up(preset: Preset, sides: [&str; 2]) -> Result<Position, String> {
        let ruleset = preset.ruleset();
        let stone = |seat, name: &str| {
            let at = ruleset.cell(name.parse().unwrap()).unwrap();
            Move { seat, row: at.row, col: at.col }
        };
        let stones = Seat::all().zip(sides).flat_map(|(seat, names)| names.split(' ').map(move |it| stone(seat, it)));
        Position::set_up(ruleset.clone(), &Vec::from_iter(stones), Seat::FIRST).map_err(|it| it.cause.to_string())
    }

    #[test]
    fn uneven_stones_stay_on_the_board_and_the_variant_goes_on_from_them() {
        let mut position = set_up(Preset::Renju, ["f8 g8 h9 h10", "a1"]).unwrap();
        assert_eq!((position.forbidden().unwrap().len(), position.turn()), (1, Some(Seat::FIRST)));
        assert_eq!((position.undo(), position.take_back(), position.moves().len()), (None, None, 5));
    }

    #[test]
    fn a_position_that_the_variant_cannot_have_is_refused() {
        assert!(set_up(Preset::Gravity, ["d3 d2", "d1"]).is_ok());
        assert!(set_up(Preset::Gravity, ["d3", "d1"]).unwrap_err().contains("falls"));
        assert!(set_up(Preset::Ultimate, ["a1", "b2"]).unwrap_err().contains("order"));
        assert!(set_up(Preset::Classic, ["a1 a2 a3", "b1"]).unwrap_err().contains("already over"));
        assert!(set_up(Preset::Classic, ["a1", "a1"]).unwrap_err().contains("occupied"));
    }
}
