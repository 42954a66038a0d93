//! The network edge: it turns bytes into requests, and hands each to the part of the server that answers it.
//!
//! - `http` accepts connections, and serves the page, the JSON API and the WebSocket handshake.
//! - `socket` runs each WebSocket, and dispatches its requests.
//! - `admission` decides who is let in and how much they may ask. Both of the others use it.
//!
//! This is the top layer. Only `server.rs` and `config.rs` import it.

pub(crate) mod admission;
pub(crate) mod http;
pub(crate) mod socket;
