//! A server together with its computer opponents, which connect to it as ordinary clients.

use std::sync::Arc;
use std::time::Duration;

use oxo_bot_client::{Bot, BotError, Pool, RunOptions, Thinker};
use oxo_client::{Connection, Login, ServerUrl};
use oxo_engine::Level;
use oxo_protocol::ComputerLevel;
use oxo_server::{BotAccount, Config, Server, StartError};
use tokio::sync::oneshot;
use tokio::task::{JoinHandle, JoinSet};

use crate::analyst::EngineAnalyst;

/// A server that has opened its database and bound its port. [`Host::run`] or [`Host::spawn`] makes it serve.
pub struct Host {
    server: Server,
    /// The search threads, which the computer opponents and the analyst share.
    pool: Pool,
}

impl Host {
    /// Starts a server with an analyst and with a reserved bot account for each level. Any bots or analyst in `config`
    /// are replaced.
    pub async fn start(mut config: Config) -> Result<Self, StartError> {
        let name = |level| format!("Computer ({level})").parse().expect("a level's name is short and plain");
        config.bots = Level::ALL.iter().map(|level| (level.to_string(), name(level))).collect();
        config.all_levels =
            Level::all().map(|level| ComputerLevel::new(level.to_string(), level.title().into())).collect();
        let pool = Pool::for_this_machine();
        config.analyst = Some(Arc::new(EngineAnalyst(pool.clone())));
        Ok(Self { server: Server::start(config).await?, pool })
    }

    /// The address that the server is bound to.
    pub fn address(&self) -> std::net::SocketAddr {
        self.server.address()
    }

    /// The URL at which a client on this machine reaches the server, without TLS.
    pub fn url(&self) -> ServerUrl {
        format!("http://{}", self.server.inner_address()).parse().expect("a socket address is a server's address")
    }

    /// Runs the server in a background task.
    pub fn spawn(self) -> HostHandle {
        let (url, (stop, stopped)) = (self.url(), oneshot::channel());
        HostHandle { url, stop, task: tokio::spawn(self.run(async { _ = stopped.await })) }
    }

    /// Serves until `shutdown` completes. The computer opponents stop before the server does.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let mut bots = JoinSet::new();
        for (level, account) in Level::all().zip(self.server.bots()) {
            bots.spawn(run_bot(self.url(), account.clone(), Thinker::new(level, None, self.pool.clone())));
        }
        let stop_bots_first = async move {
            shutdown.await;
            bots.shutdown().await;
        };
        self.server.run(stop_bots_first).await;
    }
}

/// A handle to a [`Host`] that runs in a background task. Dropping it starts the shutdown.
pub struct HostHandle {
    pub url: ServerUrl,
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl HostHandle {
    /// Shuts the server down, and waits until it has stopped.
    pub async fn stop(self) {
        drop(self.stop);
        // An error here means that the server panicked, which has already been reported.
        let _ = self.task.await;
    }
}

/// Plays as the computer opponent of one level. After any error it waits a second and reconnects.
async fn run_bot(url: ServerUrl, account: BotAccount, thinker: Thinker) {
    let login = Login::bot(&account.level).with_tokens(vec![account.token]).with_variants(thinker.variants());
    let mut run_options = RunOptions::default();
    run_options.leaves_between_turns = true;
    loop {
        let play = async {
            Bot::new(Connection::open(url.clone(), &login).await?, thinker.clone())
                .run_forever(run_options, |_| {})
                .await
        };
        let Err::<_, BotError>(error) = play.await;
        tracing::error!(level = account.level, %error, "a computer opponent stopped, and will start again");
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}
