//! Draws an invitation's link as a QR code. The page passes the link, since behind a proxy only it knows the public URL.

use axum::extract::Query;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;

const LONGEST_LINK: usize = 300;

#[derive(Deserialize)]
pub(super) struct Params {
    link: String,
}

pub(super) async fn image(Query(Params { link }): Query<Params>) -> Response {
    let Some(code) = (link.len() <= LONGEST_LINK).then(|| QrCode::new(link).ok()).flatten() else {
        return (StatusCode::BAD_REQUEST, format!("A link has at most {LONGEST_LINK} bytes.\n")).into_response();
    };
    let headers = [(header::CONTENT_TYPE, "image/svg+xml"), (header::CACHE_CONTROL, "private, max-age=86400")];
    (headers, code.render::<svg::Color<'_>>().module_dimensions(1, 1).build()).into_response()
}
