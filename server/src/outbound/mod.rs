//! A socket as the rest of the server sees it: a bounded queue that never makes a sender wait.

pub(crate) mod feed;
mod remote;
mod responder;

use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::task::{Context, Poll, Waker};

use oxo_protocol::{Notice, RoomId, Seek, ServerMessage};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_tungstenite::tungstenite::Utf8Bytes;

pub(crate) use remote::{RemoteSink, RemoteSocket, SocketMessage, Topic};
pub(crate) use responder::{Outcome, Responder};

use crate::common::constants::{OUTBOX_BYTES, REQUESTS_IN_FLIGHT};

/// An encoded message. Clones share the bytes, so one encoding serves a whole room.
pub(crate) type Frame = Utf8Bytes;

pub(crate) fn frame(message: &ServerMessage) -> Frame {
    message.encode().into()
}

pub(crate) struct SocketHandle {
    /// In the log, and between nodes.
    pub id: u64,
    /// What its requests have come to since [`Self::take_record`].
    moves: AtomicU32,
    misses: AtomicU32,
    /// The pings that it has been sent since its last frame.
    pub unanswered_pings: AtomicU32,
    pub has_said_hello: AtomicBool,
    shared: Mutex<Shared>,
    in_flight: Semaphore,
    /// Set if it stands in for a socket of another node, to which all that it is sent goes on.
    remote: Option<Box<RemoteSocket>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum CloseReason {
    /// It has fallen too far behind to be kept.
    Behind,
    /// Its token may no longer be good.
    Revoked,
    Banned,
    NoHello,
    Flooding,
    Silent,
    Stopping,
}

/// All that the socket's task waits for, beside its stream. With one lock and one waker, a delivery touches little memory.
#[derive(Default)]
struct Shared {
    outgoing: Outgoing,
    /// Stays past the limit once it is there, so that a socket never gets what follows a frame that it missed.
    bytes: usize,
    dismissal: Option<CloseReason>,
    task: Option<Waker>,
    /// The rooms to tell when the socket closes; `None` once it has.
    rooms: Option<Vec<RoomId>>,
    /// What it had with an owner that was lost, and has yet to be given again.
    lapsed: Vec<Topic>,
}

/// What waits to be written.
#[derive(Default)]
pub(crate) struct Outgoing {
    pub frames: Vec<Frame>,
    pub has_ping: bool,
}

impl Outgoing {
    fn is_empty(&self) -> bool {
        self.frames.is_empty() && !self.has_ping
    }
}

impl Shared {
    fn wake(&self) {
        self.task.iter().for_each(Waker::wake_by_ref);
    }

    fn dismiss(&mut self, why: CloseReason) {
        self.dismissal.get_or_insert(why);
        self.wake();
    }

    fn take(&mut self) -> Outgoing {
        if self.bytes <= OUTBOX_BYTES {
            self.bytes = 0;
        }
        std::mem::take(&mut self.outgoing)
    }
}

impl SocketHandle {
    pub(crate) fn new() -> Arc<Self> {
        Self::of(None)
    }

    pub(crate) fn standing_in_for(remote: RemoteSocket) -> Arc<Self> {
        Self::of(Some(Box::new(remote)))
    }

    fn of(remote: Option<Box<RemoteSocket>>) -> Arc<Self> {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self {
            id: LAST_ID.fetch_add(1, Relaxed) + 1,
            moves: AtomicU32::new(0),
            misses: AtomicU32::new(0),
            unanswered_pings: AtomicU32::new(0),
            has_said_hello: AtomicBool::new(false),
            shared: Mutex::new(Shared { rooms: Some(Vec::new()), ..Shared::default() }),
            in_flight: Semaphore::new(REQUESTS_IN_FLIGHT as usize),
            remote,
        })
    }

    pub(crate) fn remote(&self) -> Option<&RemoteSocket> {
        self.remote.as_deref()
    }

    /// Tells the socket's own node, if that is another.
    fn report(&self, parcel: impl FnOnce(u64) -> SocketMessage) {
        self.remote().inspect(|RemoteSocket { courier, socket }| courier.carry(parcel(*socket)));
    }

