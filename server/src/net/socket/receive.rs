//! A frame's way in: it is decoded, counted against the limits, and sent to its room or on its route.

use std::sync::Arc;

use oxo_protocol::{ClientMessage, ErrorCode, Refusal, Reply, Request, Unreadable};
use tracing::{Instrument, Span};

use super::dispatch::Route;
use super::rate_limit::is_never_held_back;
use super::session::Session;
use crate::net::admission::Exceeded;
use crate::ops::admin;
use crate::outbound::{Responder, Topic};
use crate::players::Player;
use crate::rooms;
use crate::rooms::actor::{RoomMessage, RoomRequest};

impl Session {
    pub(super) async fn receive(&mut self, text: &str) {
        let pace = self.count_frame();
        let ClientMessage { request, id, .. } = match ClientMessage::decode(text) {
            Ok(message) => message,
            Err(Unreadable { id, refusal, .. }) => return self.peer.owe(id).await.answer(Err(refusal)),
        };
        let responder = self.peer.owe(id).await;
        // A move logs nothing until it is in its room.
        let span = if matches!(request, Request::Move(_)) { Span::none() } else { self.span() };
        self.serve(request, pace, responder).instrument(span).await;
    }

    async fn serve(&mut self, request: Request, pace: Result<(), Exceeded>, mut responder: Responder) {
        match (request, self.player.clone(), pace) {
            (request, _, Err(exceeded)) if !is_never_held_back(&request) => responder.answer(Err(exceeded.into())),
            (Request::Ping, ..) => responder.answer(Ok(Reply::Pong)),
            (Request::Admin(order), ..) => Box::pin(admin::obey(&self.app, self.address, order, responder)).await,
            (Request::Hello(hello), None, _) => responder.answer(Box::pin(self.hello(&hello)).await),
            (_, None, _) => responder.answer(Err(Refusal::new(ErrorCode::HelloRequired, "Say `hello` first."))),
            (request, Some(player), _) => match self.check_limits(&request, &player, &mut responder).await {
                Ok(()) => self.pass_on(request, player, responder).await,
                Err(refusal) => responder.answer(Err(refusal)),
            },
        }
    }

    async fn pass_on(&self, request: Request, player: Arc<Player>, responder: Responder) {
        let app = &self.app;
        if let Some((room, ask)) = RoomRequest::of(&request) {
            let caught_up = self.require_caught_up(Topic::Room(room)).and_then(|()| match ask {
                RoomRequest::Mute(_) => self.require_caught_up(Topic::Mute(room)),
                _ => Ok(()),
            });
            if let Err(refusal) = caught_up {
                return responder.answer(Err(refusal.in_room(room, None)));
            }
            return rooms::send(app, room, RoomMessage::Request { player, ask, responder }).await;
        }
        // Boxed, so that a socket's task is only as large as play needs.
        Box::pin(async {
            match self.route(request, &player).await {
                Ok(Route::ToOwner(errand)) => errand.deliver(app, Some(player), responder).await,
                Ok(Route::ToLobby { follow }) => app.lobby.answer(app, follow, responder).await,
                Ok(Route::ToAnalyst(question)) => app.analyses.answer(*question, responder),
                Ok(Route::Answered(reply)) => responder.answer(Ok(*reply)),
                Err(refusal) => responder.answer(Err(refusal)),
            }
        })
        .await;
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
}
