//! One WebSocket's life: frames in, frames out, signs of life, and an orderly close.

mod account;
mod route;
mod session;
mod toll;

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use oxo_protocol::limits::MESSAGE_BYTES;
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, interval_at, sleep, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::app::App;
use crate::guard::{Address, Exceeded, Limit, Subject};
use crate::http::Stream;
use crate::limits::{CLOSE_TIMEOUT, PING_INTERVAL, UNANSWERED_PINGS};
use crate::metrics::METRICS;
use crate::panics::contained;
use crate::peer::{Dismissal, Peer};
use session::Session;

type Socket = WebSocketStream<Stream>;

/// Serves a connection whose HTTP handshake is done. `read_ahead` is what came right behind that.
pub(crate) async fn serve(app: Arc<App>, stream: Stream, read_ahead: Vec<u8>, address: Address) {
    // Tungstenite's defaults are a read buffer of 128 KiB for every socket, and messages of 64 MiB.
    let config = WebSocketConfig::default()
        .read_buffer_size(1024)
        .max_message_size(Some(MESSAGE_BYTES))
        .max_frame_size(Some(MESSAGE_BYTES));
    let mut socket = Socket::from_partially_read(stream, read_ahead, Role::Server, Some(config)).await;
    let mut session = Session::new(Arc::clone(&app), Peer::new(), address);
    tracing::Span::current().record("socket", session.peer.id);
    let admit = || {
        app.guard.spend(Limit::AddressDials, address)?;
        app.guard.throttle.take(Limit::AddressSockets, Subject::Address(address))
    };
    // A page sees no more of a refused handshake than that it failed, so the reason goes in a close frame.
    let (farewell, _place) = match admit().map_err(Exceeded::sentence) {
        Ok(place) => (contained("a socket", attend(&mut socket, &mut session)).await.flatten(), Some(place)),
        Err(reason) => (farewell(CloseCode::Again, &reason), None),
    };
    // When all are being sent away, nobody is to be told that another has gone.
    if !app.stopping.is_cancelled() {
        session.leave_all().await;
    }
    tracing::debug!(code = farewell.as_ref().map(|frame| u16::from(frame.code)), "closing");
    if !matches!(timeout(CLOSE_TIMEOUT, Box::pin(close(socket, &session.peer, farewell))).await, Ok(Ok(()))) {
        tracing::debug!("a socket closed without the handshake");
    }
    session.settle_up();
}

/// Returns what to close the socket with, unless the client has closed it.
async fn attend(socket: &mut Socket, session: &mut Session) -> Option<CloseFrame> {
    let (app, peer, silent_pings) = (Arc::clone(&session.app), Arc::clone(&session.peer), AtomicU8::new(0));
    let patience = app.guard.limits().time(Limit::SilenceTimeout) / (u32::from(UNANSWERED_PINGS) + 1);
    let _counted = Counted::new();
    tokio::select! {
        ended = converse(socket, session, &silent_pings, patience.min(PING_INTERVAL)) => ended.err().and_then(explain),
        () = silence(&silent_pings, patience) => farewell(CloseCode::Away, "no sign of life"),
        why = peer.dismissed() => match why {
            Dismissal::Behind => farewell(CloseCode::Again, "too far behind; connect again"),
            Dismissal::Revoked => farewell(CloseCode::Policy, "the player has replaced their token"),
            Dismissal::Banned => farewell(CloseCode::Policy, "the operator has banned this player"),
            Dismissal::NoHello => farewell(CloseCode::Policy, "no hello in time"),
            Dismissal::Flooding => farewell(CloseCode::Policy, "far too many messages"),
        },
        () = app.stopping.cancelled() => farewell(CloseCode::Restart, "the server is restarting"),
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
async fn converse(
    socket: &mut Socket,
    session: &mut Session,
    silent_pings: &AtomicU8,
    ping_interval: Duration,
) -> Result<(), Error> {
    let mut pings = interval_at(Instant::now() + ping_interval, ping_interval);
    let (peer, mut hello_by) =
        (Arc::clone(&session.peer), Some(Instant::now() + session.app.guard.limits().time(Limit::HelloTimeout)));
    loop {
        hello_by.take_if(|_| session.player.is_some());
        tokio::select! {
            message = socket.next() => {
                silent_pings.store(0, Ordering::Relaxed);
                // Frames that are buffered already are read with no wait, so a flood would never let others run.
                tokio::task::coop::consume_budget().await;
                match message.transpose() {
                    Ok(Some(Message::Text(text))) => session.receive(&text).await,
                    Ok(Some(Message::Close(_)) | None) => return Ok(()),
                    Ok(Some(other)) => session.receive_other(other.is_binary()).await,
                    Err(error) => return flush(socket, &peer).await.and(Err(error)),
                }
            }
            () = peer.filled() => flush(socket, &peer).await?,
            _ = pings.tick() => socket.send(Message::Ping(Default::default())).await?,
            () = async { sleep_until(hello_by.unwrap_or_else(Instant::now)).await }, if hello_by.is_some() => {
                hello_by = None;
                peer.dismiss(Dismissal::NoHello);
            }
        }
    }
}

/// Writes all that waits, so that an event and its `ok` share a packet.
async fn flush(socket: &mut Socket, peer: &Peer) -> Result<(), Error> {
    for frame in peer.take() {
        socket.feed(Message::Text(frame)).await?;
    }
    socket.flush().await
}

/// Runs beside [`converse`], which a dead peer can leave stuck in a write.
async fn silence(silent_pings: &AtomicU8, patience: Duration) {
    loop {
        sleep(patience).await;
        if silent_pings.fetch_add(1, Ordering::Relaxed) == UNANSWERED_PINGS {
            return;
        }
    }
}

async fn close(mut socket: Socket, peer: &Peer, farewell: Option<CloseFrame>) -> Result<(), Error> {
    if farewell.as_ref().is_some_and(|frame| frame.code == CloseCode::Restart) {
        peer.settled().await;
        flush(&mut socket, peer).await?;
    }
    match farewell {
        Some(farewell) => socket.close(Some(farewell)).await?,
        None => return SinkExt::close(&mut socket).await,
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
