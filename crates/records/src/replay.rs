//! Validates a parsed record by replaying its moves and choices.

use oxo_rules::{Action, ActionError, BoardShape, MoveError, Outcome, Position, Rules, Ruleset, Seat, SeatSet};

use crate::error::{Cause, IllegalMove, ParseError};
use crate::record::{RawMove, Record};
use crate::ruleset;
use crate::settings::{Assumed, Start};

/// The record's ruleset and its last position.
pub(crate) fn replay<'a>(record: &mut Record<'a>, assumed: Assumed) -> Result<(Ruleset, Position), ParseError<'a>> {
    let base = ruleset::without_start(record, assumed)?;
    check_seats_exist(record, base.rules())?;
    move_winning_setup_stone_last(record, &base);
    let ruleset = ruleset::with_start(&base, record).map_err(|error| match record.settings.start {
        // If a move of the start is illegal, the replay names its line and quotes it as the file has it.
        Some((Start::FirstMoves(_), _)) => play_all(record, &base, assumed).err().unwrap_or(error),
        _ => error,
    })?;
    let position = play_all(record, &ruleset, assumed)?;
    match record.black.zip(position.black()) {
        Some(((stated, span), black)) if stated != black => Err(Cause::Black(stated.index(), black.index()).at(span)),
        _ => Ok((ruleset, position)),
    }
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

fn empty_position(record: &Record, ruleset: &Ruleset) -> Position {
    let first_mover = record.moves.first().and_then(|raw| raw.seat).filter(|_| !record.is_by_colour);
    // A record does not say when a seat retired, so a replay could detect an early draw that never happened.
    let mut setup = ruleset.setup();
    setup.early_draw &= record.retired.is_empty();
    let ruleset = setup.ruleset().expect("a ruleset is still valid without its early draw");
    Position::before_start(ruleset, first_mover.unwrap_or(record.settings.first_to_move()))
}

/// If the setup stones contain a line that ends the game, reorders them so that one of its stones is last. In any other
/// order, the game would end before all stones are placed.
fn move_winning_setup_stone_last(record: &mut Record, ruleset: &Ruleset) {
    let Some(last) = record.setup.checked_sub(1) else { return };
    for candidate in (0..=last).rev().step_by(2) {
        record.moves.swap(candidate, last);
        let mut position = empty_position(record, ruleset);
        if record.moves[..=last].iter().all(|&raw| play(&mut position, raw, record, SeatSet::default()).is_ok()) {
            return;
        }
        record.moves.swap(candidate, last);
    }
}

fn play_all<'a>(record: &Record<'a>, ruleset: &Ruleset, assumed: Assumed) -> Result<Position, ParseError<'a>> {
    let mut position = empty_position(record, ruleset);
    let retired = record.retired.iter().map(|&(seat, _)| seat).collect();
    let mut choices = record.settings.chosen.iter().copied().peekable();
    let mut moves = record.moves.iter().copied();
    loop {
        let (number, of_start) = (position.moves().len() + 1, position.next_of_start());
        if let Some(action @ Action::Choose(implied)) = of_start {
            choices.next_if(|&(choice, _)| choice == implied);
            position.apply(action).expect("a ruleset's start is legal");
        } else if let Some((choice, span)) = choices.next_if(|_| !position.choices().is_empty()) {
            position.apply(Action::Choose(choice)).map_err(|_| Cause::Choice(choice, number - 1).at(span))?;
        } else if let Some(raw) = moves.next() {
            let illegal = |why| Cause::Move(number, raw.text.into(), why).at(raw.text);
            play(&mut position, raw, record, retired)
                .map_err(|error| illegal(explain(error, &position, raw, record, assumed)))?;
            if of_start.is_some_and(|it| position.moves().last().map(|mark| Action::Place(mark.at())) != Some(it)) {
                return Err(illegal(IllegalMove::NotTheStart));
            }
        } else if let Some(action) = of_start {
            position.apply(action).expect("a ruleset's start is legal");
        } else if let Some((choice, span)) = choices.next() {
            return Err(Cause::Choice(choice, number - 1).at(span));
        } else {
            retired.iter().for_each(|seat| position.retire(seat));
            return Ok(position);
        }
    }
}

/// Plays one move. A seat that the record lists as retired is assumed to retire at the first turn that it misses.
fn play(position: &mut Position, raw: RawMove, record: &Record, retired: SeatSet) -> Result<(), ActionError> {
    let turn = position.turn().ok_or(MoveError::GameOver)?;
    let seat = match raw.seat {
        Some(colour) if record.is_by_colour && colour.index() != position.moves().len() % 2 => {
            return Err(MoveError::NotYourTurn.into());
        }
        Some(seat) if !record.is_by_colour && position.choices().is_empty() => seat,
        _ => turn,
    };
    // A start is made before anybody can retire.
    let can_retire = |it: &Position, turn: Seat| it.active().contains(turn) && it.next_of_start().is_none();
    while let Some(turn) = position.turn().filter(|&it| it != seat && retired.contains(it) && can_retire(position, it))
    {
        position.retire(turn);
    }
    position.play(position.check(seat, raw.row, raw.col)?);
    Ok(())
}

fn explain(error: ActionError, position: &Position, raw: RawMove, record: &Record, assumed: Assumed) -> IllegalMove {
    let (rules, rows, settings) = (position.ruleset().rules(), position.ruleset().rows(), &record.settings);
    let is_open = !matches!(ruleset::shape(record), BoardShape::Fixed { .. });
    match error {
        ActionError::Basic(MoveError::GameOver) if matches!(position.outcome(), Some(Outcome::Won(..))) => {
            let could_be_longer = is_open && rules.k() < rules.size();
            IllegalMove::AfterWin { guessed: settings.k.is_none() && assumed.k.is_none() && could_be_longer }
        }
        ActionError::Basic(MoveError::GameOver) => IllegalMove::AfterDraw,
        ActionError::Basic(MoveError::NotYourTurn) => IllegalMove::OutOfTurn,
        ActionError::Basic(MoveError::Occupied) => IllegalMove::Occupied,
        ActionError::Basic(MoveError::OutOfBounds(_)) | ActionError::OutsideRectangle { .. } => {
            let could_be_larger = is_open && rules.size() < Rules::MAX_SIZE;
            let guessed = settings.size.is_none() && assumed.size.is_none() && could_be_larger;
            IllegalMove::OffBoard { columns: rules.size(), rows, guessed }
        }
        _ if !position.choices().is_empty() => IllegalMove::BeforeChoice,
        rule => {
            let fits_upside_down = position
                .confined_to()
                .unwrap_or_default()
                .into_iter()
                .any(|at| (i64::from(rows - 1 - at.row), i64::from(at.col)) == (raw.row, raw.col));
            IllegalMove::Rule { rule, fits_upside_down }
        }
    }
}
