//! One socket's requests: who is asking, and the reply that each is owed.

use std::sync::Arc;
use std::time::Instant;

use oxo_protocol::{ClientMessage, ErrorCode, Refusal, Reply, Request, Unreadable};
use tracing::{Instrument, Span};

use super::route::Route;
use super::toll::is_never_held_back;
use crate::actor::{Ask, Mail};
use crate::app::App;
use crate::guard::{Address, Allowance, Exceeded};
use crate::peer::{Peer, Responder, Topic};
use crate::players::Player;
use crate::{admin, director, lobby, rooms};

pub(super) struct Session {
    pub app: Arc<App>,
    pub peer: Arc<Peer>,
    pub address: Address,
    pub allowance: Allowance,
    pub player: Option<Arc<Player>>,
}

impl Session {
    pub(super) fn new(app: Arc<App>, peer: Arc<Peer>, address: Address) -> Self {
        Self { app, peer, address, allowance: Allowance::new(Instant::now()), player: None }
    }

    pub(super) async fn receive(&mut self, text: &str) {
        let pace = self.count_frame();
        let ClientMessage { request, id } = match ClientMessage::decode(text) {
            Ok(message) => message,
            Err(Unreadable { id, refusal }) => return self.peer.owe(id).await.answer(Err(refusal)),
        };
        let responder = self.peer.owe(id).await;
        // A move logs nothing until it is in its room.
        let span = if matches!(request, Request::Move(_)) { Span::none() } else { self.span() };
        self.serve(request, pace, responder).instrument(span).await;
    }

    /// Made when it is needed, as one that lasted would cost each socket half a KiB, and each frame some time.
    pub(super) fn span(&self) -> Span {
        let player = self.player.as_ref().map(|player| tracing::field::display(player.id.0));
        tracing::error_span!("socket", socket = self.peer.id, address = %self.address, player)
    }

    async fn serve(&mut self, request: Request, pace: Result<(), Exceeded>, mut responder: Responder) {
        match (request, self.player.clone(), pace) {
            (request, _, Err(exceeded)) if !is_never_held_back(&request) => responder.answer(Err(exceeded.into())),
            (Request::Ping, ..) => responder.answer(Ok(Reply::Pong)),
            (Request::Admin(order), ..) => Box::pin(admin::obey(&self.app, self.address, order, responder)).await,
            (Request::Hello(hello), None, _) => responder.answer(Box::pin(self.hello(&hello)).await),
            (_, None, _) => responder.answer(Err(Refusal::new(ErrorCode::HelloRequired, "Say `hello` first."))),
            (request, Some(player), _) => match self.take_toll(&request, &player, &mut responder).await {
                Ok(()) => self.pass_on(request, player, responder).await,
                Err(refusal) => responder.answer(Err(refusal)),
            },
        }
    }

    async fn pass_on(&self, request: Request, player: Arc<Player>, responder: Responder) {
        let app = &self.app;
        if let Some((room, ask)) = Ask::of(&request) {
            let topic = if matches!(ask, Ask::Mute(_)) { Topic::Mute(room) } else { Topic::Room(room) };
            if let Err(refusal) = self.require_caught_up(Topic::Room(room)).and(self.require_caught_up(topic)) {
                return responder.answer(Err(refusal.in_room(room, None)));
            }
            return rooms::send(app, room, Mail::Request { player, ask, responder }).await;
        }
        // Boxed, so that a socket's task is only as large as play needs.
        Box::pin(async {
            match self.route(request, &player).await {
                Ok(Route::ToNewRoom(room)) => {
                    rooms::send(app, room, Mail::Request { player, ask: Ask::Watch, responder }).await
                }
                Ok(Route::Hint(at)) => rooms::send(app, at.room, Mail::Hint { player, seen: at.seq, responder }).await,
                Ok(Route::ToTournament(id, ask)) => {
                    director::send(app, id, director::Mail::Request { player, ask, responder }).await
                }
                Ok(Route::ToMatchmaker(wish)) => lobby::wish(app, player, wish, responder).await,
                Ok(Route::ToLobby { follow }) => app.lobby.answer(app, follow, responder).await,
                Ok(Route::ToAnalyst(question)) => app.analyses.answer(*question, responder),
                Ok(Route::Answered(reply)) => responder.answer(Ok(*reply)),
                Err(refusal) => responder.answer(Err(refusal)),
            }
        })
        .await;
    }

    /// Otherwise an `ok` could come before its event, or what the socket has just given up come back.
    pub(super) fn require_caught_up(&self, topic: Topic) -> Result<(), Refusal> {
        if self.app.cluster.is_some() && self.peer.has_lapsed(topic) {
            return Err(Refusal::new(
                ErrorCode::Unavailable,
                "That is moving to another machine. Send the request again.",
            ));
        }
        Ok(())
    }

    /// For a binary frame, a ping or a pong.
    pub(super) async fn receive_other(&mut self, is_binary: bool) {
        // None of them is a request that could be held back, but a flood of them closes the socket like any other.
        let _ = self.count_frame();
        if is_binary {
            let refusal = Refusal::new(ErrorCode::BadMessage, "Send JSON in a text frame, not a binary one.");
            self.peer.owe(None).await.answer(Err(refusal));
        }
    }

    /// Tells the socket's rooms that it has closed. Its seats are kept.
    pub(super) async fn leave_all(&self) {
        self.player.iter().for_each(|player| player.detach(&self.peer));
        rooms::leave_all(&self.app, &self.peer).await;
    }
}
