//! How a message reaches an actor: a room, a tournament or the matchmaker.
//!
//! A sender puts its message in an [`Envelope`] and gives it to a [`Router`]. It does not know where the actor runs, or
//! whether it is running at all. There are two routers, and `server.rs` picks one: [`LocalRouter`] for a single
//! server, and `cluster::ClusterRouter` for several. Both end in [`LocalActors`], which holds this node's mailboxes.
//!
//! The actors are above this folder and send to each other through it, so they need not import each other. It starts
//! them through the [`Spawn`] trait.

mod actors;
mod envelope;
mod local_router;
mod messages;
mod registry;
mod router;

pub(crate) use actors::{LocalActors, MatchHandler, Spawn};
pub(crate) use envelope::{Envelope, RoutedRequest, hello_required};
pub(crate) use local_router::LocalRouter;
pub(crate) use messages::{MatchRequest, QueueCounts, RoomMessage, RoomRequest, TournamentMessage, TournamentRequest};
pub(crate) use registry::Inbox;
#[cfg(any(test, fuzzing))]
pub(crate) use registry::Mailbox;
pub(crate) use router::Router;
