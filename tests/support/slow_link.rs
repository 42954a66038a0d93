//! A TCP connection with a long round trip.

use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep_until};

/// Connects to `address` through a proxy that delays the bytes in each direction by half of `round_trip`.
pub(crate) async fn slow_link(address: &str, round_trip: Duration) -> TcpStream {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
    let [near, far] = [listener.accept().await.unwrap().0, TcpStream::connect(address).await.unwrap()].map(|stream| {
        stream.set_nodelay(true).unwrap();
        stream.into_split()
    });
    delay(near.0, far.1, round_trip / 2);
    delay(far.0, near.1, round_trip / 2);
    client
}

fn delay(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, time: Duration) {
    let (sender, mut in_transit) = tokio::sync::mpsc::unbounded_channel();
    tokio::spawn(async move {
        let mut bytes = Vec::with_capacity(4096);
        while from.read_buf(&mut bytes).await.is_ok_and(|count| count > 0)
            && sender.send((Instant::now() + time, bytes.split_off(0))).is_ok()
        {}
    });
    tokio::spawn(async move {
        while let Some((due, bytes)) = in_transit.recv().await {
            sleep_until(due).await;
            to.write_all(&bytes).await?;
        }
        std::io::Result::Ok(())
    });
}
