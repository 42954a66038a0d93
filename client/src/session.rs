//! What a connection must remember across breaks, as a state machine with no I/O.

use std::collections::{BTreeMap, VecDeque};

use oxo_protocol::{
    ClientMessage, ErrorCode, Event, InRoom, Lobby, Notice, PlayerId, Refusal, Reply, Request, RequestId, RoomEvent,
    RoomId, ServerMessage, State, Tournament,
};

use crate::Mirror;
use crate::habits::{Habits, Topic};

/// Something that a connection's user should know.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Update {
    /// A followed room has changed, or has just been entered or caught up on.
    Room {
        /// The room as it now stands.
        state: Box<State>,
        /// What changed it; `None` when the whole state is new.
        event: Option<Event>,
    },
    /// The answer to a request made with [`Connection::send`](crate::Connection::send).
    Reply {
        /// As `send` returned it.
        id: RequestId,
        /// The reply, or the refusal.
        outcome: Result<Reply, Refusal>,
    },
    /// The lobby, which is followed, as it now stands.
    Lobby(Box<Lobby>),
    /// A followed tournament as it now stands.
    Tournament(Box<Tournament>),
    /// Presence, chat, a reminder, or news of a challenge, a quick match or a tournament.
    Notice(Notice),
    /// A followed room could not be entered again after a break, and is followed no more.
    Lost(RoomId, Refusal),
    /// The socket is down. Requests wait until it is back.
    Offline,
    /// The socket is back.
    Online,
}

/// A [`Connection`](crate::Connection) without its socket or its timer, for a program that brings its own.
pub struct Session {
    me: PlayerId,
    last_id: RequestId,
    /// In the order asked.
    unanswered: BTreeMap<RequestId, Pending>,
    rooms: BTreeMap<RoomId, Mirror>,
    /// A move that ends its game is told together with the end, so that no user sees a game with nobody to move.
    last_moves: BTreeMap<RoomId, Event>,
    habits: Habits,
    /// Frames for the socket that is up; `None` while none is.
    outgoing: Option<Vec<String>>,
    pub(crate) updates: VecDeque<Update>,
}

struct Pending {
    request: Request,
    /// Made by the session itself to catch up, so nobody waits for the reply.
    own: bool,
    /// The server has said to send it again later.
    put_off: bool,
    /// What it asks for has come about already.
    is_spent: bool,
}

impl Session {
    /// For a socket on which `me` has just been welcomed.
    pub fn online(me: PlayerId) -> Self {
        Self {
            me,
            last_id: 0,
            unanswered: BTreeMap::new(),
            rooms: BTreeMap::new(),
            last_moves: BTreeMap::new(),
            habits: Habits::default(),
            outgoing: Some(Vec::new()),
            updates: VecDeque::new(),
        }
    }

    /// The oldest that has not been taken.
    pub fn next_update(&mut self) -> Option<Update> {
        self.updates.pop_front()
    }

    /// The frames to send now.
    pub fn take_outgoing(&mut self) -> Vec<String> {
        self.outgoing.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Its answer comes as an [`Update::Reply`], however many sockets that takes.
    pub fn request(&mut self, request: Request) -> RequestId {
        self.enqueue(request, false)
    }

    /// The socket has broken.
    pub fn disconnected(&mut self) {
        self.outgoing = None;
        self.updates.push_back(Update::Offline);
        // Every other request is safe to repeat. A line of chat might be heard twice.
        let unsafe_to_repeat =
            |_: &_, pending: &mut Pending| pending.own || matches!(pending.request, Request::Chat(_));
        for (id, _) in self.unanswered.extract_if(.., unsafe_to_repeat).filter(|(_, pending)| !pending.own) {
            let refusal = Refusal::new(ErrorCode::Unavailable, "The connection broke; that may not have arrived.");
            self.updates.push_back(Update::Reply { id, outcome: Err(refusal) });
        }
    }

    /// Enters the rooms again, and then repeats each unanswered request unchanged: a move keeps its `seq`.
    pub fn reconnected(&mut self) {
        self.outgoing = Some(Vec::new());
        self.updates.push_back(Update::Online);
        let unanswered: Vec<_> = self.unanswered.keys().copied().collect();
        let rooms = self.rooms.keys().map(|&room| Request::Watch(InRoom { room }));
        for request in rooms.chain(self.habits.requests()).collect::<Vec<_>>() {
            self.enqueue(request, true);
        }
        unanswered.into_iter().for_each(|id| self.transmit(id));
    }

    /// Whether [`Self::retry`] is to be called in a moment.
    pub fn has_put_off(&self) -> bool {
        self.unanswered.values().any(|pending| pending.put_off)
    }

    /// Sends again what the server could not do before.
    pub fn retry(&mut self) {
        let put_off: Vec<_> = self.unanswered.iter().filter(|(_, it)| it.put_off).map(|(&id, _)| id).collect();
        put_off.into_iter().for_each(|id| self.transmit(id));
    }

    /// Takes in a frame from the server.
    pub fn receive(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::Event(event) => self.on_event(event),
            ServerMessage::Reply { reply, id: Some(id) } => self.on_reply(id, reply),
            ServerMessage::Reply { reply: Reply::State(state), id: None } => self.on_state(state),
            ServerMessage::Reply { reply, id: None } => self.on_view(reply),
            ServerMessage::Notice(Notice::Unknown) => {}
            ServerMessage::Notice(notice) => self.on_notice(notice),
        }
    }

