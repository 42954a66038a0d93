//! One client: the real session, and a socket that holds frames back, repeats them and breaks.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use futures::FutureExt;
use oxo_client::{Session, Update};
use oxo_protocol::{
    ClientMessage, InRoom, Join, PlayerId, Reply, Request, RequestId, RoomId, Seq, ServerMessage, State,
};

use super::{Dice, Node, player, referee};
use crate::outbound::SocketHandle;
use crate::rooms::actor::{RoomMessage, RoomRequest};

pub(super) struct Client {
    me: PlayerId,
    session: Session,
    socket: Option<Socket>,
    /// Sockets that the client has given up and the server still holds.
    half_open: Vec<Arc<SocketHandle>>,
    /// The room as the session last showed it.
    seen: Option<State>,
    /// Every request that has been on the wire, for the referee.
    sent: BTreeMap<RequestId, Request>,
    unanswered: Vec<RequestId>,
    moves_acknowledged: usize,
}

struct Socket {
    peer: Arc<SocketHandle>,
    to_server: VecDeque<String>,
    to_client: VecDeque<ServerMessage>,
    /// The last `seq` that the server has sent on it.
    seq: Option<Seq>,
    /// Requests that the server has taken and not answered.
    owed: usize,
}

impl Socket {
    fn new() -> Self {
        Self { peer: SocketHandle::new(), to_server: VecDeque::new(), to_client: VecDeque::new(), seq: None, owed: 0 }
    }
}

impl Client {
    pub(super) fn new(me: PlayerId) -> Self {
        let (half_open, sent, unanswered) = Default::default();
        Self {
            me,
            session: Session::online(me),
            socket: Some(Socket::new()),
            half_open,
            seen: None,
            sent,
            unanswered,
            moves_acknowledged: 0,
        }
    }

    pub(super) fn begin(&mut self, room: RoomId, dice: &mut Dice<'_>) {
        self.ask(Request::Watch(InRoom::new(room)));
        if dice.below(8) > 0 {
            self.ask(Request::Join(Join::new(room, None)));
        }
    }

    /// A player who waits for no answer is rare, and is what makes moves race.
    pub(super) fn act(&mut self, dice: &mut Dice<'_>) {
        let may_act = self.unanswered.is_empty() || dice.below(6) == 0;
        if let Some(request) = self.seen.as_ref().filter(|_| may_act).and_then(|state| player::any_request(state, dice))
        {
            self.ask(request);
        }
    }

    fn ask(&mut self, request: Request) {
        self.unanswered.push(self.session.request(request));
        self.flush();
    }

    fn flush(&mut self) {
        self.socket.iter_mut().for_each(|socket| socket.to_server.extend(self.session.take_outgoing()));
    }

    /// Hands the server what is on its way. With `repeats`, the first frame is sent twice.
    pub(super) fn deliver_request(&mut self, node: &mut Node, repeats: bool) {
        let Some(socket) = &mut self.socket else { return };
        socket.to_server.extend(socket.to_server.front().filter(|_| repeats).cloned());
        while let Some(frame) = socket.to_server.front() {
            let ClientMessage { request, id, .. } =
                ClientMessage::decode(frame).expect("the client's frames are valid");
            let Some(responder) = socket.peer.owe(id).now_or_never() else { return };
            let (_, ask) = RoomRequest::of(&request).expect("only the room is asked");
            node.post(RoomMessage::Request { player: node.player(self.me), ask, responder });
            let first = self.sent.entry(id.expect("requests are numbered")).or_insert_with(|| request.clone());
            assert_eq!(*first, request, "a request was sent again with changes");
            socket.to_server.pop_front();
            socket.owed += 1;
        }
    }

    /// Takes what the server has just sent, and judges it against what is on the disk at this moment.
    pub(super) fn collect(&mut self, node: &Node) {
        let Some(socket) = &mut self.socket else { return };
        for frame in socket.peer.take().frames {
            let message = ServerMessage::decode(&frame).expect("the server's frames are valid");
            referee::judge_message(&message, self.me, &node.log(), &self.sent, &mut socket.seq);
            socket.owed -= usize::from(matches!(message, ServerMessage::Reply { id: Some(_), .. }));
            socket.to_client.push_back(message);
        }
    }

    pub(super) fn receive(&mut self) {
        let messages = self.socket.iter_mut().flat_map(|socket| socket.to_client.drain(..));
        messages.for_each(|message| self.session.receive(message));
        while let Some(update) = self.session.next_update() {
            match update {
                Update::Room { state, .. } => self.seen = Some(*state),
                Update::Reply { id, outcome } => {
                    let place = self.unanswered.iter().position(|&it| it == id).expect("a request is answered once");
                    self.unanswered.swap_remove(place);
                    let is_move = matches!(self.sent.get(&id), Some(Request::Move(_)));
                    self.moves_acknowledged += usize::from(is_move && matches!(outcome, Ok(Reply::Ok { .. })));
                }
                Update::Lost(_, refusal) => panic!("the room was lost: {refusal}"),
                _ => {}
            }
        }
        self.session.retry();
        self.flush();
    }

    /// What is on its way in either direction is lost. The server may take until the next socket to notice.
    pub(super) fn disconnect(&mut self, node: &mut Node, is_noticed: bool) {
        let Some(socket) = self.socket.take() else { return };
        self.session.disconnected();
        self.half_open.push(socket.peer);
        if is_noticed {
            self.close_old_sockets(node);
        }
    }

    pub(super) fn lose_server(&mut self) {
        self.half_open.clear();
        if self.socket.take().is_some() {
            self.session.disconnected();
        }
    }

    pub(super) fn reconnect(&mut self, node: &mut Node) {
        if self.socket.is_some() {
            return self.close_old_sockets(node);
        }
        self.socket = Some(Socket::new());
        self.session.reconnected();
        self.flush();
    }

    fn close_old_sockets(&mut self, node: &Node) {
        for peer in self.half_open.drain(..).filter(|peer| !peer.close().is_empty()) {
            node.post(RoomMessage::Gone(peer));
        }
    }

    pub(super) fn is_at_rest(&self) -> bool {
        let is_quiet = |it: &Socket| it.to_server.is_empty() && it.to_client.is_empty() && it.owed == 0;
        self.socket.as_ref().is_some_and(is_quiet) && self.unanswered.is_empty()
    }

    /// Returns how many of its moves were acknowledged.
    pub(super) fn judge(&self, node: &Node) -> usize {
        let untimed = |mut state: State| {
            (state.clocks, state.clocks_at_ms) = Default::default();
            state
        };
        assert_eq!(
            self.seen.clone().map(untimed),
            Some(untimed(node.state_for(self.me))),
            "a mirror differs from the room"
        );
        self.moves_acknowledged
    }
}
