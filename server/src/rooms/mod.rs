//! Running rooms: the actor that owns each loaded room, and the code that creates, wakes and updates rooms.
//!
//! What a room allows is decided by the state machine in `domain::room`. The actor here feeds it requests, commits its
//! events to the `store`, and sends them to the sockets. Messages reach the actor through `routing`.

pub(crate) mod actor;
mod create;
mod deadlines;
mod live_world;
mod rename;

pub(crate) use create::{RoomCreator, checked_key};
pub(crate) use deadlines::watch_deadlines;
pub(crate) use live_world::RoomSpawner;
pub(crate) use rename::Renamer;
