//! The messages for things that happen in a room: moves, offers, chat, disconnections and refusals.

use oxo_protocol::{ChatLine, ErrorCode, Event, OfferKind, OpenOffer, Presence, Refusal, State};
use oxo_rules::Move;

use super::game::loss_reason;
use super::players::{label, name, name_and_symbol, seat_label, seats, symbol};

pub(crate) const RECONNECTING: &str = "Connection lost. Reconnecting…";
pub(crate) const RECONNECTED: &str = "Connected again.";

pub(crate) fn move_played(state: &State, Move { seat, row, col }: Move) -> String {
    format!("{} placed '{}' at ({row},{col})", name(state, seat), symbol(state, seat))
}

/// Describes an event, given the state before and after it. `None` for an event that needs no message of its own.
pub(crate) fn event(event: &Event, before: &State, state: &State) -> Option<String> {
    Some(match *event {
        Event::Joined { seat, ref occupant } => format!("{} joined as {}.", seat_label(state, seat), occupant.symbol),
        Event::Left { seat } => format!("{} gave up their seat.", name(before, seat)),
        Event::Started { game: 1, turn } => format!("The game begins. {} starts.", name_and_symbol(state, turn)),
        Event::Started { game, turn } => format!("Game {game} begins. {} starts.", name_and_symbol(state, turn)),
        Event::Moved { seat, row, col, .. } => move_played(state, Move { seat, row, col }) + ".",
        Event::Offered(ref open) => offer(state, open),
        Event::Accepted { seat, what, .. } => format!("{} accepts the {}.", name(state, seat), offer_name(what)),
        Event::Declined { seat, what } => format!("{} declines the {}.", name(state, seat), offer_name(what)),
        Event::Undone { moves, .. } => match before.moves.len().saturating_sub(moves) {
            1 => "The last move was undone.".into(),
            count => format!("The last {count} moves were undone."),
        },
        Event::Closed => "The operator has closed this room.".into(),
        Event::Paused { seat } => format!("{} paused the game.", name(state, seat)),
        Event::Resumed { seat } => format!("{} resumed the game.", name(state, seat)),
        Event::Retired { seat, reason, .. } => format!("{} {} and is out.", name(state, seat), loss_reason(reason)?),
        _ => return None,
    })
}

/// Describes the moves and offers that were made while the client was disconnected. Moves are listed only if the
/// earlier position leads straight to the new one, with no undo or rematch in between.
pub(crate) fn missed_events(before: &State, state: &State) -> Vec<String> {
    let missed = state.moves.strip_prefix(&before.moves[..]).filter(|_| before.game == state.game);
    let new_offers = state.offers.iter().filter(|open| !before.offers.contains(open)).map(|open| offer(state, open));
    missed.unwrap_or_default().iter().map(|&mark| move_played(state, mark) + ".").chain(new_offers).collect()
}

pub(crate) fn offer(state: &State, offer: &OpenOffer) -> String {
    let phrase = match offer.what {
        OfferKind::Draw => "offers a draw",
        OfferKind::Undo => "asks to take a move back",
        OfferKind::Redo => "asks to redo a move",
        OfferKind::Pause => "asks to pause",
        OfferKind::Rematch => "offers a rematch",
        _ => "makes an offer that this version does not know",
    };
    format!("{} {phrase}.", name(state, offer.seat))
}

/// Describes the user's own offer while it waits for an answer.
pub(crate) fn own_offer(what: OfferKind) -> String {
    format!("You asked for {} {}.", if what == OfferKind::Undo { "an" } else { "a" }, offer_name(what))
}

fn offer_name(what: OfferKind) -> &'static str {
    match what {
        OfferKind::Draw => "draw",
        OfferKind::Undo => "undo",
        OfferKind::Redo => "redo",
        OfferKind::Pause => "pause",
        OfferKind::Rematch => "rematch",
        _ => "change",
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
