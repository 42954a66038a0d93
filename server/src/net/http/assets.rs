//! Serves the page's scripts, styles and images, which are embedded in the binary.
//!
//! Their URLs contain a hash of all the files, so a browser can cache them for ever and never mixes two releases.

use std::collections::HashMap;
use std::io::Write;
use std::sync::LazyLock;

use axum::body::Bytes;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

#[derive(rust_embed::Embed)]
#[folder = "web/"]
pub(super) struct Files;

/// The hash in every asset's URL.
pub(super) static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hash = Sha256::new();
    for (name, file) in Files::iter().filter_map(|name| Some((name.clone(), Files::get(&name)?))) {
        hash.update(name.as_bytes());
        hash.update(file.metadata.sha256_hash());
    }
    hash.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect()
});

/// Each file with gzip, made on first use.
static COMPRESSED: LazyLock<HashMap<String, Bytes>> = LazyLock::new(|| {
    let compress = |name: &str| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&Files::get(name)?.data).ok()?;
        Some((name.to_owned(), encoder.finish().ok()?.into()))
    };
    Files::iter().filter_map(|name| compress(&name)).collect()
});

/// A page asks for this when it reconnects, and reloads if the server has been upgraded.
pub(super) async fn current_version() -> impl IntoResponse {
    ([(header::CACHE_CONTROL, "no-store")], VERSION.as_str())
}

pub(super) async fn file(Path((version, name)): Path<(String, String)>, request: HeaderMap) -> Response {
    let (Some(file), Some(kind), true) = (Files::get(&name), content_type(&name), version == *VERSION) else {
        return (StatusCode::NOT_FOUND, [(header::CACHE_CONTROL, "no-store")]).into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
        (header::VARY, "accept-encoding"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    match COMPRESSED.get(&name).filter(|_| accepts_gzip(&request)) {
        Some(compressed) => (headers, [(header::CONTENT_ENCODING, "gzip")], compressed.clone()).into_response(),
        None => (headers, file.data).into_response(),
    }
}

fn content_type(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        "js" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}

fn accepts_gzip(request: &HeaderMap) -> bool {
    let offered = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    offered.split(',').any(|coding| {
        let (name, weight) = coding.split_once(";q=").unwrap_or((coding, "1"));
        name.trim() == "gzip" && weight.trim().parse::<f32>().is_ok_and(|weight| weight > 0.0)
    })
}
