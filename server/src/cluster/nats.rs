//! The connection to NATS. Each node subscribes to one subject, `oxo.SERVICE.NODE`. NATS delivers a packet at most
//! once, so `sequencer` has to detect losses.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use async_nats::{Client, ConnectOptions, Event, ServerAddr, Subscriber};
use futures::FutureExt;
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use tokio::task::unconstrained;
use tokio::time::timeout;

use crate::common::constants::{HEARTBEAT_OVERDUE, NODE_SILENCE};
use crate::common::tls_roots::TlsRoots;
use crate::store::{BadUrl, NodeId, StoreError};

/// The wait between attempts to reconnect. The library's own backoff grows to seconds, and games would wait with it.
const RECONNECT_DELAY: Duration = Duration::from_millis(100);

/// The address of NATS, such as `tls://user:password@host:4222` or `nats://token@host`. Several servers are separated
/// by commas. `Display` and `Debug` leave the credentials out.
#[derive(Clone)]
pub struct NatsUrl {
    /// These hold no credentials, because the library logs them.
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
    /// Why the connection is down, as far as the library has said.
    failure: Arc<Mutex<Option<String>>>,
}

impl Nats {
    pub(super) async fn connect(url: &NatsUrl, service: &str) -> Result<Self, String> {
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let options = match url.credentials.as_deref().map(|secret| (secret, secret.split_once(':'))) {
            Some((_, Some((user, password)))) => ConnectOptions::with_user_and_password(decode(user), decode(password)),
            Some((token, None)) => ConnectOptions::with_token(decode(token)),
            None => ConnectOptions::new(),
        };
        let failure = Arc::<Mutex<_>>::default();
        let noted = Arc::clone(&failure);
        // With `nats://`, TLS is still used if the server requires it.
        let has_tls = url.servers.iter().any(ServerAddr::tls_required);
        let options = if has_tls { options.require_tls(true) } else { options.tls_optional() }
            .name("oxo")
            .tls_client_config(TlsRoots::System.client_config()?)
            .ping_interval(NODE_SILENCE)
            .reconnect_delay_callback(|attempt| if attempt > 1 { RECONNECT_DELAY } else { Duration::ZERO })
            .event_callback(move |event| {
                note_event(&noted, &event);
                std::future::ready(())
            });
        let client = options.connect(&url.servers[..]).await.map_err(|error| error.to_string())?;
        Ok(Self { client, prefix: format!("oxo.{service}"), failure })
    }

    /// The error for NATS not answering, with the cause.
    pub(super) fn unreachable(&self) -> StoreError {
        StoreError::NatsUnreachable(self.failure.lock().clone().unwrap_or_else(|| "it does not answer".into()))
    }

    /// Subscribes to a node's subject, and waits until NATS has the subscription. `None` if NATS does not answer.
    pub(super) async fn subscribe(&self, node: NodeId) -> Option<Subscriber> {
        let subscription =
            timeout(NODE_SILENCE, self.client.subscribe(format!("{}.{node}", self.prefix))).await.ok()?.ok()?;
        self.is_reachable().await.then_some(subscription)
    }

    /// Whether a packet makes the round trip through NATS in time.
    pub(super) async fn is_reachable(&self) -> bool {
        let echo = async {
            let subject = format!("{}.echo.{}", self.prefix, NodeId::random());
            let mut echoes = self.client.subscribe(subject.clone()).await.ok()?;
            self.client.publish(subject, Default::default()).await.ok()?;
            futures::StreamExt::next(&mut echoes).await
        };
        matches!(timeout(HEARTBEAT_OVERDUE, echo).await, Ok(Some(_)))
    }

    /// Sends a packet without waiting. If the library's buffer is full the packet is lost, as any packet may be.
    pub(super) fn publish(&self, to: NodeId, packet: Vec<u8>) {
        unconstrained(self.client.publish(format!("{}.{to}", self.prefix), packet.into())).now_or_never();
    }

    pub(super) fn max_packet_bytes(&self) -> usize {
        self.client.max_payload()
    }
}

/// Logs a failure once. The library reports it again at each attempt to reconnect.
fn note_event(failure: &Mutex<Option<String>>, event: &Event) {
    let cause = match event {
        Event::Connected => return *failure.lock() = None,
        Event::Disconnected => event.to_string(),
        Event::ServerError(error) => error.to_string(),
        Event::ClientError(error) => error.to_string(),
        _ => return,
    };
    if failure.lock().replace(cause.clone()).as_ref() != Some(&cause) {
        tracing::warn!(cause, "NATS cannot be used");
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
