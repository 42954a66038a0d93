//! The room that the user is in: its state, its running clocks, and who is connected.

use std::time::{Duration, Instant};

use oxo_client::Update;
use oxo_protocol::{
    AtSeq, Chat, Mute, Notice, Offer, OfferKind, Play, Presence, Replay, Reply, Request, Review, State, Status,
};
use oxo_rules::Seat;

use crate::text::{self, analysis};

/// Something that the user wants to do in the room. [`CurrentRoom::request_for`] turns it into a request.
#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Intent {
    /// Plays at this row and column.
    Move(i64, i64),
    Offer(OfferKind),
    /// Accepts or declines the oldest offer that is waiting for the user.
    Answer {
        accept: bool,
    },
    Hint,
    Review,
    Resign,
    Resume,
    /// Makes the player to move forfeit, once they have been disconnected for too long.
    Claim,
    /// Ends a game that no other person has a seat in, and removes it from every list.
    Discard,
    Say(String),
    Mute(bool),
}

/// The client's view of one room, which [`Self::apply`] keeps up to date.
pub(crate) struct CurrentRoom {
    pub state: State,
    /// Whether the user entered to play. It is false if they chose to watch, even in a room where they have a seat.
    pub came_to_play: bool,
    /// When `state` arrived. A running clock counts down from this moment.
    clocks_read_at: Instant,
    pub presence: Option<Presence>,
    /// When the game can be claimed against the player to move, if that player is disconnected.
    claimable_at: Option<Instant>,
    /// When the connection was lost. `None` while it is up.
    disconnected_at: Option<Instant>,
    /// Whether any chat has been shown. The server sends the log again after a reconnect, and it must not be repeated.
    chat_log_shown: bool,
    /// The game number and the status for which ratings were last requested.
    ratings_requested_for: Option<(u32, Status)>,
}

impl CurrentRoom {
    pub(crate) fn new(state: State) -> Self {
        Self {
            state,
            came_to_play: true,
            clocks_read_at: Instant::now(),
            presence: None,
            claimable_at: None,
            disconnected_at: None,
            chat_log_shown: false,
            ratings_requested_for: None,
        }
    }

    /// Applies an update from the connection, and returns the messages to show for it.
    pub(crate) fn apply(&mut self, update: &Update) -> Vec<String> {
        match update {
            Update::Room { state, event } if state.room == self.state.room && state.seq >= self.state.seq => {
                let before = std::mem::replace(&mut self.state, (**state).clone());
                self.clocks_read_at = Instant::now();
                match event {
                    Some(event) => text::event(event, &before, state).into_iter().collect(),
                    None => text::missed_events(&before, state),
                }
            }
            // The players of a finished tournament game leave for their next one, which is not worth reporting.
            Update::Notice(Notice::Presence(_)) if self.state.tournament.is_some() && self.state.reason.is_some() => {
                Vec::new()
            }
            Update::Notice(Notice::Presence(presence)) => {
                self.claimable_at = presence.claim_in_ms.map(|ms| Instant::now() + Duration::from_millis(ms));
                let before = self.presence.replace(presence.clone());
                text::presence_changes(before.as_ref(), presence, &self.state)
            }
            Update::Reply { outcome: Ok(Reply::Hint(hint)), .. } => vec![analysis::hint(*hint)],
            Update::Reply { outcome: Ok(Reply::Ratings { ratings, .. }), .. } => {
                vec![text::ratings(&self.state, ratings)]
            }
            Update::Notice(Notice::Chat(line)) => {
                self.chat_log_shown = true;
                vec![text::chat(line)]
            }
            Update::Notice(Notice::ChatLog { lines, .. }) if !self.chat_log_shown => {
                self.chat_log_shown = true;
                lines.iter().map(text::chat).collect()
            }
            Update::Offline | Update::Online => {
                self.disconnected_at =
                    (*update == Update::Offline).then(|| self.disconnected_at.unwrap_or_else(Instant::now));
                vec![if self.is_connected() { text::RECONNECTED } else { text::RECONNECTING }.into()]
            }
            _ => Vec::new(),
        }
    }

