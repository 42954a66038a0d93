//! A socket as the rest of the server sees it: a bounded queue that never makes a sender wait.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::Instant;

use oxo_protocol::{ErrorCode, Notice, Refusal, Reply, RequestId, RoomId, ServerMessage};
use parking_lot::Mutex;
use tokio::sync::{Notify, Semaphore, SetOnce};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use crate::guard::Place;
use crate::limits::{OUTBOX_BYTES, REQUESTS_IN_FLIGHT};
use crate::metrics::METRICS;

/// An encoded message. Clones share the bytes, so one encoding serves a whole room.
pub(crate) type Frame = Utf8Bytes;

pub(crate) fn frame(message: &ServerMessage) -> Frame {
    message.encode().into()
}

pub(crate) struct Peer {
    /// For the log.
    pub id: u64,
    /// What its requests have come to since [`Self::take_record`].
    moves: AtomicU32,
    misses: AtomicU32,
    outbox: Mutex<Outbox>,
    filled: Notify,
    dismissal: SetOnce<Dismissal>,
    in_flight: Semaphore,
    /// The rooms to tell when the socket closes; `None` once it has.
    rooms: Mutex<Option<BTreeSet<RoomId>>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Dismissal {
    /// It has fallen too far behind to be kept.
    Behind,
    /// Its token may no longer be good.
    Revoked,
    Banned,
    NoHello,
    Flooding,
}

#[derive(Default)]
struct Outbox {
    frames: Vec<Frame>,
    /// Stays past the limit once it is there, so that a socket never gets what follows a frame that it missed.
    bytes: usize,
}

impl Peer {
    pub(crate) fn new() -> Arc<Self> {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self {
            id: LAST_ID.fetch_add(1, Relaxed) + 1,
            moves: AtomicU32::new(0),
            misses: AtomicU32::new(0),
            outbox: Mutex::default(),
            filled: Notify::new(),
            dismissal: SetOnce::new(),
            in_flight: Semaphore::new(REQUESTS_IN_FLIGHT as usize),

            rooms: Mutex::new(Some(BTreeSet::new())),
        })
    }

    pub(crate) fn send(&self, frame: Frame) {
        let mut outbox = self.outbox.lock();
        outbox.bytes = outbox.bytes.saturating_add(frame.len());
        if outbox.bytes <= OUTBOX_BYTES {
            outbox.frames.push(frame);
            self.filled.notify_one();
        } else {
            outbox.frames = Vec::new();
            self.dismiss(Dismissal::Behind);
        }
    }

    pub(crate) fn notify(&self, notice: Notice) {
        self.send(frame(&ServerMessage::Notice(notice)));
    }

    /// All that waits to be written.
    pub(crate) fn take(&self) -> Vec<Frame> {
        let mut outbox = self.outbox.lock();
        if outbox.bytes <= OUTBOX_BYTES { std::mem::take(&mut *outbox).frames } else { Vec::new() }
    }

    /// Returns when there may be something to [`take`](Self::take).
    pub(crate) async fn filled(&self) {
        self.filled.notified().await;
    }

    /// Has the socket closed. The first reason stands.
    pub(crate) fn dismiss(&self, why: Dismissal) {
        let _ = self.dismissal.set(why);
    }

    pub(crate) async fn dismissed(&self) -> Dismissal {
        *self.dismissal.wait().await
    }

    pub(crate) fn is_open(&self) -> bool {
        self.rooms.lock().is_some()
    }

    /// Takes on the debt of one reply. Waits while too many are owed.
    pub(crate) async fn owe(self: &Arc<Self>, id: Option<RequestId>) -> Responder {
        self.in_flight.acquire().await.expect("the semaphore is never closed").forget();
        Responder { peer: Arc::clone(self), id, owed_since: Instant::now(), answered: false, places: None }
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
        self.rooms.lock().as_ref().map_or((false, 0), |rooms| (room.is_some_and(|it| rooms.contains(&it)), rooms.len()))
    }

    /// False if the socket has closed, in which case the room must not keep it.
    pub(crate) fn enter(&self, room: RoomId) -> bool {
        self.rooms.lock().as_mut().map(|rooms| rooms.insert(room)).is_some()
    }

    pub(crate) fn exit(&self, room: RoomId) {
        self.rooms.lock().as_mut().map(|rooms| rooms.remove(&room));
    }

    pub(crate) fn rooms(&self) -> BTreeSet<RoomId> {
        self.rooms.lock().clone().unwrap_or_default()
    }

    /// Returns the rooms that the socket was in. It enters no more.
    pub(crate) fn close(&self) -> BTreeSet<RoomId> {
        self.rooms.lock().take().unwrap_or_default()
    }
}

/// The one reply that a request is owed. If it is dropped unused, as by a panic, it answers `unavailable`.
pub(crate) struct Responder {
    peer: Arc<Peer>,
    id: Option<RequestId>,
    owed_since: Instant,
    answered: bool,
    /// What the request takes up until it is answered.
    places: Option<Box<[Place; 3]>>,
}

impl Responder {
    pub(crate) fn hold(&mut self, places: [Place; 3]) {
        self.places = Some(Box::new(places));
    }

    pub(crate) fn peer(&self) -> &Arc<Peer> {
        &self.peer
    }

    pub(crate) fn answer(mut self, outcome: Result<Reply, Refusal>) {
        self.send(outcome.unwrap_or_else(Reply::Error));
    }

    /// For a request that has placed a mark.
    pub(crate) fn count_move(&self) {
        self.peer.moves.fetch_add(1, Relaxed);
        METRICS.moves.inc();
        METRICS.move_time.observe(self.owed_since.elapsed().as_secs_f64());
    }

    fn send(&mut self, reply: Reply) {
        // Freed first, so that whoever asks again at once finds room.
        (self.answered, self.places) = (true, None);
        if let Reply::Error(Refusal { code, .. }) = reply {
            let name = serde_json::json!(code);
            METRICS.refusals.with_label_values(&[name.as_str().unwrap_or_default()]).inc();
            self.peer
                .misses
                .fetch_add(matches!(code, ErrorCode::NoSuchRoom | ErrorCode::NoSuchTournament).into(), Relaxed);
        }
        self.peer.send(frame(&ServerMessage::Reply { reply, id: self.id }));
    }
}

impl Drop for Responder {
    fn drop(&mut self) {
        if !self.answered {
            let message = "The server could not finish that request. Send it again.";
            self.send(Reply::Error(Refusal::new(ErrorCode::Unavailable, message)));
        }
        self.peer.in_flight.add_permits(1);
    }
}
