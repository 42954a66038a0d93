//! Serves the page's scripts, styles and images, which are embedded in the binary.
//!
//! Their URLs contain a hash of all the files, so a browser can cache them for ever and never mixes two releases.

use std::collections::HashMap;
use std::io::Write;
use std::sync::LazyLock;

use axum::body::Bytes;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::common::hex::hex;

#[derive(rust_embed::Embed)]
#[folder = "web/"]
pub(super) struct Files;

/// The files that a browser must find at the same URL after an upgrade, to keep an installed app up to date.
pub(super) const UNVERSIONED: [&str; 4] =
    ["/service-worker.js", "/app.webmanifest", "/icons/app-192.png", "/icons/app-512.png"];

/// The hash in every asset's URL.
pub(super) static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hash = Sha256::new();
    for (name, file) in Files::iter().filter_map(|name| Some((name.clone(), Files::get(&name)?))) {
        hash.update(name.as_bytes());
        hash.update(file.metadata.sha256_hash());
    }
    hex(&hash.finalize()[..6])
});

/// Each file as it is served, and the same with gzip. They are made on first use.
static BODIES: LazyLock<HashMap<String, [Bytes; 2]>> = LazyLock::new(|| {
    let prepare = |name: &str| {
        let file = Files::get(name)?.data;
        let is_code = name.ends_with(".js") || name.ends_with(".css");
        let plain = if is_code {
            minified(&str::from_utf8(&file).ok()?.replace("{assets version}", &VERSION))
        } else {
            file.into_owned()
        };
        let compressed = gzip(&plain, Compression::best());
        Some((name.to_owned(), [plain.into(), compressed.into()]))
    };
    Files::iter().filter_map(|name| prepare(&name)).collect()
});

pub(super) fn gzip(plain: &[u8], level: Compression) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(plain).and_then(|()| encoder.finish()).expect("writing to memory does not fail")
}

/// Removes the indentation of a script or a stylesheet, and blanks the lines that hold only a comment. These are a third
/// of its compressed size, as the page's source is written to be read. Line numbers in a stack trace stay right.
///
/// It needs no parser, because ESLint allows no string to span lines.
fn minified(script: &str) -> Vec<u8> {
    let mut is_in_block = false;
    let lines = script.lines().map(|line| {
        let text = line.trim();
        let is_block = is_in_block || text.starts_with("/*") && text.find("*/").is_none_or(|at| at + 2 == text.len());
        is_in_block = is_block && !text.ends_with("*/");
        if is_block || text.starts_with("//") { "" } else { text }
    });
    Vec::from_iter(lines).join("\n").into()
}

/// A page asks for this when it reconnects, and reloads if the server has been upgraded.
pub(super) async fn current_version() -> impl IntoResponse {
    ([(header::CACHE_CONTROL, "no-store")], VERSION.as_str())
}

pub(super) async fn file(Path((version, name)): Path<(String, String)>, request: HeaderMap) -> Response {
    let found = (version == *VERSION).then(|| respond(&name, "public, max-age=31536000, immutable", &request));
    found.flatten().unwrap_or_else(|| (StatusCode::NOT_FOUND, [(header::CACHE_CONTROL, "no-store")]).into_response())
}

/// One of [`UNVERSIONED`].
pub(super) async fn unversioned_file(uri: Uri, request: HeaderMap) -> Response {
    respond(&uri.path()[1..], "no-cache", &request).expect("these files are embedded")
}

fn respond(name: &str, cache_control: &'static str, request: &HeaderMap) -> Option<Response> {
    let [plain, compressed] = BODIES.get(name)?;
    let headers = [
        (header::CONTENT_TYPE, content_type(name)?),
        (header::CACHE_CONTROL, cache_control),
        (header::VARY, "accept-encoding"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    Some(if accepts_gzip(request) {
        (headers, [(header::CONTENT_ENCODING, "gzip")], compressed.clone()).into_response()
    } else {
        (headers, plain.clone()).into_response()
    })
}

fn content_type(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        "js" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "png" => Some("image/png"),
        "webmanifest" => Some("application/manifest+json"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}

pub(super) fn accepts_gzip(request: &HeaderMap) -> bool {
    let offered = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    offered.split(',').any(|coding| {
        let (name, weight) = coding.split_once(";q=").unwrap_or((coding, "1"));
        name.trim() == "gzip" && weight.trim().parse::<f32>().is_ok_and(|weight| weight > 0.0)
    })
}

#[cfg(test)]
#[test]
fn only_indentation_and_lines_that_hold_nothing_but_a_comment_are_removed() {
    let script = "// a\n/**\n * b\n */\n  /** c */\n/** @type {D} */ (e).f = g /* h */\n  go(\"http://i\"); // j";
    assert_eq!(minified(script), b"\n\n\n\n\n/** @type {D} */ (e).f = g /* h */\ngo(\"http://i\"); // j");
}
