//! Validates a parsed record by replaying its moves and choices.

use oxo_protocol::EndReason;
use oxo_rules::{
    Action, ActionError, BoardShape, Move, MoveError, Outcome, Position, Rules, Ruleset, Seat, SeatSet, Variant,
};

use crate::colours::{colour_to_move, opponent};
use crate::error::{Cause, IllegalMove, ParseError};
use crate::record::{RawMove, Record};
use crate::settings::{Assumed, Start};
use crate::stated_result::StatedResult;
use crate::{ruleset, setup_stones};

/// The record's ruleset and its last position.
pub(crate) fn replay<'a>(record: &mut Record<'a>, assumed: Assumed) -> Result<(Ruleset, Position), ParseError<'a>> {
    let base = ruleset::without_start(record, assumed)?;
    check_seats_exist(record, base.rules())?;
    if record.rows_from_bottom {
        record.moves.iter_mut().for_each(|raw| raw.row = i64::from(base.rows()) - 1 - raw.row);
    }
    order_setup_stones(record, &base);
    let ruleset = ruleset::with_start(&base, record).map_err(|error| match record.settings.start {
        // If a move of the start is illegal, the replay names its line and quotes it as the file has it.
        Some((Start::FirstMoves(_), _)) => play_all(record, &record.moves, &base, assumed).err().unwrap_or(error),
        _ => error,
    })?;
    let position = match play_all(record, &record.moves, &ruleset, assumed) {
        Ok(position) => position,
        Err(error) => forfeit_by_last_move(record, &ruleset, assumed, error)?,
    };
    match record.black.zip(position.black()) {
        Some(((stated, span), black)) if stated != black => Err(Cause::Black(stated.index(), black.index()).at(span)),
        _ => Ok((ruleset, position)),
    }
}

/// Other programs record the illegal move that lost a game: a forbidden one in Renju, or any at Gomocup. Returns the
/// position before such a move, and otherwise `error`.
fn forfeit_by_last_move<'a>(
    record: &mut Record<'a>,
    ruleset: &Ruleset,
    assumed: Assumed,
    error: ParseError<'a>,
) -> Result<Position, ParseError<'a>> {
    let earlier = record.moves.split_last().filter(|(_, earlier)| earlier.len() >= record.setup);
    let before = earlier.and_then(|(last, earlier)| Some((*last, play_all(record, earlier, ruleset, assumed).ok()?)));
    let Some((last, position)) = before.filter(|_| record.is_by_colour && !record.settings.is_marked) else {
        return Err(error);
    };
    match play(&mut position.clone(), last, record, SeatSet::default()) {
        Err(ActionError::Rule(_)) if ruleset.variant() == Some(Variant::Renju) => {}
        Err(ActionError::Basic(MoveError::Occupied | MoveError::OutOfBounds(_))) if record.is_decided => {}
        _ => return Err(error),
    }
    let (warning, detail) = error.of_last_move();
    let winner = Some(opponent(colour_to_move(&position)));
    (record.result, record.detail) = (Some(StatedResult { winner, reason: Some(EndReason::Illegal) }), detail);
    record.warnings.push(warning);
    Ok(position)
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

/// Turns the setup stones into ordinary moves if some game leads to them, since every format and every room can hold that.
fn order_setup_stones(record: &mut Record, ruleset: &Ruleset) {
    let count = std::mem::take(&mut record.setup);
    let mut stones = record.moves[..count].to_vec();
    let next = record.moves.get(count).and_then(|raw| raw.seat).or(record.turn_after_setup);
    // Where the game has colours, seat 0's stones are Black's, and so one of them must be first.
    let fits = |order: &Vec<RawMove>| !ruleset.has_colours() || order[0].seat == Some(Seat::FIRST);
    for order in setup_stones::orders(&stones, next).filter(|order| ruleset.rules().players() == 2 && fits(order)) {
        record.moves[..count].copy_from_slice(&order);
        let mut position = empty_position(record, ruleset);
        if order.iter().all(|&raw| play(&mut position, raw, record, SeatSet::default()).is_ok()) {
            return;
        }
    }
    stones.sort_by_key(|stone| stone.seat.map(Seat::index));
    record.moves[..count].copy_from_slice(&stones);
    record.setup = count;
}

/// The position of the setup stones, or else the empty board.
fn first_position<'a>(record: &Record<'a>, ruleset: &Ruleset) -> Result<Position, ParseError<'a>> {
    let (stones, moves) = record.moves.split_at(record.setup);
    let empty = empty_position(record, ruleset);
    if stones.is_empty() {
        return Ok(empty);
    }
    let refuse = |raw: &RawMove<'a>, cause| Cause::SetupStone(raw.text.into(), cause).at(raw.text);
    let stone = |raw: &RawMove<'a>| {
        let off_board = || refuse(raw, ActionError::Rule("It is off the board."));
        let at = empty.board().coord(raw.row, raw.col).ok_or_else(off_board)?;
        Ok(Move { seat: raw.seat.unwrap_or(Seat::FIRST), row: at.row, col: at.col })
    };
    let turn = moves.first().and_then(|raw| raw.seat).or(record.turn_after_setup).unwrap_or(Seat::FIRST);
    Position::set_up(empty.ruleset().clone(), &stones.iter().map(stone).collect::<Result<Vec<_>, _>>()?, turn)
        .map_err(|error| refuse(&stones[error.index], error.cause))
}

fn play_all<'a>(
    record: &Record<'a>,
    moves: &[RawMove<'a>],
    ruleset: &Ruleset,
    assumed: Assumed,
) -> Result<Position, ParseError<'a>> {
    let mut position = first_position(record, ruleset)?;
    let retired = record.retired.iter().map(|&(seat, _)| seat).collect();
    let mut choices = record.settings.chosen.iter().copied().peekable();
    let mut moves = moves[record.setup..].iter().copied();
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
        Some(colour) if record.is_by_colour && colour != colour_to_move(position) => {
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
            IllegalMove::Rule { rule, fits_upside_down: fits_upside_down && !record.rows_from_bottom }
        }
    }
}