    fn on_view(&mut self, view: Reply) {
        match view {
            Reply::Lobby(lobby) => self.updates.push_back(Update::Lobby(lobby)),
            Reply::Tournament(tournament) => self.updates.push_back(Update::Tournament(tournament)),
            _ => {}
        }
    }

    fn on_notice(&mut self, notice: Notice) {
        if matches!(notice, Notice::Matched { tournament: None, .. }) {
            self.habits.drop(Topic::Seek);
            // For a repeated key, the match comes before the reply.
            self.unanswered
                .values_mut()
                .filter(|it| matches!(it.request, Request::Seek(_)))
                .for_each(|it| it.is_spent = true);
        }
        self.updates.push_back(Update::Notice(notice));
    }

    fn on_event(&mut self, event: RoomEvent) {
        let Some(mirror) = self.rooms.get_mut(&event.room).filter(|it| event.seq > it.state().seq) else { return };
        if mirror.apply(&event).is_ok() && event.event != Event::Unknown {
            if matches!(event.event, Event::Moved { turn: None, .. }) {
                self.last_moves.insert(event.room, event.event);
                return;
            }
            let told = self.last_moves.remove(&event.room).into_iter().chain([event.event]);
            let update = |event| Update::Room { state: Box::new(mirror.state().clone()), event: Some(event) };
            return self.updates.extend(told.map(update));
        }
        let catch_up = Request::Watch(InRoom { room: event.room });
        if !self.unanswered.values().any(|pending| pending.request == catch_up || pending.leaves(event.room)) {
            self.enqueue(catch_up, true);
        }
    }

    fn on_state(&mut self, state: Box<State>) {
        self.last_moves.remove(&state.room);
        self.rooms.insert(state.room, Mirror::new((*state).clone(), self.me));
        self.updates.push_back(Update::Room { state, event: None });
    }

    fn on_reply(&mut self, id: RequestId, reply: Reply) {
        let Some(mut pending) = self.unanswered.remove(&id) else { return };
        match (&reply, &pending.request) {
            (Reply::Error(refusal), _) if pending.waits_out(refusal) => {
                pending.put_off = true;
                self.unanswered.insert(id, pending);
                return;
            }
            (Reply::Error(refusal), &Request::Watch(InRoom { room })) if pending.own => {
                self.forget(room);
                self.updates.push_back(Update::Lost(room, refusal.clone()));
            }
            (Reply::State(state), _) => self.on_state(state.clone()),
            (_, &Request::Leave(InRoom { room })) => self.forget(room),
            (Reply::Error(_), _) => {}
            (_, request) if !pending.own && !pending.is_spent => self.habits.note(request),
            _ => {}
        }
        if pending.own {
            self.on_view(reply);
        } else {
            let outcome = if let Reply::Error(refusal) = reply { Err(refusal) } else { Ok(reply) };
            self.updates.push_back(Update::Reply { id, outcome });
        }
    }

    fn forget(&mut self, room: RoomId) {
        self.rooms.remove(&room);
        self.last_moves.remove(&room);
        self.habits.drop(Topic::Mute(room));
    }

    fn enqueue(&mut self, request: Request, own: bool) -> RequestId {
        self.last_id += 1;
        self.unanswered.insert(self.last_id, Pending { request, own, put_off: false, is_spent: false });
        self.transmit(self.last_id);
        self.last_id
    }

    fn transmit(&mut self, id: RequestId) {
        let Some(pending) = self.unanswered.get_mut(&id) else { return };
        pending.put_off = false;
        if let Some(outgoing) = &mut self.outgoing {
            outgoing.push(ClientMessage { request: pending.request.clone(), id: Some(id) }.encode());
        }
    }
}

impl Pending {
    /// A rate is waited out for what nobody chose to ask, and for what a game needs. The rest is the user's to hear of.
    fn waits_out(&self, refusal: &Refusal) -> bool {
        use Request::{Accept, Decline, Export, Join, Remind, Stay, Watch};
        let is_needed = self.own
            || matches!(self.request, Join(_) | Watch(_) | Accept(_) | Decline(_) | Remind | Stay(_) | Export(_));
        refusal.code == ErrorCode::Unavailable || refusal.retry_in_ms.is_some() && is_needed
    }

    fn leaves(&self, room: RoomId) -> bool {
        self.request == Request::Leave(InRoom { room })
    }
}

#[cfg(test)]
mod tests {
    use oxo_protocol::{Chat, Play, Seq};
    use serde_json::{Value, json};

    use super::*;

    const ROOM: &str = "k7m2xq9d";

    fn hear(session: &mut Session, frame: Value) {
        session.receive(ServerMessage::decode(&frame.to_string()).unwrap());
    }

