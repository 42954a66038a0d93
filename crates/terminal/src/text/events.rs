//! The messages for things that happen in a room: moves, pauses, chat, disconnections and refusals.

use oxo_protocol::{ChatLine, ErrorCode, Event, Presence, Refusal, State, Status};
use oxo_rules::{Move, Seat};

use super::game::{has_anyone_moved, has_special_rules, loss_reason, start_length};
use super::offers::{offer, offer_closed, offer_name};
use super::opening::{choice_made, colour_change};
use super::players::{Colour, has_colours, label, name, name_and_symbol, seat_label, seats, symbol};
use super::turn::regions_decided;
use crate::grid::Grid;

pub(crate) const RECONNECTING: &str = "Connection lost. Reconnecting…";
pub(crate) const NO_DESTINATION: &str = "No game has been announced to go to.";
pub(crate) const RECONNECTED: &str = "Connected again.";

/// Describes the move that has this index in the game's moves.
pub(crate) fn move_played(state: &State, index: usize) -> String {
    let Some(&mark @ Move { seat, row, col }) = state.moves.get(index) else { return String::new() };
    let (player, cell) = (name(state, seat), Grid::of(state).cell(mark.at()));
    if has_colours(state) {
        format!("{player} placed a {} stone at {cell}", Colour::of_move(index).adjective)
    } else if has_special_rules(state) {
        format!("{player} placed '{}' at {cell}", symbol(state, seat))
    } else {
        format!("{player} placed '{}' at ({row},{col})", symbol(state, seat))
    }
}

/// Describes what came of the move with this index: the small boards that it decided, and the choices after it.
pub(crate) fn after_move(state: &State, index: usize) -> impl Iterator<Item = String> {
    let choices = state.playable.chosen.iter().filter(move |chosen| chosen.moves == index + 1);
    regions_decided(state, index).chain(choices.map(|chosen| choice_made(state, chosen.seat, chosen.choice)))
}

fn move_and_after(state: &State, index: usize) -> impl Iterator<Item = String> {
    [move_played(state, index) + "."].into_iter().chain(after_move(state, index))
}

/// Describes an event, given the state before and after it. The first message for a move is the move itself.
pub(crate) fn event(event: &Event, before: &State, state: &State) -> Vec<String> {
    let mut lines = match event {
        Event::Moved { .. } => Vec::from_iter(move_and_after(state, state.moves.len().saturating_sub(1))),
        _ => Vec::from_iter(event_sentence(event, before, state)),
    };
    lines.extend(colour_change(before, state));
    lines
}

/// `None` for an event that needs no message of its own.
fn event_sentence(event: &Event, before: &State, state: &State) -> Option<String> {
    Some(match *event {
        Event::Joined { seat, .. } => format!("{} joined{}.", seat_label(state, seat), joined_as(state, seat)),
        Event::Left { seat } => format!("{} gave up their seat.", name(before, seat)),
        Event::Started { turn, .. } => game_begins(state, turn),
        Event::Chose { seat, choice, .. } => choice_made(state, seat, choice),
        Event::Offered(ref open) => offer(state, open),
        Event::Accepted { seat, what, .. } => format!("{} accepts the {}.", name(state, seat), offer_name(what)),
        Event::Declined { seat, what } => offer_closed(before, seat, what),
        Event::Undone { moves, .. } => match before.moves.len().saturating_sub(moves) {
            1 => "The last move was undone.".into(),
            count => format!("The last {count} moves were undone."),
        },
        Event::Closed => "The operator has closed this room.".into(),
        Event::Paused { seat } if shares_a_screen(state, seat) => {
            format!("The game is paused, with {} to move.", name_and_symbol(state, seat))
        }
        Event::Resumed { seat } if shares_a_screen(state, seat) => "The game is resumed.".into(),
        Event::Paused { seat } => format!("{} paused the game.", name(state, seat)),
        Event::Resumed { seat } => format!("{} resumed the game.", name(state, seat)),
        Event::Retired { seat, reason, .. } => format!("{} {} and is out.", name(state, seat), loss_reason(reason)?),
        _ => return None,
    })
}

fn game_begins(state: &State, turn: Seat) -> String {
    let game = if state.game == 1 { "The game".into() } else { format!("Game {}", state.game) };
    let start = if start_length(state) > 0 { " from its set position" } else { "" };
    format!("{game} begins{start}. {} starts.", name_and_symbol(state, turn))
}

