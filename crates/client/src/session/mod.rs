//! The state that a connection keeps across reconnects, as a state machine with no I/O.
//!
//! It holds the unanswered requests, a copy of each room (`mirror`) and the subscriptions to renew (`subscriptions`).
//! `connection` drives it with a real socket, and the server's simulation with a simulated one.

mod mirror;
mod subscriptions;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use oxo_protocol::{
    ClientMessage, ErrorCode, Event, InRoom, Join, Notice, PlayerId, Refusal, Reply, Request, RequestId, RoomEvent,
    RoomId, ServerMessage, State,
};

use crate::update::Update;
pub use mirror::Mirror;
use subscriptions::{Subscriptions, Topic};

/// How long to wait before retrying a request, unless the server asks for longer.
const MIN_RETRY_DELAY: Duration = Duration::from_millis(500);

/// The logic of a [`Connection`](crate::Connection), without its socket or its timer.
pub struct Session {
    me: PlayerId,
    last_id: RequestId,
    /// The requests that have no reply yet. Ids increase, so these are in the order in which they were made.
    unanswered: BTreeMap<RequestId, Pending>,
    rooms: BTreeMap<RoomId, Mirror>,
    /// The rooms that were last joined with `hidden`, and must stay hidden when they are entered again.
    hidden_rooms: BTreeSet<RoomId>,
    /// Moves that ended a game, each held back until the `ended` event that follows it. Otherwise the caller would see
    /// a game in progress with nobody to move.
    held_final_moves: BTreeMap<RoomId, Event>,
    subscriptions: Subscriptions,
    /// The frames waiting to be sent. `None` while the socket is down.
    outgoing: Option<Vec<String>>,
    pub(crate) updates: VecDeque<Update>,
}

/// A request that has no reply yet.
struct Pending {
    request: Request,
    /// Whether the session made the request itself, to catch up. The caller gets no [`Update::Reply`] for it.
    is_internal: bool,
    /// The delay before the request is retried, if the server has refused it for the time being.
    retry_after: Option<Duration>,
    /// Whether this is a `seek` that has already been matched or ended, and so must not be recorded as a subscription.
    is_fulfilled: bool,
}

impl Session {
    /// Starts a session on an open socket that is signed in as `me`.
    pub fn online(me: PlayerId) -> Self {
        Self {
            me,
            last_id: 0,
            unanswered: BTreeMap::new(),
            rooms: BTreeMap::new(),
            hidden_rooms: BTreeSet::new(),
            held_final_moves: BTreeMap::new(),
            subscriptions: Subscriptions::default(),
            outgoing: Some(Vec::new()),
            updates: VecDeque::new(),
        }
    }

    /// Takes the oldest queued update.
    pub fn next_update(&mut self) -> Option<Update> {
        self.updates.pop_front()
    }

