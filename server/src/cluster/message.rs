//! The messages that nodes send each other, as JSON.
//!
//! Two releases meet during a rolling upgrade, so the spelling of these is fixed. A new kind of message, or a field
//! that an older node could not safely ignore, may be sent only once `Store::format` says that every node can read it.

use std::num::NonZeroU32;

use oxo_protocol::{ErrorCode, PlayerId, Refusal, Reply, RequestId, RoomId, ServerMessage, TournamentId};
use oxo_rules::VariantSet;
use serde::{Deserialize, Serialize};

use crate::domain::room::Adjudication;
use crate::outbound::{Outcome, SocketId, SocketMessage};
use crate::players::Connectivity;
use crate::routing::{QueueCounts, RoutedRequest};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum NodeMessage {
    /// A request from one of the sender's sockets, for an actor that the receiver owns. The reply repeats `ticket`.
    Request {
        socket: SocketId,
        ticket: u64,
        id: Option<RequestId>,
        player: Option<PlayerId>,
        #[serde(rename = "errand")]
        request: RoutedRequest,
        /// The socket's round trip to its client. It is not measured before format 2.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        round_trip_ms: Option<NonZeroU32>,
        /// The variants that the socket's client can play. A move leaves them out, as it follows a request that had them.
        #[serde(default, skip_serializing_if = "VariantSet::is_empty")]
        variants: VariantSet,
    },
    /// One of the sender's sockets has closed.
    #[serde(rename = "closed")]
    SocketClosed {
        socket: SocketId,
    },
    /// Output of the sender's actors, for the receiver's sockets.
    #[serde(rename = "parcel")]
    ForSockets(SocketMessage),
    /// A tournament forfeits or cancels the game in one of the receiver's rooms.
    #[serde(rename = "ruling")]
    Adjudicate {
        room: RoomId,
        #[serde(rename = "ruling")]
        adjudication: Adjudication,
    },
    /// A game of one of the receiver's tournaments may have ended.
    #[serde(rename = "wake")]
    WakeTournament {
        tournament: TournamentId,
    },
    /// How a player is now connected to the sender.
    #[serde(rename = "reach")]
    Connectivity {
        player: PlayerId,
        #[serde(rename = "reach")]
        connectivity: Connectivity,
    },
    /// An encoded notice for those of a player's sockets whose clients can play `variants`.
    #[serde(rename = "tell")]
    Notify {
        player: PlayerId,
        text: String,
        #[serde(default, skip_serializing_if = "VariantSet::is_empty")]
        variants: VariantSet,
    },
    /// A reminder that `room` waits for a player.
    #[serde(rename = "due")]
    Remind {
        player: PlayerId,
        room: RoomId,
    },
    /// A player's stored record has changed, so a cached copy must be read again.
    #[serde(rename = "changed")]
    PlayerChanged {
        player: PlayerId,
    },
    /// Who is in the queue of the sender's matchmaker.
    #[serde(rename = "census")]
    QueueCounts(QueueCounts),
    /// Asks for an `Echoed`. Messages arrive in order, so that shows that all earlier ones were read.
    Echo {
        ticket: u64,
    },
    Echoed {
        ticket: u64,
    },
    /// The sender is stopping, and has given up all that it owned.
    #[serde(rename = "farewell")]
    Leaving,
}

impl NodeMessage {
    /// The reply to a message that this release cannot parse, if it is a request. Its socket would otherwise wait.
    pub(super) fn refusal_of(unparsed: &str) -> Option<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum Header {
            Request { ticket: u64, id: Option<RequestId> },
        }
        let Header::Request { ticket, id } = serde_json::from_str(unparsed).ok()?;
        let refusal = owner_unreachable();
        let outcome = Outcome::Refused(refusal.code);
        let text = ServerMessage::Reply { reply: Reply::Error(refusal), id }.encode();
        Some(Self::ForSockets(SocketMessage::Reply { ticket, text, outcome }))
    }

    /// The value of the `kind` label in the metrics.
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Request { .. } => "request",
            Self::ForSockets(SocketMessage::Reply { .. }) => "reply",
            Self::ForSockets(SocketMessage::Broadcast { .. }) => "broadcast",
            Self::ForSockets(_) | Self::SocketClosed { .. } => "socket",
            Self::Notify { .. } | Self::Remind { .. } => "notice",
            Self::Connectivity { .. } | Self::PlayerChanged { .. } => "player",
            Self::Adjudicate { .. } | Self::WakeTournament { .. } => "tournament",
            Self::QueueCounts(_) | Self::Echo { .. } | Self::Echoed { .. } | Self::Leaving => "node",
        }
    }
}

