//! One turn of an external engine: how its position is written, and how its answer is refereed.

use oxo_rules::{Action, Choice, Move, Position};

use super::error::ExternalEngineError;
use crate::notation::{SWAP, parse_cells, write_cells};

/// Whether `position` is `known` and one move of the opponent, which `TURN` can send.
pub(super) fn is_one_move_after(position: &Position, known: &Position) -> bool {
    let is_opponents = |last: &Move| Some(last.seat) != position.turn();
    position.ruleset() == known.ruleset()
        && position.moves().split_last().is_some_and(|(last, earlier)| earlier == known.moves() && is_opponents(last))
}

/// The command that sends a position to an engine whose board is empty. The protocol gives the stones of Swap2 no
/// owner, but some engines need one, which `with_swap2_owners` adds.
pub(super) fn whole_board(position: &Position, with_swap2_owners: bool) -> Result<String, ExternalEngineError> {
    let moves = position.moves();
    if position.are_sides_settled() {
        let owner = |at| if position.board().get(at) == position.turn() { 1 } else { 2 };
        let stones: String =
            moves.iter().map(|it| format!("{},{}\n", write_cells([it.at()]), owner(it.at()))).collect();
        Ok(if stones.is_empty() { "BEGIN".into() } else { format!("BOARD\n{stones}DONE") })
    } else if moves.is_empty() || !position.choices().is_empty() {
        // There are three or five stones, so if the engine moves next, the first is its opponent's.
        let owners = if with_swap2_owners { [",2", ",1"] } else { [""; 2] };
        let stone = |(mark, owner): (&Move, &&str)| format!("{}{owner}\n", write_cells([mark.at()]));
        Ok(format!("SWAP2BOARD\n{}DONE", moves.iter().zip(owners.iter().cycle()).map(stone).collect::<String>()))
    } else {
        Err(ExternalEngineError::PartOfOpening)
    }
}

/// Referees an answer: returns the position after it, in which the engine's turn is over.
pub(super) fn after_answer(position: &Position, answer: String) -> Result<Position, ExternalEngineError> {
    let unexpected = |answer| {
        ExternalEngineError::Unexpected(answer, if position.are_sides_settled() { "a move" } else { "a turn of Swap2" })
    };
    let cells = if answer.eq_ignore_ascii_case(SWAP) { Some(Vec::new()) } else { parse_cells(&answer) };
    let Some(cells) = cells else { return Err(unexpected(answer)) };
    let mut next = position.clone();
    // The number of stones says what the engine chose.
    let choice =
        [Choice::Black, Choice::White, Choice::More].get(cells.len()).filter(|_| !position.choices().is_empty());
    if choice.is_some_and(|&choice| next.apply(Action::Choose(choice)).is_err()) {
        return Err(unexpected(answer));
    }
    for [x, y] in cells {
        let Some(at) = next.board().coord(y, x).filter(|&at| next.board().get(at).is_none()) else {
            return Err(ExternalEngineError::Illegal(answer));
        };
        if next.turn() != position.turn() || !next.choices().is_empty() {
            return Err(unexpected(answer));
        }
        next.apply(Action::Place(at))
            .map_err(|error| ExternalEngineError::Forbidden(write_cells([at]), error.to_string()))?;
    }
    if next.turn() == position.turn() { Err(unexpected(answer)) } else { Ok(next) }
}
