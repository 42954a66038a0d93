//! Finds the node that owns an actor, and claims the actor for this node if no living node does.

use std::sync::Arc;

use dashmap::DashMap;
use oxo_protocol::Refusal;

use super::membership::Membership;
use super::message::owner_unreachable;
use super::session::NodeSession;
use super::sessions::NodeSessions;
use crate::query::{no_such_room, no_such_tournament};
use crate::routing::LocalActors;
use crate::store::{ActorId, Node, Owner, Ownership};

/// A cache of the owners that PostgreSQL records.
pub(super) struct Owners {
    node: Arc<Node>,
    sessions: Arc<NodeSessions>,
    has_nats: bool,
    /// An entry stays true for as long as its node lives, because a living node never gives an actor up.
    cache: DashMap<ActorId, Owner>,
    /// Locks, striped by hash, that serialise the claims of one actor. Otherwise the second of two
    /// concurrent claims could start the actor before the first has recorded that it was taken from a dead node.
    claim_locks: Box<[tokio::sync::Mutex<()>]>,
}

pub(super) enum Location {
    Local(Ownership),
    Remote(Arc<NodeSession>),
}

impl Owners {
    pub(super) fn new(membership: &Membership) -> Self {
        Self {
            node: Arc::clone(&membership.node),
            sessions: Arc::clone(&membership.sessions),
            has_nats: membership.nats.is_some(),
            cache: DashMap::new(),
            claim_locks: (0..256).map(|_| Default::default()).collect(),
        }
    }

    pub(super) async fn locate(&self, actor: ActorId) -> Result<Location, Refusal> {
        // Without a lease this node may have been declared dead, and then its cache and its rooms are out of date.
        let require_lease = || self.node.has_lease().then_some(()).ok_or_else(owner_unreachable);
        let cached = || self.location_of(self.cache.get(&actor).map(|owner| *owner)?);
        require_lease()?;
        if let Some(location) = cached() {
            return Ok(location);
        }
        let _claiming = self.claim_locks[self.cache.hash_usize(&actor) % self.claim_locks.len()].lock().await;
        require_lease()?;
        if let Some(location) = cached() {
            return Ok(location);
        }
        let owner = self.node.claim(actor).await?.ok_or_else(|| match actor {
            ActorId::Room(room) => no_such_room(room),
            ActorId::Tournament(id) => no_such_tournament(id),
            ActorId::Matchmaker => owner_unreachable(),
        })?;
        require_lease()?;
        if owner.node != self.node.id() && self.has_nats {
            self.sessions.get_or_open(owner.node);
        }
        self.cache.insert(actor, owner);
        self.location_of(owner).ok_or_else(owner_unreachable)
    }

    /// `None` if the owner is a node with which there is no session, because it is dead.
    fn location_of(&self, Owner { node, ownership }: Owner) -> Option<Location> {
        if node == self.node.id() {
            Some(Location::Local(ownership))
        } else {
            self.sessions.get(node).map(Location::Remote)
        }
    }

    /// Keeps the cache small. Only the entries of rooms that run here, or that a local socket is in, stay.
    pub(super) fn evict_unused(&self, actors: &LocalActors) {
        self.cache.retain(|actor, owner| match *actor {
            ActorId::Room(room) => {
                actors.rooms.is_running(room)
                    || self.sessions.get(owner.node).is_some_and(|session| session.has_socket_in(room))
            }
            ActorId::Tournament(_) | ActorId::Matchmaker => false,
        });
        self.cache.shrink_to_fit();
    }
}
