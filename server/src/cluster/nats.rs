//! NATS. Each node reads one subject, `oxo.SERVICE.NODE`, and a message arrives at most once.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use async_nats::{Client, ConnectOptions, Event, ServerAddr};
use futures::FutureExt;
use percent_encoding::percent_decode_str;
use tokio::task::unconstrained;
use tokio::time::timeout;

use crate::BadUrl;
use crate::common::constants::{HEARTBEAT_OVERDUE, NODE_SILENCE};
use crate::common::tls_roots::TlsRoots;
use crate::store::NodeId;

/// How long to wait between two rounds of dialling. The library would wait up to seconds, and every game with it.
const REDIAL: Duration = Duration::from_millis(100);

pub(super) type Subscription = async_nats::Subscriber;

/// As in `tls://user:password@host:4222` or `nats://token@host`; several are parted by commas. It is never shown with
/// its credentials.
#[derive(Clone)]
pub struct NatsUrl {
    /// Without credentials, as the library logs them.
    servers: Vec<ServerAddr>,
    credentials: Option<String>,
}

impl FromStr for NatsUrl {
    type Err = BadUrl;

    fn from_str(text: &str) -> Result<Self, BadUrl> {
        let bad = || {
            BadUrl("NATS's address is not of the form nats://USER:PASSWORD@HOST:PORT, or the same with tls://; in a password, write a comma as %2C".into())
        };
        let (mut servers, mut credentials) = (Vec::new(), None);
        for server in text.split(',').map(str::trim) {
            let (scheme, rest) = server.split_once("://").unwrap_or(("nats", server));
            let (secret, host) = rest.rsplit_once('@').map_or((None, rest), |(secret, host)| (Some(secret), host));
            // Credentials after a server without any are more likely the rest of a password with a comma in it.
            if !matches!(scheme, "nats" | "tls")
                || host.is_empty()
                || (secret.is_some() && credentials.is_none() && !servers.is_empty())
            {
                return Err(bad());
            }
            credentials = credentials.or(secret.map(String::from));
            servers.push(format!("{scheme}://{host}").parse().map_err(|_| bad())?);
        }
        Ok(Self { servers, credentials })
    }
}

impl fmt::Display for NatsUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.servers.iter().map(ServerAddr::as_url_str)).join(","))
    }
}

impl fmt::Debug for NatsUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(super) struct Nats {
    client: Client,
    prefix: String,
}

impl Nats {
    pub(super) async fn connect(url: &NatsUrl, service: &str) -> Result<Self, String> {
        let plain = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let options = match url.credentials.as_deref().map(|secret| (secret, secret.split_once(':'))) {
            Some((_, Some((user, password)))) => ConnectOptions::with_user_and_password(plain(user), plain(password)),
            Some((token, None)) => ConnectOptions::with_token(plain(token)),
            None => ConnectOptions::new(),
        };
        // With `nats://`, it is still TLS if the server asks for that.
        let has_tls = url.servers.iter().any(ServerAddr::tls_required);
        let options = if has_tls { options.require_tls(true) } else { options.tls_optional() }
            .name("oxo")
            .tls_client_config(TlsRoots::System.client_config()?)
            .ping_interval(NODE_SILENCE)
            .reconnect_delay_callback(|attempt| if attempt > 1 { REDIAL } else { Duration::ZERO })
            .event_callback(async |event| {
                if matches!(event, Event::Disconnected | Event::ServerError(_)) {
                    tracing::warn!(%event, "NATS");
                }
            });
        let client = options.connect(&url.servers[..]).await.map_err(|error| error.to_string())?;
        Ok(Self { client, prefix: format!("oxo.{service}") })
    }

    /// `None` if NATS does not answer. Otherwise the subscription is in place.
    pub(super) async fn subscribe(&self, node: NodeId) -> Option<Subscription> {
        let subscription =
            timeout(NODE_SILENCE, self.client.subscribe(format!("{}.{node}", self.prefix))).await.ok()?.ok()?;
        self.is_answering().await.then_some(subscription)
    }

    /// Whether a message gets to NATS and back in time.
    pub(super) async fn is_answering(&self) -> bool {
        let echo = async {
            let subject = format!("{}.echo.{}", self.prefix, NodeId::random());
            let mut echoes = self.client.subscribe(subject.clone()).await.ok()?;
            self.client.publish(subject, Default::default()).await.ok()?;
            futures::StreamExt::next(&mut echoes).await
        };
        matches!(timeout(HEARTBEAT_OVERDUE, echo).await, Ok(Some(_)))
    }

    /// Never waits. What the library has no room for is lost, like any other message.
    pub(super) fn publish(&self, to: NodeId, packet: Vec<u8>) {
        unconstrained(self.client.publish(format!("{}.{to}", self.prefix), packet.into())).now_or_never();
    }

    pub(super) fn largest_packet(&self) -> usize {
        self.client.max_payload()
    }
}

#[cfg(test)]
#[test]
fn no_part_of_a_password_is_shown_however_it_is_written() {
    for text in
        ["nats://oxo:hush@a:4222,b", "hush@a", "tls://oxo:hush@/hush#@a", "nats://hush,hush@a", "nats://oxo:hush"]
    {
        let shown = text.parse::<NatsUrl>().map_or_else(|error| error.to_string(), |url| format!("{url} {url:?}"));
        assert!(!shown.contains("hush"), "{shown}");
    }
}
