//! What the store keeps about a room beside its log, so that lists and reminders need no replay.

use oxo_protocol::{EndReason, Status};
use oxo_rules::{Seat, SeatSet};
use serde::{Deserialize, Serialize};

use super::event::Ending;
use super::{Event, Phase, Room, Sitter};
use crate::uptime::Uptime;

/// What a room waits for. Written with every append.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Standing {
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
    pub listed: bool,
    pub seats: Vec<Option<Sitter>>,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Waiting,
    Playing,
    Paused,
    Finished { winner: Option<Seat>, why: Ending },
}

impl Room {
    pub(crate) fn standing(&self) -> Standing {
        let to_move = self.running_turn().into_iter().collect();
        let due = self.round.offers.all().iter().fold(to_move, |due: SeatSet, offer| due | offer.awaiting);
        Standing { turn: self.turn(), due, deadline: self.next_deadline() }
    }

    pub(crate) fn listing(&self) -> Listing {
        let stage = match self.round.phase {
            Phase::Waiting => Stage::Waiting,
            Phase::Playing => Stage::Playing,
            Phase::Paused { .. } => Stage::Paused,
            Phase::Finished { winner, why } => Stage::Finished { winner, why },
        };
        let (settings, seats) = (&self.settings, self.seats.clone());
        Listing { number: self.round.number, size: settings.size, k: settings.k, listed: settings.listed, seats, stage }
    }
}

impl Event {
    /// False for the events of ordinary play, which then cost the store nothing but their own row.
    pub(crate) fn bears_on_listing(&self) -> bool {
        !matches!(self, Self::Moved { .. } | Self::Redone | Self::Undone { .. })
    }
}

impl Listing {
    pub(crate) fn status(&self) -> Status {
        match self.stage {
            Stage::Waiting => Status::Waiting,
            Stage::Playing => Status::Playing,
            Stage::Paused => Status::Paused,
            Stage::Finished { .. } => Status::Finished,
        }
    }

    /// The winner and the reason, once the game is over.
    pub(crate) fn result(&self) -> Option<(Option<Seat>, EndReason)> {
        let Stage::Finished { winner, why } = self.stage else { return None };
        Some((winner, why.into()))
    }

    /// Whether the game belongs in no list: it was discarded, or every person has left before it began.
    pub(crate) fn is_void(&self) -> bool {
        matches!(self.stage, Stage::Finished { why: Ending::Discarded, .. })
            || self.seats.iter().flatten().all(|sitter| sitter.computer)
    }
}
