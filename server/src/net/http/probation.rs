//! The middleware for a connection that is over a limit. It serves one request, and only one that cannot wait.

use axum::Extension;
use axum::extract::{MatchedPath, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::accept::Caller;

pub(super) async fn check(Extension(caller): Extension<Caller>, request: Request, next: Next) -> Response {
    let Some(probation) = caller.permit.probation() else { return next.run(request).await };
    let route = request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str);
    let mut response = if is_essential(route) {
        next.run(request).await
    } else {
        let reason = probation.exceeded.report() + "\n";
        (StatusCode::SERVICE_UNAVAILABLE, [(header::RETRY_AFTER, "5")], reason).into_response()
    };
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

/// Whether the route is for monitoring, or is one that a player needs in order to get back to their game.
fn is_essential(route: &str) -> bool {
    matches!(route, "/healthz" | "/readyz" | "/metrics" | "/ws" | "/r/{id}" | "/t/{id}")
        || route.starts_with("/assets/")
}
