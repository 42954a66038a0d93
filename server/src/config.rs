//! A server's settings.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use oxo_protocol::{ComputerLevel, Name};

use crate::cluster::NatsUrl;
use crate::common::constants::CLAIM_AFTER;
use crate::net::admission::Policy;
use crate::net::http::TlsFiles;
use crate::query::Analyst;
use crate::store::{Database, Durability, PostgresUrl};

/// The settings that [`Server::start`](crate::Server::start) takes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Where to listen. Port 0 picks a free one.
    pub listen: SocketAddr,
    /// The database that holds the games.
    pub database: Database,
    /// A standby of that database, if it is PostgreSQL, from which public lists and profiles are read.
    pub replica: Option<PostgresUrl>,
    /// The NATS server through which several servers on one PostgreSQL database form a cluster.
    pub nats: Option<NatsUrl>,
    /// Whether a commit on SQLite waits for the disk. On PostgreSQL it always does.
    pub durability: Durability,
    /// How long the player to move must have been disconnected before the others may claim the game.
    pub claim_after: Duration,
    /// The computer's main levels, weakest first: each as `create` names it in `opponent`, and the name that its bot shows.
    pub bots: Vec<(String, Name)>,
    /// The main levels and the steps between them, weakest first, with the titles that people see. Each step gets a bot too.
    pub all_levels: Vec<ComputerLevel>,
    /// The engine for hints and reviews. Without one, those requests are refused.
    pub analyst: Option<Arc<dyn Analyst>>,
    /// For offline play: the leaderboard counts every game, by the names at the seats, and nothing is rated.
    pub counts_by_name: bool,
    /// Who may connect, and the rate limits.
    pub policy: Policy,
    /// The certificate with which the server speaks https and wss, if it is to.
    pub tls: Option<TlsFiles>,
}

impl Config {
    /// The defaults, with no computer opponents.
    pub fn new(listen: SocketAddr, database: Database) -> Self {
        Self {
            listen,
            database,
            replica: None,
            nats: None,
            durability: Durability::default(),
            claim_after: CLAIM_AFTER,
            bots: Vec::new(),
            all_levels: Vec::new(),
            analyst: None,
            counts_by_name: false,
            policy: Policy::default(),
            tls: None,
        }
    }
}