    /// The request that carries out `intent`. `None` if it is an answer and there is no offer to answer.
    pub(crate) fn request_for(&self, intent: Intent) -> Option<Request> {
        let (room, seq) = (self.state.room, self.state.seq);
        Some(match intent {
            Intent::Move(row, col) => Request::Move(Play::new(room, seq, row, col)),
            Intent::Offer(what) => Request::Offer(Offer::new(room, seq, what)),
            Intent::Answer { accept } => {
                let offer = Offer::new(room, seq, self.state.offers_to_you().next()?.what);
                if accept { Request::Accept(offer) } else { Request::Decline(offer) }
            }
            Intent::Hint => Request::Hint(AtSeq::new(room, seq)),
            Intent::Review => Request::Review(Review::of(&self.state)),
            Intent::Resign => Request::Resign(AtSeq::new(room, seq)),
            Intent::Resume => Request::Resume(AtSeq::new(room, seq)),
            Intent::Claim => Request::Claim(AtSeq::new(room, seq)),
            Intent::Discard => Request::Discard(AtSeq::new(room, seq)),
            Intent::Say(text) => Request::Chat(Chat::new(room, text)),
            Intent::Mute(muted) => Request::Mute(Mute::new(room, muted)),
        })
    }

    /// Returns a request for the players' ratings, once when a rated game starts and once when it ends.
    pub(crate) fn take_ratings_request(&mut self) -> Option<Request> {
        let State { rated, game, status, reason, .. } = self.state;
        let has_ratings =
            rated && matches!(status, Status::Playing | Status::Finished) && !reason.is_some_and(|it| it.is_void());
        let is_new = has_ratings && self.ratings_requested_for.replace((game, status)) != Some((game, status));
        is_new.then(|| Request::Ratings(Replay::new(self.state.game_id())))
    }

    /// Whether to resume the game on entering, because the user paused it and has come back to play.
    pub(crate) fn should_resume(&self) -> bool {
        self.came_to_play
            && self.state.status == Status::Paused
            && self.state.turn.is_some_and(|seat| self.state.you.contains(&seat))
    }

    /// Whether the user has a seat in a game that is not over.
    pub(crate) fn has_unfinished_game(&self) -> bool {
        !self.state.you.is_empty() && self.state.status != Status::Finished
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.disconnected_at.is_none()
    }

    /// The time on a seat's clock, or `None` if the game has no clock. It stops counting down while the client is
    /// disconnected, because only the server knows whether that time is charged.
    pub(crate) fn time_left(&self, seat: Seat) -> Option<Duration> {
        let is_running = self.state.status == Status::Playing && self.state.turn == Some(seat);
        let now = self.disconnected_at.unwrap_or_else(Instant::now);
        let used = if is_running { now.saturating_duration_since(self.clocks_read_at) } else { Duration::ZERO };
        Some(Duration::from_millis(*self.state.clocks.get(seat.index())?).saturating_sub(used))
    }

    /// How long until the user may claim the game against the player to move, if that player is disconnected.
    pub(crate) fn time_until_claim(&self) -> Option<Duration> {
        let concerns_user = !self.state.you.is_empty() && !self.state.is_your_turn();
        self.claimable_at.filter(|_| concerns_user).map(|time| time.saturating_duration_since(Instant::now()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_connection_stops_the_clock_without_restoring_used_time() {
        let state = serde_json::json!({"room": "k7m2xq9d", "seq": 9, "game": 1, "you": [0], "size": 3, "k": 3,
            "status": "playing", "seats": [null, null], "moves": [], "turn": 0, "clocks": [60_000, 60_000]});
        let mut room = CurrentRoom::new(serde_json::from_value(state).unwrap());
        room.clocks_read_at -= Duration::from_secs(20);
        room.apply(&Update::Offline);
        let left = || room.time_left(room.state.turn.unwrap()).unwrap();
        assert!(left() <= Duration::from_secs(40));
        assert_eq!(left(), left());
    }
}
