//! The signals that stop the server and close its sockets.

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// Shared by the tasks that serve connections and by whatever has to end them.
pub(crate) struct Shutdown {
    /// Cancelled once, when the server begins to stop.
    pub stopping: CancellationToken,
    /// The tasks that serve connections. A stopping server waits for them.
    pub connections: TaskTracker,
    /// A child of `stopping` that closes the sockets. It can also be cancelled and replaced while the server runs on.
    sockets: Mutex<CancellationToken>,
}

impl Shutdown {
    pub(crate) fn new() -> Self {
        let stopping = CancellationToken::new();
        Self { sockets: stopping.child_token().into(), stopping, connections: TaskTracker::new() }
    }

    /// The token that tells a socket which opens now when to close. If it is already cancelled, the socket is refused.
    pub(crate) fn socket_token(&self) -> CancellationToken {
        self.sockets.lock().clone()
    }

    /// Closes the open sockets, and goes on accepting new ones.
    pub(crate) fn close_sockets(&self) {
        std::mem::replace(&mut *self.sockets.lock(), self.stopping.child_token()).cancel();
    }

    /// Closes the open sockets, and refuses new ones until [`Self::accept_sockets`] is called.
    pub(crate) fn refuse_sockets(&self) {
        self.sockets.lock().cancel();
    }

    pub(crate) fn accept_sockets(&self) {
        let mut sockets = self.sockets.lock();
        if sockets.is_cancelled() {
            *sockets = self.stopping.child_token();
        }
    }
}
