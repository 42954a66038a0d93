//! The loads that one guest can put on a server within the default limits. `one_guest` measures their effect.
//!
//! These clients parse only the replies that they need, so that they take little of the machine from the server.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::{join_all, try_join_all};
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

pub(crate) const LOADS: [&str; 9] =
    ["best", "hurried", "reviews", "exports", "replays", "tournament", "watches", "moves", "sign-ins"];

/// A player may have 32.
const SOCKETS: usize = 30;
/// A socket may send one message in this time.
const PACE: Duration = Duration::from_millis(5);
/// Filling a 20×20 board row by row, with K = 20, ends no game before this many moves.
const LONG_GAME: u64 = 380;

/// Sets the load `name` up, calls `on_ready`, and keeps the load going until this future is dropped.
pub(crate) async fn run(address: &str, name: &str, on_ready: impl FnOnce()) -> Result<()> {
    if name == "sign-ins" {
        return crate::sign_in_flood::run(address, on_ready).await;
    }
    let (mut first, token) = Socket::open(address, Value::Null).await?;
    let others = try_join_all((0..SOCKETS).map(|_| Socket::open(address, token.clone()))).await?;
    let request = prepare(&mut first, address, name).await?;
    on_ready();
    let loads = others.into_iter().enumerate().map(async |(index, (mut socket, _))| match name {
        "best" => socket.play_the_computer("best", None, 200 / SOCKETS + usize::from(index < 200 % SOCKETS)).await,
        "hurried" => socket.play_the_computer("random", Some(json!({"initial_ms": 250, "per_move": true})), 1).await,
        "moves" => socket.move_for_ever().await,
        _ => socket.repeat(&request).await,
    });
    join_all(loads).await.into_iter().collect()
}

/// Stores what the load needs, and returns the request that it repeats, if it is of that kind.
async fn prepare(socket: &mut Socket, address: &str, name: &str) -> Result<Value> {
    Ok(match name {
        "exports" => {
            for _ in 0..20 {
                socket.play_long_game().await?;
            }
            json!({"type": "export"})
        }
        "watches" => json!({"type": "watch", "room": socket.play_long_game().await?["room"]}),
        "replays" => {
            let mut state = socket.ask(json!({"type": "create", "local": [{}, {}]})).await?;
            for _ in 0..500 {
                state["seq"] = socket.start_again(&state).await?;
            }
            json!({"type": "replay", "game": state["room"]})
        }
        "reviews" => {
            let moves = (0..60).map(|it| json!({"seat": it % 2, "row": it / 20 * 7, "col": it % 20}));
            json!({"type": "review", "size": 20, "k": 5, "moves": Vec::from_iter(moves)})
        }
        "tournament" => {
            let id = socket.ask(json!({"type": "create_tournament", "move_ms": 600_000})).await?["tournament"].take();
            let request = |kind| json!({"type": kind, "tournament": id});
            for _ in 0..64 {
                Socket::open(address, Value::Null).await?.0.ask(request("enter_tournament")).await?;
            }
            socket.ask(request("start_tournament")).await?;
            request("tournament")
        }
        _ => Value::Null,
    })
}

struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Socket {
    /// Signs in with `token`, or as a new guest if that is null. Returns the token too.
    async fn open(address: &str, token: Value) -> Result<(Self, Value)> {
        let mut socket =
            Self(tokio_tungstenite::connect_async_with_config(format!("ws://{address}/ws"), None, true).await?.0);
        let token =
            socket.ask(json!({"type": "hello", "v": 1, "name": "Greedy", "token": token})).await?["token"].take();
        Ok((socket, token))
    }

    async fn next_text(&mut self) -> Result<Utf8Bytes> {
        loop {
            if let Message::Text(text) = self.0.next().await.context("the server has closed the socket")?? {
                return Ok(text);
            }
        }
    }

    /// Sends a request, and returns its reply unparsed.
    async fn exchange(&mut self, mut request: Value) -> Result<Utf8Bytes> {
        request["id"] = 1.into();
        self.0.send(Message::text(request.to_string())).await?;
        loop {
            let text = self.next_text().await?;
            if text.ends_with(r#""id":1}"#) {
                return Ok(text);
            }
        }
    }

    async fn ask(&mut self, request: Value) -> Result<Value> {
        let reply: Value = self.exchange(request).await?.parse()?;
        ensure!(reply["type"] != "error", "{reply}");
        Ok(reply)
    }

    /// Repeats a request as fast as the socket's own limit allows, whether it is served or refused.
    async fn repeat(&mut self, request: &Value) -> Result<()> {
        loop {
            tokio::join!(self.exchange(request.clone()), tokio::time::sleep(PACE)).0?;
        }
    }

    /// Creates a room for one screen, and plays a long game in it. Returns its `room` and `seq`.
    async fn play_long_game(&mut self) -> Result<Value> {
        let mut state = self.ask(json!({"type": "create", "size": 20, "local": [{}, {}]})).await?;
        state["seq"] = self.fill_board(&state).await?;
        Ok(state)
    }

    /// Sends a long game's moves without waiting for their replies, and returns the last `seq`.
    async fn fill_board(&mut self, state: &Value) -> Result<Value> {
        let seq = state["seq"].as_u64().context("a state has a seq")?;
        let play =
            |it: u64| json!({"type": "move", "room": state["room"], "seq": seq + it, "row": it / 20, "col": it % 20});
        for number in 0..LONG_GAME - 1 {
            self.0.feed(Message::text(play(number).to_string())).await?;
        }
        Ok(self.ask(play(LONG_GAME - 1)).await?["seq"].take())
    }

    /// Resigns a game at one screen and starts its rematch. Returns the new `seq`.
    async fn start_again(&mut self, state: &Value) -> Result<Value> {
        let ended = self.ask(json!({"type": "resign", "room": state["room"], "seq": state["seq"]})).await?;
        let rematch = json!({"type": "offer", "room": state["room"], "seq": ended["seq"], "what": "rematch"});
        Ok(self.ask(rematch).await?["seq"].take())
    }

    async fn move_for_ever(&mut self) -> Result<()> {
        let mut state = self.play_long_game().await?;
        loop {
            state["seq"] = self.start_again(&state).await?;
            state["seq"] = self.fill_board(&state).await?;
        }
    }

    /// Keeps this many games against the computer going. It answers each move at once, on a random cell.
    async fn play_the_computer(&mut self, level: &str, clock: Option<Value>, games: usize) -> Result<()> {
        let create = json!({"type": "create", "size": 20, "k": 10, "opponent": level, "clock": clock});
        for _ in 0..games {
            self.0.send(Message::text(create.to_string())).await?;
        }
        loop {
            let message: Value = self.next_text().await?.parse()?;
            let (room, seq) = (&message["room"], &message["seq"]);
            let request = match message["type"].as_str() {
                Some("ended") => json!({"type": "offer", "room": room, "seq": seq, "what": "rematch"}),
                _ if message["turn"] == 0 || message["code"] == "occupied" => {
                    let [row, col] = [(); 2].map(|()| rand::random_range(0..20));
                    json!({"type": "move", "room": room, "seq": seq, "row": row, "col": col})
                }
                _ => continue,
            };
            self.0.send(Message::text(request.to_string())).await?;
        }
    }
}
