//! What the store keeps about a room beside its log, so that lists and reminders need no replay.

use oxo_protocol::{PlayerId, Status, TournamentId};
use oxo_rules::{Preset, Rules, Seat, SeatSet};
use serde::{Deserialize, Serialize};

use super::event::Settings;
use super::{Ending, Event, Phase, PlayerKind, Room, SeatHolder, TimeControl};
use crate::common::uptime::Uptime;

/// What a room waits for. Written with every append.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct WaitingFor {
    pub turn: Option<Seat>,
    /// The seats that owe a move or an answer.
    pub due: SeatSet,
    pub deadline: Option<Uptime>,
}

/// A game as lists show it. It is stored, so the note on [`Event`] holds here too.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct Listing {
    pub number: u32,
    pub size: u8,
    pub k: u8,
    pub exact: bool,
    pub clock: Option<TimeControl>,
    pub listed: bool,
    pub rated: bool,
    pub challenged: Option<PlayerId>,
    pub tournament: Option<TournamentId>,
    pub seats: Vec<Option<SeatHolder>>,
    #[serde(rename = "stage")]
    status: StoredStatus,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredStatus {
    Waiting,
    Playing,
    Paused,
    Finished { winner: Option<Seat>, why: Ending },
}

/// The public list that a game is in. The numbers are stored.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum LobbyList {
    Open = 0,
    Live = 1,
    Recent = 2,
}

impl Room {
    pub(crate) fn waiting_for(&self) -> WaitingFor {
        let to_move = self.running_turn().into_iter().collect();
        let due = self.current.offers.pending().iter().fold(to_move, |due: SeatSet, offer| due | offer.awaiting);
        WaitingFor { turn: self.turn(), due, deadline: self.next_deadline() }
    }

    /// The players who owe a move or an answer.
    pub(crate) fn players_to_act(&self) -> impl Iterator<Item = PlayerId> {
        let due = self.waiting_for().due;
        let is_first = move |seat: Seat| (self.seats_of_holder(seat) & due).first() == Some(seat);
        self.seat_holders().filter(move |&(seat, _)| is_first(seat)).map(|(_, holder)| holder.player)
    }

    pub(crate) fn listing(&self) -> Listing {
        let status = match self.current.phase {
            Phase::Waiting => StoredStatus::Waiting,
            Phase::Playing => StoredStatus::Playing,
            Phase::Paused { .. } => StoredStatus::Paused,
            Phase::Finished { winner, why } => StoredStatus::Finished { winner, why },
        };
        let Settings { size, k, exact, clock, listed, rated, challenged, tournament, .. } = self.settings;
        let (number, seats, listed) = (self.current.number, self.seats.clone(), listed && !self.is_closed);
        Listing { number, size, k, exact, clock, listed, rated, challenged, tournament, seats, status }
    }

    /// Whether it holds no game worth keeping: its first has not begun, was called off, or has had no move from its one player.
    pub(crate) fn is_disposable(&self) -> bool {
        let people = self.seats_where(|holder| holder.kind != PlayerKind::Computer);
        let is_untouched = self.status() == Status::Playing
            && self.is_early_solo_game()
            && (self.seats_that_moved() & people).is_empty();
        let is_first = self.current.number == 1 && self.settings.tournament.is_none();
        is_first && (self.status() == Status::Waiting || self.listing().is_void() || is_untouched)
    }

    /// Whether a move may just have changed [`is_disposable`](Self::is_spare).
    pub(crate) fn is_early_solo_game(&self) -> bool {
        let mut players =
            self.seat_holders().filter(|(_, it)| it.kind != PlayerKind::Computer).map(|(_, it)| it.player);
        self.current.game.moves().len() <= self.seats.len()
            && players.next().is_some_and(|one| players.all(|it| it == one))
    }

    /// Whether the lobby would show the game, if a player were there.
    pub(crate) fn belongs_in_lobby(&self) -> bool {
        self.settings.listed && self.status() != Status::Finished
    }
}

impl Event {
    /// False for the events of ordinary play, which then cost the store nothing but their own row.
    pub(crate) fn changes_listing(&self) -> bool {
        !matches!(self, Self::Moved { .. } | Self::Redone | Self::Undone { .. })
    }
}

impl Listing {
    pub(crate) fn status(&self) -> Status {
        match self.status {
            StoredStatus::Waiting => Status::Waiting,
            StoredStatus::Playing => Status::Playing,
            StoredStatus::Paused => Status::Paused,
            StoredStatus::Finished { .. } => Status::Finished,
        }
    }

    /// The winner and the reason, once the game is over.
    pub(crate) fn result(&self) -> Option<(Option<Seat>, Ending)> {
        let StoredStatus::Finished { winner, why } = self.status else { return None };
        Some((winner, why))
    }

    /// Whether the game belongs in no list: it was called off, or every person has left before it began.
    pub(crate) fn is_void(&self) -> bool {
        self.result().is_some_and(|(_, why)| why.is_void())
            || self.seats.iter().flatten().all(|holder| holder.kind == PlayerKind::Computer)
    }

    pub(crate) fn lobby_list(&self) -> Option<LobbyList> {
        match self.status {
            _ if !self.listed || self.is_void() => None,
            StoredStatus::Waiting => self.challenged.is_none().then_some(LobbyList::Open),
            StoredStatus::Playing | StoredStatus::Paused => Some(LobbyList::Live),
            StoredStatus::Finished { .. } => Some(LobbyList::Recent),
        }
    }

    /// The board that a rated game is rated on.
    pub(crate) fn rated_on(&self) -> Option<Preset> {
        let rules = Rules::new(self.size.into(), self.k.into(), self.seats.len() as i64).ok()?;
        Preset::of(rules).filter(|_| self.rated)
    }

    /// Whether its players must do without the engine's help just now.
    pub(crate) fn is_competitive(&self) -> bool {
        (self.rated || self.tournament.is_some()) && matches!(self.status, StoredStatus::Playing | StoredStatus::Paused)
    }
}
