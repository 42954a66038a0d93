//! The room that the user is in: its state, its clocks, and who is connected.

use std::time::{Duration, Instant};

use oxo_client::Update;
use oxo_protocol::{
    BarredOffer, EndReason, Event, Join, Notice, OfferKind, OpenOffer, Presence, Replay, Reply, Request, State, Status,
};
use oxo_rules::{Coord, Seat};
use tokio::sync::watch;

use super::chat_history::ChatHistory;
use crate::grid::Grid;
use crate::text::{self, analysis};

/// The client's view of one room, which [`Self::apply`] keeps up to date.
pub(crate) struct CurrentRoom {
    pub state: State,
    /// Whether the user entered to play. It is false if they chose to watch, even in a room where they have a seat.
    pub came_to_play: bool,
    /// Whether the server has been told that the user cannot see the room.
    pub is_hidden: bool,
    pub is_muted: bool,
    pub presence: Option<Presence>,
    /// When `state` arrived. A running clock counts down from this moment.
    clocks_read_at: Instant,
    /// When the connection was lost, until a fresh state arrives. Only the server knows what is charged after this.
    clocks_uncertain_since: Option<Instant>,
    /// When the game can be claimed against the player to move, if that player is away.
    claimable_at: Option<Instant>,
    is_connected: bool,
    chat: ChatHistory,
    /// The game number and the status for which ratings were last requested.
    ratings_requested_for: Option<(u32, Status)>,
    /// Whether something has happened for which the bell has yet to ring.
    is_bell_due: bool,
    /// Publishes [`Self::is_in_play`].
    in_play: watch::Sender<bool>,
}

/// Keeping the room up to date.
impl CurrentRoom {
    pub(crate) fn new(state: State) -> Self {
        Self {
            in_play: watch::Sender::new(is_in_play(&state)),
            state,
            came_to_play: true,
            is_hidden: false,
            is_muted: false,
            presence: None,
            clocks_read_at: Instant::now(),
            clocks_uncertain_since: None,
            claimable_at: None,
            is_connected: true,
            chat: ChatHistory::default(),
            ratings_requested_for: None,
            is_bell_due: false,
        }
    }

    /// Applies an update from the connection, and returns the messages to show for it.
    pub(crate) fn apply(&mut self, update: &Update) -> Vec<String> {
        match update {
            Update::Room { state, .. } if is_placing_start(state) => Vec::new(),
            Update::Room { state, event } if state.room == self.state.room && state.seq >= self.state.seq => {
                self.apply_state(state, event.as_ref())
            }
            Update::Notice(notice) => self.apply_notice(notice),
            Update::Reply { outcome: Ok(Reply::Hint(hint)), .. } => vec![analysis::hint(*hint, Grid::of(&self.state))],
            Update::Reply { outcome: Ok(Reply::Ratings { ratings, .. }), .. } => {
                vec![text::ratings(&self.state, ratings)]
            }
            Update::Offline => {
                self.is_connected = false;
                self.clocks_uncertain_since.get_or_insert_with(Instant::now);
                vec![text::RECONNECTING.into()]
            }
            Update::Online => {
                self.is_connected = true;
                vec![text::RECONNECTED.into()]
            }
            _ => Vec::new(),
        }
    }

    fn apply_state(&mut self, state: &State, event: Option<&Event>) -> Vec<String> {
        let before = std::mem::replace(&mut self.state, state.clone());
        (self.clocks_read_at, self.clocks_uncertain_since) = (Instant::now(), None);
        self.came_to_play |= before.you.len() < state.you.len();
        self.is_bell_due |= needs_user(&before, state);
        self.in_play.send_replace(is_in_play(state));
        // The last move of a starting position stands for all the events since the game began.
        match event.filter(|event| !matches!(event, Event::Moved { .. }) || text::has_anyone_moved(state)) {
            Some(event) => {
                let lapsed = text::lapsed_offers(event, &before, state);
                text::event(event, &before, state).into_iter().chain(lapsed).collect()
            }
            None => text::state_changes(&before, state),
        }
    }

