//! Accepts connections, and routes their HTTP requests.

mod api;
mod assets;
mod page;
mod qr;
mod records;
mod upgrade;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::routing::{get, post};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};

use crate::app::App;
use crate::limits::HEADER_TIMEOUT;

fn routes(app: &Arc<App>) -> Router {
    Router::new()
        .route("/ws", get(upgrade::websocket))
        .route("/healthz", get(async || "ok\n"))
        .route("/api/rooms/{id}", get(api::room))
        .route("/api/rooms/{id}/{format}", get(records::export))
        .route("/api/games", get(api::games))
        .route("/api/lobby", get(api::lobby))
        .route("/api/players/{name}", get(api::profile))
        .route("/api/leaderboard", get(api::leaderboard))
        .route("/api/tournaments", get(api::tournaments))
        .route("/api/tournaments/{id}", get(api::tournament))
        .route("/api/tournaments/{id}/{file}", get(api::results))
        .route("/api/records", post(records::import))
        .route("/import", get(page::shell))
        .route("/", get(page::shell))
        .route("/local", get(page::shell))
        .route("/my", get(page::shell))
        .route("/lobby", get(page::shell))
        .route("/leaderboard", get(page::shell))
        .route("/tournaments", get(page::shell))
        .route("/p/{name}", get(page::shell))
        .route("/t/{id}", get(page::tournament))
        .route("/r/{id}", get(page::room))
        .route("/w/{id}", get(page::room))
        .route("/assets/version", get(assets::current_version))
        .route("/assets/{version}/{*name}", get(assets::file))
        .route("/qr.svg", get(qr::image))
        .fallback(page::not_found)
        .with_state(Arc::clone(app))
}

/// `axum::serve` would do, but it has no deadline for the headers and cannot hand a socket its TCP stream back.
pub(crate) async fn accept(listener: TcpListener, app: &Arc<App>) {
    let routes = routes(app);
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                let connection = app.stopping.clone().run_until_cancelled_owned(serve(stream, routes.clone()));
                app.connections.spawn(connection);
            }
            Err(error) => {
                // Most likely there is no file descriptor left, and trying again at once would spin.
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn serve(stream: TcpStream, routes: Router) {
    // Otherwise a move could wait 40 ms for the acknowledgement of the packet before it.
    if let Err(error) = stream.set_nodelay(true) {
        tracing::debug!(%error, "cannot switch off Nagle's algorithm");
    }
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes))
        .with_upgrades();
    if let Err(error) = connection.await {
        tracing::debug!(%error, "an HTTP connection ended badly");
    }
}
