//! Sending to clients: a socket's send queue, the reply to a request, and feeds that sockets follow.
//!
//! `net/socket` owns each WebSocket and gives everything else a [`SocketHandle`] for it. Actors write through that
//! handle and never wait for the network. This folder imports only `common`, so every layer above can reply.

mod diff;
mod feed;
mod patch_feed;
mod remote;
mod responder;
mod send_queue;
mod socket_handle;

use oxo_protocol::ServerMessage;
use tokio_tungstenite::tungstenite::Utf8Bytes;

pub(crate) use feed::Feed;
pub(crate) use remote::{Outcome, RemoteSink, RemoteSocket, SocketId, SocketMessage, Topic};
pub(crate) use responder::Responder;
pub(crate) use send_queue::Outgoing;
pub(crate) use socket_handle::{CloseReason, SocketHandle, Subscription, broadcast};

/// An encoded message. Clones share the bytes, so one encoding serves a whole room.
pub(crate) type Frame = Utf8Bytes;

pub(crate) fn frame(message: &ServerMessage) -> Frame {
    message.encode().into()
}
