//! The one HTML document. Its script draws whichever screen the address names.
//!
//! Every address in it is relative, so it works under any sub-path without the server being told of one. Nothing
//! that a user or a request supplies goes into it.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use oxo_protocol::GameId;

use super::accept::Caller;
use super::assets::{Files, VERSION};
use crate::app::App;

const TEMPLATE: &str = include_str!("../../../web/index.html");

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

const ABOUT: &str = "Tic-tac-toe, four in a row and five in a row, with a friend or the computer. No sign-up.";
const INVITED: &str = "You are invited to a game. Open the link to join it.";
const TOURNAMENT: &str = "Open the link to enter this tournament, or to follow it.";
const SHOWN: &str = "Open the link to watch this game.";

pub(super) async fn shell(uri: Uri) -> Response {
    document(StatusCode::OK, &uri, ABOUT)
}

/// Takes no seat, whoever asks: only the script does, so a chat app's preview of an invitation is harmless.
pub(super) async fn room(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    uri: Uri,
) -> Response {
    let Ok(game) = id.parse::<GameId>() else { return not_found(uri).await };
    match app.store.query(move |db| db.game(game).map(|found| found.is_some())).await {
        Ok(false) if may_know(&app, &caller) => not_found(uri).await,
        // If the store cannot say, the script will ask until it can.
        Ok(_) | Err(_) => document(StatusCode::OK, &uri, if uri.path().starts_with("/r/") { INVITED } else { SHOWN }),
    }
}

pub(super) async fn tournament(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    uri: Uri,
) -> Response {
    let Ok(id) = id.parse() else { return not_found(uri).await };
    match app.store.query(move |db| db.has_tournament(id)).await {
        Ok(false) if may_know(&app, &caller) => not_found(uri).await,
        Ok(_) | Err(_) => document(StatusCode::OK, &uri, TOURNAMENT),
    }
}

/// An address that has guessed too often gets the same page for every id, so its players can still load their own.
fn may_know(app: &App, caller: &Caller) -> bool {
    app.admission.check_links(caller.address).is_ok()
}

pub(super) async fn not_found(uri: Uri) -> Response {
    if let Some((_, last)) = uri.path().strip_suffix('/').and_then(|path| path.rsplit_once('/'))
        && !last.is_empty()
    {
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        return Redirect::temporary(&format!("../{last}{query}")).into_response();
    }
    document(StatusCode::NOT_FOUND, &uri, "There is no game at this address.")
}

fn document(status: StatusCode, uri: &Uri, description: &'static str) -> Response {
    let depth = uri.path().matches('/').count().clamp(1, 8) - 1;
    let root = if depth == 0 { "./".into() } else { "../".repeat(depth) };
    let assets = format!("{root}assets/{}", *VERSION);
    // Otherwise the browser would learn of each level of imports only when the level above had arrived.
    // What is in `study/` and `hall/` is no part of playing, and is fetched when it is needed.
    let scripts =
        Files::iter().filter(|name| name.ends_with(".js") && !name.starts_with("study/") && !name.starts_with("hall/"));
    let preloads: String =
        scripts.map(|name| format!(r#"<link rel="modulepreload" href="{assets}/{name}">"#)).collect();
    let html = (TEMPLATE.replace("<!-- preloads -->", &preloads))
        .replace("{assets}", &assets)
        .replace("{description}", description);
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-cache"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (status, headers, Html(html)).into_response()
}
