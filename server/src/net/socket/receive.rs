//! The first steps of every request: it is decoded, and checked against the socket's identity and the rate limits.

use oxo_protocol::{Admin, ClientMessage, ErrorCode, Refusal, Reply, Request, Unreadable};
use tracing::{Instrument, Span};

use super::rate_limit::is_exempt;
use super::session::SocketSession;
use crate::net::admission::Exceeded;
use crate::outbound::Responder;
use crate::routing::hello_required;

impl SocketSession {
    /// Handles a text frame, which should hold one request.
    pub(super) async fn receive_text(&mut self, text: &str) {
        let rate = self.count_frame();
        let ClientMessage { request, id, .. } = match ClientMessage::decode(text) {
            Ok(message) => message,
            Err(Unreadable { id, refusal, .. }) => {
                return Responder::for_client(&self.socket, id).await.answer(Err(refusal));
            }
        };
        let responder = Responder::for_client(&self.socket, id).await;
        // A move logs nothing before it reaches its room, so it is spared the cost of a span.
        let span = if matches!(request, Request::Move(_)) { Span::none() } else { self.span() };
        self.serve(request, rate, responder).instrument(span).await;
    }

    /// Handles a binary frame, a ping or a pong.
    pub(super) async fn receive_other(&mut self, is_binary: bool) {
        // There is no request to refuse, but a flood of these closes the socket like any other flood.
        let _ = self.count_frame();
        if is_binary {
            let refusal = Refusal::new(ErrorCode::BadMessage, "Send JSON in a text frame, not a binary one.");
            Responder::for_client(&self.socket, None).await.answer(Err(refusal));
        }
    }

    /// Answers the requests that need no player, and dispatches the rest. `rate` is the result of counting the frame.
    async fn serve(&mut self, request: Request, rate: Result<(), Exceeded>, mut responder: Responder) {
        match (request, self.player.clone(), rate) {
            (request, _, Err(exceeded)) if !is_exempt(&request) => responder.answer(Err(exceeded.into())),
            (Request::Ping, ..) => responder.answer(Ok(Reply::Pong)),
            (Request::Admin(Admin { secret, order, .. }), ..) => {
                match self.admission.require_admin(&secret, self.address) {
                    Ok(()) => Box::pin(self.handlers.admin.execute(order, responder)).await,
                    Err(refusal) => responder.answer(Err(refusal)),
                }
            }
            (Request::Hello(hello), None, _) => responder.answer(Box::pin(self.hello(&hello)).await),
            (_, None, _) => responder.answer(Err(hello_required())),
            (request, Some(player), _) => match self.check_limits(&request, &player, &mut responder).await {
                Ok(()) => self.dispatch(request, player, responder).await,
                Err(refusal) => responder.answer(Err(refusal)),
            },
        }
    }
}