    fn sent(session: &mut Session) -> Vec<Value> {
        session.take_outgoing().iter().map(|frame| frame.parse().unwrap()).collect()
    }

    fn state(seq: u64) -> Value {
        json!({"type": "state", "room": ROOM, "seq": seq, "game": 1, "you": [0], "size": 3, "k": 3,
               "status": "playing", "seats": [null, null], "moves": [], "turn": 0, "winner": null})
    }

    fn moved(seq: u64) -> Value {
        json!({"type": "moved", "room": ROOM, "seq": seq, "seat": 0, "row": 0, "col": 0, "turn": 1})
    }

    fn in_a_room() -> Session {
        let mut session = Session::online(PlayerId(Default::default()));
        hear(&mut session, state(4));
        session.updates.clear();
        session
    }

    fn a_move() -> Request {
        Request::Move(Play { room: ROOM.parse().unwrap(), seq: Seq(4), row: 0, col: 0 })
    }

    #[test]
    fn after_a_break_rooms_are_entered_again_and_a_move_keeps_its_seq() {
        let mut session = in_a_room();
        session.request(a_move());
        let first = sent(&mut session);
        hear(&mut session, moved(5));
        session.disconnected();
        session.reconnected();
        assert_eq!(sent(&mut session), [json!({"type": "watch", "id": 2, "room": ROOM}), first[0].clone()]);
    }

    #[test]
    fn a_request_that_met_unavailable_is_sent_again_and_answered_once() {
        let mut session = in_a_room();
        let id = session.request(a_move());
        let first = sent(&mut session);
        hear(&mut session, json!({"type": "error", "id": id, "code": "unavailable", "message": ""}));
        assert!(session.has_put_off() && session.updates.is_empty());
        session.retry();
        assert_eq!(sent(&mut session), first);
        hear(&mut session, json!({"type": "ok", "id": id, "seq": 5}));
        assert_eq!(session.updates, [Update::Reply { id, outcome: Ok(Reply::Ok { seq: Some(Seq(5)) }) }]);
    }

    #[test]
    fn a_gap_asks_once_for_a_fresh_state_and_a_repeat_is_ignored() {
        let mut session = in_a_room();
        [4, 6, 7].into_iter().for_each(|seq| hear(&mut session, moved(seq)));
        assert_eq!(sent(&mut session), [json!({"type": "watch", "id": 1, "room": ROOM})]);
        assert!(session.updates.is_empty());
    }

    #[test]
    fn an_event_of_an_unknown_type_still_advances_the_seq() {
        let mut session = in_a_room();
        hear(&mut session, json!({"type": "from_the_future", "room": ROOM, "seq": 5}));
        hear(&mut session, moved(6));
        assert!(matches!(session.updates.pop_front(), Some(Update::Room { state, .. }) if state.seq == Seq(6)));
    }

    #[test]
    fn the_move_that_ends_a_game_is_told_with_the_game_over() {
        let mut session = in_a_room();
        hear(
            &mut session,
            json!({"type": "moved", "room": ROOM, "seq": 5, "seat": 0, "row": 0, "col": 0, "turn": null}),
        );
        assert!(session.updates.is_empty());
        hear(&mut session, json!({"type": "ended", "room": ROOM, "seq": 6, "winner": null, "reason": "full"}));
        let is_over = |update: &Update| matches!(update, Update::Room { state, .. } if state.reason.is_some());
        assert_eq!(Vec::from_iter(session.updates.iter().map(is_over)), [true, true]);
    }

    #[test]
    fn what_lasts_as_long_as_a_socket_is_asked_for_again_until_it_is_over() {
        let mut session = Session::online(PlayerId(Default::default()));
        let follow = |follow| Request::Lobby(oxo_protocol::Follow { follow: Some(follow) });
        for request in [follow(true), Request::Remind, Request::Seek(Default::default()), follow(false)] {
            let id = session.request(request);
            hear(&mut session, json!({"type": "ok", "id": id}));
        }
        let after_a_break = |session: &mut Session| {
            session.disconnected();
            session.reconnected();
            Vec::from_iter(sent(session).iter().map(|frame| frame["type"].clone()))
        };
        assert_eq!(after_a_break(&mut session), ["remind", "seek"]);
        let id = session.request(Request::Seek(Default::default()));
        hear(&mut session, json!({"type": "matched", "room": ROOM}));
        hear(&mut session, json!({"type": "ok", "id": id}));
        assert_eq!(after_a_break(&mut session), ["remind"]);
    }

    #[test]
    fn chat_is_not_said_twice() {
        let mut session = in_a_room();
        let id = session.request(Request::Chat(Chat { room: ROOM.parse().unwrap(), text: "hi".into() }));
        session.disconnected();
        session.reconnected();
        assert!(sent(&mut session).iter().all(|frame| frame["type"] != "chat"));
        assert!(
            session
                .updates
                .iter()
                .any(|it| matches!(it, Update::Reply { id: failed, outcome: Err(_) } if *failed == id))
        );
    }
}
