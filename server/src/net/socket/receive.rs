//! The first steps of every request: it is decoded, and checked against the socket's identity and its rate of messages.

use std::time::Instant;

use oxo_protocol::{Admin, ClientMessage, ErrorCode, Refusal, Reply, Request, RequestId, Unreadable};
use tracing::{Instrument, Span};

use super::permits::SocketPermits;
use super::query_queue::{Query, QueryQueue};
use super::rate_limit::is_exempt;
use super::round_trip::RoundTripProbe;
use super::session::SocketSession;
use crate::common::format::Format;
use crate::net::admission::{ConnectionPermit, Exceeded, SocketRate};
use crate::outbound::{CloseReason, Responder};
use crate::routing::hello_required;

/// Handles the frames that one socket receives. It belongs to the socket's own task.
pub(super) struct FrameHandler {
    pub session: SocketSession,
    pub permits: SocketPermits,
    pub probe: RoundTripProbe,
    rate: SocketRate,
    /// `None` until the socket's first query, to keep an idle socket small.
    queries: Option<Box<QueryQueue>>,
}

impl FrameHandler {
    pub(super) fn new(session: SocketSession, connection: ConnectionPermit) -> Self {
        let (permits, rate) = (SocketPermits::new(&session, connection), SocketRate::new(Instant::now()));
        Self { session, permits, probe: RoundTripProbe::default(), rate, queries: None }
    }

    /// Whether the socket may be read. It may not while too many of its queries are waiting.
    pub(super) fn is_ready(&self) -> bool {
        !self.queries.as_ref().is_some_and(|queries| queries.is_full())
    }

    /// Handles a text frame, which should hold one request.
    pub(super) async fn receive_text(&mut self, text: &str) {
        let rate = self.session.count_frame(&mut self.rate);
        let ClientMessage { request, id, .. } = match ClientMessage::decode(text) {
            Ok(message) => message,
            Err(Unreadable { id, refusal, .. }) => return self.refuse(id, refusal).await,
        };
        if self.permits.probation().is_some() && !Box::pin(self.permits.end_probation(&self.session, &request)).await {
            self.session.socket.close(CloseReason::OverLimit);
            // The socket's task drops this future, and so reads no further request.
            return std::future::pending().await;
        }
        match &self.session.player {
            Some(player) if rate.is_ok() && QueryQueue::takes(&request) => {
                let query = Query { request, id, player: player.clone(), bytes: text.len() };
                self.queries.get_or_insert_default().push(self.session.clone(), query);
            }
            _ => {
                let responder = Responder::for_client(&self.session.socket, id).await;
                // A move logs nothing before it reaches its room, so it is spared the cost of a span.
                let span = if matches!(request, Request::Move(_)) { Span::none() } else { self.session.span() };
                let is_hello = matches!(request, Request::Hello(_));
                self.serve(request, rate, responder).instrument(span).await;
                if is_hello {
                    self.permits.release_if_computer(&self.session);
                }
            }
        }
        if self.session.player.is_some() && self.session.handlers.store.format() >= Format::V2 {
            self.probe.request_received();
        }
    }

    pub(super) fn receive_pong(&mut self, payload: &[u8]) {
        match self.probe.pong_received(payload) {
            Some(time) => self.session.socket.set_round_trip_ms(time.as_millis().try_into().unwrap_or(u32::MAX)),
            // A flood of pongs closes the socket like any other flood.
            None => _ = self.session.count_frame(&mut self.rate),
        }
    }

    /// Handles a binary frame or a ping.
    pub(super) async fn receive_other(&mut self, is_binary: bool) {
        // There is no request to refuse, but a flood of these closes the socket like any other flood.
        let _ = self.session.count_frame(&mut self.rate);
        if is_binary {
            self.refuse(None, Refusal::new(ErrorCode::BadMessage, "Send JSON in a text frame, not a binary one."))
                .await;
        }
    }

    /// Ends the socket's queries. After this, none of its requests is on the way to an actor.
    pub(super) async fn finish_queries(&mut self) {
        if let Some(queries) = self.queries.take() {
            queries.close().await;
        }
    }

    async fn refuse(&self, id: Option<RequestId>, refusal: Refusal) {
        Responder::for_client(&self.session.socket, id).await.answer(Err(refusal));
    }

    /// Answers the requests that need no player, and passes the rest on. `rate` is the result of counting the frame.
    async fn serve(&mut self, request: Request, rate: Result<(), Exceeded>, responder: Responder) {
        let session = &mut self.session;
        match (request, session.player.clone(), rate) {
            (request, _, Err(exceeded)) if !is_exempt(&request) => responder.answer(Err(exceeded.into())),
            (Request::Ping, ..) => responder.answer(Ok(Reply::Pong)),
            (Request::Admin(Admin { secret, order, .. }), ..) => {
                match session.admission.require_admin(&secret, session.address) {
                    Ok(()) => Box::pin(session.handlers.admin.execute(order, responder)).await,
                    Err(refusal) => responder.answer(Err(refusal)),
                }
            }
            (Request::Hello(hello), None, _) => responder.answer(Box::pin(session.hello(&hello)).await),
            (_, None, _) => responder.answer(Err(hello_required())),
            (request, Some(player), _) => session.serve(request, player, responder).await,
        }
    }
}
