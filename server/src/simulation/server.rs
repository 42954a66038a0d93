//! A simulated server with one room: the real actor, over an in-memory store whose failures the test chooses.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use futures::future::poll_fn;
use oxo_protocol::{Create, GameId, Handle, PlayerId, Refusal, RoomId, State, Status};
use oxo_rules::Game;
use parking_lot::Mutex;

use crate::common::constants::STORE_RETRY;
use crate::common::uptime::Uptime;
use crate::domain::room::{CreateRoom, Entry, LobbyList, PlayerKind, Room};
use crate::outbound::Responder;
use crate::players::{NoOtherNodes, Player, Players, Roster};
use crate::query::LoadedRoom;
use crate::rooms::actor::{self, RoomConfig, World};
use crate::routing::{Inbox, Mailbox, RoomMessage};
use crate::store::{Append, Fence, PlayerRecord, StoreError};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CommitOutcome {
    Stored,
    Failed,
    /// The write is stored, but the actor is told that it failed.
    StoredButFailed,
}

pub(super) struct SimServer {
    world: SimWorld,
    mailbox: Mailbox<RoomMessage>,
    actor: Pin<Box<dyn Future<Output = ()>>>,
}

#[derive(Clone)]
struct SimWorld {
    room: RoomId,
    players: Arc<Players>,
    state: Arc<Mutex<SimState>>,
}

#[derive(Default)]
struct SimState {
    now: Uptime,
    /// All that survives a crash.
    log: Vec<Entry>,
    committing: Option<Append>,
    committed: Option<Result<(), StoreError>>,
    is_load_failing: bool,
    /// Whether the actor has met a failure, and may not have loaded the room again yet.
    is_in_doubt: bool,
}

impl SimServer {
    /// A server with a room that `request` has created, or `None` if its settings are invalid.
    pub(super) fn with_room(request: &Create, creator: PlayerId) -> Option<Self> {
        let events =
            CreateRoom { request, creator: (creator, PlayerKind::Person), challenged: None, bots: &[], random: 0 }
                .decide()
                .ok()?;
        let log = events.into_iter().map(|event| Entry { at: Uptime(0), event }).collect();
        let (room, state) = ("k7m2xq9d".parse().ok()?, Arc::new(Mutex::new(SimState { log, ..SimState::default() })));
        Some(Self::start(SimWorld { room, players: Arc::new(Players::new(Arc::new(NoOtherNodes))), state }))
    }

    fn start(world: SimWorld) -> Self {
        // The mailbox is far larger than a real one, because the simulation cannot wait for space in it.
        let (mailbox, inbox) = Inbox::unregistered(world.room, 1 << 16);
        Self { actor: Box::pin(actor::run(world.clone(), inbox)), world, mailbox }
    }

    pub(super) fn room(&self) -> RoomId {
        self.world.room
    }

    pub(super) fn player(&self, id: PlayerId) -> Arc<Player> {
        self.world.player(id)
    }

    pub(super) fn log(&self) -> impl std::ops::Deref<Target = Vec<Entry>> {
        parking_lot::MutexGuard::map(self.world.state.lock(), |state| &mut state.log)
    }

    /// The state that `player` should see, according to the stored log.
    pub(super) fn state_for(&self, player: PlayerId) -> State {
        let LoadedRoom { room, roster, .. } = self.world.loaded_room();
        room.state(Some(player), &roster, self.world.now())
    }

    pub(super) fn send(&self, message: RoomMessage) {
        assert!(self.mailbox.try_send(Box::new(message)).is_ok(), "the actor has ended");
    }

    /// Lets the actor run until it has to wait.
    pub(super) fn poll_actor(&mut self) {
        assert!(self.actor.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending(), "the actor has ended");
    }

    pub(super) fn finish_commit(&mut self, outcome: CommitOutcome) {
        let mut state = self.world.state.lock();
        let Some(append) = state.committing.take() else { return };
        let fits = append.expected.0 == state.log.len() as u64;
        if fits && outcome != CommitOutcome::Failed {
            state.log.extend(append.entries);
        }
        state.is_in_doubt |= outcome != CommitOutcome::Stored;
        state.committed = Some(match outcome {
            CommitOutcome::Stored if fits => Ok(()),
            CommitOutcome::Stored => Err(StoreError::Conflict),
            CommitOutcome::Failed | CommitOutcome::StoredButFailed => Err(StoreError::Closed),
        });
    }

    /// Replaces the actor with a new one. A pending commit is stored or not, and no client is told which.
    pub(super) fn crash(&mut self, after_the_write: bool) {
        self.finish_commit(if after_the_write { CommitOutcome::Stored } else { CommitOutcome::Failed });
        self.world.state.lock().committed = None;
        *self = Self::start(self.world.clone());
    }

    pub(super) fn fail_next_load(&mut self) {
        self.world.state.lock().is_load_failing = true;
    }

    pub(super) fn wait(&mut self, millis: u64) {
        self.world.state.lock().now.0 += millis;
    }

    pub(super) fn is_busy(&self) -> bool {
        let state = self.world.state.lock();
        state.committing.is_some() || state.committed.is_some() || self.mailbox.capacity() < self.mailbox.max_capacity()
    }

    /// Whether the actor is known to match the log. If not, it advances the time, so that the actor retries the store.
    pub(super) fn has_caught_up(&mut self) -> bool {
        let mut state = self.world.state.lock();
        let is_in_doubt = std::mem::take(&mut state.is_in_doubt);
        state.now = if is_in_doubt { state.now + STORE_RETRY } else { state.now };
        !is_in_doubt
    }
}

impl SimWorld {
    fn player(&self, id: PlayerId) -> Arc<Player> {
        let record = || PlayerRecord::new(Handle::new(id, PlayerRecord::anonymous_name(), true, false), None);
        self.players.get(id).unwrap_or_else(|| self.players.cache(record()))
    }

    fn loaded_room(&self) -> LoadedRoom {
        let room =
            Room::replay(self.room, &self.state.lock().log).expect("the log can be read").expect("it has events");
        let mut roster = Roster::default();
        room.players().into_iter().for_each(|id| roster.add(&self.player(id)));
        LoadedRoom { room, roster, fence: Fence::default() }
    }
}

impl World for SimWorld {
    fn now(&self) -> Uptime {
        self.state.lock().now
    }

    fn sleep_until(&self, time: Uptime) -> impl Future<Output = ()> + Send {
        poll_fn(move |_| if self.now() >= time { Poll::Ready(()) } else { Poll::Pending })
    }

    fn config(&self) -> RoomConfig {
        RoomConfig { claim_after: Duration::from_secs(1), grace_until: Uptime(0), has_chat: true }
    }

    async fn load(&self, _: RoomId) -> Result<LoadedRoom, Refusal> {
        if std::mem::take(&mut self.state.lock().is_load_failing) {
            self.state.lock().is_in_doubt = true;
            return Err(StoreError::Closed.into());
        }
        Ok(self.loaded_room())
    }

    fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> + Send {
        self.state.lock().committing = Some(append);
        poll_fn(|_| self.state.lock().committed.take().map_or(Poll::Pending, Poll::Ready))
    }

    // The rest concerns the lobby, other rooms and the engine, none of which is simulated.

    async fn set_lobby_list(&self, _: GameId, _: Option<LobbyList>) -> Result<(), StoreError> {
        Ok(())
    }

    fn listing_changed(&self, _: &Room, _: Status) {}

    fn hint(&self, _: Game, _: Responder) {}

    fn record_panic(&self) {
        panic!("the room panicked");
    }
}
