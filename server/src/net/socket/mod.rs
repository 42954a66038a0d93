//! One WebSocket's life: frames in, frames out, signs of life, and an orderly close.

mod account;
mod dispatch;
mod rate_limit;
mod receive;
mod session;
mod timeouts;

use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll};

use futures::{SinkExt, StreamExt};
use oxo_protocol::limits::MESSAGE_BYTES;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::server::TlsStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_util::either::Either;

use crate::app::App;
use crate::common::constants::{CLOSE_TIMEOUT, READ_BYTES, WRITE_BYTES};
use crate::common::metrics::METRICS;
use crate::common::panics::catch_panic;
use crate::net::admission::{Address, Exceeded, Limit, Subject};
use crate::outbound::{CloseReason, Outgoing, SocketHandle};
use session::Session;

pub(crate) type Stream = Either<TcpStream, Box<TlsStream<TcpStream>>>;
pub(crate) type Socket = WebSocketStream<Stream>;

/// Takes over a connection whose HTTP handshake is done. `read_ahead` is what came right behind that.
pub(crate) async fn open(stream: Stream, read_ahead: Vec<u8>) -> Socket {
    // Tungstenite's defaults are buffers of 128 KiB for every socket, and messages of 64 MiB.
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BYTES)
        .write_buffer_size(WRITE_BYTES)
        .max_message_size(Some(MESSAGE_BYTES))
        .max_frame_size(Some(MESSAGE_BYTES));
    Socket::from_partially_read(stream, read_ahead, Role::Server, Some(config)).await
}

pub(crate) async fn serve(app: Arc<App>, socket: &mut Socket, address: Address) {
    let mut session = Session::new(Arc::clone(&app), SocketHandle::new(), address);
    let admit = || {
        app.admission.spend(Limit::AddressDials, address)?;
        app.admission.limiter.take(Limit::AddressSockets, Subject::Address(address))
    };
    // A page sees no more of a refused handshake than that it failed, so the reason goes in a close frame.
    let (farewell, _place) = match admit().map_err(Exceeded::sentence) {
        Ok(place) => (catch_panic("a socket", attend(socket, &mut session)).await.flatten(), Some(place)),
        Err(reason) => (farewell(CloseCode::Again, &reason), None),
    };
    // When all are being sent away, nobody is to be told that another has gone.
    if !app.stopping.is_cancelled() {
        Box::pin(session.leave_all()).await;
    }
    session.span().in_scope(|| tracing::debug!(code = farewell.as_ref().map(|frame| u16::from(frame.code)), "closing"));
    if !matches!(timeout(CLOSE_TIMEOUT, Box::pin(close(socket, &session.peer, farewell))).await, Ok(Ok(()))) {
        session.span().in_scope(|| tracing::debug!("a socket closed without the handshake"));
    }
    session.settle_up();
}

/// Returns what to close the socket with, unless the client has closed it.
async fn attend(socket: &mut Socket, session: &mut Session) -> Option<CloseFrame> {
    let peer = Arc::clone(&session.peer);
    let _held = (Counted::new(), timeouts::watch(Arc::clone(&session.app), Arc::clone(&peer)));
    tokio::select! {
        biased;
        // Outside `converse`, which a dead peer can leave stuck in a write.
        why = peer.dismissed() => match why {
            CloseReason::Behind => farewell(CloseCode::Again, "too far behind; connect again"),
            CloseReason::Revoked => farewell(CloseCode::Policy, "the player has replaced their token"),
            CloseReason::Banned => farewell(CloseCode::Policy, "the operator has banned this player"),
            CloseReason::NoHello => farewell(CloseCode::Policy, "no hello in time"),
            CloseReason::Flooding => farewell(CloseCode::Policy, "far too many messages"),
            CloseReason::Silent => farewell(CloseCode::Away, "no sign of life"),
            CloseReason::Stopping => farewell(CloseCode::Restart, "the server is restarting"),
        },
        ended = converse(socket, session, &peer) => ended.err().and_then(explain),
    }
}

