//! Guarantees that every request gets exactly one reply.

use std::sync::Arc;
use std::time::Instant;

use oxo_protocol::{ErrorCode, Refusal, Reply, RequestId, ServerMessage};
use tokio::sync::oneshot;

use super::remote::{Outcome, SocketMessage};
use super::socket_handle::SocketHandle;
use super::{Frame, frame};
use crate::common::metrics::METRICS;

/// The right to answer one request. It travels with the request, and answering consumes it. If it is dropped unused,
/// for example by a panic, it answers `unavailable`.
pub(crate) struct Responder {
    socket: Arc<SocketHandle>,
    id: Option<RequestId>,
    received_at: Instant,
    /// `None` once the request is answered.
    origin: Option<Origin>,
    /// Concurrency permits that the request holds until it is answered.
    permits: Option<Box<dyn Send + Sync>>,
    /// Dropped with the responder, which is after its reply is queued. See [`Self::answered`].
    on_answered: Option<oneshot::Sender<()>>,
}

/// Who made the request, which decides where the reply goes.
enum Origin {
    /// The client of a local socket.
    Client,
    /// Another node, for one of its sockets.
    Node { ticket: u64 },
    /// This server, to restore a subscription that the socket has lost.
    Resubscription { sends_reply: bool, done: oneshot::Sender<Outcome> },
}

impl Responder {
    /// For a request from a local socket. It acquires an in-flight permit, which the reply releases, and so it waits
    /// while the socket has too many requests unanswered.
    pub(crate) async fn for_client(socket: &Arc<SocketHandle>, id: Option<RequestId>) -> Self {
        socket.in_flight.acquire().await.expect("the semaphore is never closed").forget();
        Self::new(socket, id, Origin::Client)
    }

    /// For a request that another node has forwarded. That node holds the in-flight permit.
    pub(crate) fn for_node(socket: &Arc<SocketHandle>, id: Option<RequestId>, ticket: u64) -> Self {
        Self::new(socket, id, Origin::Node { ticket })
    }

    /// For a request that the server makes on a socket's behalf. The outcome goes to the returned receiver. The client
    /// gets the reply only if `sends_reply` is set and the request succeeds.
    pub(crate) fn for_resubscription(
        socket: &Arc<SocketHandle>,
        sends_reply: bool,
    ) -> (Self, oneshot::Receiver<Outcome>) {
        let (done, outcome) = oneshot::channel();
        (Self::new(socket, None, Origin::Resubscription { sends_reply, done }), outcome)
    }

    fn new(socket: &Arc<SocketHandle>, id: Option<RequestId>, origin: Origin) -> Self {
        Self {
            socket: Arc::clone(socket),
            id,
            received_at: Instant::now(),
            origin: Some(origin),
            permits: None,
            on_answered: None,
        }
    }

    /// Keeps `permits` alive until the request is answered, as well as any that it holds already.
    pub(crate) fn keep_permits(&mut self, permits: impl Send + Sync + 'static) {
        self.permits = Some(Box::new((self.permits.take(), permits)));
    }

    /// A future that resolves once the reply has been queued.
    pub(crate) fn answered(&mut self) -> impl Future<Output = ()> + use<> {
        let (sender, dropped) = oneshot::channel();
        self.on_answered = Some(sender);
        async { _ = dropped.await }
    }

    pub(crate) fn socket(&self) -> &Arc<SocketHandle> {
        &self.socket
    }

    pub(crate) fn id(&self) -> Option<RequestId> {
        self.id
    }

    pub(crate) fn answer(mut self, answer: Result<Reply, Refusal>) {
        match answer {
            Ok(reply) => self.send(reply, Outcome::Done),
            Err(refusal) => self.refuse(refusal),
        }
    }

    /// Like [`Self::answer`], for a reply that can take milliseconds to encode. That is done on another thread, so that
    /// no move waits for it.
    pub(crate) async fn answer_large(self, answer: Result<Reply, Refusal>) {
        // If the task panics or never runs, dropping the responder answers the request.
        let _ = tokio::task::spawn_blocking(move || self.answer(answer)).await;
    }

    /// Answers a move that was committed, and records it in the metrics.
    pub(crate) fn answer_move(mut self, reply: Reply) {
        METRICS.moves.inc();
        METRICS.move_time.observe(self.received_at.elapsed().as_secs_f64());
        self.send(reply, Outcome::Moved);
    }

    /// Answers with a reply that another node has already encoded.
    pub(crate) fn answer_encoded(mut self, reply: Frame, outcome: Outcome) {
        self.deliver(reply, outcome);
    }

    fn refuse(&mut self, refusal: Refusal) {
        let outcome = Outcome::Refused(refusal.code);
        self.send(Reply::Error(refusal), outcome);
    }

    fn send(&mut self, reply: Reply, outcome: Outcome) {
        self.deliver(frame(&ServerMessage::Reply { reply, id: self.id }), outcome);
    }

    fn deliver(&mut self, reply: Frame, outcome: Outcome) {
        // Released before the reply is sent, so that a client which asks again at once is not refused.
        self.permits = None;
        match self.origin.take() {
            Some(Origin::Client) => {
                self.socket.count(outcome);
                self.socket.send(reply);
                self.socket.in_flight.add_permits(1);
            }
            Some(Origin::Node { ticket }) => {
                self.socket.forward(|_| SocketMessage::Reply { ticket, text: reply.as_str().into(), outcome })
            }
            Some(Origin::Resubscription { sends_reply, done }) => {
                if sends_reply && outcome == Outcome::Done {
                    self.socket.send(reply);
                }
                // The receiver is gone only while the runtime shuts down.
                let _ = done.send(outcome);
            }
            None => {}
        }
    }
}

impl Drop for Responder {
    fn drop(&mut self) {
        if self.origin.is_some() {
            self.refuse(Refusal::new(
                ErrorCode::Unavailable,
                "The server could not finish that request. Send it again.",
            ));
        }
    }
}

#[cfg(test)]
#[tokio::test]
async fn a_request_that_is_dropped_still_gets_its_reply() {
    let socket = SocketHandle::local();
    drop(Responder::for_client(&socket, Some(7)).await);
    let reply: serde_json::Value = socket.take_outgoing().frames[0].parse().unwrap();
    assert_eq!((&reply["id"], &reply["code"]), (&7.into(), &"unavailable".into()));
}
