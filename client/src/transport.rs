//! The task that keeps a socket up: it dials, says hello, carries frames, and dials again after a break.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use oxo_protocol::{ErrorCode, Hello, Reply, Request, ServerMessage, Token, Welcome};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use crate::address::ServerUrl;
use crate::error::Error;
use crate::login::Login;
use crate::socket::{self, Socket};

/// After this much silence the server is pinged, and after as much again it is given up.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
const INITIAL_BACKOFF: Duration = Duration::from_millis(100);
const MAX_BACKOFF: Duration = Duration::from_secs(4);

/// Finds the server, before each attempt to connect. A [`ServerUrl`] always finds itself.
pub trait Locate: Send + 'static {
    /// Where to connect now.
    fn locate(&mut self) -> impl Future<Output = Result<ServerUrl, Error>> + Send;
}

impl Locate for ServerUrl {
    async fn locate(&mut self) -> Result<ServerUrl, Error> {
        Ok(self.clone())
    }
}

pub(crate) enum TransportEvent {
    /// A new socket is up. Each has its own queue, so a frame meant for one never reaches the next.
    Connected(Outgoing),
    Frame(ServerMessage),
    Disconnected,
    Fatal(Error),
}

/// It holds at most one frame for each unanswered request, which is what bounds it.
pub(crate) type Outgoing = mpsc::UnboundedSender<String>;

/// Makes the first connection, whose failure is the caller's to hear of, and leaves a task to keep it up.
pub(crate) async fn start(
    mut server: impl Locate,
    login: &Login,
) -> Result<(Welcome, Outgoing, mpsc::Receiver<TransportEvent>), Error> {
    let (socket, welcome) = connect(&mut server, login.attempts()).await?;
    let (events, receiver) = mpsc::channel(256);
    let (outgoing, queue) = mpsc::unbounded_channel();
    let (token, shutdown) = (welcome.token.clone(), events.clone());
    tokio::spawn(async move {
        tokio::select! {
            _ = stay_connected(server, token, socket, queue, events) => {}
            () = shutdown.closed() => {}
        }
    });
    Ok((welcome, outgoing, receiver))
}

async fn stay_connected(
    mut server: impl Locate,
    token: Token,
    mut socket: Socket,
    mut queue: mpsc::UnboundedReceiver<String>,
    events: mpsc::Sender<TransportEvent>,
) -> Option<()> {
    loop {
        forward_frames(socket, queue, &events).await;
        events.send(TransportEvent::Disconnected).await.ok()?;
        let next = match reconnect(&mut server, &token).await {
            Ok(next) => next,
            Err(error) => return events.send(TransportEvent::Fatal(error)).await.ok(),
        };
        let (outgoing, next_queue) = mpsc::unbounded_channel();
        (socket, queue) = (next, next_queue);
        events.send(TransportEvent::Connected(outgoing)).await.ok()?;
    }
}

/// Returns when the socket breaks. Reading goes on while a write is stuck, as the server may be waiting for it.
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
                    Ok(message) => events.send(TransportEvent::Frame(message)).await.ok()?,
                    Err(error) => tracing::warn!(%error, "a message from the server was skipped"),
                }
            }
        }
    };
    let _: Option<()> = tokio::select! { ended = write => ended, ended = read => ended };
}

/// Waits a random part of a growing delay, so that the clients of a restarted server do not all come at once.
/// Gives up only if the server does not know the token, or has banned its player.
async fn reconnect(server: &mut impl Locate, token: &Token) -> Result<Socket, Error> {
    let mut backoff = INITIAL_BACKOFF;
    loop {
        sleep(backoff.mul_f64(rand::random_range(0.25..1.0))).await;
        match connect(server, vec![Hello::returning(token.clone())]).await {
            Ok((socket, _)) => return Ok(socket),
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
