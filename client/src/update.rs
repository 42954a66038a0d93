//! What a connection tells its user.

use oxo_protocol::{Event, Lobby, Notice, Refusal, Reply, RequestId, RoomId, State, Tournament};

/// Something that a connection's user should know.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Update {
    /// A followed room has changed, or has just been entered or caught up on.
    Room {
        /// The room as it now stands.
        state: Box<State>,
        /// What changed it; `None` when the whole state is new.
        event: Option<Event>,
    },
    /// The answer to a request made with [`Connection::send`](crate::Connection::send).
    Reply {
        /// As `send` returned it.
        id: RequestId,
        /// The reply, or the refusal.
        outcome: Result<Reply, Refusal>,
    },
    /// The lobby, which is followed, as it now stands.
    Lobby(Box<Lobby>),
    /// A followed tournament as it now stands.
    Tournament(Box<Tournament>),
    /// Presence, chat, a reminder, or news of a challenge, a quick match or a tournament.
    Notice(Notice),
    /// A followed room could not be entered again after a break, and is followed no more.
    Lost(RoomId, Refusal),
    /// The socket is down. Requests wait until it is back.
    Offline,
    /// The socket is back.
    Online,
}