struct Counted;

impl Counted {
    fn new() -> Self {
        METRICS.sockets.inc();
        Self
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        METRICS.sockets.dec();
    }
}

/// Nothing is read while a write is stuck, so a client that does not read its replies cannot pile up more.
async fn converse(socket: &mut Socket, session: &mut Session, peer: &SocketHandle) -> Result<(), Error> {
    let mut has_just_written = false;
    loop {
        let message = match next_turn(socket, peer, std::mem::take(&mut has_just_written)).await {
            Turn::Write(outgoing) => {
                write(socket, outgoing).await?;
                has_just_written = true;
                continue;
            }
            Turn::Read(message) => message,
        };
        peer.unanswered_pings.store(0, Relaxed);
        // Frames that are buffered already are read with no wait, so a flood would never let others run.
        tokio::task::coop::consume_budget().await;
        match message {
            // Boxed, so that a socket that waits holds no memory for a request.
            Some(Ok(Message::Text(text))) => Box::pin(session.receive(&text)).await,
            Some(Ok(Message::Close(_))) | None => return Ok(()),
            Some(Ok(other)) => session.receive_other(other.is_binary()).await,
            Some(Err(error)) => return write(socket, peer.take()).await.and(Err(error)),
        }
    }
}

enum Turn {
    Write(Outgoing),
    Read(Option<Result<Message, Error>>),
}

/// Writing goes first, but not twice in a row, or a socket that is sent a great deal would never be heard.
fn next_turn(socket: &mut Socket, peer: &SocketHandle, mut has_just_written: bool) -> impl Future<Output = Turn> {
    poll_fn(move |context| {
        let mut read = |context: &mut Context<'_>| socket.poll_next_unpin(context).map(Turn::Read);
        let write = |context: &mut Context<'_>| peer.poll_outgoing(context).map(Turn::Write);
        match std::mem::take(&mut has_just_written) {
            true if let turn @ Poll::Ready(_) = read(context) => turn,
            true => write(context),
            false if let turn @ Poll::Ready(_) = write(context) => turn,
            false => read(context),
        }
    })
}

/// In one go, so that an event and its `ok` share a packet.
async fn write(socket: &mut Socket, Outgoing { frames, has_ping }: Outgoing) -> Result<(), Error> {
    for message in frames.into_iter().map(Message::Text).chain(has_ping.then(|| Message::Ping(Default::default()))) {
        socket.feed(message).await?;
    }
    socket.flush().await
}

async fn close(socket: &mut Socket, peer: &SocketHandle, farewell: Option<CloseFrame>) -> Result<(), Error> {
    if farewell.as_ref().is_some_and(|frame| frame.code == CloseCode::Restart) {
        peer.settled().await;
        write(socket, peer.take()).await?;
    }
    match farewell {
        Some(farewell) => socket.close(Some(farewell)).await?,
        None => return SinkExt::close(socket).await,
    }
    // Closing with input unread would reset the connection, and the client could lose the frame that says why.
    let stream = socket.get_mut();
    stream.shutdown().await?;
    tokio::io::copy(stream, &mut tokio::io::sink()).await?;
    Ok(())
}

/// Tungstenite reports these faults, and leaves it to us to tell the client.
fn explain(error: Error) -> Option<CloseFrame> {
    match error {
        Error::Capacity(_) => farewell(CloseCode::Size, &format!("a message has at most {MESSAGE_BYTES} bytes")),
        Error::Utf8(_) => farewell(CloseCode::Invalid, "text must be UTF-8"),
        Error::Protocol(_) => farewell(CloseCode::Protocol, "not a valid WebSocket frame"),
        _ => None,
    }
}

fn farewell(code: CloseCode, reason: &str) -> Option<CloseFrame> {
    Some(CloseFrame { code, reason: reason.into() })
}
