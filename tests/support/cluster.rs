//! Runs several nodes on their own PostgreSQL and NATS, and injects message loss between a node and NATS.

use std::sync::{Arc, Mutex};

use futures::future::join_all;
use oxo_testbed::{PASSWORD, Service};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use super::Server;

pub(crate) struct Cluster {
    /// Declared first, so that the nodes are killed before their services and log no outage.
    pub nodes: Vec<Server>,
    pub postgres: Service,
    pub nats: Service,
}

impl Cluster {
    /// Starts three nodes without rate limits.
    pub(crate) async fn start() -> Self {
        Self::with_flags(3, &["--rate-limits", "off"]).await
    }

    /// Starts all the nodes at once on an empty database, so that they race to create its tables.
    pub(crate) async fn with_flags(nodes: usize, flags: &[&str]) -> Self {
        let (postgres, nats) = (Service::postgres(None), Service::nats(None));
        let (db, bus) = (postgres.url(), nats.url());
        let flags = [&["--db", &db, "--nats", &bus], flags].concat();
        Self { nodes: join_all((0..nodes).map(|_| Server::launch(&flags))).await, postgres, nats }
    }
}

/// A TCP proxy between one node and NATS, which can drop messages on their way to the node.
#[derive(Clone, Default)]
pub(crate) struct LossyProxy(Arc<Mutex<Loss>>);

#[derive(Default)]
enum Loss {
    #[default]
    Nothing,
    NextContaining(&'static str),
    Everything,
}

impl LossyProxy {
    /// Starts one more node for `cluster`, connected to NATS through this proxy.
    pub(crate) async fn start_node(&self, cluster: &Cluster) -> Server {
        let (listener, port, proxy) =
            (TcpListener::bind("127.0.0.1:0").await.unwrap(), cluster.nats.port, self.clone());
        let url = format!("nats://oxo:{PASSWORD}@{}", listener.local_addr().unwrap());
        tokio::spawn(async move {
            while let Ok((node, _)) = listener.accept().await {
                tokio::spawn(proxy.clone().relay(node, TcpStream::connect(("127.0.0.1", port)).await.unwrap()));
            }
        });
        Server::launch(&["--db", &cluster.postgres.url(), "--nats", &url]).await
    }

    /// Drops the next message whose body contains `text`.
    pub(crate) fn drop_next(&self, text: &'static str) {
        *self.0.lock().unwrap() = Loss::NextContaining(text);
    }

    pub(crate) fn drop_all(&self) {
        *self.0.lock().unwrap() = Loss::Everything;
    }

    pub(crate) fn drop_nothing(&self) {
        *self.0.lock().unwrap() = Loss::Nothing;
    }

    /// Whether the message that [`Self::drop_next`] asked for has been dropped.
    pub(crate) fn has_dropped(&self) -> bool {
        matches!(*self.0.lock().unwrap(), Loss::Nothing)
    }

    fn drops(&self, body: &[u8]) -> bool {
        let mut loss = self.0.lock().unwrap();
        match *loss {
            Loss::Everything => true,
            Loss::NextContaining(text) if String::from_utf8_lossy(body).contains(text) => {
                *loss = Loss::Nothing;
                true
            }
            _ => false,
        }
    }

    /// NATS delivers a message as a `MSG … LENGTH` line, followed by the body and CRLF. Other lines always pass.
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
            if length.is_none() || !self.drops(&body) {
                to_node.write_all(&[line.as_bytes(), &body].concat()).await?;
            }
            line.clear();
        }
        Ok(())
    }
}
