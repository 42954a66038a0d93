//! One WebSocket's life: frames in, frames out, signs of life, and an orderly close.

mod account;
mod route;
mod session;

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use futures::{SinkExt, StreamExt};
use oxo_protocol::limits::MESSAGE_BYTES;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::{Instant, interval_at, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::app::App;
use crate::limits::{CLOSE_TIMEOUT, PING_INTERVAL, UNANSWERED_PINGS};
use crate::peer::{Dismissal, Peer};
use session::Session;

type Socket = WebSocketStream<TcpStream>;

/// Serves a connection whose HTTP handshake is done. `read_ahead` is what came right behind that.
pub(crate) async fn serve(app: Arc<App>, stream: TcpStream, read_ahead: Vec<u8>) {
    // Tungstenite's defaults are a read buffer of 128 KiB for every socket, and messages of 64 MiB.
    let config = WebSocketConfig::default()
        .read_buffer_size(1024)
        .max_message_size(Some(MESSAGE_BYTES))
        .max_frame_size(Some(MESSAGE_BYTES));
    let mut socket = Socket::from_partially_read(stream, read_ahead, Role::Server, Some(config)).await;
    let peer = Peer::new();
    let mut session = Session::new(Arc::clone(&app), Arc::clone(&peer));
    let silent_pings = AtomicU8::new(0);

    let farewell = tokio::select! {
        ended = converse(&mut socket, &peer, &mut session, &silent_pings) => ended.err().and_then(explain),
        () = silence(&silent_pings) => farewell(CloseCode::Away, "no sign of life"),
        why = peer.dismissed() => match why {
            Dismissal::Behind => farewell(CloseCode::Again, "too far behind; connect again"),
            Dismissal::Revoked => farewell(CloseCode::Policy, "the player has replaced their token"),
        },
        () = app.stopping.cancelled() => farewell(CloseCode::Restart, "the server is restarting"),
    };
    // When all are being sent away, nobody is to be told that another has gone.
    if !app.stopping.is_cancelled() {
        session.leave_all().await;
    }
    if !matches!(timeout(CLOSE_TIMEOUT, Box::pin(close(socket, &peer, farewell))).await, Ok(Ok(()))) {
        tracing::debug!("a socket closed without the handshake");
    }
}

/// Nothing is read while a write is stuck, so a client that does not read its replies cannot pile up more.
async fn converse(
    socket: &mut Socket,
    peer: &Peer,
    session: &mut Session,
    silent_pings: &AtomicU8,
) -> Result<(), Error> {
    let mut pings = interval_at(Instant::now() + PING_INTERVAL, PING_INTERVAL);
    loop {
        tokio::select! {
            message = socket.next() => {
                silent_pings.store(0, Ordering::Relaxed);
                match message.transpose()? {
                    Some(Message::Text(text)) => session.receive(&text).await,
                    Some(Message::Binary(_)) => session.refuse_binary().await,
                    Some(Message::Close(_)) | None => return Ok(()),
                    Some(_) => {}
                }
            }
            () = peer.filled() => flush(socket, peer).await?,
            _ = pings.tick() => socket.send(Message::Ping(Default::default())).await?,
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
async fn silence(silent_pings: &AtomicU8) {
    loop {
        sleep(PING_INTERVAL).await;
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
