//! Nodes on a PostgreSQL and a NATS server of their own.

use std::sync::{Arc, Mutex};

use futures::future::join_all;
use oxo_testbed::{PASSWORD, Service};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use super::Server;

pub(crate) struct Cluster {
    pub nodes: Vec<Server>,
    pub postgres: Service,
    pub nats: Service,
}

impl Cluster {
    pub(crate) async fn start() -> Self {
        Self::with_flags(3, &["--rate-limits", "off"]).await
    }

    /// They all start at once, on a database with no tables.
    pub(crate) async fn with_flags(nodes: usize, flags: &[&str]) -> Self {
        let (postgres, nats) = (Service::postgres(None), Service::nats(None));
        let (db, bus) = (postgres.url(), nats.url());
        let flags = [&["--db", &db, "--nats", &bus], flags].concat();
        Self { nodes: join_all((0..nodes).map(|_| Server::launched(&flags))).await, postgres, nats }
    }
}

/// Stands between a node and NATS, and keeps back what it is told to.
#[derive(Clone, Default)]
pub(crate) struct Thief(Arc<Mutex<Option<&'static str>>>);

impl Thief {
    /// A further node, whose messages from NATS pass through this.
    pub(crate) async fn node(&self, cluster: &Cluster) -> Server {
        let (listener, port, thief) =
            (TcpListener::bind("127.0.0.1:0").await.unwrap(), cluster.nats.port, self.clone());
        let url = format!("nats://oxo:{PASSWORD}@{}", listener.local_addr().unwrap());
        tokio::spawn(async move {
            while let Ok((node, _)) = listener.accept().await {
                tokio::spawn(thief.clone().relay(node, TcpStream::connect(("127.0.0.1", port)).await.unwrap()));
            }
        });
        Server::launched(&["--db", &cluster.postgres.url(), "--nats", &url]).await
    }

    /// The next message that holds `words`, or with `""` every message from now on.
    pub(crate) fn steal(&self, words: &'static str) {
        *self.0.lock().unwrap() = Some(words);
    }

    pub(crate) fn has_stolen(&self) -> bool {
        self.0.lock().unwrap().is_none()
    }

    async fn relay(self, node: TcpStream, nats: TcpStream) -> std::io::Result<()> {
        [&node, &nats].into_iter().try_for_each(|stream| stream.set_nodelay(true))?;
        let ((mut from_node, mut to_node), (from_nats, mut to_nats)) = (node.into_split(), nats.into_split());
        tokio::spawn(async move { tokio::io::copy(&mut from_node, &mut to_nats).await });
        let (mut from_nats, mut line) = (BufReader::new(from_nats), String::new());
        while from_nats.read_line(&mut line).await? > 0 {
            let length = line
                .strip_prefix("MSG ")
                .map(|head| head.split_whitespace().last().unwrap().parse::<usize>().unwrap() + 2);
            let mut body = vec![0; length.unwrap_or_default()];
            from_nats.read_exact(&mut body).await?;
            let is_stolen = {
                let mut wanted = self.0.lock().unwrap();
                let is_stolen =
                    length.is_some() && wanted.is_some_and(|words| String::from_utf8_lossy(&body).contains(words));
                wanted.take_if(|words| is_stolen && !words.is_empty());
                is_stolen
            };
            if !is_stolen {
                to_node.write_all(&[line.as_bytes(), &body].concat()).await?;
            }
            line.clear();
        }
        Ok(())
    }
}
