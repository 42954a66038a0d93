//! The read-only JSON API. Its bodies are the socket's messages.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use oxo_protocol::{ErrorCode, GameId, Refusal, Reply};

use crate::app::App;
use crate::archive;

/// A spectator's `state` of a room, or of one game of its series.
pub(super) async fn room(State(app): State<Arc<App>>, Path(id): Path<String>) -> Result<Response, Failure> {
    Ok(respond(Reply::State(Box::new(find(&app, &id).await?))))
}

pub(super) async fn find(app: &App, id: &str) -> Result<oxo_protocol::State, Refusal> {
    archive::state_of(app, id.parse::<GameId>()?, None).await
}

pub(super) fn respond(reply: Reply) -> Response {
    ([(header::CACHE_CONTROL, "no-store")], Json(reply)).into_response()
}

pub(super) struct Failure(Refusal);

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self.0.code {
            ErrorCode::NoSuchRoom => StatusCode::NOT_FOUND,
            ErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        };
        (status, respond(Reply::Error(self.0))).into_response()
    }
}
