//! Builds the state of a game that has been replayed: its players, its moves, its result and its notes.

use oxo_protocol::{Detail, EndReason, HasRuleset, Playable, State, Status};
use oxo_rules::{Position, Ruleset, Seat};

use crate::colours::{colour_to_move, opponent};
use crate::error::{Cause, ParseError};
use crate::record::Record;
use crate::stated_result::StatedResult;
use crate::{notes, occupants};

/// The most warnings that are given for one game.
const MAX_WARNINGS: usize = 10;

/// Returns the state, and the warnings.
pub(crate) fn build<'a>(
    mut record: Record<'a>,
    ruleset: &Ruleset,
    position: &Position,
) -> (State, Vec<ParseError<'a>>) {
    if record.is_decided && record.result.is_none() && !position.moves().is_empty() {
        record.result = Some(StatedResult { winner: Some(opponent(colour_to_move(position))), reason: None });
    }
    if record.is_by_colour && position.black().unwrap_or(position.first()) != Seat::FIRST {
        record.players.reverse();
        record.result = record.result.map(|result| StatedResult { winner: result.winner.map(opponent), ..result });
    }
    let (rules, mut state) = (ruleset.rules(), State::of_position(position).with_ruleset(ruleset));
    state.seats = occupants::from_players(record.players, rules.players().into());
    state.retired = (rules.seats() - position.active()).iter().collect();
    set_result(&mut state, position, record.result);
    let is_contradicted = record.result.is_some_and(|stated| stated.winner != state.winner);
    record.warnings.extend(is_contradicted.then(|| Cause::OtherResult.without_span()));
    let has_detail = !record.detail.trim().is_empty() && state.reason.is_some_and(EndReason::is_forfeit);
    state.detail = has_detail.then(|| Detail::fitted(&record.detail));
    state.times_ms = Some(record.times_ms).filter(|times| times.len() == state.moves.len()).unwrap_or_default();
    state.playable = Playable::of(position, state.status == Status::Playing);
    state.notes = notes::validate(&record.notes, record.moves.len(), position, &mut record.warnings);
    record.warnings.truncate(MAX_WARNINGS);
    (state, record.warnings)
}

/// Sets the status, winner and score. The board decides if it can, and otherwise the result that the file states.
fn set_result(state: &mut State, position: &Position, stated: Option<StatedResult>) {
    match (position.outcome(), stated) {
        (Some(_), _) => {}
        (None, Some(StatedResult { winner, reason })) => {
            let is_credible = |reason: &_| !matches!(reason, EndReason::Line | EndReason::Full | EndReason::Unknown);
            (state.winner, state.reason) = (winner, reason.filter(is_credible));
        }
        (None, None) if position.active().len() < 2 => state.winner = position.active().first(),
        (None, None) => return,
    }
    (state.status, state.turn) = (Status::Finished, None);
    match state.winner {
        _ if state.is_void() => {}
        Some(winner) => state.score[winner.index()] = 1,
        None => state.draws = 1,
    }
}
