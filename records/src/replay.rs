//! Plays a record through by the rules, and says where that leaves the game.

use oxo_protocol::{EndReason, State, Status};
use oxo_rules::{Game, MoveError, Outcome, Rules, RulesError, Seat, SeatSet};

use crate::error::{Cause, Fault, Illegal};
use crate::record::{Record, Written};
use crate::settings::USUAL_SIZE;
use crate::stated_result::Verdict;
use crate::{Assumed, occupants};

pub(crate) fn state(mut record: Record<'_>, assumed: Assumed) -> Result<State, Fault<'_>> {
    let rules = rules(&record, assumed)?;
    require_seats(&record, rules)?;
    end_setup_with_its_win(&mut record, rules);
    let mut game = start(&record, rules);
    let retired = record.retired.iter().map(|&(seat, _)| seat).collect();
    for (index, &written) in record.moves.iter().enumerate() {
        play(&mut game, written, retired).map_err(|error| {
            Cause::Move(index + 1, written.text.into(), explain(error, &game, &record, assumed)).at(written.text)
        })?;
    }
    retired.iter().for_each(|seat| game.retire(seat));

    let mut state = State::empty("imported".parse().expect("that is a valid id"), rules);
    state.seats = occupants::fill(record.players, rules.players().into());
    state.moves = game.moves().to_vec();
    state.retired = retired.iter().collect();
    conclude(&mut state, &game, record.verdict);
    Ok(state)
}

fn rules<'a>(record: &Record<'a>, assumed: Assumed) -> Result<Rules, Fault<'a>> {
    let settings = record.settings;
    let number = |stated: Option<(i64, _)>, given: Option<u8>| stated.map(|(n, _)| n).or(given.map(i64::from));
    let size = number(settings.size, assumed.size).or(record.likely_size).unwrap_or(USUAL_SIZE);
    let k = number(settings.k, assumed.k).unwrap_or(Rules::gomoku_k(size));
    let rules = Rules::new(size, k, number(settings.players, None).unwrap_or(2)).map_err(|error| {
        let stated = match error {
            RulesError::K(_) => settings.k,
            RulesError::Players(_) => settings.players,
            _ => settings.size,
        };
        Cause::Rules(error).at(stated.map(|(_, place)| place))
    })?;
    Ok(rules.with_exact(settings.exact).with_early_draw(settings.early_draw))
}

fn require_seats<'a>(record: &Record<'a>, rules: Rules) -> Result<(), Fault<'a>> {
    let movers = record.moves.iter().filter_map(|written| Some((written.seat?, written.text)));
    let named = movers.chain(record.settings.first).chain(record.retired.iter().copied());
    let winner = record.verdict.and_then(|verdict| Some((verdict.winner?, None)));
    let mut all = named.map(|(seat, place)| (seat, Some(place))).chain(winner);
    match all.find(|&(seat, _)| !rules.seats().contains(seat)) {
        Some((seat, place)) => Err(Cause::NoSuchSeat(seat.index(), rules.players()).at(place)),
        None => Ok(()),
    }
}

fn start(record: &Record, rules: Rules) -> Game {
    let first = record.moves.first().and_then(|written| written.seat).unwrap_or(record.settings.starter());
    // A record does not say when a seat retired, and without that a replay could see an early draw too soon.
    Game::new(rules.with_early_draw(rules.early_draw() && record.retired.is_empty()), first)
}

/// Setup stones that hold a winning line make a game only if one of that line's stones comes last.
fn end_setup_with_its_win(record: &mut Record, rules: Rules) {
    let Some(last) = record.setup.checked_sub(1) else { return };
    for candidate in (0..=last).rev().step_by(2) {
        record.moves.swap(candidate, last);
        let mut game = start(record, rules);
        if record.moves[..=last].iter().all(|&written| play(&mut game, written, SeatSet::default()).is_ok()) {
            return;
        }
        record.moves.swap(candidate, last);
    }
}

/// A seat that ends up retired is taken to retire when it first misses its turn.
fn play(game: &mut Game, written: Written, retired: SeatSet) -> Result<(), MoveError> {
    let seat = written.seat.or(game.turn()).ok_or(MoveError::GameOver)?;
    let misses_turn = |game: &Game, turn: Seat| turn != seat && retired.contains(turn) && game.active().contains(turn);
    while let Some(turn) = game.turn().filter(|&turn| misses_turn(game, turn)) {
        game.retire(turn);
    }
    game.play(game.check(seat, written.row, written.col)?);
    Ok(())
}

fn explain(error: MoveError, game: &Game, record: &Record, assumed: Assumed) -> Illegal {
    match error {
        MoveError::GameOver if matches!(game.outcome(), Some(Outcome::Won(..))) => {
            let could_be_longer = game.rules().k() < game.rules().size();
            Illegal::AfterWin { guessed: record.settings.k.is_none() && assumed.k.is_none() && could_be_longer }
        }
        MoveError::GameOver => Illegal::AfterDraw,
        MoveError::NotYourTurn => Illegal::OutOfTurn,
        MoveError::OutOfBounds(size) => {
            let could_be_larger = size < Rules::MAX_SIZE;
            Illegal::OffBoard {
                size,
                guessed: record.settings.size.is_none() && assumed.size.is_none() && could_be_larger,
            }
        }
        MoveError::Occupied => Illegal::Occupied,
    }
}

fn conclude(state: &mut State, game: &Game, stated: Option<Verdict>) {
    (state.winner, state.reason) = match (game.outcome(), stated) {
        (Some(Outcome::Won(winner, line)), _) => {
            state.line = line.cells().collect();
            (Some(winner), Some(EndReason::Line))
        }
        (Some(Outcome::Full), _) => (None, Some(EndReason::Full)),
        (Some(Outcome::Blocked), _) => (None, Some(EndReason::Blocked)),
        (None, Some(Verdict { winner, reason })) => {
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
        _ if state.reason.is_some_and(EndReason::is_void) => {}
        Some(winner) => state.score[winner.index()] = 1,
        None => state.draws = 1,
    }
}
