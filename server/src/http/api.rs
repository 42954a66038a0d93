//! The read-only JSON API. Its bodies are the socket's messages.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use oxo_protocol::{ErrorCode, GameId, Refusal, Reply};

use crate::app::App;
use crate::archive;

/// A spectator's `state` of a room, or of one game of its series.
pub(super) async fn room(State(app): State<Arc<App>>, Path(id): Path<String>) -> impl IntoResponse {
    let found = match id.parse::<GameId>() {
        Ok(game) => archive::state_of(&app, game, None).await,
        Err(bad_id) => Err(Refusal::from(bad_id)),
    };
    let (status, reply) = match found {
        Ok(state) => (StatusCode::OK, Reply::State(Box::new(state))),
        Err(refusal) if refusal.code == ErrorCode::NoSuchRoom => (StatusCode::NOT_FOUND, Reply::Error(refusal)),
        Err(refusal) => (StatusCode::SERVICE_UNAVAILABLE, Reply::Error(refusal)),
    };
    (status, [(header::CACHE_CONTROL, "no-store")], Json(reply))
}
