//! Accepts connections, and routes their HTTP requests.

mod accept;
mod api;
mod assets;
mod health;
mod page;
mod qr;
mod rate_limit;
mod records;
mod tls;
mod upgrade;

use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};

pub(crate) use accept::accept;
pub(crate) use tls::Tls;
pub use tls::TlsFiles;

use crate::app::App;

fn routes(app: &Arc<App>) -> Router {
    Router::new()
        .route("/ws", get(upgrade::websocket))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(health::ready))
        .route("/metrics", get(health::metrics))
        .route("/schema.json", get(api::schema))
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
        .layer(axum::middleware::from_fn_with_state(Arc::clone(app), rate_limit::take))
        .with_state(Arc::clone(app))
}
