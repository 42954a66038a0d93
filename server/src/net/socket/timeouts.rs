//! A socket's timers. They have a task of their own, so that no frame pays for looking at them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;

use crate::app::App;
use crate::common::constants::{PING_INTERVAL, UNANSWERED_PINGS};
use crate::net::admission::Limit;
use crate::outbound::{Dismissal, Peer};

/// Pings `peer`, and dismisses it when its time is up or the server stops.
pub(super) fn watch(app: Arc<App>, peer: Arc<Peer>) -> AbortOnDropHandle<()> {
    let end = app.sockets_end.lock().clone();
    AbortOnDropHandle::new(tokio::spawn(async move {
        let limits = app.guard.limits();
        peer.dismiss(tokio::select! {
            () = end.cancelled() => Dismissal::Stopping,
            () = silence(&peer, limits.time(Limit::SilenceTimeout)) => Dismissal::Silent,
            true = async {
                sleep(limits.time(Limit::HelloTimeout)).await;
                !peer.has_said_hello.load(Relaxed)
            } => Dismissal::NoHello,
        });
    }))
}

async fn silence(peer: &Peer, patience: Duration) {
    let interval = PING_INTERVAL.min(patience / (UNANSWERED_PINGS + 1));
    loop {
        sleep(interval).await;
        if interval * (peer.unanswered_pings.fetch_add(1, Relaxed) + 2) > patience {
            return;
        }
        peer.ping();
    }
}
