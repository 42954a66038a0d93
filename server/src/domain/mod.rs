//! The rules of rooms, tournaments, ratings and player names, as pure code with no I/O and no tasks.
//!
//! Rooms and tournaments are event sourced: `decide` validates a command and returns events, `apply` changes the state
//! by one event, and loading is a replay of the stored events. `store/` saves those events, and the actors in `rooms/`
//! and `tournaments/` drive the state machines. This folder imports only `common/`.

pub(crate) mod confusables;
pub(crate) mod password;
pub(crate) mod puzzles;
pub(crate) mod rating;
pub(crate) mod room;
pub(crate) mod tournament;
