//! Works out a client's IP address behind proxies, and whether a request's `Origin` is this site.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr};

use axum::http::HeaderMap;
use axum::http::uri::Authority;
use ipnet::IpNet;

/// The address that limits are counted by: an IPv4 address, or an IPv6 /64, since one subscriber has a whole /64.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Address(IpAddr);

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        Self(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0, if self.0.is_ipv6() { "/64" } else { "" })
    }
}

pub(super) fn is_among(ip: IpAddr, proxies: &[IpNet]) -> bool {
    proxies.iter().any(|proxy| proxy.contains(&ip.to_canonical()))
}

/// The client's address. Each proxy appends its own peer to `X-Forwarded-For`, so the list is read from the end, up to
/// the first address that is not a trusted proxy. A client can forge anything before that.
pub(super) fn client(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> Address {
    let lines = headers.get_all("x-forwarded-for").iter().rev();
    let hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
    let mut hops = hops.map_while(|hop| ip(str::from_utf8(hop).ok()?.trim()));
    let mut client = peer;
    while is_among(client, proxies)
        && let Some(hop) = hops.next()
    {
        client = hop;
    }
    client.into()
}

/// Parses an IP address, with or without the port that some proxies add.
fn ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| text.parse::<std::net::SocketAddr>().ok().map(|it| it.ip()))
}

/// Whether `origin` is a page of the site that the request was sent to. A proxy may have dropped the host's port.
pub(super) fn is_same_site(origin: &str, host: &str) -> bool {
    let Some((scheme, site)) = origin.split_once("://") else { return false };
    let (Ok(site), Ok(host)) = (site.parse::<Authority>(), host.parse::<Authority>()) else { return false };
    let port = site.port_u16().unwrap_or(if scheme == "https" { 443 } else { 80 });
    site.host().eq_ignore_ascii_case(host.host()) && host.port_u16().is_none_or(|it| it == port)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forwarded_address_counts_only_as_far_as_configured_proxies_vouch_for_it() {
        let client = |peer: &str, lines: &[&[u8]]| {
            let headers =
                lines.iter().map(|&line| ("x-forwarded-for".parse().unwrap(), line.try_into().unwrap())).collect();
            client(peer.parse().unwrap(), &headers, &["10.0.0.0/8".parse().unwrap()]).to_string()
        };
        assert_eq!(client("192.0.2.1", &[b"192.0.2.9"]), "192.0.2.1");
        assert_eq!(client("10.0.0.1", &[b"192.0.2.9, 192.0.2.2:4711, 10.0.0.2"]), "192.0.2.2");
        assert_eq!(client("::ffff:10.0.0.1", &[b"192.0.2.9", b"192.0.2.2"]), "192.0.2.2");
        assert_eq!(client("10.0.0.1", &[b"\xff, 192.0.2.2"]), "192.0.2.2");
        assert_eq!(client("10.0.0.1", &[b"192.0.2.9, unknown"]), "10.0.0.1");
        assert_eq!(client("10.0.0.1", &[b"2001:db8:1:2:3:4:5:6"]), "2001:db8:1:2::/64");
    }

    #[test]
    fn an_origin_is_the_sites_own_if_its_host_and_port_are() {
        for (origin, host) in
            [("http://a.test:8080", "A.test:8080"), ("https://a.test", "a.test:443"), ("http://[::1]:1", "[::1]")]
        {
            assert!(is_same_site(origin, host), "{origin}");
        }
        for origin in ["http://a.test:8081", "http://a.test", "http://a.test.b.test:8080", "null", ""] {
            assert!(!is_same_site(origin, "a.test:8080"), "{origin}");
        }
    }
}