/// The refusal of a request whose owner cannot be reached.
pub(super) fn owner_unreachable() -> Refusal {
    Refusal::new(ErrorCode::Unavailable, "Part of the service cannot be reached just now. Try again in a moment.")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_request_of_a_later_release_is_answered_unavailable() {
        let unparsed = r#"{"request":{"socket":1,"ticket":7,"id":3,"errand":{"juggle":3}}}"#;
        let Some(NodeMessage::ForSockets(SocketMessage::Reply { ticket: 7, text, .. })) =
            NodeMessage::refusal_of(unparsed)
        else {
            panic!()
        };
        assert!(text.contains(r#""id":3"#) && text.contains(r#""code":"unavailable""#), "{text}");
        assert!(NodeMessage::refusal_of(r#"{"gossip":{"ticket":7}}"#).is_none());
    }

    #[test]
    fn every_message_keeps_the_spelling_of_the_first_release() {
        let (id, player) = ("k7m2xq9d", "00000000-0000-0000-0000-000000000001");
        let requests = [
            json!({"room": [id, {"join": {"symbol": "X"}}]}),
            json!({"room": [id, "watch"]}),
            json!({"room": [id, "leave"]}),
            json!({"room": [id, "refuse"]}),
            json!({"room": [id, {"act": {"seen": 4, "action": {"move": {"row": 1, "col": 2}}}}]}),
            json!({"room": [id, {"act": {"seen": 4, "action": {"offer": "draw"}}}]}),
            json!({"room": [id, {"chat": "hi"}]}),
            json!({"room": [id, {"mute": true}]}),
            json!({"hint": [id, 4]}),
            json!({"tournament": [id, {"show": {"follow": true}}]}),
            json!({"tournament": [id, {"do": {"enter": "person"}}]}),
            json!({"tournament": [id, {"do": {"replay": {"pairing": 2}}}]}),
            json!({"tournament": [id, "repeat"]}),
            json!({"wish": {"seek": {"size": 9}}}),
            json!({"wish": "unseek"}),
            json!({"wish": {"stay": {}}}),
            json!({"close_room": id}),
            json!({"close_tournament": id}),
        ];
        let for_sockets = [
            json!({"frame": {"sockets": [1], "text": "{}"}}),
            json!({"broadcast": {"room": id, "texts": ["{}"], "unless": 1}}),
            json!({"reply": {"ticket": 7, "text": "{}", "outcome": "moved"}}),
            json!({"reply": {"ticket": 7, "text": "{}", "outcome": {"refused": "occupied"}}}),
            json!({"entered": {"socket": 1, "room": id}}),
            json!({"exited": {"socket": 1, "room": id}}),
            json!({"seeks": {"socket": 1, "seek": {"size": 9}}}),
        ];
        let others = [
            json!({"closed": {"socket": 1}}),
            json!({"ruling": {"room": id, "ruling": {"forfeit": [player, "no_show"]}}}),
            json!({"ruling": {"room": id, "ruling": "cancel"}}),
            json!({"wake": {"tournament": id}}),
            json!({"reach": {"player": player, "reach": "reminded"}}),
            json!({"tell": {"player": player, "text": "{}"}}),
            json!({"due": {"player": player, "room": id}}),
            json!({"changed": {"player": player}}),
            json!({"census": {"bots": [], "seeking": 2}}),
            json!({"echo": {"ticket": 7}}),
            json!({"echoed": {"ticket": 7}}),
            json!("farewell"),
        ];
        let request = |it| json!({"request": {"socket": 1, "ticket": 7, "id": 3, "player": player, "errand": it}});
        let for_sockets = for_sockets.map(|it| json!({"parcel": it}));
        for released in requests.map(request).into_iter().chain(for_sockets).chain(others) {
            let text = released.to_string();
            let message: NodeMessage = serde_json::from_str(&text).expect(&text);
            assert_eq!(json!(message), released);
        }
    }
}
