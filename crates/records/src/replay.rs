//! Validates a parsed record by replaying its moves, and builds the game's final state.

use oxo_protocol::{EndReason, State, Status};
use oxo_rules::{Game, MoveError, Outcome, Rules, RulesError, Seat, SeatSet};

use crate::error::{Cause, IllegalMove, ParseError};
use crate::occupants;
use crate::record::{RawMove, Record};
use crate::settings::{Assumed, DEFAULT_SIZE};
use crate::stated_result::StatedResult;

pub(crate) fn replay(mut record: Record<'_>, assumed: Assumed) -> Result<State, ParseError<'_>> {
    let rules = resolve_rules(&record, assumed)?;
    check_seats_exist(&record, rules)?;
    move_winning_setup_stone_last(&mut record, rules);
    let mut game = new_game(&record, rules);
    let retired = record.retired.iter().map(|&(seat, _)| seat).collect();
    for (index, &raw) in record.moves.iter().enumerate() {
        play(&mut game, raw, retired).map_err(|error| {
            Cause::Move(index + 1, raw.text.into(), explain(error, &game, &record, assumed)).at(raw.text)
        })?;
    }
    retired.iter().for_each(|seat| game.retire(seat));

    let mut state = State::empty("imported".parse().expect("that is a valid id"), rules);
    state.seats = occupants::from_players(record.players, rules.players().into());
    state.moves = game.moves().to_vec();
    state.retired = retired.iter().collect();
    set_result(&mut state, &game, record.result);
    Ok(state)
}

/// Takes each setting from the file, or else from the user, or else from the defaults.
fn resolve_rules<'a>(record: &Record<'a>, assumed: Assumed) -> Result<Rules, ParseError<'a>> {
    let settings = record.settings;
    let number = |stated: Option<(i64, _)>, given: Option<u8>| stated.map(|(n, _)| n).or(given.map(i64::from));
    let size = number(settings.size, assumed.size).or(record.inferred_size).unwrap_or(DEFAULT_SIZE);
    let k = number(settings.k, assumed.k).unwrap_or(Rules::gomoku_k(size));
    let rules = Rules::new(size, k, number(settings.players, None).unwrap_or(2)).map_err(|error| {
        let stated = match error {
            RulesError::K(_) => settings.k,
            RulesError::Players(_) => settings.players,
            _ => settings.size,
        };
        Cause::Rules(error).at(stated.map(|(_, span)| span))
    })?;
    Ok(rules.with_exact(settings.exact).with_early_draw(settings.early_draw))
}

fn check_seats_exist<'a>(record: &Record<'a>, rules: Rules) -> Result<(), ParseError<'a>> {
    let movers = record.moves.iter().filter_map(|raw| Some((raw.seat?, raw.text)));
    let named = movers.chain(record.settings.first).chain(record.retired.iter().copied());
    let winner = record.result.and_then(|result| Some((result.winner?, None)));
    let mut all = named.map(|(seat, span)| (seat, Some(span))).chain(winner);
    match all.find(|&(seat, _)| !rules.seats().contains(seat)) {
        Some((seat, span)) => Err(Cause::NoSuchSeat(seat.index(), rules.players()).at(span)),
        None => Ok(()),
    }
}

fn new_game(record: &Record, rules: Rules) -> Game {
    let first = record.moves.first().and_then(|raw| raw.seat).unwrap_or(record.settings.first_to_move());
    // A record does not say when a seat retired, so a replay could detect an early draw that never happened.
    Game::new(rules.with_early_draw(rules.early_draw() && record.retired.is_empty()), first)
}

/// If the setup stones contain a winning line, reorders them so that one of its stones is last. In any other order, the
/// game would end before all stones are placed.
fn move_winning_setup_stone_last(record: &mut Record, rules: Rules) {
    let Some(last) = record.setup.checked_sub(1) else { return };
    for candidate in (0..=last).rev().step_by(2) {
        record.moves.swap(candidate, last);
        let mut game = new_game(record, rules);
        if record.moves[..=last].iter().all(|&raw| play(&mut game, raw, SeatSet::default()).is_ok()) {
            return;
        }
        record.moves.swap(candidate, last);
    }
}

/// Plays one move. A seat that the record lists as retired is assumed to retire at the first turn that it misses.
fn play(game: &mut Game, raw: RawMove, retired: SeatSet) -> Result<(), MoveError> {
    let seat = raw.seat.or(game.turn()).ok_or(MoveError::GameOver)?;
    let misses_turn = |game: &Game, turn: Seat| turn != seat && retired.contains(turn) && game.active().contains(turn);
    while let Some(turn) = game.turn().filter(|&turn| misses_turn(game, turn)) {
        game.retire(turn);
    }
    game.play(game.check(seat, raw.row, raw.col)?);
    Ok(())
}

fn explain(error: MoveError, game: &Game, record: &Record, assumed: Assumed) -> IllegalMove {
    match error {
        MoveError::GameOver if matches!(game.outcome(), Some(Outcome::Won(..))) => {
            let could_be_longer = game.rules().k() < game.rules().size();
            IllegalMove::AfterWin { guessed: record.settings.k.is_none() && assumed.k.is_none() && could_be_longer }
        }
        MoveError::GameOver => IllegalMove::AfterDraw,
        MoveError::NotYourTurn => IllegalMove::OutOfTurn,
        MoveError::OutOfBounds(size) => {
            let could_be_larger = size < Rules::MAX_SIZE;
            IllegalMove::OffBoard {
                size,
                guessed: record.settings.size.is_none() && assumed.size.is_none() && could_be_larger,
            }
        }
        MoveError::Occupied => IllegalMove::Occupied,
    }
}

/// Sets the status, winner and score. The board decides if it can, and otherwise the result that the file states.
fn set_result(state: &mut State, game: &Game, stated: Option<StatedResult>) {
    (state.winner, state.reason) = match (game.outcome(), stated) {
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
        (None, None) if game.active().len() < 2 => (game.active().first(), None),
        (None, None) => {
            (state.status, state.turn) = (Status::Playing, game.turn());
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
