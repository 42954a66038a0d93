//! A socket's timers. They have a task of their own, so that no frame pays for looking at them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;

use crate::app::App;
use crate::common::constants::{PING_INTERVAL, UNANSWERED_PINGS};
use crate::net::admission::Limit;
use crate::outbound::{CloseReason, SocketHandle};

/// Pings `peer`, and dismisses it when its time is up or the server stops.
pub(super) fn watch(app: Arc<App>, peer: Arc<SocketHandle>) -> AbortOnDropHandle<()> {
    let end = app.sockets_end.lock().clone();
    AbortOnDropHandle::new(tokio::spawn(async move {
        let limits = app.admission.limits();
        peer.dismiss(tokio::select! {
            () = end.cancelled() => CloseReason::Stopping,
            () = silence(&peer, limits.time(Limit::SilenceTimeout)) => CloseReason::Silent,
            true = async {
                sleep(limits.time(Limit::HelloTimeout)).await;
                !peer.has_said_hello.load(Relaxed)
            } => CloseReason::NoHello,
        });
    }))
}

async fn silence(peer: &SocketHandle, patience: Duration) {
    let interval = PING_INTERVAL.min(patience / (UNANSWERED_PINGS + 1));
    loop {
        sleep(interval).await;
        if interval * (peer.unanswered_pings.fetch_add(1, Relaxed) + 2) > patience {
            return;
        }
        peer.ping();
    }
}
