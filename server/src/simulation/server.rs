//! A simulated server with one room: the real actor, over an in-memory store whose failures the test chooses.

use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use futures::future::poll_fn;
use oxo_protocol::{ChatLine, Create, GameId, Handle, PlayerId, Refusal, RoomId, State, Status};
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::common::constants::STALL_TICK;
use crate::common::format::Format;
use crate::common::stopwatch::Stopwatch;
use crate::common::uptime::Uptime;
use crate::domain::room::{CreateRoom, Entry, LobbyList, PlayerKind, Room};
use crate::outbound::{Responder, SocketHandle};
use crate::players::{NoOtherNodes, Player, Players, Roster};
use crate::query::{LoadedRoom, Question};
use crate::rooms::actor::{self, RoomConfig, World};
use crate::routing::{Inbox, Mailbox, RoomMessage};
use crate::store::{Append, Fence, PlayerRecord, StoreError};

/// How long a clock waits for its player after a crash.
pub(super) const RECONNECT_WAIT: Duration = Duration::from_secs(5);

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
    /// The sockets that have sent a request since the last crash.
    sockets: Vec<(PlayerId, Weak<SocketHandle>)>,
}

#[derive(Clone)]
struct SimWorld {
    room: RoomId,
    players: Arc<Players>,
    state: Arc<Mutex<SimState>>,
}

struct SimState {
    /// The virtual time, which passes during a stall too.
    now: Instant,
    uptime: Stopwatch,
    /// The log and the hold are all that survives a crash, beside the uptime.
    log: Vec<Entry>,
    hold: Option<String>,
    interrupted_at: Option<Uptime>,
    committing: Option<Append>,
    committed: Option<Result<(), StoreError>>,
    is_load_failing: bool,
    /// Whether the actor has met a failure, and may not have loaded the room again yet.
    is_in_doubt: bool,
}

impl SimServer {
    /// A server with a room that `request` has created, or `None` if its settings are invalid.
    pub(super) fn with_room(request: &Create, creator: PlayerId) -> Option<Self> {
        let events = CreateRoom {
            request,
            creator: (creator, PlayerKind::Person),
            challenged: None,
            known_variants: [oxo_rules::VariantSet::all(); 2],
            bots: &[],
            random: 0,
        }
        .decide()
        .ok()?;
        let log = events.into_iter().map(|event| Entry::new(Uptime(0), event)).collect();
        let now = Instant::now();
        let mut uptime = Stopwatch::running_from(Duration::ZERO, now);
        uptime.tick(now);
        let (hold, interrupted_at, committing, committed, is_load_failing, is_in_doubt) = Default::default();
        let state =
            SimState { now, uptime, log, hold, interrupted_at, committing, committed, is_load_failing, is_in_doubt };
        let (room, state) = ("k7m2xq9d".parse().ok()?, Arc::new(Mutex::new(state)));
        Some(Self::start(SimWorld { room, players: Arc::new(Players::new(Arc::new(NoOtherNodes))), state }))
    }

