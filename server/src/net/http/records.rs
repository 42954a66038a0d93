//! Exports games as files, and imports them. An imported game is parsed and returned as JSON, and is not stored.

use axum::body::{Body, to_bytes};
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use oxo_protocol::{ErrorCode, Refusal, Reply};
use oxo_records::{Assumed, Format, MAX_BYTES};
use serde::Deserialize;

use super::api::{Failure, PUBLIC, QueryString, find_game, respond};
use crate::query::Queries;

pub(super) async fn export(
    State(queries): State<Queries>,
    Path((id, format)): Path<(String, String)>,
) -> Result<Response, Failure> {
    let format = format.parse::<Format>().map_err(|error| Refusal::new(ErrorCode::BadMessage, error))?;
    let state = find_game(&queries, &id).await?;
    let text = oxo_records::write(&state, format).map_err(|error| Refusal::new(ErrorCode::NotAllowed, error))?;
    let file = format!(r#"attachment; filename="oxo-{}.{}""#, state.game_id(), format.extension());
    let headers = [(header::CONTENT_DISPOSITION, file), (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into())];
    Ok((PUBLIC, headers, text).into_response())
}

/// The board to assume for a file that does not give its own.
#[derive(Deserialize)]
pub(super) struct BoardHint {
    size: Option<u8>,
    k: Option<u8>,
}

pub(super) async fn import(query: QueryString<BoardHint>, body: Body) -> Result<Response, Failure> {
    let Query(BoardHint { size, k }) = query?;
    let unreadable = |message: String| Refusal::new(ErrorCode::BadMessage, message);
    let too_large = |_| unreadable(format!("A record has at most {} KiB.", MAX_BYTES / 1024));
    let bytes = to_bytes(body, MAX_BYTES).await.map_err(too_large)?;
    let state = oxo_records::read(&bytes, Assumed::new(size, k)).map_err(|error| unreadable(error.to_string()))?;
    Ok(respond(Reply::Record(Box::new(state))))
}