    /// Takes the frames that are waiting to be sent.
    pub fn take_outgoing(&mut self) -> Vec<String> {
        self.outgoing.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Queues a request. Its reply arrives as one [`Update::Reply`], however many reconnects that takes.
    pub fn request(&mut self, request: Request) -> RequestId {
        self.enqueue(request, false)
    }

    /// Answers a request without sending it.
    pub(crate) fn refuse(&mut self, refusal: Refusal) -> RequestId {
        self.last_id += 1;
        self.updates.push_back(Update::Reply { id: self.last_id, outcome: Err(refusal) });
        self.last_id
    }

    /// Tells the session that its socket has closed.
    pub fn disconnected(&mut self) {
        self.outgoing = None;
        self.updates.push_back(Update::Offline);
        // Chat fails instead of being resent, because it might be delivered twice. The caller's other requests are
        // idempotent. Internal requests are dropped, because `reconnected` makes them again.
        let unsafe_to_repeat =
            |_: &_, pending: &mut Pending| pending.is_internal || matches!(pending.request, Request::Chat(_));
        for (id, _) in self.unanswered.extract_if(.., unsafe_to_repeat).filter(|(_, pending)| !pending.is_internal) {
            let refusal = Refusal::new(ErrorCode::Unavailable, "The connection broke; that may not have arrived.");
            self.updates.push_back(Update::Reply { id, outcome: Err(refusal) });
        }
    }

    /// Tells the session that a new socket is open. It enters its rooms again, renews its subscriptions, and then
    /// resends each unanswered request unchanged, so a move keeps its `seq`.
    pub fn reconnected(&mut self) {
        self.outgoing = Some(Vec::new());
        self.updates.push_back(Update::Online);
        let unanswered: Vec<_> = self.unanswered.keys().copied().collect();
        let rooms = self.rooms.keys().map(|&room| self.catch_up_request(room));
        for request in rooms.chain(self.subscriptions.requests()).collect::<Vec<_>>() {
            self.enqueue(request, true);
        }
        unanswered.into_iter().for_each(|id| self.transmit(id));
    }

    /// How long to wait before calling [`Self::retry`]. `None` if no request needs retrying.
    pub fn retry_in(&self) -> Option<Duration> {
        self.unanswered.values().filter_map(|pending| pending.retry_after).min()
    }

    /// Resends the requests that the server refused for the time being.
    pub fn retry(&mut self) {
        let due: Vec<_> =
            self.unanswered.iter().filter(|(_, it)| it.retry_after.is_some()).map(|(&id, _)| id).collect();
        due.into_iter().for_each(|id| self.transmit(id));
    }

    /// Handles a message from the server.
    pub fn receive(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::Event(event) => self.on_event(event),
            ServerMessage::Reply { reply, id: Some(id) } => self.on_reply(id, reply),
            ServerMessage::Reply { reply: Reply::State(state), id: None } => self.on_state(state),
            ServerMessage::Reply { reply, id: None } => self.on_snapshot(reply),
            ServerMessage::Notice(Notice::Unknown) => {}
            ServerMessage::Notice(notice) => self.on_notice(notice),
        }
    }

    fn on_snapshot(&mut self, snapshot: Reply) {
        match snapshot {
            Reply::Lobby(lobby) => self.updates.push_back(Update::Lobby(lobby)),
            Reply::Tournament(tournament) => self.updates.push_back(Update::Tournament(tournament)),
            _ => {}
        }
    }

    fn on_notice(&mut self, notice: Notice) {
        if matches!(notice, Notice::Matched { tournament: None, .. } | Notice::SeekEnded { .. }) {
            self.subscriptions.remove(Topic::Seek);
            // If a resent `seek` was already matched, this notice arrives before its reply.
            self.unanswered
                .values_mut()
                .filter(|it| matches!(it.request, Request::Seek(_)))
                .for_each(|it| it.is_fulfilled = true);
        }
        self.updates.push_back(Update::Notice(notice));
    }

    fn on_event(&mut self, event: RoomEvent) {
        let Some(mirror) = self.rooms.get_mut(&event.room).filter(|it| event.seq > it.state().seq) else { return };
        if mirror.apply(&event).is_ok() && event.event != Event::Unknown {
            if matches!(event.event, Event::Moved { turn: None, .. }) {
                self.held_final_moves.insert(event.room, event.event);
                return;
            }
            let events = self.held_final_moves.remove(&event.room).into_iter().chain([event.event]);
            let update = |event| Update::Room { state: Box::new(mirror.state().clone()), event: Some(event) };
            return self.updates.extend(events.map(update));
        }
        // An event was missed or is of an unknown type, so the copy may be wrong. Entering again fetches a fresh state.
        let catch_up = self.catch_up_request(event.room);
        if !self.unanswered.values().any(|pending| pending.request == catch_up || pending.leaves(event.room)) {
            self.enqueue(catch_up, true);
        }
    }