    fn start(world: SimWorld) -> Self {
        // The mailbox is far larger than a real one, because the simulation cannot wait for space in it.
        let (mailbox, inbox) = Inbox::unregistered(world.room, 1 << 16);
        Self { actor: Box::pin(actor::run(world.clone(), inbox)), world, mailbox, sockets: Vec::new() }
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

    /// The events that the actor has decided on and is waiting to have committed.
    pub(super) fn pending_entries(&self) -> Option<Vec<Entry>> {
        self.world.state.lock().committing.as_ref().map(|append| append.entries.clone())
    }

    /// The sockets of `player` that the server may take for open.
    pub(super) fn sockets_of(&self, player: PlayerId) -> impl Iterator<Item = Arc<SocketHandle>> {
        self.sockets.iter().filter(move |(owner, _)| *owner == player).filter_map(|(_, socket)| socket.upgrade())
    }

    pub(super) fn send(&mut self, message: RoomMessage) {
        if let RoomMessage::Request { player, responder, .. } = &message {
            self.sockets.retain(|(_, socket)| socket.upgrade().is_some_and(|it| !Arc::ptr_eq(&it, responder.socket())));
            self.sockets.push((player.id, Arc::downgrade(responder.socket())));
        }
        assert!(self.mailbox.try_send(Box::new(message)).is_ok(), "the actor has ended");
    }

    /// Lets the actor run until it has to wait.
    pub(super) fn poll_actor(&mut self) {
        assert!(self.actor.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending(), "the actor has ended");
    }

    pub(super) fn finish_commit(&mut self, outcome: CommitOutcome) {
        let mut state = self.world.state.lock();
        let Some(append) = state.committing.take() else { return };
        let now = state.now;
        state.uptime.set_committing(false, now);
        let fits = append.expected.0 == state.log.len() as u64;
        if fits && outcome != CommitOutcome::Failed {
            state.log.extend(append.entries);
            state.hold = append.hold;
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
        let now = self.world.now();
        let mut state = self.world.state.lock();
        (state.committed, state.interrupted_at) = (None, Some(now));
        drop(state);
        *self = Self::start(self.world.clone());
        // A restarted server wakes the rooms that it has interrupted.
        self.send(RoomMessage::Wake);
    }

    /// Whether time has passed since a crash that the room has yet to store a hold for.
    pub(super) fn has_unrecorded_downtime(&self) -> bool {
        self.world.interrupted_at(self.room()).is_some_and(|at| at < self.world.now())
    }

    pub(super) fn fail_next_load(&mut self) {
        self.world.state.lock().is_load_failing = true;
    }

    /// Lets time pass while the process runs.
    pub(super) fn wait(&mut self, time: Duration) {
        for _ in 0..time.as_millis() / STALL_TICK.as_millis() {
            self.freeze(STALL_TICK);
        }
    }

    /// Lets time pass while the process does not run at all.
    pub(super) fn freeze(&mut self, time: Duration) {
        let SimState { now, uptime, .. } = &mut *self.world.state.lock();
        *now += time;
        uptime.tick(*now);
    }

    pub(super) fn is_busy(&self) -> bool {
        let state = self.world.state.lock();
        state.committing.is_some() || state.committed.is_some() || self.mailbox.capacity() < self.mailbox.max_capacity()
    }

    /// Whether the actor has met a failure since the last call, and so may need time to retry the store.
    pub(super) fn take_doubt(&mut self) -> bool {
        std::mem::take(&mut self.world.state.lock().is_in_doubt)
    }
}

impl SimWorld {
    fn player(&self, id: PlayerId) -> Arc<Player> {
        let record = || PlayerRecord::new(Handle::new(id, PlayerRecord::anonymous_name(), true, false), None);
        self.players.get(id).unwrap_or_else(|| self.players.cache(record()))
    }

    fn loaded_room(&self) -> LoadedRoom {
        let SimState { log, hold, .. } = &*self.state.lock();
        let mut room = Room::replay(self.room, log).expect("the log can be read").expect("it has events");
        hold.iter().for_each(|json| room.restore_hold(serde_json::from_str(json).expect("the hold can be read")));
        let mut roster = Roster::default();
        room.players().into_iter().for_each(|id| roster.add(&self.player(id)));
        LoadedRoom { room, roster, fence: Fence::default() }
    }
}

impl World for SimWorld {
    fn now(&self) -> Uptime {
        let SimState { now, uptime, .. } = &*self.state.lock();
        Uptime(0) + uptime.read(*now)
    }

    fn sleep_until(&self, time: Uptime) -> impl Future<Output = ()> + Send {
        poll_fn(move |_| if self.now() >= time { Poll::Ready(()) } else { Poll::Pending })
    }

    fn config(&self) -> RoomConfig {
        let claim_after = Duration::from_secs(1);
        RoomConfig { claim_after, reconnect_wait: RECONNECT_WAIT, format: Format::LATEST, has_chat: true }
    }

    fn interrupted_at(&self, _: RoomId) -> Option<Uptime> {
        self.state.lock().interrupted_at
    }

    fn forget_interruption(&self, _: RoomId) {
        self.state.lock().interrupted_at = None;
    }

    fn last_long_stall(&self) -> Option<Uptime> {
        let SimState { now, uptime, .. } = &mut *self.state.lock();
        uptime.last_long_stall(*now).map(|reading| Uptime(0) + reading)
    }

    async fn load(&self, _: RoomId) -> Result<(LoadedRoom, Vec<ChatLine>), Refusal> {
        if std::mem::take(&mut self.state.lock().is_load_failing) {
            self.state.lock().is_in_doubt = true;
            return Err(StoreError::Closed.into());
        }
        Ok((self.loaded_room(), Vec::new()))
    }

    fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> + Send {
        let SimState { now, uptime, committing, .. } = &mut *self.state.lock();
        uptime.set_committing(true, *now);
        *committing = Some(append);
        poll_fn(|_| self.state.lock().committed.take().map_or(Poll::Pending, Poll::Ready))
    }

    // The rest concerns chat, the lobby, other rooms and the engine, none of which is simulated.

    async fn add_chat(&self, _: ChatLine) -> Result<(), StoreError> {
        Ok(())
    }

    async fn set_lobby_list(&self, _: GameId, _: Option<LobbyList>) -> Result<(), StoreError> {
        Ok(())
    }

    fn listing_changed(&self, _: &Room, _: Status) {}

    fn hint(&self, _: PlayerId, _: Question, _: Responder) {}

    fn record_panic(&self) {
        panic!("the room panicked");
    }
}
