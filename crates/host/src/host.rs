//! A server together with its computer opponents, which are ordinary clients of it.

use std::sync::Arc;
use std::time::Duration;

use oxo_bot_client::{Bot, BotError, Duties, Pool, Thinker};
use oxo_client::{Connection, Login, ServerUrl};
use oxo_engine::Level;
use oxo_server::{BotAccount, Config, Server, StartError};
use tokio::sync::oneshot;
use tokio::task::{JoinHandle, JoinSet};

use crate::analyst::EngineAnalyst;

pub struct Host {
    server: Server,
    pool: Pool,
}

impl Host {
    pub async fn start(mut config: Config) -> Result<Self, StartError> {
        let name = |level| format!("Computer ({level})").parse().expect("a level's name is short and plain");
        config.bots = Level::ALL.iter().map(|level| (level.to_string(), name(level))).collect();
        let pool = Pool::for_this_machine();
        config.analyst = Some(Arc::new(EngineAnalyst(pool.clone())));
        Ok(Self { server: Server::start(config).await?, pool })
    }

    pub fn address(&self) -> std::net::SocketAddr {
        self.server.address()
    }

    /// The address as this machine reaches it.
    pub fn url(&self) -> ServerUrl {
        format!("http://{}", self.server.inner_address()).parse().expect("a socket address is a server's address")
    }

    pub fn spawn(self) -> HostHandle {
        let (url, (stop, stopped)) = (self.url(), oneshot::channel());
        HostHandle { url, stop, task: tokio::spawn(self.run(async { _ = stopped.await })) }
    }

    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let mut bots = JoinSet::new();
        for (&level, account) in Level::ALL.iter().zip(self.server.bots()) {
            bots.spawn(run_bot(self.url(), account.clone(), Thinker::new(level, None, self.pool.clone())));
        }
        let stop_bots_first = async move {
            shutdown.await;
            bots.shutdown().await;
        };
        self.server.run(stop_bots_first).await;
    }
}

/// A host in the background.
pub struct HostHandle {
    pub url: ServerUrl,
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl HostHandle {
    pub async fn stop(self) {
        drop(self.stop);
        // A server that panicked has said so, and has nothing left to stop.
        let _ = self.task.await;
    }
}

async fn run_bot(url: ServerUrl, account: BotAccount, thinker: Thinker) {
    let login = Login::bot(&account.level).with_tokens(vec![account.token]);
    let mut duties = Duties::default();
    duties.leaves_between_turns = true;
    loop {
        let play = async {
            Bot::new(Connection::open(url.clone(), &login).await?, thinker.clone()).reside(duties, |_| {}).await
        };
        let Err::<_, BotError>(error) = play.await;
        tracing::error!(level = account.level, %error, "a computer opponent stopped, and will start again");
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}
