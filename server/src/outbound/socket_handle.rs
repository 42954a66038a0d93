//! The handle through which the rest of the server writes to a socket.

use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use oxo_protocol::{ErrorCode, Notice, RoomId, Seek, ServerMessage, TournamentId};
use oxo_rules::VariantSet;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::remote::{Outcome, RemoteSink, RemoteSocket, SocketId, SocketMessage, Topic};
use super::send_queue::{Outgoing, Overflow, SendQueue};
use super::{Frame, frame};
use crate::common::constants::REQUESTS_IN_FLIGHT;
use crate::common::metrics::METRICS;

/// A socket's bounded send queue, and the list of rooms that it is in.
///
/// Sending never waits: a socket whose queue overflows is closed instead, so a slow client cannot hold up a room. The
/// handle of a socket on another node forwards everything to that node, so actors treat both kinds alike.
pub(crate) struct SocketHandle {
    /// Identifies the socket in the log and in messages between nodes.
    pub id: SocketId,
    /// The pings that the socket has been sent since it last sent a frame.
    pub unanswered_pings: AtomicU32,
    pub has_said_hello: AtomicBool,
    /// One permit for each further request that the socket may have unanswered.
    pub(super) in_flight: Semaphore,
    /// Outcomes of its requests that the socket's task has yet to apply to its rate limits.
    moves: AtomicU32,
    wrong_ids: AtomicU32,
    /// The latest measurement of the time to the client and back.
    round_trip_ms: AtomicU32,
    state: Mutex<State>,
    /// Set if the socket is connected to another node.
    remote: Option<Box<RemoteSocket>>,
}

/// Why the server closes a socket.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CloseReason {
    /// Its send queue has overflowed.
    TooSlow,
    /// The player has revoked tokens, and this socket's may be one of them.
    Revoked,
    Banned,
    /// It did not say `hello` in time.
    NoHello,
    /// It is far over its rate limit.
    Flooding,
    /// It has stopped answering pings.
    Silent,
    /// The server is stopping, or is rejoining its cluster.
    Stopping,
    /// It came when a limit on connections was reached, and has no claim on the reserve.
    OverLimit,
}

/// State that an actor keeps for a socket between requests. It must be requested again if the actor changes nodes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subscription {
    Room(RoomId),
    Mute(RoomId),
    Tournament(TournamentId),
    Seek,
    Stay,
}

/// Everything that senders share with the socket's task. One lock and one waker keep a delivery cheap.
#[derive(Default)]
struct State {
    queue: SendQueue,
    /// Woken when the socket's task next takes what is queued.
    on_emptied: Option<Waker>,
    close_reason: Option<CloseReason>,
    task: Option<Waker>,
    /// The rooms that the socket is in. `None` once it has closed.
    rooms: Option<Vec<RoomId>>,
    /// Subscriptions that were lost with another node and are not restored yet.
    lost: Vec<Subscription>,
    /// What the client named in `hello`.
    variants: VariantSet,
    /// The id of the device whose token the socket has signed in with.
    device: [u8; 8],
    /// When the client last gave its player's password.
    password_given_at: Option<Instant>,
}

impl State {
    fn wake(&self) {
        self.task.iter().for_each(Waker::wake_by_ref);
    }

    fn close(&mut self, reason: CloseReason) {
        self.close_reason.get_or_insert(reason);
        self.wake();
    }

    fn take_outgoing(&mut self) -> Outgoing {
        self.on_emptied.take().into_iter().for_each(Waker::wake);
        self.queue.take()
    }
}

/// Sending.
impl SocketHandle {
    /// The handle of a socket on this node.
    pub(crate) fn local() -> Arc<Self> {
        Self::new(None)
    }

    /// The handle of a socket on another node.
    pub(crate) fn remote(socket: RemoteSocket) -> Arc<Self> {
        Self::new(Some(Box::new(socket)))
    }

