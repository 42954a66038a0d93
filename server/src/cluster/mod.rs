//! Several servers as one service. PostgreSQL says which node owns each room, and NATS carries letters between nodes.
//!
//! A request for a room of another node goes down the `line` to that node as an `errand`. There a `visitor` stands in
//! for the socket, so the actor is the same as on one machine, and what it sends comes back up the line in order.
//! When a `link` finds that a letter was lost, or `membership` that a node has died, the line is dropped with all that
//! hung on it, and `catch_up` asks again for whatever each socket followed.

mod forwarded;
mod membership;
mod message;
mod nats;
mod outbox;
mod post;
mod recovery;
mod remote_sockets;
pub(crate) mod routed_request;
mod sequencer;
mod session;
mod sessions;
mod transport;

use std::sync::Arc;

use dashmap::DashMap;
use futures::future::join_all;
use oxo_protocol::{ErrorCode, Handle, PlayerId, Refusal, RoomId};
use parking_lot::Mutex;
use tokio::sync::Notify;

pub(crate) use membership::take_part;
pub use nats::NatsUrl;
pub(crate) use post::Outbound;

use crate::app::App;
use crate::outbound::SocketHandle;
use crate::players::RemotePresence;
use crate::query;
use crate::query::rooms as archive;
use crate::store::{ActorId, Node, Owner, Ownership};
use nats::{Nats, Subscription};
use session::NodeSession;
use sessions::NodeSessions;

pub(crate) struct Cluster {
    node: Arc<Node>,
    /// `None` for a node that is alone.
    bus: Option<Nats>,
    /// Set from when the node has joined until its post office opens.
    entered: Mutex<Option<Option<Subscription>>>,
    lines: Arc<NodeSessions>,
    /// An entry is true for as long as its node lives.
    owners: DashMap<ActorId, Owner>,
    /// Claims of one thing take turns, by its hash: of two at once, only the first would know when it was adopted.
    claiming: Box<[tokio::sync::Mutex<()>]>,
    /// Rung when a node has died.
    bereaved: Notify,
}

impl Cluster {
    /// The error names NATS's address, and what is wrong.
    pub(crate) async fn connect(node: Arc<Node>, nats: Option<&NatsUrl>) -> Result<Self, String> {
        let bus = match nats {
            Some(url) => Some(Nats::connect(url, &node.service).await.map_err(|why| format!("{url}: {why}"))?),
            None => None,
        };
        Ok(Self {
            node,
            bus,
            entered: None.into(),
            lines: Arc::default(),
            owners: DashMap::new(),
            claiming: (0..256).map(|_| Default::default()).collect(),
            bereaved: Notify::new(),
        })
    }

    pub(crate) fn abroad(&self) -> Arc<dyn RemotePresence> {
        Arc::clone(&self.lines) as _
    }

    /// Gives `mail` back if it is for this node's own actor. Otherwise it is sent on, or refused.
    pub(crate) async fn route<Mail>(
        &self,
        to: ActorId,
        mail: Mail,
        post: impl FnOnce(Mail) -> Outbound,
    ) -> Option<(Ownership, Mail)> {
        match self.find(to).await {
            Ok(Route::Here(ownership)) => return Some((ownership, mail)),
            Ok(Route::Elsewhere(line)) => line.send(post(mail)),
            Err(refusal) => post(mail).refuse(refusal),
        }
        None
    }

    async fn find(&self, what: ActorId) -> Result<Route, Refusal> {
        // It may have been taken for dead, and then what it has in memory is no longer true.
        let require_lease = || self.node.is_leased().then_some(()).ok_or_else(out_of_reach);
        let known = || self.way_to(self.owners.get(&what).map(|owner| *owner)?);
        require_lease()?;
        if let Some(found) = known() {
            return Ok(found);
        }
        let _turn = self.claiming[self.owners.hash_usize(&what) % self.claiming.len()].lock().await;
        require_lease()?;
        if let Some(found) = known() {
            return Ok(found);
        }
        let owner = self.node.claim(what).await?.ok_or_else(|| match what {
            ActorId::Room(room) => archive::no_such_room(room),
            ActorId::Tournament(id) => query::no_such_tournament(id),
            ActorId::Matchmaker => out_of_reach(),
        })?;
        require_lease()?;
        if owner.node != self.node.id() && self.bus.is_some() {
            self.lines.open(owner.node);
        }
        self.owners.insert(what, owner);
        self.way_to(owner).ok_or_else(out_of_reach)
    }

    fn way_to(&self, Owner { node, ownership }: Owner) -> Option<Route> {
        if node == self.node.id() { Some(Route::Here(ownership)) } else { self.lines.get(node).map(Route::Elsewhere) }
    }

    /// Returns once the other nodes have read all that this one has sent, or cannot be reached.
    pub(crate) async fn be_heard(&self) {
        join_all(self.lines.all().iter().map(|line| line.echo())).await;
    }

    pub(crate) fn note_closed(&self, peer: &SocketHandle, rooms: &[RoomId]) {
        self.lines.each(|line| line.note_closed(peer, rooms));
    }

    /// For the sockets that `player` has on other nodes.
    pub(crate) fn stand_ins_of(&self, player: PlayerId) -> Vec<Arc<SocketHandle>> {
        self.lines.all().iter().flat_map(|line| line.visitors.lock().stand_ins_of(player)).collect()
    }

    /// The bots that stay and how many players seek, if another node's matchmaker has any.
    pub(crate) fn census(&self) -> Option<(Vec<Handle>, usize)> {
        self.lines.all().iter().map(|line| line.census.lock().clone()).find(|census| *census != Default::default())
    }

    pub(crate) fn forget_idle_owners(&self, app: &App) {
        self.owners.retain(|what, owner| match *what {
            ActorId::Room(room) => {
                app.rooms.is_loaded(room) || self.lines.get(owner.node).is_some_and(|line| line.is_in(room))
            }
            ActorId::Tournament(_) | ActorId::Matchmaker => false,
        });
        self.owners.shrink_to_fit();
    }
}

enum Route {
    Here(Ownership),
    Elsewhere(Arc<NodeSession>),
}

fn out_of_reach() -> Refusal {
    Refusal::new(ErrorCode::Unavailable, "Part of the service cannot be reached just now. Try again in a moment.")
}