    pub(crate) fn send(&self, frame: Frame) {
        if self.remote.is_some() {
            return self.report(|socket| SocketMessage::Frame { sockets: vec![socket], text: frame.as_str().into() });
        }
        let mut shared = self.shared.lock();
        shared.bytes = shared.bytes.saturating_add(frame.len());
        if shared.bytes > OUTBOX_BYTES {
            shared.outgoing = Outgoing::default();
            return shared.dismiss(CloseReason::Behind);
        }
        if shared.outgoing.is_empty() {
            shared.wake();
        }
        shared.outgoing.frames.push(frame);
    }

    pub(crate) fn notify(&self, notice: Notice) {
        self.send(frame(&ServerMessage::Notice(notice)));
    }

    pub(crate) fn ping(&self) {
        let mut shared = self.shared.lock();
        shared.outgoing.has_ping = true;
        shared.wake();
    }

    /// Has the socket closed. The first reason stands.
    pub(crate) fn dismiss(&self, why: CloseReason) {
        self.shared.lock().dismiss(why);
    }

    pub(crate) fn take(&self) -> Outgoing {
        self.shared.lock().take()
    }

    /// Takes what there is to write, if there is anything.
    pub(crate) fn poll_outgoing(&self, context: &Context<'_>) -> Poll<Outgoing> {
        self.poll(context, |shared| (!shared.outgoing.is_empty()).then(|| shared.take()))
    }

    pub(crate) fn dismissed(&self) -> impl Future<Output = CloseReason> {
        poll_fn(|context| self.poll(context, |shared| shared.dismissal))
    }

    /// For one task alone, the socket's.
    fn poll<T>(&self, context: &Context<'_>, find: impl FnOnce(&mut Shared) -> Option<T>) -> Poll<T> {
        let mut shared = self.shared.lock();
        shared.task.get_or_insert_with(|| context.waker().clone()).clone_from(context.waker());
        find(&mut shared).map_or(Poll::Pending, Poll::Ready)
    }

    pub(crate) fn is_open(&self) -> bool {
        self.shared.lock().rooms.is_some()
    }

    /// Returns when no reply is owed.
    pub(crate) async fn settled(&self) {
        drop(self.in_flight.acquire_many(REQUESTS_IN_FLIGHT).await);
    }

    /// How many moves it has made since the last call, and how many wrong ids it has named.
    pub(crate) fn take_record(&self) -> (u32, u32) {
        (self.moves.swap(0, Relaxed), self.misses.swap(0, Relaxed))
    }

    /// Whether it is in `room`, and in how many it is.
    pub(crate) fn attendance(&self, room: Option<RoomId>) -> (bool, usize) {
        let shared = self.shared.lock();
        let rooms = shared.rooms.as_deref().unwrap_or_default();
        (room.is_some_and(|room| rooms.contains(&room)), rooms.len())
    }

    /// False if the socket has closed, in which case the room must not keep it.
    pub(crate) fn enter(&self, room: RoomId) -> bool {
        self.report(|socket| SocketMessage::Entered { socket, room });
        let add = |rooms: &mut Vec<_>| rooms.extend((!rooms.contains(&room)).then_some(room));
        self.shared.lock().rooms.as_mut().map(add).is_some()
    }

    pub(crate) fn exit(&self, room: RoomId) {
        self.report(|socket| SocketMessage::Exited { socket, room });
        self.shared.lock().rooms.iter_mut().for_each(|rooms| rooms.retain(|&other| other != room));
    }

    /// What quick match it waits for from now on.
    pub(crate) fn note_seek(&self, seek: Option<&Seek>) {
        self.report(|socket| SocketMessage::Seeks { socket, seek: seek.cloned().map(Box::new) });
    }

    /// Each call is undone by one of [`Self::catch_up`].
    pub(crate) fn lapse(&self, topic: Topic) {
        self.shared.lock().lapsed.push(topic);
    }

    pub(crate) fn catch_up(&self, topic: Topic) {
        let lapsed = &mut self.shared.lock().lapsed;
        lapsed.iter().position(|&other| other == topic).map(|index| lapsed.swap_remove(index));
    }

    pub(crate) fn has_lapsed(&self, topic: Topic) -> bool {
        self.shared.lock().lapsed.contains(&topic)
    }

    pub(crate) fn rooms(&self) -> Vec<RoomId> {
        self.shared.lock().rooms.clone().unwrap_or_default()
    }

    /// Returns the rooms that the socket was in. It enters no more.
    pub(crate) fn close(&self) -> Vec<RoomId> {
        let mut shared = self.shared.lock();
        shared.task = None;
        shared.rooms.take().unwrap_or_default()
    }
}
