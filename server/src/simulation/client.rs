//! A simulated client: the real client library's session, over a socket that delays frames, repeats them and breaks.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use oxo_client::{Session, Update};
use oxo_protocol::{
    ClientMessage, InRoom, Join, PlayerId, Reply, Request, RequestId, RoomId, Seq, ServerMessage, State,
};

use super::{Choices, SimServer, player, referee};
use crate::outbound::{Responder, SocketHandle};
use crate::routing::{RoomMessage, RoomRequest};

pub(super) struct Client {
    me: PlayerId,
    round_trip_ms: u32,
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
    handle: Arc<SocketHandle>,
    to_server: VecDeque<String>,
    to_client: VecDeque<ServerMessage>,
    /// The last `seq` that the server has sent on it.
    seq: Option<Seq>,
    /// Requests that the server has taken and not answered.
    unanswered: usize,
}

impl Socket {
    fn new(round_trip_ms: u32) -> Self {
        let handle = SocketHandle::local();
        handle.set_variants(oxo_rules::VariantSet::all());
        handle.set_round_trip_ms(round_trip_ms);
        Self { handle, to_server: VecDeque::new(), to_client: VecDeque::new(), seq: None, unanswered: 0 }
    }
}

impl Client {
    pub(super) fn new(me: PlayerId, round_trip_ms: u32) -> Self {
        let (half_open, sent, unanswered) = Default::default();
        Self {
            me,
            round_trip_ms,
            session: Session::online(me),
            socket: Some(Socket::new(round_trip_ms)),
            half_open,
            seen: None,
            sent,
            unanswered,
            moves_acknowledged: 0,
        }
    }

    pub(super) fn begin(&mut self, room: RoomId, choices: &mut Choices<'_>) {
        self.send_request(Request::Watch(InRoom::new(room)));
        if choices.below(8) > 0 {
            self.send_request(Request::Join(Join::new(room, None)));
        }
    }

    /// May send a request. Now and then it does so before the last is answered, which is what makes requests race.
    pub(super) fn act(&mut self, choices: &mut Choices<'_>) {
        let may_act = self.unanswered.is_empty() || choices.below(6) == 0;
        if let Some(request) =
            self.seen.as_ref().filter(|_| may_act).and_then(|state| player::any_request(state, choices))
        {
            self.send_request(request);
        }
    }

    fn send_request(&mut self, request: Request) {
        self.unanswered.push(self.session.request(request));
        self.flush();
    }

    fn flush(&mut self) {
        self.socket.iter_mut().for_each(|socket| socket.to_server.extend(self.session.take_outgoing()));
    }

    /// The link's round trip if a move is on its way, and otherwise zero, or a slow link would leave no time to play.
    pub(super) fn time_in_transit(&self) -> Duration {
        let is_move = |frame: &String| frame.contains(r#""move""#) || frame.contains(r#""choose""#);
        let has_move = self.socket.iter().flat_map(|socket| &socket.to_server).any(is_move);
        Duration::from_millis(if has_move { self.round_trip_ms.into() } else { 0 })
    }

    /// Delivers the frames that are on their way to the server. With `repeats`, the first frame is sent twice.
    pub(super) fn deliver_request(&mut self, server: &mut SimServer, repeats: bool) {
        let Some(socket) = &mut self.socket else { return };
        socket.to_server.extend(socket.to_server.front().filter(|_| repeats).cloned());
        while let Some(frame) = socket.to_server.front() {
            let ClientMessage { request, id, .. } =
                ClientMessage::decode(frame).expect("the client's frames are valid");
            let Some(responder) = Responder::for_client(&socket.handle, id).now_or_never() else { return };
            let (_, for_room) = RoomRequest::of(&request).expect("only the room is asked");
            server.send(RoomMessage::Request { player: server.player(self.me), request: for_room, responder });
            let first = self.sent.entry(id.expect("requests are numbered")).or_insert_with(|| request.clone());
            assert_eq!(*first, request, "a request was sent again with changes");
            socket.to_server.pop_front();
            socket.unanswered += 1;
        }
    }

    /// Takes the frames that the server has just sent, and checks them against what is stored at this moment.
    pub(super) fn collect(&mut self, server: &SimServer) {
        let Some(socket) = &mut self.socket else { return };
        for frame in socket.handle.take_outgoing().frames {
            let message = ServerMessage::decode(&frame).expect("the server's frames are valid");
            referee::check_message(&message, self.me, &server.log(), &self.sent, &mut socket.seq);
            socket.unanswered -= usize::from(matches!(message, ServerMessage::Reply { id: Some(_), .. }));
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

    /// Breaks the socket, losing the frames in flight. Unless `is_noticed`, the server keeps it as half open for a while.
    pub(super) fn disconnect(&mut self, server: &mut SimServer, is_noticed: bool) {
        let Some(socket) = self.socket.take() else { return };
        self.session.disconnected();
        self.half_open.push(socket.handle);
        if is_noticed {
            self.close_old_sockets(server);
        }
    }

    pub(super) fn lose_server(&mut self) {
        self.half_open.clear();
        if self.socket.take().is_some() {
            self.session.disconnected();
        }
    }

    pub(super) fn reconnect(&mut self, server: &mut SimServer) {
        if self.socket.is_some() {
            return self.close_old_sockets(server);
        }
        self.socket = Some(Socket::new(self.round_trip_ms));
        self.session.reconnected();
        self.flush();
    }

    fn close_old_sockets(&mut self, server: &mut SimServer) {
        for handle in self.half_open.drain(..).filter(|handle| !handle.mark_closed().is_empty()) {
            server.send(RoomMessage::SocketClosed(handle));
        }
    }

    pub(super) fn is_idle(&self) -> bool {
        let is_quiet = |it: &Socket| it.to_server.is_empty() && it.to_client.is_empty() && it.unanswered == 0;
        self.socket.as_ref().is_some_and(is_quiet) && self.unanswered.is_empty()
    }

    /// Checks that the client's copy of the room equals the server's. Returns how many of its moves were acknowledged.
    pub(super) fn check_final_state(&self, server: &SimServer) -> usize {
        let untimed = |mut state: State| {
            (state.clocks, state.clocks_at_ms, state.clock_waits_ms) = Default::default();
            state
        };
        assert_eq!(
            self.seen.clone().map(untimed),
            Some(untimed(server.state_for(self.me))),
            "a mirror differs from the room"
        );
        self.moves_acknowledged
    }
}
