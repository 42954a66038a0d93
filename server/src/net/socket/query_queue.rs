//! Runs a socket's queries one after another, apart from the task that reads its moves.
//!
//! A query is a request that reads the store at length or has a large reply. Each waits until the socket has taken the
//! last reply for writing, so a client that asks for many at once cannot overflow its own send queue.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use oxo_protocol::{Request, RequestId};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::rate_limit::is_read;
use super::session::SocketSession;
use crate::common::constants::{MIN_QUERY_BYTES, QUEUED_QUERY_BYTES};
use crate::common::panics::catch_panic;
use crate::net::admission::Subject;
use crate::outbound::Responder;
use crate::players::Player;

/// A socket's queries. Each has a task, which first waits for the task of the one before it.
#[derive(Default)]
pub(super) struct QueryQueue {
    last: Option<JoinHandle<()>>,
    /// The size of the queries that have not begun.
    waiting_bytes: Arc<AtomicUsize>,
    socket_closed: CancellationToken,
}

pub(super) struct Query {
    pub request: Request,
    pub id: Option<RequestId>,
    pub player: Arc<Player>,
    /// The length of the frame that it came in.
    pub bytes: usize,
}

impl QueryQueue {
    /// Whether `request` is a query. Every request about a tournament is one, as its reply is the whole tournament. So
    /// are those that wait for a password to be hashed or a puzzle to be rated.
    pub(super) fn takes(request: &Request) -> bool {
        is_read(request)
            || request.tournament().is_some()
            || matches!(
                request,
                Request::CreateTournament(_)
                    | Request::Solve(_)
                    | Request::SetPassword(_)
                    | Request::NewRecoveryCode
                    | Request::ConfirmPassword(_)
            )
    }

    /// Whether the socket must not be read until a query has begun. That query's reply wakes the socket's task.
    pub(super) fn is_full(&self) -> bool {
        self.waiting_bytes.load(Relaxed) >= QUEUED_QUERY_BYTES
    }

    pub(super) fn push(&mut self, session: SocketSession, query: Query) {
        let (previous, closed) = (self.last.take(), self.socket_closed.clone());
        let (bytes, waiting_bytes) = (query.bytes.max(MIN_QUERY_BYTES), Arc::clone(&self.waiting_bytes));
        waiting_bytes.fetch_add(bytes, Relaxed);
        let span = session.span();
        let run = async move {
            wait_for(previous).await;
            closed.run_until_cancelled(session.socket.emptied()).await;
            waiting_bytes.fetch_sub(bytes, Relaxed);
            // A change is carried out even if its socket has closed, as it would be outside the queue.
            let cancel = if is_read(&query.request) { closed } else { CancellationToken::new() };
            // Boxed, so that a query that is still waiting takes little memory.
            cancel.run_until_cancelled(catch_panic("a query", Box::pin(answer(&session, query)))).await;
        };
        self.last = Some(tokio::spawn(run.instrument(span)));
    }

    /// Drops the reads of a socket that has closed, and waits until its changes have been carried out.
    pub(super) async fn close(self) {
        self.socket_closed.cancel();
        wait_for(self.last).await;
    }
}

async fn wait_for(task: Option<JoinHandle<()>>) {
    if let Some(task) = task {
        // It fails only while the runtime shuts down.
        let _ = task.await;
    }
}

/// Serves a query when it is its player's turn, and returns once the reply is queued.
async fn answer(session: &SocketSession, Query { request, id, player, .. }: Query) {
    let _turn = session.admission.wait_for_query_turn(Subject::Player(player.id), session.address).await;
    let mut responder = Responder::for_client(&session.socket, id).await;
    let answered = responder.answered();
    // The query before this one may have named a wrong id.
    session.charge_wrong_ids();
    session.serve(request, player, responder).await;
    answered.await;
}
