//! The background task that keeps a socket open: it connects, signs in, forwards frames, and reconnects with backoff.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use oxo_protocol::{ErrorCode, Hello, Reply, Request, ServerMessage, Welcome};
use oxo_rules::VariantSet;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use crate::address::ServerUrl;
use crate::error::Error;
use crate::login::Login;
use crate::socket::{self, Socket};

/// After this much silence the client pings the server, and after as much again it treats the socket as dead.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
const INITIAL_BACKOFF: Duration = Duration::from_millis(100);
const MAX_BACKOFF: Duration = Duration::from_secs(4);

/// Supplies the server's address before each attempt to connect, so that the address may change between attempts. A
/// [`ServerUrl`] implements it by returning itself.
pub trait Locate: Send + 'static {
    /// Returns the address to connect to now.
    fn locate(&mut self) -> impl Future<Output = Result<ServerUrl, Error>> + Send;
}

impl Locate for ServerUrl {
    async fn locate(&mut self) -> Result<ServerUrl, Error> {
        Ok(self.clone())
    }
}

/// What the transport task reports to its connection.
pub(crate) enum TransportEvent {
    /// A new socket is open. Each socket has its own queue, so a frame meant for an old one is never sent on the next.
    /// It has the variants that the server now names, as that may have been upgraded or rolled back.
    Connected(Outgoing, VariantSet),
    Frame(Box<ServerMessage>),
    Disconnected,
    /// Reconnecting can never succeed, and the task has ended.
    Fatal(Error),
}

/// The queue of frames to send. It needs no bound, because it holds at most one frame for each unanswered request.
pub(crate) type Outgoing = mpsc::UnboundedSender<String>;

/// Makes the first connection, and returns its error if it fails. Otherwise it spawns the task, which runs until the
/// receiver is dropped.
pub(crate) async fn start(
    mut server: impl Locate,
    login: &Login,
) -> Result<(Welcome, Outgoing, mpsc::Receiver<TransportEvent>), Error> {
    let (socket, welcome) = connect(&mut server, login.attempts()).await?;
    let (events, receiver) = mpsc::channel(256);
    let (outgoing, queue) = mpsc::unbounded_channel();
    let (hello, shutdown) = (login.returning(welcome.token.clone()), events.clone());
    tokio::spawn(async move {
        tokio::select! {
            _ = stay_connected(server, hello, socket, queue, events) => {}
            () = shutdown.closed() => {}
        }
    });
    Ok((welcome, outgoing, receiver))
}

async fn stay_connected(
    mut server: impl Locate,
    hello: Hello,
    mut socket: Socket,
    mut queue: mpsc::UnboundedReceiver<String>,
    events: mpsc::Sender<TransportEvent>,
) -> Option<()> {
    loop {
        forward_frames(socket, queue, &events).await;
        events.send(TransportEvent::Disconnected).await.ok()?;
        let (next, welcome) = match reconnect(&mut server, &hello).await {
            Ok(next) => next,
            Err(error) => return events.send(TransportEvent::Fatal(error)).await.ok(),
        };
        let (outgoing, next_queue) = mpsc::unbounded_channel();
        (socket, queue) = (next, next_queue);
        events.send(TransportEvent::Connected(outgoing, welcome.variants)).await.ok()?;
    }
}

/// Forwards frames in both directions until the socket fails. It keeps reading while a write is blocked, because the
/// server may be waiting for the client to read.
async fn forward_frames(
    socket: Socket,
    mut queue: mpsc::UnboundedReceiver<String>,
    events: &mpsc::Sender<TransportEvent>,
) {
    let (mut sink, mut stream) = socket.split();
    let ping_due = tokio::sync::Notify::new();
    let write = async {
        loop {
            let message = tokio::select! {
                frame = queue.recv() => Message::text(frame?),
                () = ping_due.notified() => Message::Ping(Default::default()),
            };
            sink.send(message).await.ok()?;
        }
    };
    let read = async {
        loop {
            let received = match timeout(IDLE_TIMEOUT, stream.next()).await {
                Ok(received) => received,
                Err(_) => {
                    ping_due.notify_one();
                    timeout(IDLE_TIMEOUT, stream.next()).await.ok()?
                }
            };
            if let Message::Text(text) = received?.ok()? {
                match ServerMessage::decode(&text) {
                    Ok(message) => events.send(TransportEvent::Frame(Box::new(message))).await.ok()?,
                    Err(error) => tracing::warn!(%error, "a message from the server was skipped"),
                }
            }
        }
    };
    let _: Option<()> = tokio::select! { ended = write => ended, ended = read => ended };
}

/// Reconnects with exponential backoff. The delays have jitter, so that a restarted server's clients do not all arrive
/// at once. It gives up only if the server does not know the token, or has banned the player.
async fn reconnect(server: &mut impl Locate, hello: &Hello) -> Result<(Socket, Welcome), Error> {
    let mut backoff = INITIAL_BACKOFF;
    loop {
        sleep(backoff.mul_f64(rand::random_range(0.25..1.0))).await;
        match connect(server, vec![hello.clone()]).await {
            Ok(connected) => return Ok(connected),
            Err(Error::Refused(refusal)) if refusal.code == ErrorCode::BadToken => return Err(Error::Disowned),
            Err(Error::Refused(refusal)) if refusal.code == ErrorCode::Banned => return Err(refusal.into()),
            Err(error) => tracing::debug!(%error, "not connected yet"),
        }
        backoff = MAX_BACKOFF.min(2 * backoff);
    }
}

async fn connect(server: &mut impl Locate, attempts: Vec<Hello>) -> Result<(Socket, Welcome), Error> {
    match socket::open(&server.locate().await?, attempts.into_iter().map(Request::Hello)).await? {
        (socket, Reply::Welcome(welcome)) => Ok((socket, welcome)),
        _ => Err(Error::Protocol("`hello` was not answered with `welcome`".into())),
    }
}