    fn new(remote: Option<Box<RemoteSocket>>) -> Arc<Self> {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self {
            id: LAST_ID.fetch_add(1, Relaxed) + 1,
            unanswered_pings: AtomicU32::new(0),
            has_said_hello: AtomicBool::new(false),
            in_flight: Semaphore::new(REQUESTS_IN_FLIGHT as usize),
            moves: AtomicU32::new(0),
            wrong_ids: AtomicU32::new(0),
            round_trip_ms: AtomicU32::new(0),
            state: Mutex::new(State { rooms: Some(Vec::new()), ..State::default() }),
            remote,
        })
    }

    /// Queues a frame.
    pub(crate) fn send(&self, frame: Frame) {
        self.enqueue(frame, None);
    }

    /// Queues the latest view of something that the socket follows, in place of any earlier one that is still unsent.
    pub(crate) fn send_view(&self, topic: Topic, frame: Frame) {
        self.enqueue(frame, Some(topic));
    }

    fn enqueue(&self, frame: Frame, topic: Option<Topic>) {
        if self.remote.is_some() {
            return self.forward(|id| SocketMessage::Frame { sockets: vec![id], text: frame.as_str().into(), topic });
        }
        let mut state = self.state.lock();
        if state.queue.is_empty() {
            state.wake();
        }
        match topic {
            Some(topic) => state.queue.push_view(topic, frame),
            None => state.queue.push(frame).unwrap_or_else(|Overflow| state.close(CloseReason::TooSlow)),
        }
    }

    /// Resolves once all that is queued has been taken for writing. Only one task may wait for this at a time.
    pub(crate) fn emptied(&self) -> impl Future<Output = ()> {
        let mut has_waited = false;
        poll_fn(move |context| {
            let mut state = self.state.lock();
            // A busy socket's queue may have filled again since it was taken, and must not starve the caller.
            if state.queue.is_empty() || has_waited && state.on_emptied.is_none() {
                return Poll::Ready(());
            }
            (has_waited, state.on_emptied) = (true, Some(context.waker().clone()));
            Poll::Pending
        })
    }

    pub(crate) fn notify(&self, notice: Notice) {
        self.send(frame(&ServerMessage::Notice(notice)));
    }

    pub(crate) fn ping(&self) {
        let mut state = self.state.lock();
        state.queue.push_ping();
        state.wake();
    }

    /// Asks the socket's task to close it. If this is called twice, the first reason is used.
    pub(crate) fn close(&self, reason: CloseReason) {
        self.state.lock().close(reason);
    }

    /// Sends a message to the socket's own node. It does nothing for a local socket.
    pub(super) fn forward(&self, message: impl FnOnce(SocketId) -> SocketMessage) {
        if let Some(RemoteSocket { node, id }) = self.remote.as_deref() {
            node.send(message(*id));
        }
    }
}

/// Sends frames to the sockets in a room, except one. Another node gets them once, however many sockets it has there.
pub(crate) fn broadcast<'a>(
    room: RoomId,
    sockets: impl Iterator<Item = &'a Arc<SocketHandle>>,
    frames: &[Frame],
    except: Option<&Arc<SocketHandle>>,
) {
    let mut nodes: Vec<&Arc<dyn RemoteSink>> = Vec::new();
    for socket in sockets.filter(|socket| !except.is_some_and(|except| Arc::ptr_eq(socket, except))) {
        match socket.remote.as_deref() {
            None => frames.iter().for_each(|frame| socket.send(frame.clone())),
            Some(remote) if nodes.iter().any(|node| Arc::ptr_eq(node, &remote.node)) => {}
            Some(remote) => nodes.push(&remote.node),
        }
    }
    for node in nodes {
        let except = except.and_then(|socket| socket.remote.as_deref()).filter(|it| Arc::ptr_eq(&it.node, node));
        let texts = frames.iter().map(|frame| frame.as_str().into()).collect();
        node.send(SocketMessage::Broadcast { room, texts, except: except.map(|it| it.id) });
    }
}

/// The side of the socket's own task. Only that task may poll, as the handle keeps one waker.
impl SocketHandle {
    pub(crate) fn take_outgoing(&self) -> Outgoing {
        self.state.lock().take_outgoing()
    }

    /// Ready when there is something to write.
    pub(crate) fn poll_outgoing(&self, context: &Context<'_>) -> Poll<Outgoing> {
        self.poll(context, |state| (!state.queue.is_empty()).then(|| state.take_outgoing()))
    }

    /// Resolves when [`Self::close`] has been called, or the send queue has overflowed.
    pub(crate) fn close_requested(&self) -> impl Future<Output = CloseReason> {
        poll_fn(|context| self.poll(context, |state| state.close_reason))
    }

    fn poll<T>(&self, context: &Context<'_>, ready: impl FnOnce(&mut State) -> Option<T>) -> Poll<T> {
        let mut state = self.state.lock();
        state.task.get_or_insert_with(|| context.waker().clone()).clone_from(context.waker());
        ready(&mut state).map_or(Poll::Pending, Poll::Ready)
    }

    /// Waits until every request of the socket has been answered.
    pub(crate) async fn wait_for_replies(&self) {
        drop(self.in_flight.acquire_many(REQUESTS_IN_FLIGHT).await);
    }

