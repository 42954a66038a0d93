//! A socket's task: it reads frames, writes the send queue, and closes with a reason.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll};

use futures::future::select;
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

use super::receive::FrameHandler;
use super::session::{Handlers, SocketSession};
use super::timeouts;
use crate::common::constants::{CLOSE_TIMEOUT, READ_BYTES, WRITE_BYTES};
use crate::common::metrics::METRICS;
use crate::common::panics::catch_panic;
use crate::common::shutdown::Shutdown;
use crate::net::admission::{Address, Admission, ConnectionPermit, Probation};
use crate::outbound::{CloseReason, Outgoing, SocketHandle};

/// The reason in the close frame of a socket whose token may have been revoked.
const SIGNED_OUT: &str = "the player has replaced their token";

/// A client's connection, with or without TLS.
pub(crate) type Stream = Either<TcpStream, Box<TlsStream<TcpStream>>>;
pub(crate) type WebSocket = WebSocketStream<Stream>;

/// Takes over a connection whose HTTP handshake is done. `read_ahead` holds any bytes that were read beyond that.
pub(crate) async fn open(stream: Stream, read_ahead: Vec<u8>) -> WebSocket {
    // Tungstenite's defaults are buffers of 128 KiB for every socket, and messages of 64 MiB.
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BYTES)
        .write_buffer_size(WRITE_BYTES)
        .max_message_size(Some(MESSAGE_BYTES))
        .max_frame_size(Some(MESSAGE_BYTES));
    WebSocket::from_partially_read(stream, read_ahead, Role::Server, Some(config)).await
}

/// Serves a socket until it has closed.
pub(crate) async fn serve(
    websocket: &mut WebSocket,
    address: Address,
    permit: ConnectionPermit,
    handlers: Arc<Handlers>,
    admission: Arc<Admission>,
    shutdown: &Shutdown,
) {
    let mut handler = FrameHandler::new(SocketSession::new(handlers, admission, address), permit);
    let close_frame = catch_panic("a socket", run(websocket, &mut handler, shutdown)).await.flatten();
    Box::pin(finish(websocket, handler, close_frame, shutdown)).await;
}

/// Takes a socket that has ended out of its rooms, and closes its connection.
async fn finish(websocket: &mut WebSocket, mut handler: FrameHandler, frame: Option<CloseFrame>, shutdown: &Shutdown) {
    handler.finish_queries().await;
    let session = &handler.session;
    // While the server stops, every socket is closing, and nobody should be told that their opponent has left.
    if !shutdown.stopping.is_cancelled() {
        session.disconnect().await;
    }
    session.span().in_scope(|| tracing::debug!(code = frame.as_ref().map(|it| u16::from(it.code)), "closing"));
    let handshake = async {
        if !matches!(timeout(CLOSE_TIMEOUT, close(websocket, &session.socket, frame)).await, Ok(Ok(()))) {
            session.span().in_scope(|| tracing::debug!("a socket closed without the handshake"));
        }
    };
    match handler.permits.probation().map(Probation::ended) {
        // Its file descriptor is counted only for as long as it has its place.
        Some(ended) => _ = select(pin!(handshake), pin!(ended)).await,
        None => handshake.await,
    }
    session.charge_wrong_ids();
}

/// Runs until either side ends the socket. Returns the close frame to send, or `None` if the client has gone.
async fn run(websocket: &mut WebSocket, handler: &mut FrameHandler, shutdown: &Shutdown) -> Option<CloseFrame> {
    let socket = Arc::clone(&handler.session.socket);
    let exceeded = handler.permits.probation().map(|probation| probation.exceeded);
    let _counted = OpenSocketGauge::new();
    let _timers = timeouts::spawn(Arc::clone(&socket), handler.session.admission.limits(), shutdown.socket_token());
    tokio::select! {
        biased;
        // This is outside `read_and_write`, which a dead client can leave stuck in a write.
        reason = socket.close_requested() => Some(match reason {
            CloseReason::TooSlow => close_frame(CloseCode::Again, "too far behind; connect again"),
            CloseReason::Revoked => close_frame(CloseCode::Policy, SIGNED_OUT),
            CloseReason::Banned => close_frame(CloseCode::Policy, "the operator has banned this player"),
            CloseReason::NoHello => close_frame(CloseCode::Policy, "no hello in time"),
            CloseReason::Flooding => close_frame(CloseCode::Policy, "far too many messages"),
            CloseReason::Silent => close_frame(CloseCode::Away, "no sign of life"),
            CloseReason::Stopping => close_frame(CloseCode::Restart, "the server is restarting"),
            CloseReason::OverLimit => close_frame(CloseCode::Again, &exceeded.map(|it| it.report()).unwrap_or_default()),
        }),
        ended = read_and_write(websocket, handler, &socket) => ended.err().and_then(close_frame_for),
    }
}