    /// Applies a notice about this room. Those about the user's other games are left to the `Notifier`.
    fn apply_notice(&mut self, notice: &Notice) -> Vec<String> {
        match *notice {
            // The players of a finished tournament game leave for their next one, which is not worth reporting.
            Notice::Presence(_) if self.state.tournament.is_some() && self.state.reason.is_some() => Vec::new(),
            Notice::Presence(ref presence) => {
                self.claimable_at = presence.claim_in_ms.map(|ms| Instant::now() + Duration::from_millis(ms));
                let before = self.presence.replace(presence.clone());
                text::presence_changes(before.as_ref(), presence, &self.state)
            }
            Notice::Hinted { seat, row, col, choice, .. } if !self.state.you.contains(&seat) => {
                vec![analysis::hint_given(&self.state, seat, Coord { row, col }, choice)]
            }
            Notice::Chat(ref line) => {
                self.chat.add(line);
                vec![text::chat(line)]
            }
            Notice::ChatLog { ref lines, .. } if !self.is_muted => {
                self.chat.add_missed(lines).into_iter().map(text::chat).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Returns a request for the players' ratings, once when a rated game starts and once when it ends.
    pub(crate) fn take_ratings_request(&mut self) -> Option<Request> {
        let State { rated, game, status, reason, .. } = self.state;
        let has_ratings =
            rated && matches!(status, Status::Playing | Status::Finished) && !reason.is_some_and(|it| it.is_void());
        let is_new = has_ratings && self.ratings_requested_for.replace((game, status)) != Some((game, status));
        is_new.then(|| Request::Ratings(Replay::new(self.state.game_id())))
    }

    /// Returns a request that tells the server whether the user can see the room, if that has changed. A game that
    /// starts or resumes while they cannot see it waits for them. One that is already running does not.
    pub(crate) fn take_visibility_request(&mut self, is_in_view: bool) -> Option<Request> {
        let is_hidden = !is_in_view && (self.is_hidden || self.state.status != Status::Playing);
        if self.state.you.is_empty() || std::mem::replace(&mut self.is_hidden, is_hidden) == is_hidden {
            return None;
        }
        let mut join = Join::new(self.state.room, None);
        join.hidden = is_hidden;
        Some(Request::Join(join))
    }

    /// Whether to ring the bell. It is true once for each change that needs the user.
    pub(crate) fn take_bell(&mut self) -> bool {
        std::mem::take(&mut self.is_bell_due)
    }
}

/// What the user can do.
impl CurrentRoom {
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

    /// Whether the game is running, and the user has a seat that has not dropped out of it.
    pub(crate) fn is_in_play(&self) -> bool {
        is_in_play(&self.state)
    }

    /// Follows [`Self::is_in_play`], for code that has handed the room over to a client.
    pub(crate) fn follow_in_play(&self) -> watch::Receiver<bool> {
        self.in_play.subscribe()
    }

    /// Whether the user is watching a room that has a seat for them.
    pub(crate) fn can_take_seat(&self) -> bool {
        self.state.you.is_empty() && self.state.status == Status::Waiting && self.state.challenged.is_none()
    }

    /// The user's latest offer that is still open.
    pub(crate) fn own_offer(&self) -> Option<&OpenOffer> {
        self.state.offers.iter().rfind(|offer| self.state.you.contains(&offer.seat))
    }

    /// Whether to suggest this kind of offer. It is false if the room's rules or earlier offers forbid it.
    pub(crate) fn may_offer(&self, what: OfferKind) -> bool {
        let state = &self.state;
        let is_barred = state.you.iter().any(|&seat| state.barred.contains(&BarredOffer::new(seat, what)));
        let is_open = state.offers.iter().any(|offer| offer.what == what && state.you.contains(&offer.seat));
        let is_allowed = match what {
            OfferKind::Draw => self.is_in_play(),
            _ if state.tournament.is_some() => false,
            OfferKind::Rematch => state.status == Status::Finished && !state.reason.is_some_and(EndReason::is_void),
            OfferKind::Undo if text::start_length(state) > 0 && !text::has_anyone_moved(state) => false,
            OfferKind::Undo => self.is_in_play() && !state.rated,
            _ => self.is_in_play(),
        };
        is_allowed && !is_barred && !is_open && !state.closed && !state.you.is_empty()
    }

    /// How long until the user may claim the game against the player to move, if that player is away.
    pub(crate) fn time_until_claim(&self) -> Option<Duration> {
        let concerns_user = self.is_in_play() && !self.state.is_your_turn();
        self.claimable_at.filter(|_| concerns_user).map(|time| time.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.is_connected
    }
}

/// The clocks.
impl CurrentRoom {
    /// The time on a seat's clock, or `None` if the game has no clock. It does not count down while it is held or
    /// uncertain.
    pub(crate) fn time_left(&self, seat: Seat) -> Option<Duration> {
        let is_running =
            self.state.status == Status::Playing && self.state.turn == Some(seat) && !self.is_clock_held(seat);
        let used = if is_running { self.time_since_clocks_were_read() } else { Duration::ZERO };
        Some(Duration::from_millis(*self.state.clocks.get(seat.index())?).saturating_sub(used))
    }

    /// Whether the seat's clock waits for a player who has not seen the game, or whom the server has cut off.
    pub(crate) fn is_clock_held(&self, seat: Seat) -> bool {
        self.state.turn == Some(seat) && self.state.clock_waits_ms.is_some()
    }

    /// For how much longer, at most, the clock of the seat to move is held. `None` if it is not held.
    pub(crate) fn hold_left(&self) -> Option<Duration> {
        Some(Duration::from_millis(self.state.clock_waits_ms?).saturating_sub(self.time_since_clocks_were_read()))
    }

    /// Whether the server's clocks may differ from these, because the connection was lost while the game was running.
    pub(crate) fn are_clocks_uncertain(&self) -> bool {
        self.clocks_uncertain_since.is_some() && self.state.status == Status::Playing
    }

    fn time_since_clocks_were_read(&self) -> Duration {
        self.clocks_uncertain_since.unwrap_or_else(Instant::now).saturating_duration_since(self.clocks_read_at)
    }
}

/// Whether the server is still sending the moves of the starting position. The user is shown only the result.
fn is_placing_start(state: &State) -> bool {
    state.status == Status::Playing && state.moves.len() < text::start_length(state)
}

fn is_in_play(state: &State) -> bool {
    state.status == Status::Playing && state.you.iter().any(|seat| !state.retired.contains(seat))
}

/// Whether a change needs a player who may be looking elsewhere: their turn has come, they have an offer to answer, or
/// their game has started, resumed or ended. People who share one screen are looking at it already.
fn needs_user(before: &State, state: &State) -> bool {
    let is_new_turn = state.is_your_turn() && (!before.is_your_turn() || before.moves.len() + 1 < state.moves.len());
    let is_new_status = before.status != state.status && matches!(state.status, Status::Playing | Status::Finished);
    let has_new_offer = state.offers_to_you().count() > before.offers_to_you().count();
    !state.you.is_empty() && !state.is_at_one_screen() && (is_new_turn || is_new_status || has_new_offer)
}

#[cfg(test)]
mod tests;
