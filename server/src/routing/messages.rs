//! The messages that each kind of actor takes.
//!
//! The `...Request` types go between nodes as JSON. Two releases meet in a rolling upgrade, so their spelling is fixed.

use std::sync::Arc;

use oxo_protocol::{
    BotFault, Follow, Handle, Play, Refusal, Request, RoomId, Seek, SeekGroup, Seq, Stay, VariantFields,
};
use serde::{Deserialize, Serialize};

use crate::common::format::Format;
use crate::domain::room::{Action, Adjudication};
use crate::domain::tournament;
use crate::outbound::{Responder, SocketHandle};
use crate::players::Player;

/// What a room's actor finds in its inbox.
pub(crate) enum RoomMessage {
    Request {
        player: Arc<Player>,
        request: RoomRequest,
        responder: Responder,
    },
    /// The room checks that the player may have a hint, and passes the position on to the analyst.
    Hint {
        player: Arc<Player>,
        seen: Seq,
        responder: Responder,
    },
    /// A socket that was in the room has closed.
    SocketClosed(Arc<SocketHandle>),
    /// A player has a new name.
    Renamed(Handle),
    /// The room's tournament forfeits or cancels the game.
    Adjudicate(Adjudication),
    /// The operator closes the room.
    Close(Responder),
    /// A deadline may have passed.
    Wake,
}

/// What a player can ask of a room.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RoomRequest {
    Join {
        symbol: Option<String>,
        /// Whether the player cannot see the room just now.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        hidden: bool,
    },
    Watch,
    Leave,
    #[serde(rename = "refuse")]
    DeclineChallenge,
    /// An action in the game, meant for the position that the client saw at `seen`.
    Act {
        seen: Seq,
        action: Action,
        /// How long a hosted bot thought about its move.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        think_ms: Option<u32>,
    },
    /// A bot gives up, because its program has failed. It needs [`Format::V2`].
    Forfeit {
        seen: Seq,
        fault: BotFault,
    },
    Chat(String),
    Mute(bool),
    /// Makes the actor panic, to test that it recovers.
    #[cfg(test)]
    Panic,
}

impl RoomRequest {
    /// Translates a client's request, if it is one that a room answers by itself.
    pub(crate) fn of(request: &Request) -> Option<(RoomId, Self)> {
        let act = |seen, action| Self::Act { seen, action, think_ms: None };
        let translated = match request {
            &Request::Move(Play { seq, row, col, think_ms, .. }) => {
                Self::Act { seen: seq, action: Action::Move { row, col }, think_ms }
            }
            Request::Forfeit(it) => Self::Forfeit { seen: it.seq, fault: it.fault.clone() },
            Request::Choose(it) => act(it.seq, Action::Choose(it.choice)),
            Request::Resign(at) => act(at.seq, Action::Resign),
            Request::Resume(at) => act(at.seq, Action::Resume),
            Request::Discard(at) => act(at.seq, Action::Discard),
            Request::Claim(at) => act(at.seq, Action::Claim),
            Request::Offer(offer) => act(offer.seq, Action::Offer(offer.what)),
            Request::Accept(offer) => act(offer.seq, Action::Accept(offer.what)),
            Request::Decline(offer) => act(offer.seq, Action::Decline(offer.what)),
            Request::Withdraw(offer) => act(offer.seq, Action::Withdraw(offer.what)),
            Request::Join(join) => Self::Join { symbol: join.symbol.clone(), hidden: join.hidden },
            Request::Watch(_) => Self::Watch,
            Request::Leave(_) => Self::Leave,
            Request::Refuse(_) => Self::DeclineChallenge,
            Request::Chat(chat) => Self::Chat(chat.text.clone()),
            Request::Mute(mute) => Self::Mute(mute.muted),
            _ => return None,
        };
        Some((request.room()?, translated))
    }

    /// Whether it subscribes the socket to the room, and is answered with the room's state.
    pub(crate) fn enters_room(&self) -> bool {
        matches!(self, Self::Join { .. } | Self::Watch)
    }

    /// The request as a node that reads only `format` can take it, or a refusal if it must wait for the upgrade.
    pub(crate) fn fit_to(mut self, format: Format) -> Result<Self, Refusal> {
        match &mut self {
            Self::Act { action: Action::Withdraw(_) | Action::Choose(_), .. } | Self::Forfeit { .. } => {
                format.require(Format::V2)?
            }
            Self::Join { hidden, .. } => *hidden &= format >= Format::V2,
            _ => {}
        }
        Ok(self)
    }
}

/// What a tournament's actor finds in its inbox.
pub(crate) enum TournamentMessage {
    Request {
        player: Arc<Player>,
        request: TournamentRequest,
        responder: Responder,
    },
    /// The operator closes the tournament.
    Close(Responder),
    /// One of its games may have ended.
    Wake,
}

/// What a player can ask of a tournament.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TournamentRequest {
    /// Asks for its state. If `follow` is given, it also subscribes or unsubscribes the socket. An older node
    /// ignores `patches`, and sends whole views.
    Show(Follow),
    /// Changes it: enters, withdraws, starts and so on.
    #[serde(rename = "do")]
    Command(tournament::Command),
    /// Creates its next run, with the same settings and entrants.
    Repeat,
}

/// What a player can ask of the matchmaker.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MatchRequest {
    /// Joins the queue for a quick match.
    Seek(Box<Seek>),
    /// Leaves the queue.
    Unseek,
    /// Registers a resident bot, which plays anyone who asks for as long as its socket is open.
    Stay(Stay),
}

impl MatchRequest {
    /// Like [`RoomRequest::fit_to`]. An older node would ignore the settings that it does not know.
    pub(crate) fn fit_to(mut self, format: Format) -> Result<Self, Refusal> {
        match &mut self {
            Self::Seek(seek) if seek.exact == Some(true) || seek.variant != VariantFields::default() => {
                format.require(Format::V2)?;
            }
            Self::Stay(Stay { presets: Some(presets), .. }) if format < Format::V2 => {
                presets.retain(|preset| preset.ruleset().is_plain());
            }
            _ => {}
        }
        Ok(self)
    }
}

/// What the lobby shows of the matchmaker's queue. It goes between nodes too.
#[derive(Clone, PartialEq, Default, Serialize, Deserialize)]
pub(crate) struct QueueCounts {
    /// The resident bots.
    pub bots: Vec<Handle>,
    /// How many players wait for a quick match.
    pub seeking: usize,
    /// Those players by their settings. A node of the first release ignores this field.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seeks: Vec<SeekGroup>,
}
