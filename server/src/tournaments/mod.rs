//! Running tournaments: the actor that owns each loaded tournament, and the code that creates one.
//!
//! Pairings, scores and standings are decided by the state machine in `domain::tournament`. The actor here commits its
//! events, opens a room for each game through `rooms`, and reads the games' results from the `store`.

mod actor;
mod create;
mod games;
mod other_games;
mod requests;

pub(crate) use actor::TournamentSpawner;
pub(crate) use create::create;