    /// Counts how a request ended, for the metrics and for the socket's rate limits.
    pub(super) fn count(&self, outcome: Outcome) {
        match outcome {
            Outcome::Done => {}
            Outcome::Moved => _ = self.moves.fetch_add(1, Relaxed),
            Outcome::Refused(code) => {
                METRICS.refusals.with_label_values(&[serde_json::json!(code).as_str().unwrap_or_default()]).inc();
                let is_wrong_id = matches!(code, ErrorCode::NoSuchRoom | ErrorCode::NoSuchTournament);
                self.wrong_ids.fetch_add(is_wrong_id.into(), Relaxed);
            }
        }
    }

    /// How many of the socket's moves were committed since the last call.
    pub(crate) fn take_move_count(&self) -> u32 {
        self.moves.swap(0, Relaxed)
    }

    /// How many of the socket's requests named an id that does not exist, since the last call.
    pub(crate) fn take_wrong_id_count(&self) -> u32 {
        self.wrong_ids.swap(0, Relaxed)
    }

    /// Records that the socket has closed, and returns the rooms that it was in, which must be told.
    pub(crate) fn mark_closed(&self) -> Vec<RoomId> {
        let mut state = self.state.lock();
        state.task = None;
        state.rooms.take().unwrap_or_default()
    }
}

/// What is known of the client and of the connection to it.
impl SocketHandle {
    /// The variants that the client can play.
    pub(crate) fn variants(&self) -> VariantSet {
        self.state.lock().variants
    }

    pub(crate) fn set_variants(&self, variants: VariantSet) {
        self.state.lock().variants = variants;
    }

    pub(crate) fn device(&self) -> [u8; 8] {
        self.state.lock().device
    }

    pub(crate) fn set_device(&self, device: [u8; 8]) {
        self.state.lock().device = device;
    }

    pub(crate) fn note_password_given(&self) {
        self.state.lock().password_given_at = Some(Instant::now());
    }

    pub(crate) fn has_given_password_within(&self, time: Duration) -> bool {
        self.state.lock().password_given_at.is_some_and(|at| at.elapsed() < time)
    }

    pub(crate) fn round_trip_ms(&self) -> u32 {
        self.round_trip_ms.load(Relaxed)
    }

    pub(crate) fn set_round_trip_ms(&self, millis: u32) {
        self.round_trip_ms.store(millis, Relaxed);
    }

    /// For how long the socket's node has not been heard from. It is zero for a socket on this node.
    pub(crate) fn node_silence(&self) -> Duration {
        self.remote.as_ref().map(|remote| remote.node.silence()).unwrap_or_default()
    }

    /// Whether the session with the socket's node has ended, so that it was the cluster that lost the socket.
    pub(crate) fn is_node_lost(&self) -> bool {
        self.remote.as_ref().is_some_and(|remote| remote.node.is_closed())
    }
}

/// Rooms and other subscriptions.
impl SocketHandle {
    pub(crate) fn is_open(&self) -> bool {
        self.state.lock().rooms.is_some()
    }

    pub(crate) fn rooms(&self) -> Vec<RoomId> {
        self.state.lock().rooms.clone().unwrap_or_default()
    }

    pub(crate) fn room_count(&self) -> usize {
        self.state.lock().rooms.as_ref().map_or(0, Vec::len)
    }

    pub(crate) fn is_in_room(&self, room: RoomId) -> bool {
        self.state.lock().rooms.as_ref().is_some_and(|rooms| rooms.contains(&room))
    }

    /// Records that the socket is in `room`. Returns false if it has closed, in which case the room must not keep it.
    pub(crate) fn enter_room(&self, room: RoomId) -> bool {
        self.forward(|socket| SocketMessage::Entered { socket, room });
        let add = |rooms: &mut Vec<_>| rooms.extend((!rooms.contains(&room)).then_some(room));
        self.state.lock().rooms.as_mut().map(add).is_some()
    }

    pub(crate) fn exit_room(&self, room: RoomId) {
        self.forward(|socket| SocketMessage::Exited { socket, room });
        self.state.lock().rooms.iter_mut().for_each(|rooms| rooms.retain(|&other| other != room));
    }

    /// Tells a remote socket's node which quick match it waits for, so that node can seek again if this one dies.
    pub(crate) fn report_seek(&self, seek: Option<&Seek>) {
        self.forward(|socket| SocketMessage::Seeks { socket, seek: seek.cloned().map(Box::new) });
    }

    /// Records that a subscription was lost. Each call is undone by one call of [`Self::mark_restored`].
    pub(crate) fn mark_lost(&self, subscription: Subscription) {
        self.state.lock().lost.push(subscription);
    }

    pub(crate) fn mark_restored(&self, subscription: Subscription) {
        let lost = &mut self.state.lock().lost;
        lost.iter().position(|&other| other == subscription).map(|index| lost.swap_remove(index));
    }

    pub(crate) fn has_lost(&self, subscription: Subscription) -> bool {
        self.state.lock().lost.contains(&subscription)
    }
}
