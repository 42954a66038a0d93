//! `/ws`: the handshake that upgrades an HTTP connection to a WebSocket.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::accept::Caller;
use crate::common::log_throttle::LogThrottle;
use crate::common::shutdown::Shutdown;
use crate::net::admission::Admission;
use crate::net::socket::{self, Handlers, Stream, WebSocket};

/// What each new socket is given.
#[derive(Clone)]
pub(super) struct Sockets {
    pub handlers: Arc<Handlers>,
    pub admission: Arc<Admission>,
    pub shutdown: Arc<Shutdown>,
}

pub(super) async fn websocket(
    State(Sockets { handlers, admission, shutdown }): State<Sockets>,
    Extension(caller): Extension<Caller>,
    mut request: Request,
) -> Response {
    let Ok(response) = create_response_with_body(&request, Body::empty) else {
        let hint = "This address speaks WebSocket. Behind a proxy, pass on the Upgrade and Connection headers.\n";
        return (StatusCode::UPGRADE_REQUIRED, [(header::UPGRADE, "websocket")], hint).into_response();
    };
    if !admission.allows_origin(request.headers()) {
        let [origin, host] = [header::ORIGIN, header::HOST].map(|name| request.headers().get(name));
        static WARNING: LogThrottle = LogThrottle::new();
        if WARNING.is_due() {
            tracing::warn!(?origin, ?host, "a page was refused; pass Host on from the proxy, or name it with --origin");
        }
        return (StatusCode::FORBIDDEN, "Pages of that origin may not connect to this server.\n").into_response();
    }
    if shutdown.socket_token().is_cancelled() {
        return (StatusCode::SERVICE_UNAVAILABLE, "This server takes no sockets just now.\n").into_response();
    }
    let (upgrade, connections) = (hyper::upgrade::on(&mut request), shutdown.connections.clone());
    let serve = async move {
        if let Some(websocket) = &mut Box::pin(take_socket(upgrade)).await {
            socket::serve(websocket, caller.address, caller.permit, handlers, admission, &shutdown).await;
        }
    };
    connections.spawn(serve);
    response
}

/// Takes the stream out of hyper, whose buffers would otherwise live as long as the socket.
async fn take_socket(upgrade: OnUpgrade) -> Option<WebSocket> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<Stream>>().ok()?;
    Some(socket::open(parts.io.into_inner(), parts.read_buf.to_vec()).await)
}
