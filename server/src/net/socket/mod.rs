//! One WebSocket, from the end of its handshake until it closes.
//!
//! `connection` reads and writes its frames. Each text frame goes to `receive`, which decodes it, checks it against the
//! `rate_limit`s and passes it to `dispatch`. A query goes there through the `query_queue`, so that no move waits for
//! it. `docs/architecture.md` shows how to add a kind of request.

mod account;
mod connection;
mod dispatch;
mod hello;
mod permits;
mod query_queue;
mod rate_limit;
mod receive;
mod round_trip;
mod session;
mod timeouts;

pub(crate) use connection::{Stream, WebSocket, open, serve};
pub(crate) use session::Handlers;
