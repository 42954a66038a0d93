//! The sentences that both clients use.

use std::time::Duration;

use oxo_client::ServerUrl;
use oxo_protocol::{
    ChatLine, Clock, EndReason, ErrorCode, Event, GameSummary, Handle, Occupant, OfferKind, OpenOffer, Presence,
    Rating, Refusal, State, Status,
};
use oxo_rules::{Move, Seat};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub(crate) const RECONNECTING: &str = "Connection lost. Reconnecting…";

pub(crate) const ROOM_FULL: &str =
    "Every seat is taken, so you are watching. If one is yours, start with the --name that took it.";

pub(crate) const NO_REVIEW_YET: &str = "A review is for when the game is over. You can ask for a hint.";

/// For a sentence. It has its tag only beside a namesake.
pub(crate) fn name(state: &State, seat: Seat) -> String {
    let Some(Occupant { who, .. }) = state.occupant(seat) else { return "Nobody".into() };
    let has_namesake =
        state.seats.iter().flatten().any(|other| other.who.name == who.name && other.who.player != who.player);
    if has_namesake { who.to_string() } else { who.name.to_string() }
}

pub(crate) fn symbol(state: &State, seat: Seat) -> &str {
    state.occupant(seat).map_or("?", |occupant| occupant.symbol.as_str())
}

/// How many columns the widest symbol takes.
pub(crate) fn symbol_width(state: &State) -> usize {
    state.seats.iter().flatten().map(|occupant| occupant.symbol.as_str().width()).max().unwrap_or(1).max(1)
}

/// "Alice (X)"
pub(crate) fn name_and_symbol(state: &State, seat: Seat) -> String {
    format!("{} ({})", name(state, seat), symbol(state, seat))
}

/// "Ada#k7m2 [bot]", in at most `width` columns. It is the name that is cut short, never what tells it apart.
pub(crate) fn label_within(who: &Handle, width: usize) -> String {
    let tag = who.tag.as_ref().map(|tag| format!("#{tag}")).unwrap_or_default();
    let (name, suffix) = (who.name.as_str(), format!("{tag}{}", if who.bot { " [bot]" } else { "" }));
    let name_width = width.saturating_sub(suffix.width());
    if name.width() <= name_width {
        return format!("{name}{suffix}");
    }
    let start = name.grapheme_indices(true).map(|(end, _)| &name[..end]).rfind(|start| start.width() < name_width);
    format!("{}…{suffix}", start.unwrap_or_default())
}

pub(crate) fn label(who: &Handle) -> String {
    label_within(who, usize::MAX)
}

/// The user needs no tag to know themselves, and the computer's name says what it is.
pub(crate) fn display_handle(occupant: &Occupant, is_you: bool) -> Handle {
    let mut who = occupant.who.clone();
    who.tag.take_if(|_| is_you);
    who.bot &= occupant.level.is_none();
    who
}

pub(crate) fn seat_label(state: &State, seat: Seat) -> String {
    state.occupant(seat).map_or("Nobody".into(), |occupant| label(&display_handle(occupant, state.you.contains(&seat))))
}

/// "3+2", or "10 s a move".
pub(crate) fn time_control(clock: Clock) -> String {
    let (initial, increment) = (clock.initial_ms as f64 / 1000.0, clock.increment_ms as f64 / 1000.0);
    if clock.per_move {
        format!("{initial} s a move")
    } else {
        format!("{}+{increment}", (initial / 0.6).round() / 100.0)
    }
}

pub(crate) fn ratings(state: &State, ratings: &[Option<Rating>]) -> String {
    let rated = seats(state).zip(ratings).filter_map(|(seat, it)| Some(format!("{} {}", name(state, seat), (*it)?)));
    format!("Ratings: {}.", rated.collect::<Vec<_>>().join(", "))
}

pub(crate) fn board(size: u8, k: u8, exact: bool) -> String {
    format!("{size}×{size}, {}{k} in a row", if exact { "exactly " } else { "" })
}

pub(crate) fn rules(state: &State) -> String {
    board(state.size, state.k, state.exact) + if state.rated { ", rated" } else { "" }
}

pub(crate) fn move_played(state: &State, Move { seat, row, col }: Move) -> String {
    format!("{} placed '{}' at ({row},{col})", name(state, seat), symbol(state, seat))
}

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

/// The moves that were made while the user was cut off, if play simply went on.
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

/// The user's own offer, while it has no answer.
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

pub(crate) fn loss_reason(reason: EndReason) -> Option<&'static str> {
    match reason {
        EndReason::Resigned => Some("resigned"),
        EndReason::Timeout => Some("ran out of time"),
        EndReason::Abandoned => Some("did not come back"),
        EndReason::NoShow => Some("did not show up"),
        EndReason::Illegal => Some("kept making illegal moves"),
        EndReason::Removed => Some("is out of the tournament"),
        _ => None,
    }
}

