//! Serves the single-page app's HTML document. Its script then draws whichever screen the URL names.
//!
//! Every URL that a browser uses in it is relative, so it works under any sub-path of a proxy with no setting. No text
//! from a user goes into it.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use flate2::Compression;

use super::accept::Caller;
use super::assets::{Files, VERSION, accepts_gzip, gzip};
use super::board_picture::{HEIGHT, WIDTH};

const TEMPLATE: &str = include_str!("../../../web/index.html");

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; \
     manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

const ABOUT: &str =
    "Tic-tac-toe, four and five in a row, Renju, Ultimate and more, with a friend or the computer. No sign-up.";

/// The scripts, mostly whole folders, that a plain game does not need. They are fetched on demand.
const ON_DEMAND: [&str; 13] = [
    "analysis/",
    "community/",
    "components/paged-list.js",
    "dialogs/dialog.js",
    "dialogs/rules-dialog.js",
    "dialogs/share-dialog.js",
    "lib/svg.js",
    "library/",
    "player/turn-alerts.js",
    "puzzles/",
    "replay/",
    "service-worker.js",
    "study/",
];
/// The scripts that only set a game up. A link to a room fetches these on demand too.
const SET_UP: [&str; 6] = [
    "components/gallery.js",
    "components/picture.js",
    "components/ruleset-fields.js",
    "game/local-page.js",
    "home/",
    "lib/today.js",
];

/// What a chat app shows for a link. Its texts go into the document as they are, so none may come from a user.
pub(super) struct Preview {
    pub title: String,
    pub description: &'static str,
    /// The path of a PNG, below the app's root.
    pub picture: Option<String>,
}

impl Preview {
    pub(super) fn new(subject: impl std::fmt::Display, description: &'static str) -> Self {
        Self { title: format!("{subject} · oxo"), description, picture: None }
    }

    pub(super) fn untitled(description: &'static str) -> Self {
        Self { title: "oxo".into(), description, picture: None }
    }
}

/// The parts of a request on which the document depends.
pub(super) struct PageRequest {
    uri: Uri,
    accepts_gzip: bool,
    /// See [`public_root`].
    public_root: Option<String>,
}

impl<S: Sync> FromRequestParts<S> for PageRequest {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self { uri: parts.uri.clone(), accepts_gzip: accepts_gzip(&parts.headers), public_root: public_root(parts) })
    }
}

/// The app's absolute URL as the client sees it, because chat apps ignore a picture with a relative one. Whoever forges
/// these headers changes only their own document. It is `None` if they hold anything that is special in HTML.
fn public_root(request: &Parts) -> Option<String> {
    let header = |name: &str| request.headers.get(name)?.to_str().ok()?.split(',').next().map(str::trim);
    let has_tls = request.extensions.get::<Caller>()?.has_tls || header("x-forwarded-proto") == Some("https");
    let (host, prefix) =
        (header("x-forwarded-host").or(header("host"))?, header("x-forwarded-prefix").unwrap_or_default());
    let root = format!("{}://{host}{}/", if has_tls { "https" } else { "http" }, prefix.trim_end_matches('/'));
    root.chars().all(|it| it.is_ascii_alphanumeric() || "-._~:/[]%".contains(it)).then_some(root)
}

pub(super) async fn shell(request: PageRequest) -> Response {
    request.respond(&Preview::untitled(ABOUT))
}

/// Redirects a path with a trailing slash to the one without it. Anything else gets the page, with a 404.
pub(super) async fn not_found(request: PageRequest) -> Response {
    if let Some((_, last)) = request.path().strip_suffix('/').and_then(|path| path.rsplit_once('/'))
        && !last.is_empty()
    {
        let query = request.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        return Redirect::temporary(&format!("../{last}{query}")).into_response();
    }
    (StatusCode::NOT_FOUND, request.respond(&Preview::untitled("There is no game at this address."))).into_response()
}

impl PageRequest {
    pub(super) fn path(&self) -> &str {
        self.uri.path()
    }

    pub(super) fn respond(&self, preview: &Preview) -> Response {
        let headers = [
            (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
            (header::CACHE_CONTROL, "no-cache"),
            (header::REFERRER_POLICY, "no-referrer"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::VARY, "accept-encoding"),
        ];
        // Most of the document is the list of scripts, which compresses to a fraction.
        if self.accepts_gzip {
            let body = Html(gzip(self.html(preview).as_bytes(), Compression::fast()));
            (headers, [(header::CONTENT_ENCODING, "gzip")], body).into_response()
        } else {
            (headers, Html(self.html(preview))).into_response()
        }
    }

    fn html(&self, Preview { title, description, picture }: &Preview) -> String {
        let depth = self.path().matches('/').count().clamp(1, 8) - 1;
        let root = if depth == 0 { "./".into() } else { "../".repeat(depth) };
        let picture =
            picture.as_ref().map(|path| picture_tags(&format!("{}{path}", self.public_root.as_ref().unwrap_or(&root))));
        // Otherwise the browser would learn of each level of imports only when the level above had arrived.
        let is_room = ["/r/", "/w/"].iter().any(|start| self.path().starts_with(start));
        let is_left_out =
            |name: &str| ON_DEMAND.iter().chain(SET_UP.iter().filter(|_| is_room)).any(|it| name.starts_with(it));
        let scripts = Files::iter().filter(|name| name.ends_with(".js") && !is_left_out(name));
        let preloads: String =
            scripts.map(|name| format!(r#"<link rel="modulepreload" href="{{assets}}/{name}">"#)).collect();
        (TEMPLATE.replace("<!-- preloads -->", &preloads))
            .replace("<!-- picture -->", &picture.unwrap_or_default())
            .replace("{assets}", &format!("{root}assets/{}", *VERSION))
            .replace("{root}", &root)
            .replace("{title}", title)
            .replace("{description}", description)
    }
}

/// The Open Graph tags of a picture, and the one with which X and Discord show it large.
fn picture_tags(url: &str) -> String {
    let tags = [("", url), (":width", &WIDTH.to_string()), (":height", &HEIGHT.to_string()), (":alt", "The board")];
    let tags = tags.map(|(name, value)| format!(r#"<meta property="og:image{name}" content="{value}" />"#));
    tags.concat() + r#"<meta name="twitter:card" content="summary_large_image" />"#
}
