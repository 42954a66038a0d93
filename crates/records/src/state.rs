//! Builds the state of a game that has been replayed: its players, its moves and its result.

use oxo_protocol::{Detail, EndReason, HasRuleset, Playable, State, Status};
use oxo_rules::{Outcome, Position, Ruleset, Seat};

use crate::colours::opponent;
use crate::occupants;
use crate::record::Record;
use crate::stated_result::StatedResult;

pub(crate) fn build(mut record: Record<'_>, ruleset: &Ruleset, position: &Position) -> State {
    if record.is_by_colour && position.black().unwrap_or(position.first()) != Seat::FIRST {
        record.players.reverse();
        record.result = record.result.map(|result| StatedResult { winner: result.winner.map(opponent), ..result });
    }
    let rules = ruleset.rules();
    let mut state = State::empty("imported".parse().expect("that is a valid id"), rules).with_ruleset(ruleset);
    state.seats = occupants::from_players(record.players, rules.players().into());
    state.moves = position.moves().to_vec();
    state.retired = (rules.seats() - position.active()).iter().collect();
    set_result(&mut state, position, record.result);
    let has_detail = !record.detail.trim().is_empty() && state.reason.is_some_and(EndReason::is_forfeit);
    state.detail = has_detail.then(|| Detail::fitted(&record.detail));
    state.times_ms = Some(record.times_ms).filter(|times| times.len() == state.moves.len()).unwrap_or_default();
    state.playable = Playable::of(position, state.status == Status::Playing);
    state
}

/// Sets the status, winner and score. The board decides if it can, and otherwise the result that the file states.
fn set_result(state: &mut State, position: &Position, stated: Option<StatedResult>) {
    (state.winner, state.reason) = match (position.outcome(), stated) {
        (Some(Outcome::Won(winner, line)), _) => {
            state.line = line.cells().collect();
            (Some(winner), Some(EndReason::Line))
        }
        (Some(Outcome::Full), _) => (None, Some(EndReason::Full)),
        (Some(Outcome::Blocked), _) => (None, Some(EndReason::Blocked)),
        (None, Some(StatedResult { winner, reason })) => {
            let is_credible = |reason: &_| !matches!(reason, EndReason::Line | EndReason::Full | EndReason::Unknown);
            (winner, reason.filter(is_credible))
        }
        (None, None) if position.active().len() < 2 => (position.active().first(), None),
        (None, None) => {
            (state.status, state.turn) = (Status::Playing, position.turn());
            return;
        }
    };
    state.status = Status::Finished;
    match state.winner {
        _ if state.is_void() => {}
        Some(winner) => state.score[winner.index()] = 1,
        None => state.draws = 1,
    }
}
