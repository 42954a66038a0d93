//! All that nodes say to each other, as JSON.
//!
//! Two releases meet during a rolling upgrade. So add only optional fields, and kinds that the older can do without.

use oxo_protocol::{Handle, PlayerId, Reply, RequestId, RoomId, ServerMessage, TournamentId};
use serde::{Deserialize, Serialize};

use super::out_of_reach;
use crate::cluster::routed_request::RoutedRequest;
use crate::domain::room::Adjudication;
use crate::outbound::{Outcome, SocketMessage};
use crate::players::Connectivity;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NodeMessage {
    /// From a socket's node to an owner. The reply repeats the ticket.
    Request {
        socket: u64,
        ticket: u64,
        id: Option<RequestId>,
        player: Option<PlayerId>,
        errand: RoutedRequest,
    },
    Closed {
        socket: u64,
    },
    /// From an owner to a socket's node.
    #[serde(rename = "parcel")]
    SocketMessage(SocketMessage),
    #[serde(rename = "ruling")]
    Adjudication {
        room: RoomId,
        #[serde(rename = "ruling")]
        adjudication: Adjudication,
    },
    Wake {
        tournament: TournamentId,
    },
    #[serde(rename = "reach")]
    Connectivity {
        player: PlayerId,
        reach: Connectivity,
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

impl NodeMessage {
    /// For a letter that this release cannot read. If it is a request, its socket waits for a reply.
    pub(super) fn refusal_of(unread: &str) -> Option<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum Envelope {
            Request { ticket: u64, id: Option<RequestId> },
        }
        let Envelope::Request { ticket, id } = serde_json::from_str(unread).ok()?;
        let refusal = out_of_reach();
        let outcome = Outcome::Refused(refusal.code);
        let text = ServerMessage::Reply { reply: Reply::Error(refusal), id }.encode();
        Some(Self::SocketMessage(SocketMessage::Reply { ticket, text, outcome }))
    }

    /// For the metrics.
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Request { .. } => "request",
            Self::SocketMessage(SocketMessage::Reply { .. }) => "reply",
            Self::SocketMessage(SocketMessage::Broadcast { .. }) => "broadcast",
            Self::SocketMessage(_) | Self::Closed { .. } => "socket",
            Self::Tell { .. } | Self::Due { .. } => "notice",
            Self::Connectivity { .. } | Self::Changed { .. } => "player",
            Self::Adjudication { .. } | Self::Wake { .. } => "tournament",
            Self::Census { .. } | Self::Echo { .. } | Self::Echoed { .. } | Self::Farewell => "node",
        }
    }
}

#[cfg(test)]
#[test]
fn a_request_of_a_later_release_is_answered_unavailable() {
    let unread = r#"{"request":{"socket":1,"ticket":7,"id":3,"errand":{"juggle":3}}}"#;
    let Some(NodeMessage::SocketMessage(SocketMessage::Reply { ticket: 7, text, .. })) =
        NodeMessage::refusal_of(unread)
    else {
        panic!()
    };
    assert!(text.contains(r#""id":3"#) && text.contains(r#""code":"unavailable""#), "{text}");
    assert!(NodeMessage::refusal_of(r#"{"gossip":{"ticket":7}}"#).is_none());
}
