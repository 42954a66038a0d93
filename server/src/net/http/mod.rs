//! The HTTP server: it accepts connections, and serves the page, the JSON API and the WebSocket handshake.
//!
//! [`routes`] lists every route. Once a handshake is done, the connection goes to `socket`.

mod accept;
mod api;
mod assets;
mod bearer;
mod board_picture;
mod cookie;
mod health;
mod links;
mod page;
mod probation;
mod qr;
mod rate_limit;
mod records;
mod tls;
mod upgrade;

use std::sync::Arc;

use axum::routing::{get, post};

pub(crate) use accept::HttpServer;
pub(crate) use tls::Tls;
pub use tls::TlsFiles;

use super::admission::Admission;
use super::socket::Handlers;
use crate::common::shutdown::Shutdown;
use crate::ops::Health;

/// Every route. Each group of them is given the state that its handlers use.
pub(crate) fn routes(
    handlers: Arc<Handlers>,
    health: Health,
    admission: &Arc<Admission>,
    shutdown: &Arc<Shutdown>,
) -> axum::Router {
    let for_players = bearer::PlayerRoutes { handlers: Arc::clone(&handlers), admission: Arc::clone(admission) };
    let api = axum::Router::new()
        .route("/schema.json", get(api::schema))
        .route("/api/rooms/{id}", get(api::room))
        .route("/api/rooms/{id}/{format}", get(records::export))
        .route("/api/games", get(api::games))
        .route("/api/lobby", get(api::lobby).with_state(Arc::clone(&handlers.lobby)))
        .route("/api/players/{name}", get(api::profile))
        .route("/api/leaderboard", get(api::leaderboard))
        .route("/api/tournaments", get(api::tournaments))
        .route("/api/tournaments/{id}", get(api::tournament))
        .route("/api/tournaments/{id}/{file}", get(api::results))
        .route("/api/records", post(records::import).with_state(for_players.clone()))
        .route("/api/library", post(records::save).with_state(for_players.clone()))
        .route("/api/session", post(cookie::exchange).with_state(for_players))
        .with_state(handlers.queries.clone());
    let unversioned = |routes: axum::Router<_>, path| routes.route(path, get(assets::unversioned_file));
    let page = (assets::UNVERSIONED.into_iter().fold(axum::Router::new(), unversioned))
        .route("/", get(page::shell))
        .route("/analysis", get(page::shell))
        .route("/import", get(page::shell))
        .route("/local", get(page::shell))
        .route("/my", get(page::shell))
        .route("/lobby", get(page::shell))
        .route("/leaderboard", get(page::shell))
        .route("/tournaments", get(page::shell))
        .route("/p/{name}", get(page::shell))
        .route("/puzzles", get(page::shell))
        .route("/puzzles/{puzzle}", get(links::puzzle))
        .route("/puzzles/{puzzle}/board.png", get(links::puzzle_picture))
        .route("/t/{id}", get(links::tournament))
        .route("/r/{id}", get(links::room))
        .route("/w/{id}", get(links::room))
        .route("/w/{id}/board.png", get(links::game_picture))
        .route("/assets/version", get(assets::current_version))
        .route("/assets/{version}/{*name}", get(assets::file))
        .route("/qr.svg", get(qr::image))
        .with_state(links::Links { queries: handlers.queries.clone(), admission: Arc::clone(admission) });
    let monitoring = axum::Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(health::ready))
        .route("/metrics", get(health::metrics))
        .with_state(health);
    let sockets = upgrade::Sockets { handlers, admission: Arc::clone(admission), shutdown: Arc::clone(shutdown) };
    axum::Router::new()
        .route("/ws", get(upgrade::websocket).with_state(sockets))
        .merge(api)
        .merge(page)
        .merge(monitoring)
        .fallback(page::not_found)
        .layer(axum::middleware::from_fn_with_state(Arc::clone(admission), rate_limit::check))
        .layer(axum::middleware::from_fn(probation::check))
}
