//! `/ws`: from an HTTP request to a WebSocket.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use crate::app::App;
use crate::socket;

pub(super) async fn websocket(State(app): State<Arc<App>>, mut request: Request) -> Response {
    let Ok(response) = create_response_with_body(&request, Body::empty) else {
        let hint = "This address speaks WebSocket. Behind a proxy, pass on the Upgrade and Connection headers.\n";
        return (StatusCode::UPGRADE_REQUIRED, [(header::UPGRADE, "websocket")], hint).into_response();
    };
    let (upgrade, connections) = (hyper::upgrade::on(&mut request), app.connections.clone());
    connections.spawn(async move {
        if let Some((stream, read_ahead)) = take_stream(upgrade).await {
            socket::serve(app, stream, read_ahead).await;
        }
    });
    response
}

/// Takes the stream out of hyper, whose buffers would otherwise live as long as the socket.
async fn take_stream(upgrade: OnUpgrade) -> Option<(TcpStream, Vec<u8>)> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    Some((parts.io.into_inner(), parts.read_buf.to_vec()))
}
