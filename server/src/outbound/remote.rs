//! Output for a socket that is connected to another node of a cluster.
//!
//! These types go between nodes as JSON. Two releases meet in a rolling upgrade, so their spelling is fixed.

use std::sync::Arc;
use std::time::Duration;

use oxo_protocol::{ErrorCode, RoomId, Seek, TournamentId};
use serde::{Deserialize, Serialize};

/// A socket's number, unique on its own node.
pub(crate) type SocketId = u64;

/// Delivers messages to one other node, in order. It never makes the sender wait.
pub(crate) trait RemoteSink: Send + Sync {
    fn send(&self, message: SocketMessage);
    /// The time since the last packet from that node.
    fn silence(&self) -> Duration;
    /// Whether the session with that node has ended.
    fn is_closed(&self) -> bool;
}

/// The address of a socket on another node.
pub(crate) struct RemoteSocket {
    pub node: Arc<dyn RemoteSink>,
    pub id: SocketId,
}

/// A message from the node that runs an actor to the node that holds the sockets.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SocketMessage {
    /// One frame for each of these sockets.
    Frame {
        sockets: Vec<SocketId>,
        text: String,
        /// Set if the frame is a view, which replaces an unsent one. A node of the first release ignores this field.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        topic: Option<Topic>,
    },
    /// Frames for every socket that the node has in the room, except one.
    Broadcast {
        room: RoomId,
        texts: Vec<String>,
        #[serde(rename = "unless")]
        except: Option<SocketId>,
    },
    /// The reply to a forwarded request. `ticket` is the number that the forwarding node gave the request.
    Reply { ticket: u64, text: String, outcome: Outcome },
    /// The socket is now in the room, and gets its broadcasts.
    Entered { socket: SocketId, room: RoomId },
    /// The socket is no longer in the room.
    Exited { socket: SocketId, room: RoomId },
    /// The quick match that the socket now waits for, if any.
    Seeks { socket: SocketId, seek: Option<Box<Seek>> },
}

/// What a followed view shows.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Topic {
    Lobby,
    Tournament(TournamentId),
}

/// How a request ended. It travels beside the encoded reply, so that the reply can be counted without being parsed.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Done,
    /// The request was a move, and it was committed.
    Moved,
    Refused(ErrorCode),
}
