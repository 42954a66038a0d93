//! This node's sockets as they deal with one other node: what they are owed by it, and what they follow there.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use oxo_protocol::RoomId;
use tokio::sync::oneshot;

use crate::cluster::routed_request::RoutedRequest;
use crate::lobby::MatchRequest;
use crate::outbound::{Frame, Outcome, Responder, SocketHandle, SocketMessage, Topic};
use crate::players::Player;
use crate::rooms::actor::RoomRequest;
use crate::tournaments;

#[derive(Default)]
pub(super) struct Forwarded {
    last_ticket: u64,
    /// Each with its errand, if that would stand.
    owed: HashMap<u64, (Responder, Option<RoutedRequest>)>,
    pub echoes: HashMap<u64, oneshot::Sender<()>>,
    sockets: HashMap<u64, Sender>,
    audiences: HashMap<RoomId, BTreeMap<u64, Arc<SocketHandle>>>,
}

pub(super) struct Sender {
    pub peer: Arc<SocketHandle>,
    pub player: Option<Arc<Player>>,
    /// What would have to be asked again of a new owner. A room comes before its mute.
    pub standing: BTreeMap<Topic, RoutedRequest>,
}

impl Forwarded {
    pub(super) fn ticket(&mut self) -> u64 {
        self.last_ticket += 1;
        self.last_ticket
    }

    /// Returns the ticket.
    pub(super) fn await_reply(
        &mut self,
        errand: &RoutedRequest,
        player: Option<Arc<Player>>,
        responder: Responder,
    ) -> u64 {
        let (peer, ticket) = (responder.peer(), self.ticket());
        let new = || Sender { peer: Arc::clone(peer), player: None, standing: BTreeMap::new() };
        let sender = self.sockets.entry(peer.id).or_insert_with(new);
        sender.player = player.or(sender.player.take());
        self.owed.insert(ticket, (responder, stands(errand).map(|_| errand.clone())));
        ticket
    }

    pub(super) fn receive(&mut self, parcel: SocketMessage) {
        match parcel {
            SocketMessage::Frame { sockets, text } => {
                let frame = Frame::from(text);
                sockets.iter().filter_map(|id| self.sockets.get(id)).for_each(|it| it.peer.send(frame.clone()));
            }
            SocketMessage::Broadcast { room, texts, unless } => {
                let frames = Vec::from_iter(texts.into_iter().map(Frame::from));
                for (_, peer) in self.audiences.get(&room).into_iter().flatten().filter(|(id, _)| Some(**id) != unless)
                {
                    frames.iter().for_each(|frame| peer.send(frame.clone()));
                }
            }
            SocketMessage::Reply { ticket, text, outcome } => {
                let Some((responder, errand)) = self.owed.remove(&ticket) else { return };
                if let Some(errand) = errand.filter(|_| outcome == Outcome::Done)
                    && let Some((topic, is_on)) = stands(&errand)
                {
                    self.note(responder.peer().id, topic, is_on.then_some(errand));
                }
                responder.pass_back(text.into(), outcome);
            }
            SocketMessage::Entered { socket, room } => {
                if let Some(sender) = self.sockets.get(&socket).filter(|sender| sender.peer.enter(room)) {
                    self.audiences.entry(room).or_default().insert(socket, Arc::clone(&sender.peer));
                    self.note(socket, Topic::Room(room), Some(RoutedRequest::Room(room, RoomRequest::Watch)));
                }
            }
            SocketMessage::Exited { socket, room } => {
                self.sockets.get(&socket).inspect(|sender| sender.peer.exit(room));
                self.leave(socket, room);
                [Topic::Room(room), Topic::Mute(room)].into_iter().for_each(|topic| self.note(socket, topic, None));
            }
            SocketMessage::Seeks { socket, seek } => {
                self.note(socket, Topic::Seek, seek.map(MatchRequest::Seek).map(RoutedRequest::MatchRequest))
            }
        }
    }

    /// Whether the other node knows of the socket.
    pub(super) fn forget(&mut self, socket: u64, rooms: &[RoomId]) -> bool {
        rooms.iter().for_each(|&room| self.leave(socket, room));
        self.sockets.remove(&socket).is_some()
    }

    pub(super) fn is_in(&self, room: RoomId) -> bool {
        self.audiences.contains_key(&room)
    }

    pub(super) fn take_sockets(&mut self) -> impl Iterator<Item = Sender> {
        self.sockets.drain().map(|(_, sender)| sender)
    }

    fn note(&mut self, socket: u64, topic: Topic, errand: Option<RoutedRequest>) {
        let Some(Sender { standing, .. }) = self.sockets.get_mut(&socket) else { return };
        standing.remove(&topic);
        standing.extend(errand.map(|errand| (topic, errand)));
    }

    fn leave(&mut self, socket: u64, room: RoomId) {
        if self
            .audiences
            .get_mut(&room)
            .is_some_and(|audience| audience.remove(&socket).is_some() && audience.is_empty())
        {
            self.audiences.remove(&room);
        }
    }
}

/// For an errand that stands once it is granted, or ends one that did. Of rooms and seeks the owner tells by itself.
fn stands(errand: &RoutedRequest) -> Option<(Topic, bool)> {
    match *errand {
        RoutedRequest::Room(room, RoomRequest::Mute(muted)) => Some((Topic::Mute(room), muted)),
        RoutedRequest::Tournament(id, tournaments::TournamentRequest::Show { follow }) => {
            Some((Topic::Tournament(id), follow?))
        }
        RoutedRequest::MatchRequest(MatchRequest::Stay(_)) => Some((Topic::Stay, true)),
        _ => None,
    }
}
