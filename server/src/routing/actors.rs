//! The actors that run on this node, and the last step of every delivery.

use std::sync::Arc;

use futures::future::BoxFuture;
use oxo_protocol::{RoomId, TournamentId};

use super::envelope::{Envelope, RoutedRequest, hello_required};
use super::messages::{MatchRequest, QueueCounts, RoomMessage, TournamentMessage};
use super::registry::{Inbox, Registry};
use super::router::Router;
use crate::outbound::{Responder, SocketHandle};
use crate::players::Player;
use crate::store::Ownership;

/// Starts actors of one kind. `rooms` and `tournaments` implement it.
pub(crate) trait Spawn<Id, Message>: Send + Sync {
    /// Spawns a task that reads `inbox`, and sends its own messages through `router`.
    fn spawn(&self, inbox: Inbox<Id, Message>, ownership: Ownership, router: Arc<dyn Router>);
}

/// The matchmaker, which `lobby` implements. It has no mailbox: a request runs on its sender's task, so that one
/// player's database read does not delay the others.
pub(crate) trait MatchHandler: Send + Sync {
    fn handle(&self, player: Arc<Player>, request: MatchRequest, responder: Responder) -> BoxFuture<'_, ()>;
    fn queue_counts(&self) -> QueueCounts;
}

/// This node's rooms, tournaments and matchmaker.
pub(crate) struct LocalActors {
    pub rooms: Registry<RoomId, RoomMessage>,
    pub tournaments: Registry<TournamentId, TournamentMessage>,
    pub matchmaker: Arc<dyn MatchHandler>,
    room_spawner: Box<dyn Spawn<RoomId, RoomMessage>>,
    tournament_spawner: Box<dyn Spawn<TournamentId, TournamentMessage>>,
}

impl LocalActors {
    pub(crate) fn new(
        room_spawner: impl Spawn<RoomId, RoomMessage> + 'static,
        tournament_spawner: impl Spawn<TournamentId, TournamentMessage> + 'static,
        matchmaker: Arc<dyn MatchHandler>,
    ) -> Self {
        Self {
            rooms: Registry::new(),
            tournaments: Registry::new(),
            matchmaker,
            room_spawner: Box::new(room_spawner),
            tournament_spawner: Box::new(tournament_spawner),
        }
    }

    /// Puts a message in the mailbox of an actor that this node owns. If the actor is not running, it is started with
    /// `ownership` and `router`.
    pub(crate) async fn deliver(&self, envelope: Envelope, ownership: Ownership, router: Arc<dyn Router>) {
        let router = || Arc::clone(&router);
        let to_room =
            |id, message| self.rooms.send(id, message, |inbox| self.room_spawner.spawn(inbox, ownership, router()));
        let to_tournament = |id, message| {
            self.tournaments.send(id, message, |inbox| self.tournament_spawner.spawn(inbox, ownership, router()))
        };
        match envelope {
            Envelope::Request { request, player, responder } => match (request, player) {
                (RoutedRequest::Room(id, request), Some(player)) => {
                    to_room(id, RoomMessage::Request { player, request, responder }).await
                }
                (RoutedRequest::Hint(id, seen), Some(player)) => {
                    to_room(id, RoomMessage::Hint { player, seen, responder }).await
                }
                (RoutedRequest::Tournament(id, request), Some(player)) => {
                    to_tournament(id, TournamentMessage::Request { player, request, responder }).await
                }
                (RoutedRequest::Match(request), Some(player)) => {
                    self.matchmaker.handle(player, request, responder).await
                }
                (RoutedRequest::CloseRoom(id), _) => to_room(id, RoomMessage::Close(responder)).await,
                (RoutedRequest::CloseTournament(id), _) => to_tournament(id, TournamentMessage::Close(responder)).await,
                (_, None) => responder.answer(Err(hello_required())),
            },
            Envelope::Adjudicate(id, adjudication) => to_room(id, RoomMessage::Adjudicate(adjudication)).await,
            Envelope::WakeRoom(id) | Envelope::WakeNewRoom(id) => to_room(id, RoomMessage::Wake).await,
            Envelope::WakeTournament(id) => to_tournament(id, TournamentMessage::Wake).await,
        }
    }

    /// Tells those of `rooms` that run on this node that `socket` has closed.
    pub(crate) async fn socket_closed(&self, socket: &Arc<SocketHandle>, rooms: Vec<RoomId>) {
        for room in rooms {
            self.rooms.send_if_running(room, RoomMessage::SocketClosed(Arc::clone(socket))).await;
        }
    }

    /// Ends every room's and tournament's actor, once it has handled the messages that it already has.
    pub(crate) fn stop_all(&self) {
        self.tournaments.clear();
        self.rooms.clear();
    }
}
