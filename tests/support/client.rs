//! A WebSocket client that sends and receives literal JSON.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt;

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::{WebSocketStream, client_async};

use super::{Server, eventually, with_timeout};

/// One socket. The methods that read fail the test if nothing arrives in time.
pub(crate) struct Client {
    pub socket: WebSocketStream<TcpStream>,
    /// The server's reply to `hello`, which has the player's id, name and token. It is null before that.
    pub welcome: Value,
    /// Messages that arrived while a reply was awaited. [`Self::next`] returns these first.
    pub inbox: VecDeque<Value>,
    last_id: i64,
}

impl Client {
    /// Connects without saying `hello`.
    pub(crate) async fn open(server: &Server) -> Self {
        Self::from_stream(TcpStream::connect(server.next_address()).await.unwrap()).await
    }

    /// Opens a socket that counts against the limits on connections. It tries until one is admitted, because a place may
    /// still be held by a socket that is closing, or by one of the server's own bots that has yet to sign in.
    pub(crate) async fn admitted(server: &Server) -> Self {
        let mut admitted = None;
        eventually("a socket to be admitted", async || {
            let mut client = Self::open(server).await;
            admitted = client.try_request(json!({"type": "ping"})).await.map(|_| client);
            admitted.is_some()
        })
        .await;
        admitted.unwrap()
    }

    pub(crate) async fn from_stream(stream: TcpStream) -> Self {
        Self::handshake(stream, &[]).await.unwrap()
    }

    /// Connects with extra HTTP headers. Returns `None` if the handshake is refused.
    pub(crate) async fn with_headers(server: &Server, headers: &[(&'static str, &str)]) -> Option<Self> {
        Self::handshake(TcpStream::connect(&server.address).await.unwrap(), headers).await
    }

    async fn handshake(stream: TcpStream, headers: &[(&'static str, &str)]) -> Option<Self> {
        stream.set_nodelay(true).unwrap();
        let mut request = format!("ws://{}/ws", stream.peer_addr().unwrap()).into_client_request().unwrap();
        headers.iter().for_each(|&(name, value)| _ = request.headers_mut().insert(name, value.parse().unwrap()));
        let (socket, _) = with_timeout("the handshake", client_async(request, stream)).await.ok()?;
        Some(Self { socket, welcome: Value::Null, inbox: VecDeque::new(), last_id: 0 })
    }

    /// Connects as a new player.
    pub(crate) async fn guest(server: &Server, name: &str) -> Self {
        Self::open(server).await.hello(json!({"type": "hello", "v": 1, "name": name})).await
    }

    /// Connects as a new player that declares itself a bot.
    pub(crate) async fn bot(server: &Server, name: &str) -> Self {
        Self::open(server).await.hello(json!({"type": "hello", "v": 1, "name": name, "bot": true})).await
    }

    /// The player's name with its tag, as in `Ada#k7m2`.
    pub(crate) fn tagged_name(&self) -> String {
        format!("{}#{}", self.welcome["name"].as_str().unwrap(), self.welcome["tag"].as_str().unwrap())
    }

    /// Opens another socket as the same player. This one stays open.
    pub(crate) async fn new_socket(&self, server: &Server) -> Self {
        Self::open(server).await.hello(json!({"type": "hello", "v": 1, "token": self.welcome["token"]})).await
    }

    pub(crate) async fn hello(mut self, hello: Value) -> Self {
        self.welcome = self.request_ok(hello).await;
        self
    }

    /// Sends a request without waiting for its reply.
    pub(crate) async fn send(&mut self, request: &Value) {
        self.socket.send(Message::text(request.to_string())).await.unwrap();
    }

    /// Sends a request with a fresh `id` and returns its reply, or `None` if the socket closes first.
    pub(crate) async fn try_request(&mut self, mut request: Value) -> Option<Value> {
        self.last_id += 1;
        request["id"] = self.last_id.into();
        self.socket.send(Message::text(request.to_string())).await.ok()?;
        loop {
            match self.read().await? {
                reply if reply["id"] == self.last_id => return Some(reply),
                other => self.inbox.push_back(other),
            }
        }
    }

    /// Sends a request and returns its reply, which may be an error.
    pub(crate) async fn request(&mut self, request: Value) -> Value {
        self.try_request(request).await.expect("the socket stays open")
    }

    /// Sends a request and returns its reply. Fails the test if that is an error.
    pub(crate) async fn request_ok(&mut self, request: Value) -> Value {
        let reply = self.request(request.clone()).await;
        assert_ne!(reply["type"], "error", "{request} got {reply}");
        reply
    }

    /// Like [`Self::request_ok`], but resends while the reply is `unavailable`, as the protocol tells clients to.
    pub(crate) async fn request_with_retry(&mut self, request: Value) -> Value {
        let ask = async {
            loop {
                match self.request(request.clone()).await {
                    reply if reply["code"] == "unavailable" => {
                        tokio::time::sleep(std::time::Duration::from_millis(50)).await
                    }
                    reply => return reply,
                }
            }
        };
        let reply = with_timeout(&request, ask).await;
        assert_ne!(reply["type"], "error", "{request} got {reply}");
        reply
    }

    pub(crate) async fn join(&mut self, room: &Value) -> Value {
        self.request_ok(json!({"type": "join", "room": room})).await
    }

    pub(crate) async fn watch(&mut self, room: &Value) -> Value {
        self.request_ok(json!({"type": "watch", "room": room})).await
    }

    pub(crate) async fn leave(&mut self, room: &Value) -> Value {
        self.request_ok(json!({"type": "leave", "room": room})).await
    }

    pub(crate) async fn refuse(&mut self, room: &Value) -> Value {
        self.request_ok(json!({"type": "refuse", "room": room})).await
    }

    /// Returns the next message.
    pub(crate) async fn next(&mut self) -> Value {
        match self.inbox.pop_front() {
            Some(message) => message,
            None => self.read().await.expect("the socket stays open"),
        }
    }

    pub(crate) async fn next_except_presence(&mut self) -> Value {
        loop {
            match self.next().await {
                message if message["type"] == "presence" => {}
                message => return message,
            }
        }
    }

    /// Discards messages until one has all of `fields`, and returns it.
    pub(crate) async fn wait_for(&mut self, fields: Value) -> Value {
        let discarded = RefCell::new(String::new());
        let search = async {
            loop {
                let message = self.next().await;
                if has_fields(&message, &fields) {
                    return message;
                }
                *discarded.borrow_mut() += &format!("\n{message}");
            }
        };
        with_timeout(fmt::from_fn(|f| write!(f, "{fields} after:{}", discarded.borrow())), search).await
    }

    /// Discards messages until the socket closes. Returns the close code, or `None` if there was no close frame.
    pub(crate) async fn close_code(&mut self) -> Option<u16> {
        loop {
            if let Message::Close(frame) = with_timeout("the socket's end", self.socket.next()).await?.ok()? {
                return frame.map(|frame| frame.code.into());
            }
        }
    }

    async fn read(&mut self) -> Option<Value> {
        loop {
            if let Message::Text(text) = with_timeout("a message", self.socket.next()).await?.ok()? {
                return Some(text.parse().unwrap());
            }
        }
    }
}

fn has_fields(message: &Value, fields: &Value) -> bool {
    fields.as_object().unwrap().iter().all(|(key, value)| message.get(key) == Some(value))
}

/// Asserts that `message` has each of `fields` with the same value. It may have other fields too.
#[track_caller]
pub(crate) fn assert_has(message: &Value, fields: Value) {
    assert!(has_fields(message, &fields), "{message}\nlacks {fields}");
}
