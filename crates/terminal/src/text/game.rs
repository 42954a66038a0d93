//! The text that describes a game as a whole: its rules, clocks, result, score and invitation.

use std::time::Duration;

use oxo_client::ServerUrl;
use oxo_protocol::{Clock, EndReason, HasRuleset, Rating, State, Status};
use unicode_width::UnicodeWidthStr;

use super::players::{label, name, seats};
use super::rulesets::{brief_settings, settings};
use crate::grid::Grid;

pub(crate) const DAY_MS: i64 = 24 * 60 * 60 * 1000;

/// A wait to claim that is longer than this has been extended, because the player was away when the game resumed.
const EXTENDED_CLAIM_WAIT: Duration = Duration::from_secs(60 * 60);

pub(crate) const WAITING_FOR_PLAYERS: &str = "Waiting for the other seats to be taken…";

pub(crate) const ROOM_FULL: &str =
    "Every seat is taken, so you are watching. If one is yours, start with the --name that took it.";

pub(crate) const NO_REVIEW_YET: &str = "A review is for when the game is over. You can ask for a hint.";

pub(crate) fn rules(state: &State) -> String {
    settings(&state.setup()) + &conditions(state)
}

/// Like [`rules`], but it names the game in brief if all the settings would take more than `width` columns.
pub(crate) fn rules_within(state: &State, width: usize) -> String {
    let whole = Some(rules(state)).filter(|whole| whole.width() <= width);
    whole.unwrap_or_else(|| brief_settings(&state.setup()) + &conditions(state))
}

fn conditions(state: &State) -> String {
    let rated = if state.rated { ", rated" } else { "" };
    format!("{rated}{}", if state.hints == Some(true) { ", hints allowed" } else { "" })
}

/// Whether the game has a variant or an opening rule.
pub(crate) fn has_special_rules(state: &State) -> bool {
    state.variant.variant.is_some() || state.variant.opening_rule.is_some()
}

/// The number of moves in the game's starting position.
pub(crate) fn start_length(state: &State) -> usize {
    state.variant.start.as_ref().map_or(state.setup_stones, Vec::len)
}

/// Whether a player has made a move. The moves of a starting position do not count.
pub(crate) fn has_anyone_moved(state: &State) -> bool {
    state.moves.len() > start_length(state)
}

/// Lists the moves of the game's starting position. `None` if it has none.
pub(crate) fn starting_position(state: &State) -> Option<String> {
    let grid = Grid::of(state);
    if state.setup_stones > 0 {
        return Some(format!("The game starts from {} stones that were set up.", state.setup_stones));
    }
    let cells = state.variant.start.as_ref()?.iter().filter_map(|&[row, col]| grid.coord(row, col));
    Some(format!("Starting position: {}.", Vec::from_iter(cells.map(|at| grid.cell_name(at))).join(" ")))
}

/// Formats a time control, such as "3+2" (minutes, plus seconds for each move) or "10 s a move".
pub(crate) fn time_control(clock: Clock) -> String {
    let (initial, increment) = (clock.initial_ms as f64 / 1000.0, clock.increment_ms as f64 / 1000.0);
    if clock.per_move && clock.initial_ms % DAY_MS == 0 {
        format!("{} {} a move", clock.initial_ms / DAY_MS, if clock.initial_ms == DAY_MS { "day" } else { "days" })
    } else if clock.per_move {
        format!("{initial} s a move")
    } else {
        format!("{}+{increment}", (initial / 0.6).round() / 100.0)
    }
}

/// Formats a time as `m:ss`, `h:mm:ss` or `2d 23h`. It rounds down, so that a clock never shows more time than is left.
pub(crate) fn duration(left: Duration) -> String {
    match left.as_secs() {
        seconds @ 86_400.. => format!("{}d {}h", seconds / 86_400, seconds / 3600 % 24),
        seconds @ 3600.. => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
        seconds => format!("{}:{:02}", seconds / 60, seconds % 60),
    }
}

