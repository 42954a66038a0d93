//! Projections of a room: derived data that the store keeps beside the log, so that lists, reminders and deadlines can
//! be queried without a replay.

use oxo_protocol::{Detail, PlayerId, Status, TournamentId};
use oxo_rules::{Preset, Rules, Ruleset, Seat, SeatSet};
use serde::{Deserialize, Serialize};

use super::event::Settings;
use super::{Ending, Event, Phase, PlayerKind, Room, SeatHolder, TimeControl, stored_ruleset};
use crate::common::uptime::Uptime;

/// Whose action a room is waiting for, and until when. It is stored with every append.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct WaitingFor {
    pub turn: Option<Seat>,
    /// The seats that owe a move or an answer to an offer.
    pub due: SeatSet,
    /// See [`Room::next_deadline`].
    pub deadline: Option<Uptime>,
}

/// The summary of one game that lists show. It is stored as JSON, so like [`Event`] it must stay readable forever.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct Listing {
    pub number: u32,
    pub size: u8,
    pub k: u8,
    exact: bool,
    /// See [`stored_ruleset`].
    #[serde(default, rename = "ruleset", skip_serializing_if = "Option::is_none")]
    whole_ruleset: Option<Ruleset>,
    pub clock: Option<TimeControl>,
    pub listed: bool,
    pub rated: bool,
    pub challenged: Option<PlayerId>,
    pub tournament: Option<TournamentId>,
    pub seats: Vec<Option<SeatHolder>>,
    #[serde(rename = "stage")]
    status: StoredStatus,
    /// If a bot forfeited the game by a fault, what it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Detail>,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredStatus {
    Waiting,
    Playing,
    Paused,
    Finished { winner: Option<Seat>, why: Ending },
}

/// The list of the lobby that a game appears in. The numbers are stored, in the column `games.shelf`.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum LobbyList {
    /// Games that have a free seat.
    Open = 0,
    /// Games that are under way.
    Live = 1,
    /// Games that are finished.
    Recent = 2,
}

impl Room {
    pub(crate) fn waiting_for(&self) -> WaitingFor {
        let to_move = self.running_turn().into_iter().collect();
        let due = self.current.offers.pending().iter().fold(to_move, |due: SeatSet, offer| due | offer.awaiting);
        WaitingFor { turn: self.turn(), due, deadline: self.next_deadline() }
    }

    /// The players who owe a move or an answer to an offer, each listed once.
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
        let (whole_ruleset, detail) = (self.settings.whole_ruleset.clone(), self.current.detail.clone());
        Listing {
            number,
            size,
            k,
            exact,
            whole_ruleset,
            clock,
            listed,
            rated,
            challenged,
            tournament,
            seats,
            status,
            detail,
        }
    }

    /// Whether the room holds nothing worth keeping, so that it may expire. That is so if its first game has not
    /// started, was called off, or has a single player who has not moved. A tournament's room is always kept.
    pub(crate) fn is_disposable(&self) -> bool {
        let people = self.seats_where(|holder| holder.kind != PlayerKind::Computer);
        let is_untouched = self.status() == Status::Playing
            && self.is_early_solo_game()
            && (self.seats_that_moved() & people).is_empty();
        let is_first = self.current.number == 1 && self.settings.tournament.is_none();
        is_first && (self.status() == Status::Waiting || self.listing().is_void() || is_untouched)
    }

    /// Whether one player has the room to themselves or plays the computer, and has moved at most once. Only then can
    /// a move change [`is_disposable`](Self::is_disposable).
    pub(crate) fn is_early_solo_game(&self) -> bool {
        let mut players =
            self.seat_holders().filter(|(_, it)| it.kind != PlayerKind::Computer).map(|(_, it)| it.player);
        players.next().is_some_and(|one| players.all(|it| it == one)) && {
            let is_by_person = |(seat, _): &(Seat, _)| self.seats_that_can_be_absent().contains(*seat);
            self.own_actions().filter(is_by_person).nth(1).is_none()
        }
    }

    /// Whether the lobby should show the game as open or live, as long as one of its players is connected.
    pub(crate) fn belongs_in_lobby(&self) -> bool {
        self.settings.listed && self.status() != Status::Finished
    }
}

impl Event {
    /// Whether the [`Listing`] must be stored again. Moves and offers do not need that, which keeps them cheap to store.
    pub(crate) fn changes_listing(&self) -> bool {
        let is_move = matches!(self, Self::Moved { .. } | Self::Chose { .. } | Self::Redone | Self::Undone { .. });
        let is_offer = matches!(
            self,
            Self::Offered { .. } | Self::Accepted { .. } | Self::Declined { .. } | Self::Withdrawn { .. }
        );
        !is_move && !is_offer
    }

    /// Whether it makes a new game, or changes who is in the present one.
    pub(crate) fn changes_players(&self) -> bool {
        matches!(self, Self::Created(_) | Self::Joined { .. } | Self::Left { .. } | Self::Started { .. })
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

    /// Whether the game is left out of every list, because it was called off or all its players left before it started.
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

    /// The game's ruleset, without its rule for early draws. It is `None` only if the listing is damaged.
    pub(crate) fn ruleset(&self) -> Option<Ruleset> {
        let basic = Rules::new(self.size.into(), self.k.into(), self.seats.len() as i64);
        stored_ruleset::read(basic.map(|rules| rules.with_exact(self.exact)), self.whole_ruleset.as_ref()).ok()
    }

    /// The player who moves first, if seat 0 did in the room's first game. It always does in a quick match.
    pub(crate) fn usual_starter(&self) -> Option<PlayerId> {
        let seat = (self.number as usize).checked_sub(1)?.checked_rem(self.seats.len())?;
        Some(self.seats[seat].as_ref()?.player)
    }

    /// The preset whose ratings apply, if the game is rated.
    pub(crate) fn rated_on(&self) -> Option<Preset> {
        self.rated.then(|| Preset::of_ruleset(&self.ruleset()?))?
    }

    /// Whether this is a rated or tournament game under way. Its players are denied the engine's help meanwhile.
    pub(crate) fn is_competitive(&self) -> bool {
        (self.rated || self.tournament.is_some()) && matches!(self.status, StoredStatus::Playing | StoredStatus::Paused)
    }
}
