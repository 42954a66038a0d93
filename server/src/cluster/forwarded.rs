//! Pending replies and subscriptions of local sockets, for the actors that one other node owns.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use oxo_protocol::RoomId;
use tokio::sync::oneshot;

use crate::outbound::{Frame, Outcome, Responder, SocketHandle, SocketId, SocketMessage, Subscription};
use crate::players::Player;
use crate::routing::{MatchRequest, RoomRequest, RoutedRequest, TournamentRequest};

/// Dropping this drops the pending responders, so each of their requests is answered `unavailable`.
#[derive(Default)]
pub(super) struct Forwarded {
    last_ticket: u64,
    /// The requests that await a reply, by ticket. One that changes a subscription is kept beside its responder.
    pending: HashMap<u64, (Responder, Option<RoutedRequest>)>,
    /// The echoes that await a reply, by ticket. Dropping the sender wakes whoever waits.
    echoes: HashMap<u64, oneshot::Sender<()>>,
    /// The local sockets that have sent the other node a request.
    sockets: HashMap<SocketId, SubscribedSocket>,
    /// For each of the other node's rooms, the local sockets that get its broadcasts.
    audiences: HashMap<RoomId, BTreeMap<SocketId, Arc<SocketHandle>>>,
}

/// A local socket, and its subscriptions on the other node.
pub(super) struct SubscribedSocket {
    pub socket: Arc<SocketHandle>,
    pub player: Option<Arc<Player>>,
    /// Each subscription, with the request that would renew it on a new owner.
    pub subscriptions: BTreeMap<Subscription, RoutedRequest>,
}

impl Forwarded {
    /// Keeps a request's responder until its reply arrives. Returns the ticket that the reply will carry.
    pub(super) fn add_request(
        &mut self,
        request: &RoutedRequest,
        player: Option<Arc<Player>>,
        responder: Responder,
    ) -> u64 {
        let (socket, ticket) = (responder.socket(), self.next_ticket());
        let new = || SubscribedSocket { socket: Arc::clone(socket), player: None, subscriptions: BTreeMap::new() };
        let subscriber = self.sockets.entry(socket.id).or_insert_with(new);
        subscriber.player = player.or(subscriber.player.take());
        self.pending.insert(ticket, (responder, subscription_change(request).map(|_| request.clone())));
        ticket
    }

    /// Keeps `done` until [`Self::finish_echo`] is called with the returned ticket.
    pub(super) fn add_echo(&mut self, done: oneshot::Sender<()>) -> u64 {
        let ticket = self.next_ticket();
        self.echoes.insert(ticket, done);
        ticket
    }

    pub(super) fn finish_echo(&mut self, ticket: u64) {
        self.echoes.remove(&ticket);
    }

    /// Passes the other node's output on to the local sockets, and tracks their subscriptions.
    pub(super) fn receive(&mut self, message: SocketMessage) {
        match message {
            SocketMessage::Frame { sockets, text, topic } => {
                let frame = Frame::from(text);
                for SubscribedSocket { socket, .. } in sockets.iter().filter_map(|id| self.sockets.get(id)) {
                    match topic {
                        Some(topic) => socket.send_view(topic, frame.clone()),
                        None => socket.send(frame.clone()),
                    }
                }
            }
            SocketMessage::Broadcast { room, texts, except } => {
                let frames = Vec::from_iter(texts.into_iter().map(Frame::from));
                let audience = self.audiences.get(&room).into_iter().flat_map(BTreeMap::values);
                for socket in audience.filter(|socket| Some(socket.id) != except) {
                    frames.iter().for_each(|frame| socket.send(frame.clone()));
                }
            }
            SocketMessage::Reply { ticket, text, outcome } => {
                let Some((responder, request)) = self.pending.remove(&ticket) else { return };
                if let Some(request) = request.filter(|_| outcome == Outcome::Done)
                    && let Some((subscription, is_on)) = subscription_change(&request)
                {
                    self.set_subscription(responder.socket().id, subscription, is_on.then_some(request));
                }
                responder.answer_encoded(text.into(), outcome);
            }
            SocketMessage::Entered { socket, room } => {
                if let Some(subscriber) = self.sockets.get(&socket).filter(|it| it.socket.enter_room(room)) {
                    self.audiences.entry(room).or_default().insert(socket, Arc::clone(&subscriber.socket));
                    let renewal = RoutedRequest::Room(room, RoomRequest::Watch);
                    self.set_subscription(socket, Subscription::Room(room), Some(renewal));
                }
            }
            SocketMessage::Exited { socket, room } => {
                self.sockets.get(&socket).inspect(|subscriber| subscriber.socket.exit_room(room));
                self.leave_audience(socket, room);
                self.set_subscription(socket, Subscription::Room(room), None);
                self.set_subscription(socket, Subscription::Mute(room), None);
            }
            SocketMessage::Seeks { socket, seek } => {
                let renewal = seek.map(MatchRequest::Seek).map(RoutedRequest::Match);
                self.set_subscription(socket, Subscription::Seek, renewal);
            }
        }
    }

    /// Forgets a socket that has closed. Returns whether the other node knows of it, and so must be told.
    pub(super) fn remove_socket(&mut self, socket: SocketId, rooms: &[RoomId]) -> bool {
        rooms.iter().for_each(|&room| self.leave_audience(socket, room));
        self.sockets.remove(&socket).is_some()
    }

    pub(super) fn has_socket_in(&self, room: RoomId) -> bool {
        self.audiences.contains_key(&room)
    }

    pub(super) fn take_subscribers(&mut self) -> impl Iterator<Item = SubscribedSocket> {
        self.sockets.drain().map(|(_, subscriber)| subscriber)
    }

    fn next_ticket(&mut self) -> u64 {
        self.last_ticket += 1;
        self.last_ticket
    }

    /// Records the request that renews a subscription, or with `None` that the subscription has ended.
    fn set_subscription(&mut self, socket: SocketId, subscription: Subscription, renewal: Option<RoutedRequest>) {
        let Some(SubscribedSocket { subscriptions, .. }) = self.sockets.get_mut(&socket) else { return };
        match renewal {
            Some(request) => subscriptions.insert(subscription, request),
            None => subscriptions.remove(&subscription),
        };
    }

    fn leave_audience(&mut self, socket: SocketId, room: RoomId) {
        let Some(audience) = self.audiences.get_mut(&room) else { return };
        audience.remove(&socket);
        if audience.is_empty() {
            self.audiences.remove(&room);
        }
    }
}

/// The subscription that a request starts (`true`) or cancels (`false`), if any. Rooms and seeks are not among them,
/// because the owner reports those in messages of their own.
fn subscription_change(request: &RoutedRequest) -> Option<(Subscription, bool)> {
    match *request {
        RoutedRequest::Room(room, RoomRequest::Mute(muted)) => Some((Subscription::Mute(room), muted)),
        RoutedRequest::Tournament(id, TournamentRequest::Show(request)) => {
            Some((Subscription::Tournament(id), request.follow?))
        }
        RoutedRequest::Match(MatchRequest::Stay(_)) => Some((Subscription::Stay, true)),
        _ => None,
    }
}