    /// The request that enters a room again. `watch` would tell the server that the player can see a hidden room.
    fn catch_up_request(&self, room: RoomId) -> Request {
        let has_seat = self.rooms.get(&room).is_some_and(|mirror| !mirror.state().you.is_empty());
        if !has_seat || !self.hidden_rooms.contains(&room) {
            return Request::Watch(InRoom::new(room));
        }
        let mut join = Join::new(room, None);
        join.hidden = true;
        Request::Join(join)
    }

    fn on_state(&mut self, state: Box<State>) {
        self.held_final_moves.remove(&state.room);
        self.rooms.insert(state.room, Mirror::new((*state).clone(), self.me));
        self.updates.push_back(Update::Room { state, event: None });
    }

    fn on_reply(&mut self, id: RequestId, reply: Reply) {
        let Some(mut pending) = self.unanswered.remove(&id) else { return };
        match (&reply, &pending.request) {
            (Reply::Error(refusal), _) if pending.should_retry(refusal) => {
                pending.retry_after =
                    Some(MIN_RETRY_DELAY.max(Duration::from_millis(refusal.retry_in_ms.unwrap_or_default())));
                self.unanswered.insert(id, pending);
                return;
            }
            (Reply::Error(refusal), &(Request::Watch(InRoom { room, .. }) | Request::Join(Join { room, .. })))
                if pending.is_internal =>
            {
                self.forget(room);
                self.updates.push_back(Update::Lost(room, refusal.clone()));
            }
            (Reply::State(state), request) => {
                match request {
                    Request::Join(Join { hidden: true, .. }) => self.hidden_rooms.insert(state.room),
                    _ => self.hidden_rooms.remove(&state.room),
                };
                self.on_state(state.clone());
            }
            (_, &Request::Leave(InRoom { room, .. })) => self.forget(room),
            (Reply::Error(_), _) => {}
            (_, request) if !pending.is_internal && !pending.is_fulfilled => self.subscriptions.record(request),
            _ => {}
        }
        if pending.is_internal {
            self.on_snapshot(reply);
        } else {
            let outcome = if let Reply::Error(refusal) = reply { Err(refusal) } else { Ok(reply) };
            self.updates.push_back(Update::Reply { id, outcome });
        }
    }

    fn forget(&mut self, room: RoomId) {
        self.rooms.remove(&room);
        self.hidden_rooms.remove(&room);
        self.held_final_moves.remove(&room);
        self.subscriptions.remove(Topic::Mute(room));
    }

    fn enqueue(&mut self, request: Request, is_internal: bool) -> RequestId {
        self.last_id += 1;
        self.unanswered.insert(self.last_id, Pending { request, is_internal, retry_after: None, is_fulfilled: false });
        self.transmit(self.last_id);
        self.last_id
    }

    fn transmit(&mut self, id: RequestId) {
        let Some(pending) = self.unanswered.get_mut(&id) else { return };
        pending.retry_after = None;
        if let Some(outgoing) = &mut self.outgoing {
            outgoing.push(ClientMessage::new(pending.request.clone(), Some(id)).encode());
        }
    }
}

impl Pending {
    /// Whether to retry after `refusal` instead of reporting it. `unavailable` is always retried. A rate limit is
    /// retried only for internal requests and for those that a game or an export needs in order to go on.
    fn should_retry(&self, refusal: &Refusal) -> bool {
        use Request::{Accept, Decline, Export, Join, Remind, Stay, Watch, Withdraw};
        let is_needed = self.is_internal
            || matches!(
                self.request,
                Join(_) | Watch(_) | Accept(_) | Decline(_) | Withdraw(_) | Remind | Stay(_) | Export(_)
            );
        refusal.code == ErrorCode::Unavailable || refusal.retry_in_ms.is_some() && is_needed
    }

    fn leaves(&self, room: RoomId) -> bool {
        self.request == Request::Leave(InRoom::new(room))
    }
}
