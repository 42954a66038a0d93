//! What an HTTP request counts against, and which ones need the access code.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use oxo_protocol::Refusal;

use super::accept::Caller;
use super::api::Failure;
use crate::app::App;
use crate::net::admission::{Address, Limit};

pub(super) async fn take(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str);
    let has_id = route.contains("{id}");
    if let Err(refusal) = admit(&app, caller.address, route, has_id, &request) {
        return Failure::from(refusal).into_response();
    }
    let response = next.run(request).await;
    if has_id && response.status() == StatusCode::NOT_FOUND {
        // Not with the sockets' wrong ids, since any site can make a browser ask for a link. It has been answered already.
        let _ = app.admission.spend(Limit::AddressWrongLinks, caller.address);
    }
    response
}

fn admit(app: &App, address: Address, route: &str, has_id: bool, request: &Request) -> Result<(), Refusal> {
    // A socket has limits of its own, and a player who comes back to a game must not wait behind a neighbour's page.
    if matches!(route, "/ws" | "/healthz" | "/readyz") {
        return Ok(());
    }
    app.admission.spend(Limit::AddressHttp, address)?;
    let is_api = route.starts_with("/api/");
    if is_api || matches!(route, "/qr.svg" | "/schema.json") {
        app.admission.spend(Limit::AddressApi, address)?;
    }
    if is_api && has_id {
        app.admission.check_links(address)?;
    } else if (is_api && route != "/api/records") || route == "/metrics" {
        let bearer = request
            .headers()
            .get(header::AUTHORIZATION)
            .and_then(|it| str::from_utf8(it.as_bytes()).ok()?.split_once(' '));
        app.admission.require_access(bearer.map(|(_, code)| code), address)?;
    }
    Ok(())
}
