//! Runs several servers as one service. [`ClusterRouter`] is the `routing::Router` of a server on PostgreSQL.
//!
//! Each room and tournament, and the matchmaker, has one owner node at a time. PostgreSQL records the owners, and NATS
//! carries messages between nodes. A request for another node's actor goes this way:
//!
//! 1. `router` asks `owners` which node has the actor, and hands the request to the `session` with that node.
//! 2. The session keeps the request's responder in `forwarded`, and queues a `message` in its `outbox`.
//! 3. `transport` sends it over `nats`, in a packet that `sequencer` has numbered.
//! 4. On the owner, `remote_sockets` gives it a socket handle, so the actor serves it like any local request. The reply
//!    and the room's events come back the same way, in order.
//!
//! When a packet is lost, or `membership` finds that a node has died, the session is dropped. `recovery` then renews
//! each socket's subscriptions with whichever node owns them now.
//!
//! Only `server.rs` and `config.rs` import this folder.

mod forwarded;
mod local_node;
mod membership;
mod message;
mod nats;
mod outbox;
mod owners;
mod recovery;
mod remote_sockets;
mod router;
mod sequencer;
mod session;
mod sessions;
mod transport;

pub(crate) use membership::Membership;
pub use nats::NatsUrl;
pub(crate) use router::ClusterRouter;
