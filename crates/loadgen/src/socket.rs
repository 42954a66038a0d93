//! The lightest client that still checks what it is told, so that the load takes little of the machine.

use anyhow::{Context, Result, bail, ensure};
use futures::{SinkExt, StreamExt};
use oxo_client::ServerUrl;
use oxo_protocol::{ClientMessage, ErrorCode, Hello, Refusal, Request, RoomId, Seq, Token};
use serde::Deserialize;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

const NO_LIMITS: &str = "the server limits the load; start it with --rate-limits off";

/// A player's or a spectator's, in one room.
pub(crate) struct Socket {
    stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
    token: Option<Token>,
    /// The last event that it knows of.
    pub seq: Seq,
    pub room: Option<RoomId>,
    /// How often it was given a fresh state in place of events.
    pub resyncs: u64,
    is_owed_reply: bool,
}

/// All that is read of a frame.
#[derive(Deserialize)]
struct Heard<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    seq: Option<Seq>,
    room: Option<&'a str>,
    token: Option<Token>,
}

impl Socket {
    pub(crate) async fn open(server: &ServerUrl, hello: Hello) -> Result<Self> {
        let stream = Box::pin(oxo_client::bare_socket(server, 1024)).await.context("cannot open another socket")?;
        let mut socket =
            Self { stream, token: None, seq: Seq::default(), room: None, resyncs: 0, is_owed_reply: false };
        socket.ask(Request::Hello(hello)).await?;
        Ok(socket)
    }

    /// Closes it, and returns its player's token and the last event that it knew of.
    pub(crate) fn hang_up(self) -> (Option<Token>, Seq) {
        (self.token, self.seq)
    }

    pub(crate) async fn send(&mut self, request: Request) -> Result<()> {
        self.is_owed_reply = true;
        let text = ClientMessage::new(request, None).encode();
        self.stream.send(Message::text(text)).await.context("a socket broke")
    }

    pub(crate) async fn ask(&mut self, request: Request) -> Result<()> {
        self.send(request).await?;
        self.reach(Seq::default()).await
    }

    /// Reads until it has its reply, and every event up to `seq`.
    pub(crate) async fn reach(&mut self, seq: Seq) -> Result<()> {
        while self.is_owed_reply || self.seq < seq {
            match self.stream.next().await.context("the server closed a socket")?.context("a socket broke")? {
                Message::Text(text) => self.hear(&text)?,
                Message::Close(Some(why)) if why.reason.starts_with("Too many") => bail!("{NO_LIMITS}: {}", why.reason),
                Message::Close(Some(why)) => bail!("the server closed a socket: {}", why.reason),
                _ => {}
            }
        }
        Ok(())
    }

    /// A socket that is not being read answers no ping, and would be taken for dead.
    pub(crate) async fn show_life(&mut self) -> Result<()> {
        self.stream.send(Message::Pong(Default::default())).await.context("a socket broke")
    }

    fn hear(&mut self, text: &str) -> Result<()> {
        let Heard { kind, seq, room, token } = serde_json::from_str(text).context("the server sent no message")?;
        match (kind, seq) {
            ("error", _) => return Err(refused(serde_json::from_str(text)?)),
            ("ok", _) => self.is_owed_reply = false,
            ("welcome", _) => (self.token, self.is_owed_reply) = (token, false),
            ("state", seq) => {
                // One that comes unasked, to catch the socket up, is no reply.
                if self.room.is_some() {
                    ensure!(
                        seq >= Some(self.seq),
                        "room {} went back from event {}",
                        room.unwrap_or_default(),
                        self.seq.0
                    );
                    self.resyncs += 1;
                } else {
                    self.is_owed_reply = false;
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

fn refused(refusal: Refusal) -> anyhow::Error {
    let what = if refusal.code == ErrorCode::RateLimited { NO_LIMITS } else { "the server refused a request" };
    anyhow::Error::from(oxo_client::Error::from(refusal)).context(what)
}
