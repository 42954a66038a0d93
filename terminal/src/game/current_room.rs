//! The room that the user is at: its state, its clocks as they run, and who is there.

use std::time::{Duration, Instant};

use oxo_client::Update;
use oxo_protocol::{
    AtSeq, Chat, Mute, Notice, Offer, OfferKind, Play, Presence, Replay, Reply, Request, Review, State, Status,
};
use oxo_rules::Seat;

use crate::text::{self, analysis};

/// Something that the user wants done in the room.
#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Intent {
    Move(i64, i64),
    Offer(OfferKind),
    /// Accepts or declines the oldest offer that waits for the user.
    Answer {
        accept: bool,
    },
    Hint,
    Review,
    Resign,
    Resume,
    Claim,
    Discard,
    Say(String),
    Mute(bool),
}

pub(crate) struct CurrentRoom {
    pub state: State,
    /// Whether the user came to play, and not just to look.
    pub came_to_play: bool,
    /// When the state's clocks were read.
    clocks_read_at: Instant,
    pub presence: Option<Presence>,
    claimable_at: Option<Instant>,
    /// When the connection was lost, until it is back.
    disconnected_at: Option<Instant>,
    /// Whether the chat from before the user came has been told, which a reconnection must not repeat.
    chat_log_shown: bool,
    /// The game whose ratings were last asked for, and its status then.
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

    /// Takes in an update, and returns what there is to tell the user about it.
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
            // Once a tournament's game is over, its players go on to the next.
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

    /// `None` for an answer when nothing is on offer.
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

    /// The request for a rated game's ratings, once as it starts and once as it ends.
    pub(crate) fn take_ratings_request(&mut self) -> Option<Request> {
        let State { rated, game, status, reason, .. } = self.state;
        let has_ratings =
            rated && matches!(status, Status::Playing | Status::Finished) && !reason.is_some_and(|it| it.is_void());
        let is_new = has_ratings && self.ratings_requested_for.replace((game, status)) != Some((game, status));
        is_new.then(|| Request::Ratings(Replay::new(self.state.game_id())))
    }

    /// Whether the user paused this game, so that coming back to it means to go on.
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

    /// Stands still without a connection, as only the server knows whether that time is charged.
    pub(crate) fn time_left(&self, seat: Seat) -> Option<Duration> {
        let is_running = self.state.status == Status::Playing && self.state.turn == Some(seat);
        let now = self.disconnected_at.unwrap_or_else(Instant::now);
        let used = if is_running { now.saturating_duration_since(self.clocks_read_at) } else { Duration::ZERO };
        Some(Duration::from_millis(*self.state.clocks.get(seat.index())?).saturating_sub(used))
    }

    /// How long until the user may claim against the player to move, if that one is gone.
    pub(crate) fn time_until_claim(&self) -> Option<Duration> {
        let concerns_user = !self.state.you.is_empty() && !self.state.is_your_turn();
        self.claimable_at.filter(|_| concerns_user).map(|time| time.saturating_duration_since(Instant::now()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_connection_does_not_wind_the_clock_back() {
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
