//! The one reply that a request is owed.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use oxo_protocol::{ErrorCode, Refusal, Reply, RequestId, ServerMessage};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::{Frame, SocketHandle, SocketMessage, frame};
use crate::common::metrics::METRICS;
use crate::net::admission::Permit;

/// If it is dropped unused, as by a panic, it answers `unavailable`.
pub(crate) struct Responder {
    peer: Arc<SocketHandle>,
    id: Option<RequestId>,
    owed_since: Instant,
    /// `None` once it is answered.
    asker: Option<Asker>,
    /// What the request takes up until it is answered.
    places: Option<Box<[Permit; 3]>>,
}

enum Asker {
    Client,
    /// The node that has the socket.
    Node {
        ticket: u64,
    },
    /// The server, for a socket that has lost an owner.
    CatchUp {
        is_shown: bool,
        done: oneshot::Sender<Outcome>,
    },
}

/// What is made of a reply, beside sending it.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Done,
    /// The request has placed a mark.
    Moved,
    Refused(ErrorCode),
}

impl SocketHandle {
    /// Takes on the debt of one reply. Waits while too many are owed.
    pub(crate) async fn owe(self: &Arc<Self>, id: Option<RequestId>) -> Responder {
        self.in_flight.acquire().await.expect("the semaphore is never closed").forget();
        self.responder(id, Asker::Client)
    }

    /// For a request that the socket's own node has passed on, and has counted already.
    pub(crate) fn owe_node(self: &Arc<Self>, id: Option<RequestId>, ticket: u64) -> Responder {
        self.responder(id, Asker::Node { ticket })
    }

    /// For a request that the client has not made. It gets the reply only if that `is_shown` and no refusal.
    pub(crate) fn owe_catch_up(self: &Arc<Self>, is_shown: bool) -> (Responder, oneshot::Receiver<Outcome>) {
        let (done, outcome) = oneshot::channel();
        (self.responder(None, Asker::CatchUp { is_shown, done }), outcome)
    }

    fn responder(self: &Arc<Self>, id: Option<RequestId>, asker: Asker) -> Responder {
        Responder { peer: Arc::clone(self), id, owed_since: Instant::now(), asker: Some(asker), places: None }
    }
}

impl Responder {
    pub(crate) fn keep_permits(&mut self, places: [Permit; 3]) {
        self.places = Some(Box::new(places));
    }

    pub(crate) fn peer(&self) -> &Arc<SocketHandle> {
        &self.peer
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

    /// For a request that has placed a mark.
    pub(crate) fn answer_move(mut self, reply: Reply) {
        METRICS.moves.inc();
        METRICS.move_time.observe(self.owed_since.elapsed().as_secs_f64());
        self.send(reply, Outcome::Moved);
    }

    /// With the reply that another node has made.
    pub(crate) fn pass_back(mut self, reply: Frame, outcome: Outcome) {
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
        // Freed first, so that whoever asks again at once finds room.
        self.places = None;
        match self.asker.take() {
            Some(Asker::Client) => {
                self.count(outcome);
                self.peer.send(reply);
                self.peer.in_flight.add_permits(1);
            }
            Some(Asker::Node { ticket }) => {
                self.peer.report(|_| SocketMessage::Reply { ticket, text: reply.as_str().into(), outcome })
            }
            Some(Asker::CatchUp { is_shown, done }) => {
                if is_shown && outcome == Outcome::Done {
                    self.peer.send(reply);
                }
                // Nobody waits for it only as the runtime shuts down.
                let _ = done.send(outcome);
            }
            None => {}
        }
    }

    fn count(&self, outcome: Outcome) {
        match outcome {
            Outcome::Done => {}
            Outcome::Moved => _ = self.peer.moves.fetch_add(1, Relaxed),
            Outcome::Refused(code) => {
                METRICS.refusals.with_label_values(&[serde_json::json!(code).as_str().unwrap_or_default()]).inc();
                let is_miss = matches!(code, ErrorCode::NoSuchRoom | ErrorCode::NoSuchTournament);
                self.peer.misses.fetch_add(is_miss.into(), Relaxed);
            }
        }
    }
}

impl Drop for Responder {
    fn drop(&mut self) {
        if self.asker.is_some() {
            self.refuse(Refusal::new(
                ErrorCode::Unavailable,
                "The server could not finish that request. Send it again.",
            ));
        }
    }
}
