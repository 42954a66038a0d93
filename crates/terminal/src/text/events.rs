//! The messages for things that happen in a room: moves, pauses, chat, disconnections and refusals.

use oxo_protocol::{ChatLine, ErrorCode, Event, Presence, Refusal, State, Status};
use oxo_rules::{Move, Seat};

use super::game::loss_reason;
use super::offers::{offer, offer_closed, offer_name};
use super::players::{label, name, name_and_symbol, seat_label, seats, symbol};

pub(crate) const RECONNECTING: &str = "Connection lost. Reconnecting…";
pub(crate) const NO_DESTINATION: &str = "No game has been announced to go to.";
pub(crate) const RECONNECTED: &str = "Connected again.";

pub(crate) fn move_played(state: &State, Move { seat, row, col }: Move) -> String {
    format!("{} placed '{}' at ({row},{col})", name(state, seat), symbol(state, seat))
}

/// Describes an event, given the state before and after it. `None` for an event that needs no message of its own.
pub(crate) fn event(event: &Event, before: &State, state: &State) -> Option<String> {
    Some(match *event {
        Event::Joined { seat, ref occupant } => format!("{} joined as {}.", seat_label(state, seat), occupant.symbol),
        Event::Left { seat } => format!("{} gave up their seat.", name(before, seat)),
        Event::Started { turn, .. } => game_begins(state, turn),
        Event::Moved { seat, row, col, .. } => move_played(state, Move { seat, row, col }) + ".",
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
    format!("{game} begins. {} starts.", name_and_symbol(state, turn))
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
    let mut lines = Vec::from_iter(new_seats.map(|&seat| format!("You have joined as {}.", symbol(state, seat))));
    let has_begun = state.status == Status::Playing && (before.status == Status::Waiting || before.game != state.game);
    let starter = state.moves.first().map(|mark| mark.seat).or(state.turn);
    lines.extend(starter.filter(|_| has_begun).map(|seat| game_begins(state, seat)));
    let missed = state.moves.strip_prefix(&before.moves[..]).filter(|_| before.game == state.game);
    lines.extend(missed.unwrap_or_default().iter().map(|&mark| move_played(state, mark) + "."));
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
        (false, true) if !state.moves.is_empty() => Some(format!("{} is back.", name(state, seat))),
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
