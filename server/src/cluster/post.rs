//! An actor's mail, as it goes to another node.

use std::sync::Arc;

use oxo_protocol::{Refusal, RoomId, TournamentId};

use super::message::NodeMessage;
use crate::cluster::routed_request::RoutedRequest;
use crate::lobby::MatchRequest;
use crate::outbound::Responder;
use crate::players::Player;
use crate::rooms::actor;
use crate::tournaments;

pub(crate) enum Outbound {
    /// The operator is no player.
    RoutedRequest(RoutedRequest, Option<Arc<Player>>, Responder),
    NodeMessage(NodeMessage),
    /// Mail that means something only to a loaded actor of this node.
    Nothing,
}

impl Outbound {
    pub(crate) fn to_room(id: RoomId, mail: actor::RoomMessage) -> Self {
        use actor::RoomMessage;
        match mail {
            RoomMessage::Request { player, ask, responder } => {
                Self::RoutedRequest(RoutedRequest::Room(id, ask), Some(player), responder)
            }
            RoomMessage::Hint { player, seen, responder } => {
                Self::RoutedRequest(RoutedRequest::Hint(id, seen), Some(player), responder)
            }
            RoomMessage::Close(responder) => Self::RoutedRequest(RoutedRequest::CloseRoom(id), None, responder),
            RoomMessage::Adjudication(adjudication) => {
                Self::NodeMessage(NodeMessage::Adjudication { room: id, adjudication })
            }
            // Its owner has been woken by the claim that made it so.
            RoomMessage::Wake | RoomMessage::Gone(_) | RoomMessage::Renamed(_) => Self::Nothing,
        }
    }

    pub(crate) fn to_tournament(id: TournamentId, mail: tournaments::TournamentMessage) -> Self {
        use tournaments::TournamentMessage;
        match mail {
            TournamentMessage::Request { player, ask, responder } => {
                Self::RoutedRequest(RoutedRequest::Tournament(id, ask), Some(player), responder)
            }
            TournamentMessage::Close(responder) => {
                Self::RoutedRequest(RoutedRequest::CloseTournament(id), None, responder)
            }
            TournamentMessage::Wake => Self::NodeMessage(NodeMessage::Wake { tournament: id }),
        }
    }

    pub(crate) fn to_matchmaker((player, wish, responder): (Arc<Player>, MatchRequest, Responder)) -> Self {
        Self::RoutedRequest(RoutedRequest::MatchRequest(wish), Some(player), responder)
    }

    /// Whoever sends a letter sends it again until it has had its effect.
    pub(super) fn refuse(self, refusal: Refusal) {
        match self {
            Self::RoutedRequest(RoutedRequest::Room(room, _), _, responder) => {
                responder.answer(Err(refusal.in_room(room, None)))
            }
            Self::RoutedRequest(.., responder) => responder.answer(Err(refusal)),
            Self::NodeMessage(_) | Self::Nothing => {}
        }
    }
}