pub(crate) fn ratings(state: &State, ratings: &[Option<Rating>]) -> String {
    let rated = seats(state).zip(ratings).filter_map(|(seat, it)| Some(format!("{} {}", name(state, seat), (*it)?)));
    let has_chosen = |seat| state.playable.chosen.iter().any(|chosen| chosen.seat == seat);
    let is_unplayed = seats(state).any(|seat| state.moves.iter().all(|mark| mark.seat != seat) && !has_chosen(seat));
    let is_unrated = state.status == Status::Finished && is_unplayed;
    let note = if is_unrated { " This game changes none, because not every player moved." } else { "" };
    format!("Ratings: {}.{note}", rated.collect::<Vec<_>>().join(", "))
}

/// Why the game cannot be claimed yet against the player to move, as a phrase to follow their name.
pub(crate) fn absence(wait_to_claim: Duration) -> &'static str {
    if wait_to_claim > EXTENDED_CLAIM_WAIT { "may not know that the game has resumed" } else { "is away" }
}

/// The warning for a player who leaves a game in progress, if somebody else could then claim it.
pub(crate) fn claim_warning(state: &State) -> Option<&'static str> {
    let is_opponent = |seat| !state.you.contains(&seat) && state.occupant(seat).is_some_and(|it| it.level.is_none());
    let allows_claims = state.clock.is_none_or(|clock| !clock.is_slow());
    (allows_claims && seats(state).any(is_opponent))
        .then_some("If you stay away on your turn, your opponent may claim the win.")
}

/// What the loser did, as a phrase to follow their name. `None` if the game ended in any other way.
pub(crate) fn loss_reason(reason: EndReason) -> Option<&'static str> {
    match reason {
        EndReason::Resigned => Some("resigned"),
        EndReason::Timeout => Some("ran out of time"),
        EndReason::Abandoned => Some("did not come back"),
        EndReason::NoShow => Some("did not show up"),
        EndReason::Illegal => Some("made an illegal move"),
        EndReason::Crashed => Some("crashed"),
        EndReason::Removed => Some("is out of the tournament"),
        _ => None,
    }
}

/// Describes how a finished game ended, in one or two sentences.
pub(crate) fn result(state: &State) -> Vec<String> {
    let Some(winner) = state.winner else {
        let sentence = match state.reason {
            Some(EndReason::Full) if state.moves.len() < Grid::of(state).cells().count() => {
                "No move is left. It's a draw."
            }
            Some(EndReason::Full) => "The board is full! It's a draw.",
            Some(EndReason::Blocked) => "Nobody can complete a line. It's a draw.",
            Some(EndReason::Agreed) => "The players agreed. It's a draw.",
            Some(EndReason::Discarded) => "The game was discarded.",
            Some(EndReason::Declined) => "The challenge was declined.",
            Some(EndReason::Cancelled) => "The game was called off, and has no result.",
            Some(EndReason::Abandoned) => "The game was abandoned and called off. Nobody wins.",
            Some(EndReason::NoShow) => "Neither player came. Nobody wins.",
            Some(_) => "The game ended with no winner.",
            None => "It's a draw.",
        };
        return vec![sentence.into()];
    };
    let loser = seats(state).find(|seat| *seat != winner && !state.retired.contains(seat));
    let is_losers_line =
        state.reason == Some(EndReason::Line) && state.moves.last().is_some_and(|it| it.seat != winner);
    let how = if is_losers_line { Some("completed a line") } else { state.reason.and_then(loss_reason) };
    let detail = state.detail.as_ref().map(|detail| format!(" [{detail}]")).unwrap_or_default();
    let cause = loser.zip(how).map(|(loser, how)| format!("{} {how}{detail}.", name(state, loser)));
    cause.into_iter().chain([format!("{} wins the game!", name(state, winner))]).collect()
}

/// How a finished game ended and who won, on one line.
pub fn result_text(state: &State) -> String {
    result(state).join(" ")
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
