//! A minimal client connection. It checks that events arrive in order and parses little else, so that the load
//! generator leaves most of the CPU to the server.

use anyhow::{Context, Result, bail, ensure};
use futures::{SinkExt, StreamExt};
use oxo_client::ServerUrl;
use oxo_protocol::{ClientMessage, ErrorCode, Hello, Refusal, Request, RoomId, Seq, Token};
use serde::Deserialize;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

const RATE_LIMIT_ADVICE: &str = "the server limits the load; start it with --rate-limits off";

/// The WebSocket of one player or spectator, in one room.
pub(crate) struct Socket {
    stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
    token: Option<Token>,
    /// The sequence number of the last event received.
    pub seq: Seq,
    pub room: Option<RoomId>,
    /// How many times the server sent a full state instead of the events that this socket had missed.
    pub resyncs: u64,
    is_awaiting_reply: bool,
}

/// The only fields of a server message that are parsed.
#[derive(Deserialize)]
struct FrameHeader<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    seq: Option<Seq>,
    room: Option<&'a str>,
    token: Option<Token>,
}

impl Socket {
    /// Connects, and waits for the reply to `hello`.
    pub(crate) async fn open(server: &ServerUrl, hello: Hello) -> Result<Self> {
        let stream = Box::pin(oxo_client::bare_socket(server, 1024)).await.context("cannot open another socket")?;
        let mut socket =
            Self { stream, token: None, seq: Seq::default(), room: None, resyncs: 0, is_awaiting_reply: false };
        socket.request(Request::Hello(hello)).await?;
        Ok(socket)
    }

    /// Closes the socket, and returns the player's token and the sequence number of the last event received.
    pub(crate) fn disconnect(self) -> (Option<Token>, Seq) {
        (self.token, self.seq)
    }

    /// Sends a request without waiting for the reply.
    pub(crate) async fn send(&mut self, request: Request) -> Result<()> {
        self.is_awaiting_reply = true;
        let text = ClientMessage::new(request, None).encode();
        self.stream.send(Message::text(text)).await.context("a socket broke")
    }

    /// Sends a request and waits for the reply.
    pub(crate) async fn request(&mut self, request: Request) -> Result<()> {
        self.send(request).await?;
        self.read_until(Seq::default()).await
    }

    /// Reads until any pending reply and every event up to `seq` have arrived.
    pub(crate) async fn read_until(&mut self, seq: Seq) -> Result<()> {
        while self.is_awaiting_reply || self.seq < seq {
            match self.stream.next().await.context("the server closed a socket")?.context("a socket broke")? {
                Message::Text(text) => self.handle_frame(&text)?,
                Message::Close(Some(frame)) if frame.reason.starts_with("Too many") => {
                    bail!("{RATE_LIMIT_ADVICE}: {}", frame.reason)
                }
                Message::Close(Some(frame)) => bail!("the server closed a socket: {}", frame.reason),
                _ => {}
            }
        }
        Ok(())
    }

    /// Sends an unsolicited pong. A socket answers the server's pings only while it is being read, so an idle one would
    /// otherwise be closed as dead.
    pub(crate) async fn send_keepalive(&mut self) -> Result<()> {
        self.stream.send(Message::Pong(Default::default())).await.context("a socket broke")
    }

    fn handle_frame(&mut self, text: &str) -> Result<()> {
        let FrameHeader { kind, seq, room, token } =
            serde_json::from_str(text).context("the server sent no message")?;
        match (kind, seq) {
            ("error", _) => return Err(refusal_error(serde_json::from_str(text)?)),
            ("ok", _) => self.is_awaiting_reply = false,
            ("welcome", _) => (self.token, self.is_awaiting_reply) = (token, false),
            ("state", seq) => {
                // The first state is the reply to `create`, `join` or `watch`. A later one is a resync, and answers no
                // request.
                if self.room.is_some() {
                    ensure!(
                        seq >= Some(self.seq),
                        "room {} went back from event {}",
                        room.unwrap_or_default(),
                        self.seq.0
                    );
                    self.resyncs += 1;
                } else {
                    self.is_awaiting_reply = false;
                }
                (self.room, self.seq) = (room.map(str::parse).transpose()?, seq.unwrap_or_default());
            }
            (_, Some(seq)) => {
                let (room, due) = (room.unwrap_or_default(), self.seq.next());
                ensure!(seq == due, "in room {room}, event {} came where {} was due", seq.0, due.0);
                self.seq = seq;
            }
            (_, None) => {}
        }
        Ok(())
    }
}

fn refusal_error(refusal: Refusal) -> anyhow::Error {
    let what = if refusal.code == ErrorCode::RateLimited { RATE_LIMIT_ADVICE } else { "the server refused a request" };
    anyhow::Error::from(oxo_client::Error::from(refusal)).context(what)
}
