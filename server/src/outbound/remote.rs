//! What an actor sends to the sockets of another node.

use std::sync::Arc;

use oxo_protocol::{RoomId, Seek, TournamentId};
use serde::{Deserialize, Serialize};

use super::Outcome;

/// Takes parcels to one other node, in order. It never makes a sender wait.
pub(crate) trait RemoteSink: Send + Sync {
    fn carry(&self, parcel: SocketMessage);
}

/// A socket of another node.
pub(crate) struct RemoteSocket {
    pub courier: Arc<dyn RemoteSink>,
    /// Its id there.
    pub socket: u64,
}

/// What a socket has standing with an owner.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    Room(RoomId),
    Mute(RoomId),
    Tournament(TournamentId),
    Seek,
    Stay,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SocketMessage {
    Frame {
        sockets: Vec<u64>,
        text: String,
    },
    /// For every socket that the node has in the room, however many those are.
    Broadcast {
        room: RoomId,
        texts: Vec<String>,
        unless: Option<u64>,
    },
    Reply {
        ticket: u64,
        text: String,
        outcome: Outcome,
    },
    Entered {
        socket: u64,
        room: RoomId,
    },
    Exited {
        socket: u64,
        room: RoomId,
    },
    Seeks {
        socket: u64,
        seek: Option<Box<Seek>>,
    },
}
