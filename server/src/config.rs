//! A server's settings.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use oxo_protocol::Name;

use crate::cluster::NatsUrl;
use crate::common::constants::CLAIM_AFTER;
use crate::net::admission::Policy;
use crate::net::http::TlsFiles;
use crate::query::analysis::Analyst;
use crate::store::{Database, Durability};

/// How a server is to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Where to listen. Port 0 picks a free one.
    pub listen: SocketAddr,
    /// Where games are kept.
    pub database: Database,
    /// With this, servers on one PostgreSQL database are one service.
    pub nats: Option<NatsUrl>,
    /// What an acknowledged move survives on SQLite. PostgreSQL always waits for its disk.
    pub durability: Durability,
    /// How long the player to move must have been gone before the others may claim.
    pub claim_after: Duration,
    /// The levels that `create` takes as `opponent`, weakest first, each with its bot's name.
    pub bots: Vec<(String, Name)>,
    /// Without one, there are no hints or reviews.
    pub analyst: Option<Arc<dyn Analyst>>,
    /// For offline play: the leaderboard counts every game, by the names at the seats, and nothing is rated.
    pub counts_by_name: bool,
    /// Who is let in, and how much they may ask.
    pub policy: Policy,
    /// With these, the server speaks https and wss.
    pub tls: Option<TlsFiles>,
}

impl Config {
    /// The defaults, with no computer opponents.
    pub fn new(listen: SocketAddr, database: Database) -> Self {
        Self {
            listen,
            database,
            nats: None,
            durability: Durability::default(),
            claim_after: CLAIM_AFTER,
            bots: Vec::new(),
            analyst: None,
            counts_by_name: false,
            policy: Policy::default(),
            tls: None,
        }
    }
}
