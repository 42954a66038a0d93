//! The sockets that follow a room.

use std::sync::Arc;

use oxo_protocol::{PlayerId, Reply, RoomId, Seq, ServerMessage};

use super::LoadedRoom;
use crate::common::uptime::Uptime;
use crate::outbound::{Frame, RemoteSink, SocketHandle, SocketMessage, frame};

pub(super) struct Audience {
    room: RoomId,
    members: Vec<Member>,
    /// The last event that the members know of.
    seq: Seq,
}

pub(super) struct Member {
    pub peer: Arc<SocketHandle>,
    pub player: PlayerId,
    pub muted: bool,
    /// The way to the node that has the socket, unless this one has.
    node: Option<Arc<dyn RemoteSink>>,
}

impl Audience {
    pub(super) fn new(room: RoomId) -> Self {
        Self { room, members: Vec::new(), seq: Seq::default() }
    }

    pub(super) fn members(&self) -> &[Member] {
        &self.members
    }

    pub(super) fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub(super) fn seq(&self) -> Seq {
        self.seq
    }

    pub(super) fn contains(&self, peer: &Arc<SocketHandle>) -> bool {
        self.members.iter().any(|member| member.is(peer))
    }

    pub(super) fn has(&self, player: PlayerId) -> bool {
        self.members.iter().any(|member| member.player == player)
    }

    pub(super) fn has_another_socket(&self, player: PlayerId, than: &Arc<SocketHandle>) -> bool {
        self.members.iter().any(|member| member.player == player && !member.is(than))
    }

    pub(super) fn add(&mut self, peer: &Arc<SocketHandle>, player: PlayerId) {
        if !self.contains(peer) && peer.enter(self.room) {
            let node = peer.remote().map(|remote| Arc::clone(&remote.courier));
            self.members.push(Member { peer: Arc::clone(peer), player, muted: false, node });
        }
    }

    pub(super) fn remove(&mut self, peer: &Arc<SocketHandle>) {
        peer.exit(self.room);
        self.members.retain(|member| !member.is(peer));
    }

    pub(super) fn dismiss(&mut self) {
        self.members.drain(..).for_each(|member| member.peer.exit(self.room));
    }

    /// `None` if the socket is not in the room.
    pub(super) fn mute(&mut self, peer: &Arc<SocketHandle>, muted: bool) -> Option<()> {
        self.members.iter_mut().find(|member| member.is(peer)).map(|member| member.muted = muted)
    }

    /// Sends the events that brought the room to `seq`.
    pub(super) fn announce(&mut self, events: &[Frame], seq: Seq, unless: Option<&Arc<SocketHandle>>) {
        self.seq = seq;
        self.broadcast(events, unless);
    }

    /// Another node is sent the frames once, and hands them to its own sockets.
    pub(super) fn broadcast(&self, frames: &[Frame], unless: Option<&Arc<SocketHandle>>) {
        let mut nodes = Vec::new();
        for member in self.members.iter().filter(|member| !unless.is_some_and(|peer| member.is(peer))) {
            match &member.node {
                None => frames.iter().for_each(|frame| member.peer.send(frame.clone())),
                Some(node) if nodes.iter().any(|known| Arc::ptr_eq(known, node)) => {}
                Some(node) => nodes.push(Arc::clone(node)),
            }
        }
        for node in nodes {
            let unless = unless.and_then(|peer| peer.remote()).filter(|it| Arc::ptr_eq(&it.courier, &node));
            let texts = frames.iter().map(|frame| frame.as_str().into()).collect();
            node.carry(SocketMessage::Broadcast { room: self.room, texts, unless: unless.map(|it| it.socket) });
        }
    }

    /// Sends everyone a fresh state.
    pub(super) fn resync(&mut self, LoadedRoom { room, roster, .. }: &LoadedRoom, now: Uptime) {
        self.seq = room.seq();
        let state_for = |viewer| {
            frame(&ServerMessage::Reply { reply: Reply::State(Box::new(room.state(viewer, roster, now))), id: None })
        };
        let mut for_spectators = None;
        for member in &self.members {
            member.peer.send(if room.seats_of(member.player).is_empty() {
                for_spectators.get_or_insert_with(|| state_for(None)).clone()
            } else {
                state_for(Some(member.player))
            });
        }
    }
}

impl Member {
    fn is(&self, peer: &Arc<SocketHandle>) -> bool {
        Arc::ptr_eq(&self.peer, peer)
    }
}
