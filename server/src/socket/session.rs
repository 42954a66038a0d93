//! One socket's requests: who is asking, and the reply that each is owed.

use std::sync::Arc;

use oxo_protocol::{ClientMessage, ErrorCode, Refusal, Reply, Request, Unreadable};

use super::route::Route;
use crate::app::App;
use crate::peer::Peer;
use crate::players::Player;
use crate::{actor, director};

pub(super) struct Session {
    pub app: Arc<App>,
    pub peer: Arc<Peer>,
    pub player: Option<Arc<Player>>,
}

impl Session {
    pub(super) fn new(app: Arc<App>, peer: Arc<Peer>) -> Self {
        Self { app, peer, player: None }
    }

    pub(super) async fn receive(&mut self, text: &str) {
        let ClientMessage { request, id } = match ClientMessage::decode(text) {
            Ok(message) => message,
            Err(Unreadable { id, refusal }) => return self.peer.owe(id).await.answer(Err(refusal)),
        };
        let responder = self.peer.owe(id).await;
        let player = match (&request, &self.player) {
            (Request::Ping, _) => return responder.answer(Ok(Reply::Pong)),
            (Request::Hello(hello), None) => return responder.answer(Box::pin(self.hello(hello)).await),
            (_, None) => return responder.answer(Err(Refusal::new(ErrorCode::HelloRequired, "Say `hello` first."))),
            (_, Some(player)) => Arc::clone(player),
        };
        let app = &self.app;
        match self.route(request, &player).await {
            Ok(Route::ToRoom(room, ask)) => {
                actor::send(app, room, actor::Mail::Request { player, ask, responder }).await
            }
            Ok(Route::Hint(at)) => {
                actor::send(app, at.room, actor::Mail::Hint { player: player.id, seen: at.seq, responder }).await;
            }
            Ok(Route::ToTournament(id, ask)) => {
                Box::pin(director::send(app, id, director::Mail::Request { player, ask, responder })).await;
            }
            Ok(Route::ToLobby { follow }) => Box::pin(app.lobby.answer(app, follow, responder)).await,
            Ok(Route::ToAnalyst(question)) => app.analyses.answer(*question, responder),
            Ok(Route::Answered(reply)) => responder.answer(Ok(*reply)),
            Err(refusal) => responder.answer(Err(refusal)),
        }
    }

    pub(super) async fn refuse_binary(&self) {
        let refusal = Refusal::new(ErrorCode::BadMessage, "Send JSON in a text frame, not a binary one.");
        self.peer.owe(None).await.answer(Err(refusal));
    }

    /// Tells the socket's rooms that it has closed. Its seats are kept.
    pub(super) async fn leave_all(mut self) {
        self.player.take().inspect(|player| player.detach(&self.peer));
        for room in self.peer.close() {
            actor::send(&self.app, room, actor::Mail::Gone(Arc::clone(&self.peer))).await;
        }
    }
}
