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
const QUIET: Duration = Duration::from_secs(10);
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const LONGEST_BACKOFF: Duration = Duration::from_secs(4);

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

pub(crate) enum Signal {
    /// A new socket is up. Each has its own queue, so a frame meant for one never reaches the next.
    Up(Outgoing),
    Frame(ServerMessage),
    Down,
    Disowned(Error),
}

/// It holds at most one frame for each unanswered request, which is what bounds it.
pub(crate) type Outgoing = mpsc::UnboundedSender<String>;

/// Makes the first connection, whose failure is the caller's to hear of, and leaves a task to keep it up.
pub(crate) async fn start(
    mut server: impl Locate,
    login: &Login,
) -> Result<(Welcome, Outgoing, mpsc::Receiver<Signal>), Error> {
    let (socket, welcome) = dial(&mut server, login.attempts()).await?;
    let (signals, receiver) = mpsc::channel(256);
    let (outgoing, queue) = mpsc::unbounded_channel();
    let (token, dropped) = (welcome.token.clone(), signals.clone());
    tokio::spawn(async move {
        tokio::select! {
            _ = keep_up(server, token, socket, queue, signals) => {}
            () = dropped.closed() => {}
        }
    });
    Ok((welcome, outgoing, receiver))
}

async fn keep_up(
    mut server: impl Locate,
    token: Token,
    mut socket: Socket,
    mut queue: mpsc::UnboundedReceiver<String>,
    signals: mpsc::Sender<Signal>,
) -> Option<()> {
    loop {
        carry(socket, queue, &signals).await;
        signals.send(Signal::Down).await.ok()?;
        let next = match redial(&mut server, &token).await {
            Ok(next) => next,
            Err(error) => return signals.send(Signal::Disowned(error)).await.ok(),
        };
        let (outgoing, next_queue) = mpsc::unbounded_channel();
        (socket, queue) = (next, next_queue);
        signals.send(Signal::Up(outgoing)).await.ok()?;
    }
}

/// Returns when the socket breaks. Reading goes on while a write is stuck, as the server may be waiting for it.
async fn carry(socket: Socket, mut queue: mpsc::UnboundedReceiver<String>, signals: &mpsc::Sender<Signal>) {
    let (mut sink, mut stream) = socket.split();
    let quiet = tokio::sync::Notify::new();
    let write = async {
        loop {
            let message = tokio::select! {
                frame = queue.recv() => Message::text(frame?),
                () = quiet.notified() => Message::Ping(Default::default()),
            };
            sink.send(message).await.ok()?;
        }
    };
    let read = async {
        loop {
            let heard = match timeout(QUIET, stream.next()).await {
                Ok(heard) => heard,
                Err(_) => {
                    quiet.notify_one();
                    timeout(QUIET, stream.next()).await.ok()?
                }
            };
            if let Message::Text(text) = heard?.ok()? {
                match ServerMessage::decode(&text) {
                    Ok(message) => signals.send(Signal::Frame(message)).await.ok()?,
                    Err(error) => tracing::warn!(%error, "a message from the server was skipped"),
                }
            }
        }
    };
    let _: Option<()> = tokio::select! { ended = write => ended, ended = read => ended };
}

/// Waits a random part of a growing delay, so that the clients of a restarted server do not all come at once.
/// Gives up only if the server does not know the token, or has banned its player.
async fn redial(server: &mut impl Locate, token: &Token) -> Result<Socket, Error> {
    let mut backoff = FIRST_BACKOFF;
    loop {
        sleep(backoff.mul_f64(rand::random_range(0.25..1.0))).await;
        match dial(server, vec![Hello::returning(token.clone())]).await {
            Ok((socket, _)) => return Ok(socket),
            Err(Error::Refused(refusal)) if refusal.code == ErrorCode::BadToken => return Err(Error::Disowned),
            Err(Error::Refused(refusal)) if refusal.code == ErrorCode::Banned => return Err(refusal.into()),
            Err(error) => tracing::debug!(%error, "not connected yet"),
        }
        backoff = LONGEST_BACKOFF.min(2 * backoff);
    }
}

async fn dial(server: &mut impl Locate, attempts: Vec<Hello>) -> Result<(Socket, Welcome), Error> {
    match socket::open(&server.locate().await?, attempts.into_iter().map(Request::Hello)).await? {
        (socket, Reply::Welcome(welcome)) => Ok((socket, welcome)),
        _ => Err(Error::Protocol("`hello` was not answered with `welcome`".into())),
    }
}
