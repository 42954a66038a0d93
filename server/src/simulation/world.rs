//! A server with one room: the real actor, over a store that fails when the dice say so.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use futures::future::poll_fn;
use oxo_protocol::{Create, GameId, Handle, PlayerId, Refusal, RoomId, State, Status};
use oxo_rules::Game;
use parking_lot::Mutex;
use tokio::sync::mpsc;

use crate::common::constants::STORE_RETRY;
use crate::common::uptime::Uptime;
use crate::domain::room::{CreateRoom, Entry, LobbyList, PlayerKind, Room};
use crate::outbound::Responder;
use crate::players::{Player, Players, Roster};
use crate::rooms::actor::{self, LoadedRoom, RoomConfig, RoomMessage, World};
use crate::routing::registry::{Inbox, Mailbox};
use crate::store::{Append, Fence, PlayerRecord, StoreError};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Stored,
    Failed,
    /// As when the disk reports an error for a write that it has made.
    StoredButFailed,
}

pub(super) struct Node {
    world: Virtual,
    mailbox: Mailbox<RoomMessage>,
    actor: Pin<Box<dyn Future<Output = ()>>>,
}

#[derive(Clone)]
struct Virtual {
    room: RoomId,
    players: Arc<Players>,
    inner: Arc<Mutex<Inner>>,
}

#[derive(Default)]
struct Inner {
    now: Uptime,
    /// All that survives a crash.
    log: Vec<Entry>,
    committing: Option<Append>,
    committed: Option<Result<(), StoreError>>,
    is_load_failing: bool,
    /// Whether the actor may hold less than the log does, and has yet to find out.
    is_in_doubt: bool,
}

impl Node {
    /// `None` if no room has such settings.
    pub(super) fn with_room(request: &Create, creator: PlayerId) -> Option<Self> {
        let events =
            CreateRoom { request, creator: (creator, PlayerKind::Person), challenged: None, bots: &[], dice: 0 }
                .decide()
                .ok()?;
        let log = events.into_iter().map(|event| Entry { at: Uptime(0), event }).collect();
        let (room, inner) = ("k7m2xq9d".parse().ok()?, Arc::new(Mutex::new(Inner { log, ..Inner::default() })));
        Some(Self::start(Virtual { room, players: Arc::default(), inner }))
    }

    fn start(world: Virtual) -> Self {
        // Larger than the real one, as nothing here could wait for room in it.
        let (mailbox, inbox) = mpsc::channel(1 << 16);
        Self { actor: Box::pin(actor::run(world.clone(), world.room, inbox)), world, mailbox }
    }

    pub(super) fn room(&self) -> RoomId {
        self.world.room
    }

    pub(super) fn player(&self, id: PlayerId) -> Arc<Player> {
        self.world.player(id)
    }

    pub(super) fn log(&self) -> impl std::ops::Deref<Target = Vec<Entry>> {
        parking_lot::MutexGuard::map(self.world.inner.lock(), |inner| &mut inner.log)
    }

    /// As the log has it.
    pub(super) fn state_for(&self, player: PlayerId) -> State {
        let LoadedRoom { room, roster, .. } = self.world.table();
        room.state(Some(player), &roster, self.world.now())
    }

    pub(super) fn post(&self, mail: RoomMessage) {
        assert!(self.mailbox.try_send(Box::new(mail)).is_ok(), "the actor has ended");
    }

    /// Lets the actor run until it has to wait.
    pub(super) fn work(&mut self) {
        assert!(self.actor.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending(), "the actor has ended");
    }

    pub(super) fn finish_commit(&mut self, outcome: Outcome) {
        let mut inner = self.world.inner.lock();
        let Some(append) = inner.committing.take() else { return };
        let fits = append.expected.0 == inner.log.len() as u64;
        if fits && outcome != Outcome::Failed {
            inner.log.extend(append.entries);
        }
        inner.is_in_doubt |= outcome != Outcome::Stored;
        inner.committed = Some(match outcome {
            Outcome::Stored if fits => Ok(()),
            Outcome::Stored => Err(StoreError::Conflict),
            Outcome::Failed | Outcome::StoredButFailed => Err(StoreError::Closed),
        });
    }

    /// A commit that is under way either has reached the disk or has not, and nobody is told which.
    pub(super) fn crash(&mut self, after_the_write: bool) {
        self.finish_commit(if after_the_write { Outcome::Stored } else { Outcome::Failed });
        self.world.inner.lock().committed = None;
        *self = Self::start(self.world.clone());
    }

    pub(super) fn fail_next_load(&mut self) {
        self.world.inner.lock().is_load_failing = true;
    }

    pub(super) fn wait(&mut self, millis: u64) {
        self.world.inner.lock().now.0 += millis;
    }

    pub(super) fn is_busy(&self) -> bool {
        let inner = self.world.inner.lock();
        inner.committing.is_some() || inner.committed.is_some() || self.mailbox.capacity() < self.mailbox.max_capacity()
    }

    /// After a failure the actor tries the store again by itself, so this gives it the time for that.
    pub(super) fn has_caught_up(&mut self) -> bool {
        let mut inner = self.world.inner.lock();
        let is_in_doubt = std::mem::take(&mut inner.is_in_doubt);
        inner.now = if is_in_doubt { inner.now + STORE_RETRY } else { inner.now };
        !is_in_doubt
    }
}

impl Virtual {
    fn player(&self, id: PlayerId) -> Arc<Player> {
        let record = || PlayerRecord::new(Handle::new(id, PlayerRecord::no_name(), true, false), None);
        self.players.get(id).unwrap_or_else(|| self.players.share(record()))
    }

    fn table(&self) -> LoadedRoom {
        let room =
            Room::replay(self.room, &self.inner.lock().log).expect("the log can be read").expect("it has events");
        let mut roster = Roster::default();
        room.players().into_iter().for_each(|id| roster.add(&self.player(id)));
        LoadedRoom { room, roster, fence: Fence::default() }
    }
}

impl World for Virtual {
    fn now(&self) -> Uptime {
        self.inner.lock().now
    }

    fn sleep_until(&self, time: Uptime) -> impl Future<Output = ()> + Send {
        poll_fn(move |_| if self.now() >= time { Poll::Ready(()) } else { Poll::Pending })
    }

    fn rules(&self) -> RoomConfig {
        RoomConfig { claim_after: Duration::from_secs(1), settled_at: Uptime(0), has_chat: true }
    }

    async fn load(&self, _: RoomId) -> Result<LoadedRoom, Refusal> {
        if std::mem::take(&mut self.inner.lock().is_load_failing) {
            self.inner.lock().is_in_doubt = true;
            return Err(StoreError::Closed.into());
        }
        Ok(self.table())
    }

    fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> + Send {
        self.inner.lock().committing = Some(append);
        poll_fn(|_| self.inner.lock().committed.take().map_or(Poll::Pending, Poll::Ready))
    }

    // The rest concerns the lobby, other rooms and the engine, of which this world has none.

    async fn set_lobby_list(&self, _: GameId, _: Option<LobbyList>) -> Result<(), StoreError> {
        Ok(())
    }

    fn release(&self, _: RoomId, _: &Inbox<RoomMessage>) -> bool {
        false
    }

    fn report(&self, _: &Room, _: Status) {}

    fn hint(&self, _: Game, _: Responder) {}

    fn note_panic(&self) {
        panic!("the room panicked");
    }
}
