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
        // A send fails only while the runtime shuts down, and a request that is dropped answers `unavailable`.
        match Delivery::of(envelope) {
            Delivery::Room(id, message) => {
                let mailbox = self.rooms.get_or_spawn(id, |inbox| self.room_spawner.spawn(inbox, ownership, router));
                let _ = mailbox.send(message).await;
            }
            Delivery::Tournament(id, message) => {
                let spawn = |inbox| self.tournament_spawner.spawn(inbox, ownership, router);
                let _ = self.tournaments.get_or_spawn(id, spawn).send(message).await;
            }
            Delivery::Matchmaker(player, request, responder) => {
                self.matchmaker.handle(player, request, responder).await
            }
            Delivery::NoPlayer(responder) => responder.answer(Err(hello_required())),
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

/// An envelope's contents, in the form that its actor takes.
enum Delivery {
    Room(RoomId, Box<RoomMessage>),
    Tournament(TournamentId, Box<TournamentMessage>),
    Matchmaker(Arc<Player>, MatchRequest, Responder),
    /// A request that needs a player, and came without one.
    NoPlayer(Responder),
}

impl Delivery {
    fn of(envelope: Envelope) -> Self {
        let room = |id, message| Self::Room(id, Box::new(message));
        let tournament = |id, message| Self::Tournament(id, Box::new(message));
        match envelope {
            Envelope::Request { request, player, responder } => match (request, player) {
                (RoutedRequest::Room(id, request), Some(player)) => {
                    room(id, RoomMessage::Request { player, request, responder })
                }
                (RoutedRequest::Hint(id, seen), Some(player)) => {
                    room(id, RoomMessage::Hint { player, seen, responder })
                }
                (RoutedRequest::Tournament(id, request), Some(player)) => {
                    tournament(id, TournamentMessage::Request { player, request, responder })
                }
                (RoutedRequest::Match(request), Some(player)) => Self::Matchmaker(player, request, responder),
                (RoutedRequest::CloseRoom(id), _) => room(id, RoomMessage::Close(responder)),
                (RoutedRequest::CloseTournament(id), _) => tournament(id, TournamentMessage::Close(responder)),
                (_, None) => Self::NoPlayer(responder),
            },
            Envelope::Adjudicate(id, adjudication) => room(id, RoomMessage::Adjudicate(adjudication)),
            Envelope::WakeRoom(id) | Envelope::WakeNewRoom(id) => room(id, RoomMessage::Wake),
            Envelope::WakeTournament(id) => tournament(id, TournamentMessage::Wake),
        }
    }
}
