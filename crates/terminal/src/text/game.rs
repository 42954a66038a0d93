//! The text that describes a game as a whole: its rules, clocks, result, score and invitation.

use std::time::Duration;

use oxo_client::ServerUrl;
use oxo_protocol::{Clock, EndReason, GameSummary, Rating, State, Status};
use oxo_rules::Seat;

use super::players::{display_handle, label, name, seats};

pub(crate) const WAITING_FOR_PLAYERS: &str = "Waiting for the other seats to be taken…";

pub(crate) const ROOM_FULL: &str =
    "Every seat is taken, so you are watching. If one is yours, start with the --name that took it.";

pub(crate) const NO_REVIEW_YET: &str = "A review is for when the game is over. You can ask for a hint.";

/// Describes a board, such as "15×15, 5 in a row".
pub(crate) fn board(size: u8, k: u8, exact: bool) -> String {
    format!("{size}×{size}, {}{k} in a row", if exact { "exactly " } else { "" })
}

pub(crate) fn rules(state: &State) -> String {
    board(state.size, state.k, state.exact) + if state.rated { ", rated" } else { "" }
}

/// Formats a time control, such as "3+2" (minutes, plus seconds for each move) or "10 s a move".
pub(crate) fn time_control(clock: Clock) -> String {
    let (initial, increment) = (clock.initial_ms as f64 / 1000.0, clock.increment_ms as f64 / 1000.0);
    if clock.per_move {
        format!("{initial} s a move")
    } else {
        format!("{}+{increment}", (initial / 0.6).round() / 100.0)
    }
}

/// Formats a time as `m:ss` or `h:mm:ss`. It rounds down, so that a clock never shows more time than is left.
pub(crate) fn duration(left: Duration) -> String {
    match left.as_secs() {
        seconds @ 3600.. => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
        seconds => format!("{}:{:02}", seconds / 60, seconds % 60),
    }
}

pub(crate) fn ratings(state: &State, ratings: &[Option<Rating>]) -> String {
    let rated = seats(state).zip(ratings).filter_map(|(seat, it)| Some(format!("{} {}", name(state, seat), (*it)?)));
    format!("Ratings: {}.", rated.collect::<Vec<_>>().join(", "))
}

/// What the loser did, as a phrase to follow their name. `None` if the game ended in any other way.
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

/// Describes how a finished game ended, in one or two sentences.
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

/// Formats the room's score, such as "Score: Alice 2, Bob 1, drawn 0."
pub(crate) fn score(state: &State) -> String {
    let wins: Vec<_> =
        seats(state).zip(&state.score).map(|(seat, wins)| format!("{} {wins}", name(state, seat))).collect();
    format!("Score: {}, drawn {}.", wins.join(", "), state.draws)
}

/// Explains how the free seats of a waiting room get filled. `server` is `None` for an offline game.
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

/// Formats one row of a list of games, such as "k7m2xq9d-1  ongoing    3×3    Alice vs Bob, Bob to move".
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
