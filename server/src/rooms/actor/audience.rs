//! The sockets that are in a room, players' and spectators' alike.

use std::sync::Arc;

use oxo_protocol::{PlayerId, Reply, RoomId, Seq, ServerMessage};
use oxo_rules::SeatSet;

use crate::common::uptime::Uptime;
use crate::domain::room::Room;
use crate::outbound::{self, Frame, SocketHandle, frame};
use crate::query::LoadedRoom;

pub(super) struct Audience {
    room: RoomId,
    members: Vec<Member>,
    /// The `seq` of the last event that the members were sent.
    seq: Seq,
}

/// One socket in the room.
pub(super) struct Member {
    pub socket: Arc<SocketHandle>,
    pub player: PlayerId,
    /// Whether the socket has asked not to get chat.
    pub muted: bool,
    /// Whether the player cannot see the room through this socket just now, as in a hidden browser tab.
    pub hidden: bool,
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

    pub(super) fn has_socket(&self, socket: &Arc<SocketHandle>) -> bool {
        self.player_of(socket).is_some()
    }

    pub(super) fn has_player(&self, player: PlayerId) -> bool {
        self.members.iter().any(|member| member.player == player)
    }

    pub(super) fn has_another_socket(&self, player: PlayerId, than: &Arc<SocketHandle>) -> bool {
        self.members.iter().any(|member| member.player == player && !member.is(than))
    }

    pub(super) fn player_of(&self, socket: &Arc<SocketHandle>) -> Option<PlayerId> {
        self.members.iter().find(|member| member.is(socket)).map(|member| member.player)
    }

    /// The seats whose players have a member for which `counts` holds.
    pub(super) fn seats_in(&self, room: &Room, counts: impl Fn(&Member) -> bool) -> SeatSet {
        self.members.iter().filter(|member| counts(member)).flat_map(|it| room.seats_of(it.player).iter()).collect()
    }

    pub(super) fn add(&mut self, socket: &Arc<SocketHandle>, player: PlayerId, hidden: bool) {
        if let Some(member) = self.members.iter_mut().find(|member| member.is(socket)) {
            member.hidden = hidden;
        } else if socket.enter_room(self.room) {
            self.members.push(Member { socket: Arc::clone(socket), player, muted: false, hidden });
        }
    }

    pub(super) fn remove(&mut self, socket: &Arc<SocketHandle>) {
        socket.exit_room(self.room);
        self.members.retain(|member| !member.is(socket));
    }

    pub(super) fn clear(&mut self) {
        self.members.drain(..).for_each(|member| member.socket.exit_room(self.room));
    }

    /// Turns chat off or on for one socket. Returns `None` if the socket is not in the room.
    pub(super) fn set_muted(&mut self, socket: &Arc<SocketHandle>, muted: bool) -> Option<()> {
        self.members.iter_mut().find(|member| member.is(socket)).map(|member| member.muted = muted)
    }

    /// Sends the events that brought the room to `seq`.
    pub(super) fn send_events(&mut self, events: &[Frame], seq: Seq, except: Option<&Arc<SocketHandle>>) {
        self.seq = seq;
        self.broadcast(events, except);
    }

    pub(super) fn broadcast(&self, frames: &[Frame], except: Option<&Arc<SocketHandle>>) {
        outbound::broadcast(self.room, self.members.iter().map(|member| &member.socket), frames, except);
    }

    /// Sends the room's whole state to every member but `except`. Spectators share one encoding of it.
    pub(super) fn send_state(
        &mut self,
        LoadedRoom { room, roster, .. }: &LoadedRoom,
        now: Uptime,
        except: Option<&Arc<SocketHandle>>,
    ) {
        self.seq = room.seq();
        let state_for = |viewer| {
            frame(&ServerMessage::Reply { reply: Reply::State(Box::new(room.state(viewer, roster, now))), id: None })
        };
        let mut for_spectators = None;
        for member in self.members.iter().filter(|member| !except.is_some_and(|socket| member.is(socket))) {
            member.socket.send(if room.seats_of(member.player).is_empty() {
                for_spectators.get_or_insert_with(|| state_for(None)).clone()
            } else {
                state_for(Some(member.player))
            });
        }
    }
}

impl Member {
    fn is(&self, socket: &Arc<SocketHandle>) -> bool {
        Arc::ptr_eq(&self.socket, socket)
    }
}
