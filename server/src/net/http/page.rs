//! Serves the single-page app's HTML document. Its script then draws whichever screen the URL names.
//!
//! Every URL in it is relative, so it works under any sub-path of a proxy with no setting. No text from a user or from
//! the request goes into it.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use flate2::Compression;
use oxo_protocol::GameId;
use oxo_rules::Ruleset;

use super::accept::Caller;
use super::assets::{Files, VERSION, accepts_gzip, gzip};
use crate::net::admission::Admission;
use crate::query::Queries;
use crate::store::StoreError;

const TEMPLATE: &str = include_str!("../../../web/index.html");

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

// The descriptions that chat apps show in a link's preview.
const ABOUT: &str =
    "Tic-tac-toe, four and five in a row, Renju, Ultimate and more, with a friend or the computer. No sign-up.";
const INVITED: &str = "You are invited to a game. Open the link to join it.";
const TOURNAMENT: &str = "Open the link to enter this tournament, or to follow it.";
const WATCH: &str = "Open the link to watch this game.";

/// The scripts, mostly whole folders, that a plain game does not need. They are fetched on demand.
const ON_DEMAND: [&str; 8] =
    ["analysis/", "community/", "components/paged-list.js", "dialogs/", "lib/svg.js", "library/", "replay/", "study/"];

/// The parts of a request on which the document depends.
pub(super) struct PageRequest {
    uri: Uri,
    accepts_gzip: bool,
}

impl<S: Sync> FromRequestParts<S> for PageRequest {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self { uri: parts.uri.clone(), accepts_gzip: accepts_gzip(&parts.headers) })
    }
}

/// What it takes to name the game in a link to a room or a tournament, and to answer a wrong link with a 404.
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

    /// The page for a link, given the ruleset that was found for its id.
    async fn page(
        &self,
        caller: &Caller,
        request: PageRequest,
        found: Result<Option<Ruleset>, StoreError>,
        description: &'static str,
    ) -> Response {
        // If the store fails, the page is served anyway, and its script retries.
        match found.ok().filter(|_| self.may_reveal(caller)) {
            Some(None) => not_found(request).await,
            ruleset => document(StatusCode::OK, &request, ruleset.flatten().as_ref(), description),
        }
    }
}

pub(super) async fn shell(request: PageRequest) -> Response {
    document(StatusCode::OK, &request, None, ABOUT)
}

/// The page for a room's link. Only the script takes a seat, so a chat app that fetches a preview takes none.
pub(super) async fn room(
    State(links): State<Links>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    request: PageRequest,
) -> Response {
    let Ok(game) = id.parse::<GameId>() else { return not_found(request).await };
    let description = if request.uri.path().starts_with("/r/") { INVITED } else { WATCH };
    links.page(&caller, request, links.queries.ruleset_of_game(game).await, description).await
}

pub(super) async fn tournament(
    State(links): State<Links>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    request: PageRequest,
) -> Response {
    let Ok(id) = id.parse() else { return not_found(request).await };
    links.page(&caller, request, links.queries.ruleset_of_tournament(id).await, TOURNAMENT).await
}

/// Redirects a path with a trailing slash to the one without it. Anything else gets the page, with a 404.
pub(super) async fn not_found(request: PageRequest) -> Response {
    if let Some((_, last)) = request.uri.path().strip_suffix('/').and_then(|path| path.rsplit_once('/'))
        && !last.is_empty()
    {
        let query = request.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        return Redirect::temporary(&format!("../{last}{query}")).into_response();
    }
    document(StatusCode::NOT_FOUND, &request, None, "There is no game at this address.")
}

fn document(
    status: StatusCode,
    request: &PageRequest,
    ruleset: Option<&Ruleset>,
    description: &'static str,
) -> Response {
    let depth = request.uri.path().matches('/').count().clamp(1, 8) - 1;
    let root = if depth == 0 { "./".into() } else { "../".repeat(depth) };
    let assets = format!("{root}assets/{}", *VERSION);
    // Otherwise the browser would learn of each level of imports only when the level above had arrived.
    let is_on_demand = |name: &str| ON_DEMAND.iter().any(|folder| name.starts_with(folder));
    let scripts = Files::iter().filter(|name| name.ends_with(".js") && !is_on_demand(name));
    let title = ruleset.map_or_else(|| "oxo".into(), |ruleset| format!("{ruleset} · oxo"));
    let preloads: String =
        scripts.map(|name| format!(r#"<link rel="modulepreload" href="{assets}/{name}">"#)).collect();
    let html = (TEMPLATE.replace("<!-- preloads -->", &preloads))
        .replace("{assets}", &assets)
        .replace("{title}", &title)
        .replace("{description}", description);
    let headers = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::CACHE_CONTROL, "no-cache"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::VARY, "accept-encoding"),
    ];
    // Most of the document is the list of scripts, which compresses to a fraction.
    if request.accepts_gzip {
        let body = Html(gzip(html.as_bytes(), Compression::fast()));
        (status, headers, [(header::CONTENT_ENCODING, "gzip")], body).into_response()
    } else {
        (status, headers, Html(html)).into_response()
    }
}