/// How a finished game ended, in one or two sentences.
pub(crate) fn result(state: &State) -> Vec<String> {
    let Some(winner) = state.winner else {
        let sentence = match state.reason {
            Some(EndReason::Full) => "The board is full! It's a draw.",
            Some(EndReason::Blocked) => "Nobody can complete a line. It's a draw.",
            Some(EndReason::Agreed) => "The players agreed. It's a draw.",
            Some(EndReason::Discarded) => "The game was discarded.",
            Some(EndReason::Declined) => "The challenge was declined.",
            Some(EndReason::Cancelled) => "The game was cancelled.",
            _ => "It's a draw.",
        };
        return vec![sentence.into()];
    };
    let loser = seats(state).find(|seat| *seat != winner && !state.retired.contains(seat));
    let cause =
        loser.zip(state.reason.and_then(loss_reason)).map(|(loser, how)| format!("{} {how}.", name(state, loser)));
    cause.into_iter().chain([format!("{} wins the game!", name(state, winner))]).collect()
}

/// "Score: Alice 2, Bob 1, drawn 0."
pub(crate) fn score(state: &State) -> String {
    let wins: Vec<_> =
        seats(state).zip(&state.score).map(|(seat, wins)| format!("{} {wins}", name(state, seat))).collect();
    format!("Score: {}, drawn {}.", wins.join(", "), state.draws)
}

pub(crate) fn seats(state: &State) -> impl Iterator<Item = Seat> + use<> {
    Seat::all().take(state.seats.len())
}

pub(crate) fn presence_changes(before: Option<&Presence>, now: &Presence, state: &State) -> Vec<String> {
    let Some(before) = before else { return Vec::new() };
    let change = |seat| match (before.connected.contains(&seat), now.connected.contains(&seat)) {
        (true, false) => Some(format!("{} has disconnected.", state.occupant(seat).map(|_| name(state, seat))?)),
        // A first arrival is told by `joined`.
        (false, true) if !state.moves.is_empty() => Some(format!("{} is back.", name(state, seat))),
        _ => None,
    };
    seats(state).filter(|seat| !state.you.contains(seat)).filter_map(change).collect()
}

/// In angle brackets, so that no name and text can pass for one of the game's own sentences.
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

pub(crate) fn invitation(server: Option<&ServerUrl>, &State { room, ref challenged, .. }: &State) -> Vec<String> {
    if let Some(who) = challenged {
        return vec![format!("{} has been challenged. Discard the game to take that back.", label(who))];
    }
    match server {
        None => vec![format!("To take a seat from another terminal: oxo play {room} --name NAME")],
        Some(server) => {
            let link = format!("Invitation: {}", server.invitation(room));
            let warning = format!(
                "This link works only on this machine. For others, start the server with --listen 0.0.0.0:{} and use \
                 the machine's address.",
                server.port()
            );
            [link].into_iter().chain(server.is_this_machine().then_some(warning)).collect()
        }
    }
}

/// "k7m2xq9d-1  ongoing    3×3    Alice vs Bob, Bob to move"
pub(crate) fn game_summary(game: &GameSummary) -> String {
    let name =
        |seat: Seat| game.seats.get(seat.index()).and_then(Option::as_ref).map_or("?", |it| it.who.name.as_str());
    let (status, detail) = match (game.status, game.turn, game.winner) {
        (Status::Waiting, ..) => ("waiting", "a seat is free".into()),
        (Status::Finished, _, Some(winner)) => ("completed", format!("{} won", name(winner))),
        (Status::Finished, ..) => ("completed", "drawn".into()),
        (_, None, _) => ("ongoing", "under way".into()),
        (Status::Paused, Some(turn), _) => ("paused", format!("{} to move", name(turn))),
        (Status::Playing, Some(turn), _) => ("ongoing", format!("{} to move", name(turn))),
    };
    let taken = Seat::all()
        .zip(&game.seats)
        .filter_map(|(seat, it)| Some(display_handle(it.as_ref()?, game.you.contains(&seat))));
    let players: Vec<_> = taken.map(|who| label(&who)).collect();
    format!("{}  {status:9}  {:5}  {}, {detail}", game.game, format!("{0}×{0}", game.size), players.join(" vs "))
}

/// Rounded down, so that it never shows more than there is.
pub(crate) fn duration(left: Duration) -> String {
    match left.as_secs() {
        seconds @ 3600.. => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
        seconds => format!("{}:{:02}", seconds / 60, seconds % 60),
    }
}

/// As one word for a shell.
pub(crate) fn shell_quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.into(), String::from)
}
