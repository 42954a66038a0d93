//! Games as files, out and in. An imported game is read and handed back; nothing of it is stored.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use oxo_protocol::{ErrorCode, Refusal, Reply};
use oxo_records::{Assumed, Format, MAX_BYTES};
use serde::Deserialize;

use super::api::{Asked, Failure, PUBLIC, find, respond};
use crate::app::App;

pub(super) async fn export(
    State(app): State<Arc<App>>,
    Path((id, format)): Path<(String, String)>,
) -> Result<Response, Failure> {
    let format = format.parse::<Format>().map_err(|error| Refusal::new(ErrorCode::BadMessage, error))?;
    let state = find(&app, &id).await?;
    let text = oxo_records::write(&state, format).map_err(|error| Refusal::new(ErrorCode::NotAllowed, error))?;
    let file = format!(r#"attachment; filename="oxo-{}.{}""#, state.game_id(), format.extension());
    let headers = [(header::CONTENT_DISPOSITION, file), (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into())];
    Ok((PUBLIC, headers, text).into_response())
}

#[derive(Deserialize)]
pub(super) struct Given {
    size: Option<u8>,
    k: Option<u8>,
}

pub(super) async fn import(query: Asked<Given>, body: Body) -> Result<Response, Failure> {
    let Query(Given { size, k }) = query?;
    let unreadable = |message: String| Refusal::new(ErrorCode::BadMessage, message);
    let too_large = |_| unreadable(format!("A record has at most {} KiB.", MAX_BYTES / 1024));
    let bytes = to_bytes(body, MAX_BYTES).await.map_err(too_large)?;
    let state = oxo_records::read(&bytes, Assumed::new(size, k)).map_err(|error| unreadable(error.to_string()))?;
    Ok(respond(Reply::Record(Box::new(state))))
}
