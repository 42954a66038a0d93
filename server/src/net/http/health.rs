//! `/readyz` and `/metrics`.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use crate::app::App;
use crate::common::metrics::METRICS;

pub(super) async fn ready(State(app): State<Arc<App>>) -> impl IntoResponse {
    if app.store.is_ready() {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "the store cannot write\n")
    }
}

pub(super) async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    METRICS.rooms.set(app.rooms.loaded() as i64);
    METRICS.tournaments.set(app.tournaments.loaded() as i64);
    METRICS.players.set(app.players.count() as i64);
    METRICS.ready.set(app.store.is_ready().into());
    ([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], METRICS.text())
}
