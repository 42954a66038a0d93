//! The updates that a connection delivers.

use oxo_protocol::{Event, Lobby, Notice, Refusal, Reply, RequestId, RoomId, State, Tournament};

/// Something that has happened on a [`Connection`](crate::Connection).
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Update {
    /// A room that the client is in has changed, or its whole state has arrived after entering or catching up.
    Room {
        /// The room's current state.
        state: Box<State>,
        /// The event that changed the room. `None` if the whole state was replaced. A `Declined` whose seat is the one
        /// that made the offer means that the offer was withdrawn.
        event: Option<Event>,
    },
    /// The reply to a request made with [`Connection::send`](crate::Connection::send).
    Reply {
        /// The id that `send` returned.
        id: RequestId,
        /// The reply, or the refusal.
        outcome: Result<Reply, Refusal>,
    },
    /// A new snapshot of the lobby, if the client follows it.
    Lobby(Box<Lobby>),
    /// A new snapshot of a tournament that the client follows.
    Tournament(Box<Tournament>),
    /// Presence, chat, a reminder, or news of a challenge, a game in another room, a quick match or a tournament.
    Notice(Notice),
    /// The server refused to let the client back into a room, as after a reconnect. The room gets no more updates.
    Lost(RoomId, Refusal),
    /// The socket has closed. Requests are queued until the client has reconnected.
    Offline,
    /// The client has reconnected.
    Online,
}