/// The symbol that a new player has, as in " as X". It is empty in a game with colours, which shows no symbols.
fn joined_as(state: &State, seat: Seat) -> String {
    if has_colours(state) { String::new() } else { format!(" as {}", symbol(state, seat)) }
}

/// Whether several people play from the screen that holds `seat`. The server then cannot tell which of them has acted,
/// and names the seat to move.
fn shares_a_screen(state: &State, seat: Seat) -> bool {
    let player = state.occupant(seat).map(|occupant| occupant.who.player);
    state.seats.iter().flatten().filter(|other| Some(other.who.player) == player).count() > 1
}

/// Describes what is new in a whole state that has replaced `before`. One arrives after a reconnect, after the user
/// takes a seat, and when a clock starts or stops waiting for its player.
///
/// Moves are listed only if the earlier position leads straight to the new one, with no undo or rematch in between.
pub(crate) fn state_changes(before: &State, state: &State) -> Vec<String> {
    let new_seats = state.you.iter().filter(|seat| !before.you.contains(seat));
    let mut lines = Vec::from_iter(new_seats.map(|&seat| format!("You have joined{}.", joined_as(state, seat))));
    let has_begun = state.status == Status::Playing && (before.status == Status::Waiting || before.game != state.game);
    let starter = state.moves.get(start_length(state)).map(|mark| mark.seat).or(state.turn);
    lines.extend(starter.filter(|_| has_begun).map(|seat| game_begins(state, seat)));
    if before.game == state.game && state.moves.starts_with(&before.moves) {
        let new_choices = state.playable.chosen.iter().skip(before.playable.chosen.len());
        let before_moves = new_choices.filter(|chosen| chosen.moves == before.moves.len());
        lines.extend(before_moves.map(|chosen| choice_made(state, chosen.seat, chosen.choice)));
        let missed = before.moves.len().max(start_length(state))..state.moves.len();
        lines.extend(missed.flat_map(|index| move_and_after(state, index)));
    }
    lines.extend(colour_change(before, state));
    lines.extend(state.offers.iter().filter(|open| !before.offers.contains(open)).map(|open| offer(state, open)));
    lines.extend(hold_change(before, state));
    lines
}

/// Says that another player's clock has started or stopped waiting for them, if nothing else has happened.
fn hold_change(before: &State, state: &State) -> Option<String> {
    let seat = state.turn.filter(|seat| before.seq == state.seq && !state.you.contains(seat))?;
    match (before.clock_waits_ms, state.clock_waits_ms) {
        (None, Some(_)) => Some(format!("{}'s clock is held until they are back.", name(state, seat))),
        (Some(_), None) => Some(format!("{}'s clock is running.", name(state, seat))),
        _ => None,
    }
}

/// Describes which other players have disconnected or returned.
pub(crate) fn presence_changes(before: Option<&Presence>, now: &Presence, state: &State) -> Vec<String> {
    let Some(before) = before else { return Vec::new() };
    let change = |seat| match (before.connected.contains(&seat), now.connected.contains(&seat)) {
        (true, false) => Some(format!("{} has disconnected.", state.occupant(seat).map(|_| name(state, seat))?)),
        // Before the first move, the `joined` event already reports the arrival.
        (false, true) if has_anyone_moved(state) => Some(format!("{} is back.", name(state, seat))),
        _ => None,
    };
    seats(state).filter(|seat| !state.you.contains(seat)).filter_map(change).collect()
}

/// Formats a line of chat. The name is in angle brackets, so that no player can forge one of the game's own messages.
pub(crate) fn chat(line: &ChatLine) -> String {
    format!("<{}{}> {}", label(&line.who), if line.seat.is_none() { ", watching" } else { "" }, line.text)
}

pub(crate) fn mute_status(muted: bool) -> &'static str {
    if muted { "Chat is off." } else { "Chat is on." }
}

pub(crate) fn refusal(refusal: &Refusal) -> String {
    match refusal.code {
        ErrorCode::Occupied | ErrorCode::OutOfBounds => format!("Invalid move! {refusal} Try again."),
        _ => refusal.to_string(),
    }
}
