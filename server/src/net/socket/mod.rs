//! One WebSocket, from the end of its handshake until it closes.
//!
//! `connection` reads and writes its frames. Each text frame goes to `receive`, which decodes it, checks it against the
//! `rate_limit`s and passes it to `dispatch`. A new kind of request is added there.

mod account;
mod connection;
mod dispatch;
mod rate_limit;
mod receive;
mod session;
mod timeouts;

pub(crate) use connection::{Stream, WebSocket, open, serve};
pub(crate) use session::Handlers;
