//! A flood of sign-ins with wrong passwords, which is one of the loads of `one_guest`.
//!
//! It comes from many loopback addresses and tries many names, so that the limits on guessing do not stop it and the
//! server hashes without a pause. More sockets from one address ask as fast as they may, and wait their turn.

use std::cell::Cell;
use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use futures::{SinkExt, StreamExt};
use serde_json::json;
use tokio::net::TcpSocket;
use tokio_tungstenite::tungstenite::Message;

const ADDRESSES: u8 = 200;
const SOCKETS_OF_ONE_ADDRESS: usize = 30;
/// A socket may send one message in this time.
const PACE: Duration = Duration::from_millis(5);

/// How the guesses were answered. It is printed when the flood stops, to show that the server did hash them.
struct Counts {
    started: Instant,
    hashed: Cell<u32>,
    refused: Cell<u32>,
}

impl Drop for Counts {
    fn drop(&mut self) {
        let [hashed, refused] =
            [&self.hashed, &self.refused].map(|it| f64::from(it.get()) / self.started.elapsed().as_secs_f64());
        println!("Sign-ins a second: {hashed:.0} hashed, {refused:.0} refused by a limit");
    }
}

/// Calls `on_ready`, and floods until this future is dropped.
pub(crate) async fn run(address: &str, on_ready: impl FnOnce()) -> Result<()> {
    let counts = Counts { started: Instant::now(), hashed: Cell::new(0), refused: Cell::new(0) };
    let sources = (1..=ADDRESSES).chain([0; SOCKETS_OF_ONE_ADDRESS]).map(|last| Ipv4Addr::new(127, 0, 1, last));
    on_ready();
    try_join_all(sources.map(|source| guess_for_ever(address, source, &counts))).await.map(drop)
}

/// It connects again whenever the server closes the socket for not having signed in.
async fn guess_for_ever(address: &str, source: Ipv4Addr, counts: &Counts) -> Result<()> {
    loop {
        let stream = TcpSocket::new_v4()?;
        stream.bind((source, 0).into())?;
        let stream = stream.connect(address.parse()?).await?;
        let (mut socket, _) = tokio_tungstenite::client_async(format!("ws://{address}/ws"), stream).await?;
        loop {
            let hello = json!({"type": "hello", "v": 1, "login": rand::random::<u32>().to_string(), "password": "a wrong guess"});
            let sent = socket.send(Message::text(hello.to_string())).await;
            let (Ok(()), Some(Ok(Message::Text(reply)))) = (sent, socket.next().await) else { break };
            ensure!(reply.contains("bad_login") || reply.contains("rate_limited"), "a guess was answered with {reply}");
            if reply.contains("bad_login") { &counts.hashed } else { &counts.refused }.update(|count| count + 1);
            tokio::time::sleep(PACE).await;
        }
    }
}
