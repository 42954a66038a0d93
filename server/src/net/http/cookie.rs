//! Keeps a browser's token in a cookie, so that the player outlives the page's storage. Safari deletes that after a week
//! without a visit, and keeps a cookie that a server has set.
//!
//! The cookie signs nothing in by itself. Only this route reads it, and only for the server's own page, which then says
//! `hello` with the token as usual. So another site's request gains nothing from it.

use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use oxo_protocol::{ErrorCode, Refusal, Reply};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::accept::Caller;
use super::api::{Failure, QueryString};
use super::bearer::{PlayerRoutes, parse_token, token_in};
use crate::common::hex::hex;
use crate::net::admission::own_origin;

/// The longest that browsers keep a cookie, which is 400 days. The page renews it on each day that it is opened.
const LIFETIME_SECONDS: u32 = 400 * 24 * 60 * 60;

#[derive(Deserialize)]
pub(super) struct Page {
    /// The path under which the browser sees this server, which a proxy has stripped.
    #[serde(default)]
    root: String,
}

/// With a bearer's token, sets the cookie. Without one, answers with the cookie's token, if there is a cookie.
pub(super) async fn exchange(
    State(routes): State<PlayerRoutes>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    query: QueryString<Page>,
) -> Result<Response, Failure> {
    let Query(Page { root }) = query?;
    let foreign = || Refusal::new(ErrorCode::NotAllowed, "Only this server's own page may use its cookie.");
    let origin = own_origin(&headers).ok_or_else(foreign)?;
    let (name, no_store) = (cookie_name(origin, &root), [(header::CACHE_CONTROL, "no-store")]);
    if let Some(token) = token_in(&headers) {
        routes.authenticate(&caller, Some(&token)).await?;
        // Without `Path`, a cookie is sent only to this route's folder. The prefix `__Host-` requires the root.
        let scope = if is_secure(origin) { "; Secure; Path=/" } else { "" };
        let cookie = format!("{name}={}; Max-Age={LIFETIME_SECONDS}; HttpOnly; SameSite=Strict{scope}", token.reveal());
        return Ok((StatusCode::NO_CONTENT, no_store, [(header::SET_COOKIE, cookie)]).into_response());
    }
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| str::from_utf8(line.as_bytes()).ok());
    let mut values =
        lines.flat_map(|line| line.split(';')).filter_map(|pair| pair.trim().strip_prefix(&name)?.strip_prefix('='));
    // A second cookie of that name was set by somebody else, and there is no telling which is which.
    Ok(match (values.next().and_then(parse_token), values.next()) {
        (Some(token), None) => (no_store, Json(Reply::Token { token })).into_response(),
        _ => (StatusCode::NO_CONTENT, no_store).into_response(),
    })
}

fn is_secure(origin: &str) -> bool {
    origin.starts_with("https://")
}

/// Browsers share cookies between a host's ports, so each server's has a name of its own. On https it has the prefix
/// that keeps any other host, such as a neighbouring subdomain, from setting it.
fn cookie_name(origin: &str, root: &str) -> String {
    let hash = hex(&Sha256::digest(format!("{origin}{root}"))[..4]);
    format!("{}oxo-{hash}", if is_secure(origin) { "__Host-" } else { "" })
}
