//! A request for the one owner of a room, a tournament or the queue of quick matches, wherever that is.

use std::sync::Arc;

use oxo_protocol::{ErrorCode, Refusal, RoomId, Seq, TournamentId};
use serde::{Deserialize, Serialize};

use crate::app::App;
use crate::lobby;
use crate::lobby::MatchRequest;
use crate::outbound::Responder;
use crate::players::Player;
use crate::rooms;
use crate::rooms::actor;
use crate::tournaments;

/// It goes between nodes as JSON, with all that is in it, and two releases meet in a rolling upgrade: rename nothing.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RoutedRequest {
    Room(RoomId, actor::RoomRequest),
    Hint(RoomId, Seq),
    Tournament(TournamentId, tournaments::TournamentRequest),
    #[serde(rename = "wish")]
    MatchRequest(MatchRequest),
    CloseRoom(RoomId),
    CloseTournament(TournamentId),
}

impl RoutedRequest {
    pub(crate) async fn deliver(self, app: &Arc<App>, player: Option<Arc<Player>>, responder: Responder) {
        match (self, player) {
            (Self::Room(id, ask), Some(player)) => {
                rooms::send(app, id, actor::RoomMessage::Request { player, ask, responder }).await
            }
            (Self::Hint(id, seen), Some(player)) => {
                rooms::send(app, id, actor::RoomMessage::Hint { player, seen, responder }).await
            }
            (Self::Tournament(id, ask), Some(player)) => {
                tournaments::send(app, id, tournaments::TournamentMessage::Request { player, ask, responder }).await
            }
            (Self::MatchRequest(wish), Some(player)) => lobby::wish(app, player, wish, responder).await,
            (Self::CloseRoom(id), _) => rooms::send(app, id, actor::RoomMessage::Close(responder)).await,
            (Self::CloseTournament(id), _) => {
                tournaments::send(app, id, tournaments::TournamentMessage::Close(responder)).await
            }
            (_, None) => responder.answer(Err(Refusal::new(ErrorCode::HelloRequired, "Say `hello` first."))),
        }
    }
}
