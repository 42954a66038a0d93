//! A socket's pings and timeouts. They run in a task of their own, so that handling a frame polls no timer.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::common::constants::{PING_INTERVAL, UNANSWERED_PINGS};
use crate::net::admission::{Limit, Limits};
use crate::outbound::{CloseReason, SocketHandle};

/// Spawns the task that closes `socket` if it goes silent, if it does not say `hello`, or when `stop` is cancelled.
pub(super) fn spawn(socket: Arc<SocketHandle>, limits: &Limits, stop: CancellationToken) -> AbortOnDropHandle<()> {
    let (silence_timeout, hello_timeout) = (limits.time(Limit::SilenceTimeout), limits.time(Limit::HelloTimeout));
    AbortOnDropHandle::new(tokio::spawn(async move {
        socket.close(tokio::select! {
            () = stop.cancelled() => CloseReason::Stopping,
            () = ping_until_silent(&socket, silence_timeout) => CloseReason::Silent,
            true = async {
                sleep(hello_timeout).await;
                !socket.has_said_hello.load(Relaxed)
            } => CloseReason::NoHello,
        });
    }))
}

/// Pings at intervals, and returns when waiting for one more ping would take the silence past `timeout`.
async fn ping_until_silent(socket: &SocketHandle, timeout: Duration) {
    let interval = PING_INTERVAL.min(timeout / (UNANSWERED_PINGS + 1));
    loop {
        sleep(interval).await;
        if interval * (socket.unanswered_pings.fetch_add(1, Relaxed) + 2) > timeout {
            return;
        }
        socket.ping();
    }
}
