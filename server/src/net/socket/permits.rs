//! The permits that a socket holds, and how one that arrives over a limit can get in by the reserve.

use std::sync::Arc;

use oxo_protocol::{Hello, Request, Token};
use tokio_util::task::AbortOnDropHandle;

use super::session::{Handlers, SocketSession};
use crate::domain::room::PlayerKind;
use crate::net::admission::{ConnectionPermit, Limit, Permit, Probation};
use crate::outbound::CloseReason;
use crate::store::Reader;

/// The terms on which a socket is served.
///
/// The limits are checked after the handshake, because a browser tells a page why a socket closed but not why a
/// handshake failed.
pub(super) struct SocketPermits {
    /// The connection's own permits, if it has any.
    _connection: Option<ConnectionPermit>,
    permits: Vec<Permit>,
    /// The socket's place on probation, and the task that closes it when that ends.
    probation: Option<(Arc<Probation>, AbortOnDropHandle<()>)>,
}

impl SocketPermits {
    pub(super) fn new(session: &SocketSession, connection: ConnectionPermit) -> Self {
        let (permits, probation) = match session.admission.admit_socket(session.address, &connection) {
            Ok(permit) => (vec![permit], None),
            Err(probation) => {
                let (socket, ended) = (Arc::clone(&session.socket), probation.ended());
                let timer = tokio::spawn(async move {
                    ended.await;
                    socket.close(CloseReason::OverLimit);
                });
                (Vec::new(), Some((probation, AbortOnDropHandle::new(timer))))
            }
        };
        Self { _connection: Some(connection).filter(|it| it.probation().is_none()), permits, probation }
    }

    pub(super) fn probation(&self) -> Option<&Probation> {
        self.probation.as_ref().map(|(probation, _)| &**probation)
    }

    /// Takes a socket of the server's own bots off the count of connections, so that the limits are all the players'.
    pub(super) fn release_if_computer(&mut self, session: &SocketSession) {
        if session.player.as_ref().is_some_and(|player| player.kind() == PlayerKind::Computer) {
            (self._connection, self.permits) = (None, Vec::new());
        }
    }

    /// Ends the probation if the socket's first request shows that it is the operator's, or that its player is awaited
    /// in a game. Returns whether it does.
    pub(super) async fn end_probation(&mut self, session: &SocketSession, request: &Request) -> bool {
        let permits = match request {
            Request::Admin(it) => {
                session.admission.require_admin(&it.secret, session.address).ok().map(|()| Vec::new())
            }
            Request::Hello(Hello { token: Some(token), code: None, login: None, .. }) => {
                reserve_for(session, token).await
            }
            _ => None,
        };
        permits.map(|permits| (self.permits, self.probation) = (permits, None)).is_some()
    }
}

/// The permits of the reserve, if the token's owner has a game under way or plays in a running tournament. The server's
/// own bots need none.
async fn reserve_for(session: &SocketSession, token: &Token) -> Option<Vec<Permit>> {
    let (Handlers { players, store, .. }, admission) = (&*session.handlers, &session.admission);
    let (player, _) = players.authenticate(store, token, admission.limits().time(Limit::GuestExpiry)).await.ok()??;
    if player.kind() == PlayerKind::Computer {
        return Some(Vec::new());
    }
    let id = player.id;
    let is_awaited = move |db: Reader<'_>| Ok(db.has_game_under_way(id)? || db.is_in_running_tournament(id)?);
    store.read_for_play(is_awaited).await.ok()?.then(|| admission.admit_to_reserve(id, session.address).ok())?
}
