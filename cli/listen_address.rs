//! Parses `--listen`, and works out the URLs at which other machines can reach the server.

use std::net::{SocketAddr, ToSocketAddrs};

/// Parses `HOST:PORT`, preferring IPv4 if a host name has several addresses. A bare `PORT` means loopback, and `:PORT`
/// means every interface.
pub(crate) fn parse_listen_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim().trim_start_matches("http://").trim_end_matches('/');
    let full = match text.split_once(':') {
        None => format!("127.0.0.1:{text}"),
        Some(("", port)) => format!("0.0.0.0:{port}"),
        Some(_) => text.into(),
    };
    let found = full.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "expected HOST:PORT, such as 127.0.0.1:8080 or 0.0.0.0:8080".into())
}

/// Returns the URLs at which other machines can reach a server bound to `listening`. Addresses of container and VM
/// bridges come last, because few machines can reach them.
pub(crate) fn lan_urls(scheme: &str, listening: SocketAddr) -> Vec<String> {
    let mut addresses = vec![listening.ip()];
    if listening.ip().is_unspecified() {
        let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
        interfaces.sort_by_key(|it| ["docker", "br-", "virbr", "veth"].iter().any(|start| it.name.starts_with(start)));
        addresses = interfaces.iter().map(|it| it.ip()).filter(|ip| ip.is_ipv4()).collect();
    }
    let external = addresses.into_iter().filter(|ip| !ip.is_loopback());
    external.map(|ip| format!("{scheme}://{}", SocketAddr::new(ip, listening.port()))).collect()
}

/// Returns the sentence for the start-up log that tells the user how phones and other machines can connect.
pub(crate) fn connection_hint(scheme: &str, listening: SocketAddr) -> String {
    match lan_urls(scheme, listening).join(" or ").as_str() {
        "" if listening.ip().is_loopback() => format!(
            "only this machine can connect; for phones on your network, start with --listen 0.0.0.0:{}",
            listening.port()
        ),
        "" => "this machine is on no network, so no other can connect yet".into(),
        urls => format!("on phones on your network, open {urls}; open that here too, so that invitations use it"),
    }
}
