//! Players: who they are, their names and tokens, and which sockets they have open.
//!
//! [`Players`] caches the stored records of those who are connected or in a loaded room. The actors above use it to
//! show names and to notify a player on any socket, on any node. It stands just above `store`.

mod account;
mod cache;
mod changes;
mod computer;
mod credentials;
mod player;
mod remote_presence;
mod roster;

pub(crate) use account::NameChange;
pub(crate) use cache::Players;
pub use computer::BotAccount;
pub(crate) use credentials::{device_of, hash_recovery_code};
pub(crate) use player::{AttachError, Player};
pub(crate) use remote_presence::{Connectivity, NoOtherNodes, RemotePresence};
pub(crate) use roster::Roster;
