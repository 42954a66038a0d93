//! A message together with the address of the actor that it is for.

use std::sync::Arc;

use oxo_protocol::{ErrorCode, Refusal, RoomId, Seq, TournamentId};
use serde::{Deserialize, Serialize};

use super::messages::{MatchRequest, RoomRequest, TournamentRequest};
use crate::domain::room::Adjudication;
use crate::outbound::Responder;
use crate::players::Player;
use crate::store::ActorId;

/// What a [`Router`](super::Router) delivers.
///
/// Only a request gets a reply. The other kinds can be lost between nodes, so their senders either repeat them until
/// they take effect or do not depend on them.
pub(crate) enum Envelope {
    /// A request from a socket. `player` is `None` for the operator.
    Request { request: RoutedRequest, player: Option<Arc<Player>>, responder: Responder },
    /// A tournament forfeits or cancels the game in one of its rooms.
    Adjudicate(RoomId, Adjudication),
    /// Starts the room's actor if need be, so that it acts on any deadline that has passed.
    WakeRoom(RoomId),
    /// Wakes a room that has just been opened. In a cluster this waits, to let a player's node claim the room first.
    WakeNewRoom(RoomId),
    /// Starts the tournament's actor if need be, and has it read the results of its games.
    WakeTournament(TournamentId),
}

/// A request that an actor must answer, with that actor's address.
///
/// It goes between nodes as JSON, and two releases meet in a rolling upgrade, so its spelling is fixed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RoutedRequest {
    Room(RoomId, RoomRequest),
    /// A hint for the position at this `seq`. It goes to the room, which knows the position.
    Hint(RoomId, Seq),
    Tournament(TournamentId, TournamentRequest),
    #[serde(rename = "wish")]
    Match(MatchRequest),
    /// The operator closes a room.
    CloseRoom(RoomId),
    /// The operator closes a tournament.
    CloseTournament(TournamentId),
}

impl Envelope {
    /// The message that starts an actor with nobody asking. The matchmaker has no work to do in that case.
    pub(crate) fn wake(actor: ActorId) -> Option<Self> {
        match actor {
            ActorId::Room(room) => Some(Self::WakeRoom(room)),
            ActorId::Tournament(id) => Some(Self::WakeTournament(id)),
            ActorId::Matchmaker => None,
        }
    }

    pub(crate) fn recipient(&self) -> ActorId {
        match *self {
            Self::Request { ref request, .. } => match *request {
                RoutedRequest::Room(id, _) | RoutedRequest::Hint(id, _) | RoutedRequest::CloseRoom(id) => {
                    ActorId::Room(id)
                }
                RoutedRequest::Tournament(id, _) | RoutedRequest::CloseTournament(id) => ActorId::Tournament(id),
                RoutedRequest::Match(_) => ActorId::Matchmaker,
            },
            Self::Adjudicate(id, _) | Self::WakeRoom(id) | Self::WakeNewRoom(id) => ActorId::Room(id),
            Self::WakeTournament(id) => ActorId::Tournament(id),
        }
    }

    /// Gives up on delivery. A request is answered with `refusal`, and anything else is dropped.
    pub(crate) fn refuse(self, refusal: Refusal) {
        match self {
            Self::Request { request: RoutedRequest::Room(room, _), responder, .. } => {
                responder.answer(Err(refusal.in_room(room, None)))
            }
            Self::Request { responder, .. } => responder.answer(Err(refusal)),
            _ => {}
        }
    }
}

/// The refusal of a request that needs a player, from a socket that has none.
pub(crate) fn hello_required() -> Refusal {
    Refusal::new(ErrorCode::HelloRequired, "Say `hello` first.")
}