/// Counts one open socket in the metrics, until it is dropped.
struct OpenSocketGauge;

impl OpenSocketGauge {
    fn new() -> Self {
        METRICS.sockets.inc();
        Self
    }
}

impl Drop for OpenSocketGauge {
    fn drop(&mut self) {
        METRICS.sockets.dec();
    }
}

/// The socket's main loop. Nothing is read while a write is blocked, which is the backpressure on a client that sends
/// requests and does not read the replies.
async fn read_and_write(
    websocket: &mut WebSocket,
    handler: &mut FrameHandler,
    socket: &SocketHandle,
) -> Result<(), Error> {
    let mut has_just_written = false;
    loop {
        let io = match handler.is_ready() {
            true => next_io(websocket, socket, std::mem::take(&mut has_just_written)).await,
            false => Io::Write(poll_fn(|context| socket.poll_outgoing(context)).await),
        };
        let message = match io {
            Io::Write(outgoing) => {
                if let Some(payload) = handler.probe.take_ping() {
                    websocket.feed(Message::Ping(payload)).await?;
                }
                write(websocket, outgoing).await?;
                has_just_written = true;
                continue;
            }
            Io::Read(message) => message,
        };
        socket.unanswered_pings.store(0, Relaxed);
        // Buffered frames are read without ever yielding, so without this a flood would starve other tasks.
        tokio::task::coop::consume_budget().await;
        match message {
            // Boxed, so that an idle socket's task holds no memory for handling a request.
            Some(Ok(Message::Text(text))) => Box::pin(handler.receive_text(&text)).await,
            Some(Ok(Message::Close(_))) | None => return Ok(()),
            Some(Ok(Message::Pong(payload))) => handler.receive_pong(&payload),
            Some(Ok(other)) => handler.receive_other(other.is_binary()).await,
            Some(Err(error)) => return write(websocket, socket.take_outgoing()).await.and(Err(error)),
        }
    }
}

enum Io {
    Write(Outgoing),
    Read(Option<Result<Message, Error>>),
}

/// Waits until there is something to write or to read. Writing has priority, but not twice in a row, or a socket that
/// is sent a great deal would never be read.
fn next_io(websocket: &mut WebSocket, socket: &SocketHandle, mut has_just_written: bool) -> impl Future<Output = Io> {
    poll_fn(move |context| {
        let mut read = |context: &mut Context<'_>| websocket.poll_next_unpin(context).map(Io::Read);
        let write = |context: &mut Context<'_>| socket.poll_outgoing(context).map(Io::Write);
        match std::mem::take(&mut has_just_written) {
            true if let io @ Poll::Ready(_) = read(context) => io,
            true => write(context),
            false if let io @ Poll::Ready(_) = write(context) => io,
            false => read(context),
        }
    })
}

/// Writes all the frames with one flush, so that a move's event and its `ok` share a packet.
async fn write(websocket: &mut WebSocket, Outgoing { frames, has_ping }: Outgoing) -> Result<(), Error> {
    for message in frames.into_iter().map(Message::Text).chain(has_ping.then(|| Message::Ping(Default::default()))) {
        websocket.feed(message).await?;
    }
    websocket.flush().await
}

/// The closing handshake. A server that is stopping first sends the replies that it still owes, and so does one
/// that signs a device out, which may have asked for that itself.
async fn close(websocket: &mut WebSocket, socket: &SocketHandle, frame: Option<CloseFrame>) -> Result<(), Error> {
    if frame.as_ref().is_some_and(|frame| frame.code == CloseCode::Restart || frame.reason == SIGNED_OUT) {
        socket.wait_for_replies().await;
        write(websocket, socket.take_outgoing()).await?;
    }
    match frame {
        Some(frame) => websocket.close(Some(frame)).await?,
        None => return SinkExt::close(websocket).await,
    }
    // Closing with input unread would reset the connection, and the client could lose the frame that says why.
    let stream = websocket.get_mut();
    stream.shutdown().await?;
    tokio::io::copy(stream, &mut tokio::io::sink()).await?;
    Ok(())
}

/// The close frame for a client that broke the WebSocket protocol. Tungstenite reports these errors, but sends nothing.
fn close_frame_for(error: Error) -> Option<CloseFrame> {
    Some(match error {
        Error::Capacity(_) => close_frame(CloseCode::Size, &format!("a message has at most {MESSAGE_BYTES} bytes")),
        Error::Utf8(_) => close_frame(CloseCode::Invalid, "text must be UTF-8"),
        Error::Protocol(_) => close_frame(CloseCode::Protocol, "not a valid WebSocket frame"),
        _ => return None,
    })
}

fn close_frame(code: CloseCode, reason: &str) -> CloseFrame {
    CloseFrame { code, reason: reason.into() }
}
