//! Serves the single-page app's HTML document. Its script then draws whichever screen the URL names.
//!
//! Every URL in it is relative, so it works under any sub-path of a proxy with no setting. No text from a user or from
//! the request goes into it.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use oxo_protocol::GameId;

use super::accept::Caller;
use super::assets::{Files, VERSION};
use crate::net::admission::Admission;
use crate::query::Queries;

const TEMPLATE: &str = include_str!("../../../web/index.html");

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

// The descriptions that chat apps show in a link's preview.
const ABOUT: &str = "Tic-tac-toe, four in a row and five in a row, with a friend or the computer. No sign-up.";
const INVITED: &str = "You are invited to a game. Open the link to join it.";
const TOURNAMENT: &str = "Open the link to enter this tournament, or to follow it.";
const WATCH: &str = "Open the link to watch this game.";

/// What it takes to answer a link to a room or a tournament that does not exist with a 404.
#[derive(Clone)]
pub(super) struct Links {
    pub queries: Queries,
    pub admission: Arc<Admission>,
}

impl Links {
    /// Whether the caller may learn that an id does not exist. After too many wrong ids an address gets the same page
    /// for every id, which stops guessing and still lets its players open their own games.
    fn may_reveal(&self, caller: &Caller) -> bool {
        self.admission.check_wrong_links(caller.address).is_ok()
    }
}

pub(super) async fn shell(uri: Uri) -> Response {
    document(StatusCode::OK, &uri, ABOUT)
}

/// The page for a room's link. Only the script takes a seat, so a chat app that fetches a preview takes none.
pub(super) async fn room(
    State(links): State<Links>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    uri: Uri,
) -> Response {
    let Ok(game) = id.parse::<GameId>() else { return not_found(uri).await };
    match links.queries.has_game(game).await {
        Ok(false) if links.may_reveal(&caller) => not_found(uri).await,
        // If the store fails, the page is served anyway, and its script retries.
        Ok(_) | Err(_) => document(StatusCode::OK, &uri, if uri.path().starts_with("/r/") { INVITED } else { WATCH }),
    }
}

pub(super) async fn tournament(
    State(links): State<Links>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    uri: Uri,
) -> Response {
    let Ok(id) = id.parse() else { return not_found(uri).await };
    match links.queries.has_tournament(id).await {
        Ok(false) if links.may_reveal(&caller) => not_found(uri).await,
        Ok(_) | Err(_) => document(StatusCode::OK, &uri, TOURNAMENT),
    }
}

/// Redirects a path with a trailing slash to the one without it. Anything else gets the page, with a 404.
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
    // What is in `replay/` and `community/` is no part of playing, and is fetched when it is needed.
    let scripts = Files::iter()
        .filter(|name| name.ends_with(".js") && !name.starts_with("replay/") && !name.starts_with("community/"));
    let preloads: String =
        scripts.map(|name| format!(r#"<link rel="modulepreload" href="{assets}/{name}">"#)).collect();
    let html = (TEMPLATE.replace("<!-- preloads -->", &preloads))
        .replace("{assets}", &assets)
        .replace("{description}", description);
    let headers = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::CACHE_CONTROL, "no-cache"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (status, headers, Html(html)).into_response()
}
