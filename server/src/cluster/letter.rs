//! All that nodes say to each other, as JSON.
//!
//! Two releases meet during a rolling upgrade. So add only optional fields, and kinds that the older can do without.

use oxo_protocol::{Handle, PlayerId, RequestId, RoomId, TournamentId};
use serde::{Deserialize, Serialize};

use super::errand::Errand;
use crate::peer::Parcel;
use crate::players::Reach;
use crate::room::Ruling;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Letter {
    /// From a socket's node to an owner. The reply repeats the ticket.
    Request {
        socket: u64,
        ticket: u64,
        id: Option<RequestId>,
        player: Option<PlayerId>,
        errand: Errand,
    },
    Closed {
        socket: u64,
    },
    /// From an owner to a socket's node.
    Parcel(Parcel),
    Ruling {
        room: RoomId,
        ruling: Ruling,
    },
    Wake {
        tournament: TournamentId,
    },
    Reach {
        player: PlayerId,
        reach: Reach,
    },
    Tell {
        player: PlayerId,
        text: String,
    },
    Due {
        player: PlayerId,
        room: RoomId,
    },
    /// The player's stored record has changed.
    Changed {
        player: PlayerId,
    },
    Census {
        bots: Vec<Handle>,
        seeking: usize,
    },
    Echo {
        ticket: u64,
    },
    Echoed {
        ticket: u64,
    },
    /// The sender has given up all that it owned.
    Farewell,
}

impl Letter {
    /// For the metrics.
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Request { .. } => "request",
            Self::Parcel(Parcel::Reply { .. }) => "reply",
            Self::Parcel(Parcel::Broadcast { .. }) => "broadcast",
            Self::Parcel(_) | Self::Closed { .. } => "socket",
            Self::Tell { .. } | Self::Due { .. } => "notice",
            Self::Reach { .. } | Self::Changed { .. } => "player",
            Self::Ruling { .. } | Self::Wake { .. } => "tournament",
            Self::Census { .. } | Self::Echo { .. } | Self::Echoed { .. } | Self::Farewell => "node",
        }
    }
}
