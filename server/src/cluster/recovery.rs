//! Makes up for lost messages, after a session was reset or a node has died.

use std::sync::Arc;
use std::time::Instant;

use futures::future::join_all;
use oxo_protocol::{ErrorCode, PlayerId};
use tokio::time::sleep;

use super::forwarded::SubscribedSocket;
use super::local_node::LocalNode;
use super::session::NodeSession;
use super::sessions::NodeSessions;
use crate::common::constants::{RESUBSCRIBE_RETRY, STORE_RETRY};
use crate::outbound::{Outcome, Responder, Subscription};
use crate::query::reminders;
use crate::rooms::Renamer;
use crate::routing::{Envelope, RoutedRequest, Router};
use crate::store::{NodeId, Reader, StoreError};

/// How many players' records one query reads, so that it does not hold a connection for long.
const RELOAD_BATCH: usize = 256;

/// Recovers from another node's death. It does nothing if that is known already.
pub(super) fn node_died(local: &LocalNode, sessions: &NodeSessions, node: NodeId) {
    let Some(session) = sessions.mark_dead(node) else { return };
    tracing::info!(%node, "another node has gone");
    end_session(&local.router, &session);
    tokio::spawn(refresh_players(local.clone()));
    sessions.node_died.notify_one();
}

/// Ends a session, and renews each local socket's subscriptions with whichever node owns them now.
pub(super) fn end_session(router: &Arc<dyn Router>, session: &NodeSession) {
    let mut forwarded = session.end();
    for subscriber in forwarded.take_subscribers().filter(|it| !it.subscriptions.is_empty()) {
        subscriber.subscriptions.keys().for_each(|&subscription| subscriber.socket.mark_lost(subscription));
        let router = Arc::clone(router);
        tokio::spawn(async move {
            // A socket can be muted only in a room that it is in, so the mutes go last.
            let (mutes, others): (Vec<_>, _) =
                subscriber.subscriptions.iter().partition(|(it, _)| matches!(it, Subscription::Mute(_)));
            for batch in [others, mutes] {
                join_all(batch.into_iter().map(|(&it, request)| resubscribe(&router, &subscriber, it, request))).await;
            }
        });
    }
}

/// Sends `request` until an owner answers it or the socket closes. For a room or a tournament the client gets the
/// reply, which is the state that it may have missed changes to.
async fn resubscribe(
    router: &Arc<dyn Router>,
    SubscribedSocket { socket, player, .. }: &SubscribedSocket,
    subscription: Subscription,
    request: &RoutedRequest,
) {
    let sends_reply = matches!(subscription, Subscription::Room(_) | Subscription::Tournament(_));
    let outcome = loop {
        let (responder, outcome) = Responder::for_resubscription(socket, sends_reply);
        router.send(Envelope::Request { request: request.clone(), player: player.clone(), responder }).await;
        match outcome.await {
            Ok(Outcome::Refused(ErrorCode::Unavailable)) if socket.is_open() => sleep(RESUBSCRIBE_RETRY).await,
            outcome => break outcome,
        }
    };
    if let Subscription::Room(room) = subscription
        && outcome != Ok(Outcome::Done)
    {
        socket.exit_room(room);
    }
    socket.mark_restored(subscription);
}

/// Reloads every cached player and repeats their reminders, since the lost messages may have been about any of them.
pub(super) async fn refresh_players(local: LocalNode) {
    local.players.changes().record_all();
    let players = local.players.all_cached();
    reload_players(local.clone(), players.iter().map(|player| player.id).collect()).await;
    for player in players {
        for socket in player.reminded_sockets() {
            while reminders::send_pending(&local.store, player.id, &socket).await.is_err_and(|it| it.is_outage()) {
                sleep(STORE_RETRY).await;
            }
        }
    }
}

/// Replaces these players' cached records with the stored ones, and updates the rooms that show a changed name.
pub(super) async fn reload_players(LocalNode { store, players, actors, .. }: LocalNode, mut remaining: Vec<PlayerId>) {
    let renamer = Renamer { store: Arc::clone(&store), players: Arc::clone(&players), actors };
    while !remaining.is_empty() {
        let (batch_start, read_at) = (remaining.len().saturating_sub(RELOAD_BATCH), Instant::now());
        let batch = remaining[batch_start..].to_vec();
        let read =
            move |db: Reader<'_>| batch.into_iter().map(|id| db.player(id)).collect::<Result<Vec<_>, StoreError>>();
        let records = match store.read_for_lists(read).await {
            Ok(records) => records,
            Err(error) if error.is_outage() => {
                sleep(STORE_RETRY).await;
                continue;
            }
            Err(error) => return tracing::warn!(%error, "changes to players were not read"),
        };
        remaining.truncate(batch_start);
        for record in records {
            if players.changes().any_since(read_at, record.who.player) {
                // It changed again during the read.
                remaining.push(record.who.player);
            } else if players.get(record.who.player).is_some_and(|player| player.update(&record)) {
                renamer.announce(&record.who, None).await;
            }
        }
    }
}
