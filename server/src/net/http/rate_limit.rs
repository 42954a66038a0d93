//! The middleware that charges each HTTP request to its rate limits, and checks the access code where one is needed.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use oxo_protocol::Refusal;

use super::accept::Caller;
use super::api::Failure;
use crate::net::admission::{Address, Admission, Limit, Subject};

pub(super) async fn check(
    State(admission): State<Arc<Admission>>,
    Extension(caller): Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str);
    let has_id = route.contains("{id}");
    if let Err(refusal) = admit(&admission, caller.address, route, has_id, &request) {
        return Failure::from(refusal).into_response();
    }
    // HTTP has no players, so an address gets the share of one. An upload is no query, and may be slow.
    let _turn = if has_id || is_picture(route) || is_query(route, &request) {
        Some(admission.wait_for_query_turn(Subject::Address(caller.address), caller.address).await)
    } else {
        None
    };
    let response = next.run(request).await;
    if has_id && response.status() == StatusCode::NOT_FOUND {
        // This limit is separate from the sockets' wrong ids, because any site can make a visitor's browser fetch a
        // link. The response is ready, so there is nothing left to refuse.
        let _ = admission.spend(Limit::AddressWrongLinks, caller.address);
    }
    response
}

fn admit(admission: &Admission, address: Address, route: &str, has_id: bool, request: &Request) -> Result<(), Refusal> {
    // Sockets have their own limits, so that page loads from the same address cannot keep a player from reconnecting.
    if matches!(route, "/ws" | "/healthz" | "/readyz") {
        return Ok(());
    }
    admission.spend(Limit::AddressHttp, address)?;
    // The page cannot sign in without its cookie, so that counts only as a part of loading the page.
    let is_api = route.starts_with("/api/") && route != "/api/session";
    if is_api || is_picture(route) || matches!(route, "/qr.svg" | "/schema.json") {
        admission.spend(Limit::AddressApi, address)?;
    }
    if has_id && (is_api || is_picture(route)) {
        admission.check_wrong_links(address)?;
    } else if is_query(route, request) || route == "/metrics" {
        let bearer = request
            .headers()
            .get(header::AUTHORIZATION)
            .and_then(|it| str::from_utf8(it.as_bytes()).ok()?.split_once(' '));
        admission.require_access(bearer.map(|(_, code)| code), address)?;
    }
    Ok(())
}

/// A `POST` is no query. It shows the caller only what is theirs, so it needs no access code.
fn is_query(route: &str, request: &Request) -> bool {
    route.starts_with("/api/") && request.method() != Method::POST
}

fn is_picture(route: &str) -> bool {
    route.ends_with("/board.png")
}
