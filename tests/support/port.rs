//! A loopback port that stays a test's own while its server is down.

use tokio::net::TcpSocket;

/// A free port, held by a socket that is bound but never listens.
///
/// A server that was started on port 0 gives its port up when it is killed, and the system may hand it to another
/// test before the restart. Linux hands out no port that is bound, but it lets a server that names this one listen on
/// it, as both sockets set `SO_REUSEADDR`. While no server listens, connections are refused as usual.
pub(crate) struct ReservedPort(TcpSocket);

impl ReservedPort {
    pub(crate) fn new() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_reuseaddr(true).unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        Self(socket)
    }

    /// As `127.0.0.1:PORT`.
    pub(crate) fn address(&self) -> String {
        self.0.local_addr().unwrap().to_string()
    }
}
