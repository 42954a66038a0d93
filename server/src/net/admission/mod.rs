//! Admission control: who may connect, and how much they may ask.
//!
//! `limits` holds the configured values, `limiter` counts against them, and `address` works out whom to count a
//! connection against. `probation` holds the connections that are over a limit until they show who they are, and
//! `passwords` limits guessing and hashing. `http` and `socket` decide which limits each of their requests is charged to.

mod address;
mod limiter;
mod limits;
mod passwords;
mod probation;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::http::{HeaderMap, header};
use ipnet::IpNet;
use oxo_protocol::{ErrorCode, PlayerId, Refusal, Token};
use sha2::{Digest, Sha256};

pub(crate) use address::Address;
pub(crate) use limiter::{Exceeded, Limiter, Permit, SocketRate, Subject};
pub(crate) use limits::Limit;
pub use limits::{BadLimit, LimitSetting, Limits};
pub(crate) use probation::Probation;
use probation::ProbationPool;

use crate::common::constants::{PROBATION_PLACES, SWEEP_INTERVAL};
use crate::common::log_throttle::LogThrottle;

/// The operator's settings for who may use the server, and how much.
#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct Policy {
    /// The rate limits, the limits on concurrent use, and the timeouts.
    pub limits: Limits,
    /// The reverse proxies whose `X-Forwarded-For` header is trusted.
    pub proxies: Vec<IpNet>,
    /// The other sites whose pages may open a socket, such as `https://example.org`. `*` allows every site.
    pub origins: Vec<String>,
    /// The code that a new guest must give, if any. Letter case and surrounding spaces do not matter.
    pub access_code: Option<Token>,
    /// The secret that an `admin` request must carry. Without one, all such requests are refused.
    pub admin_secret: Option<Token>,
}

/// Enforces a [`Policy`].
pub(crate) struct Admission {
    pub limiter: Limiter,
    policy: Policy,
    probation: ProbationPool,
}

/// The terms on which a TCP connection is served. It keeps this value for as long as it is open.
#[derive(Clone)]
pub(crate) enum ConnectionPermit {
    Admitted { _permits: Arc<[Option<Permit>; 2]> },
    OnProbation(Arc<Probation>),
}

impl ConnectionPermit {
    pub(crate) fn probation(&self) -> Option<&Arc<Probation>> {
        if let Self::OnProbation(probation) = self { Some(probation) } else { None }
    }
}

impl Admission {
    /// The limits are lowered if need be, so that the connections, the reserve and those on probation together leave
    /// `spare` file descriptors for the store.
    pub(crate) fn new(policy: Policy, spare: u32) -> Self {
        let mut limits = policy.limits.clone();
        let descriptors = raise_descriptor_limit().saturating_sub(spare);
        let on_probation = (descriptors / 32).clamp(1, PROBATION_PLACES);
        limits.cap(Limit::Reserve, descriptors / 16);
        limits.cap(Limit::Connections, descriptors.saturating_sub(limits.count(Limit::Reserve) + on_probation).max(1));
        let connections = limits.count(Limit::Connections);
        if connections < policy.limits.count(Limit::Connections) {
            tracing::info!("the limit on open files leaves room for {connections} connections");
        }
        Self { limiter: Limiter::new(limits), policy, probation: ProbationPool::new(on_probation) }
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.limiter.limits
    }

    /// Frees the memory of rate limits that have refilled, at intervals. It never returns.
    pub(crate) async fn run_sweeper(&self) {
        loop {
            tokio::time::sleep(SWEEP_INTERVAL).await;
            self.limiter.sweep(Instant::now());
        }
    }

    /// Takes the permits for a TCP connection, or puts it on probation. A trusted proxy serves many clients, so it counts
    /// only toward the total.
    pub(crate) fn admit_connection(&self, peer: IpAddr) -> ConnectionPermit {
        let permits = || {
            let own = || self.limiter.acquire(Limit::AddressConnections, Subject::Address(peer.into()));
            let own = (!address::is_among(peer, &self.policy.proxies)).then(own).transpose()?;
            Ok([own, Some(self.limiter.acquire(Limit::Connections, Subject::Server)?)])
        };
        match permits() {
            Ok(permits) => ConnectionPermit::Admitted { _permits: Arc::new(permits) },
            Err(exceeded) => ConnectionPermit::OnProbation(self.put_on_probation(peer.into(), exceeded)),
        }
    }

    /// Charges for a new WebSocket, and takes the permit that it holds while it is open. If it or its connection is over
    /// a limit, the error is its place on probation.
    pub(crate) fn admit_socket(&self, address: Address, permit: &ConnectionPermit) -> Result<Permit, Arc<Probation>> {
        permit.probation().cloned().map_or(Ok(()), Err)?;
        self.spend(Limit::AddressNewSockets, address)
            .and_then(|()| self.limiter.acquire(Limit::AddressSockets, Subject::Address(address)))
            .map_err(|exceeded| self.put_on_probation(address, exceeded))
    }

    fn put_on_probation(&self, address: Address, exceeded: Exceeded) -> Arc<Probation> {
        static WARNING: LogThrottle = LogThrottle::new();
        if WARNING.is_due() {
            tracing::warn!(limit = exceeded.limit.name(), %address, "connections are being turned away");
        }
        self.probation.enter(address, exceeded)
    }

    /// Takes the permits of the reserve, for a socket on probation whose player has a game to get back to.
    pub(crate) fn admit_to_reserve(&self, player: PlayerId, address: Address) -> Result<Vec<Permit>, Exceeded> {
        Ok(vec![
            self.limiter.acquire(Limit::PlayerReserve, Subject::Player(player))?,
            self.limiter.acquire(Limit::AddressReserve, Subject::Address(address))?,
            self.limiter.acquire(Limit::Reserve, Subject::Server)?,
        ])
    }

    /// Waits until a query may run, and returns what it holds meanwhile. Each asker runs only so many at a time, so the
    /// store's queue is shared out equally however many sockets or connections one of them has.
    pub(crate) async fn wait_for_query_turn(&self, asker: Subject, address: Address) -> impl Send + use<> {
        let own = self.limiter.wait_for(Limit::PlayerQueries, asker).await;
        (own, self.limiter.wait_for(Limit::AddressQueries, Subject::Address(address)).await)
    }

    /// The address that a request counts against: that of the TCP `peer`, or the one that a trusted proxy forwarded.
    pub(crate) fn client_address(&self, peer: IpAddr, headers: &HeaderMap) -> Address {
        static WARNING: LogThrottle = LogThrottle::new();
        if self.policy.proxies.is_empty() && headers.contains_key("x-forwarded-for") && WARNING.is_due() {
            tracing::warn!(%peer, "X-Forwarded-For is ignored; if this is your proxy, name it with --trust-proxy");
        }
        address::client(peer, headers, &self.policy.proxies)
    }

    /// Charges one use of a rate limit to an address.
    pub(crate) fn spend(&self, limit: Limit, address: Address) -> Result<(), Exceeded> {
        self.limiter.spend(limit, Subject::Address(address), Instant::now())
    }

    /// Fails once `address` has asked for too many ids that do not exist over HTTP. It charges nothing.
    pub(crate) fn check_wrong_links(&self, address: Address) -> Result<(), Exceeded> {
        self.limiter.check(Limit::AddressWrongLinks, Subject::Address(address), Instant::now())
    }

    /// Guards against cross-site WebSocket hijacking. A request with no `Origin` is allowed, because browsers always
    /// send one and only they can be made to connect by another site's page.
    pub(crate) fn allows_origin(&self, headers: &HeaderMap) -> bool {
        let Some(origin) = headers.get(header::ORIGIN).map(|it| it.to_str().unwrap_or_default()) else { return true };
        own_origin(headers).is_some()
            || self.policy.origins.iter().any(|it| it == "*" || it.eq_ignore_ascii_case(origin))
    }

    /// Checks the access code, if the server has one. A code is short enough to guess, so after too many wrong ones even
    /// the right one is refused.
    pub(crate) fn require_access(&self, given: Option<&str>, address: Address) -> Result<(), Refusal> {
        let Some(code) = &self.policy.access_code else { return Ok(()) };
        let refuse = |message| Refusal::new(ErrorCode::BadAccessCode, message);
        let given = given.ok_or_else(|| refuse("This server needs its access code."))?;
        self.limiter.check(Limit::AddressWrongAccess, Subject::Address(address), Instant::now())?;
        let [given, code] = [given, code.reveal()].map(|text| text.trim().to_lowercase());
        if is_same_secret(&given, &code) {
            return Ok(());
        }
        self.spend(Limit::AddressWrongAccess, address)?;
        Err(refuse("That is not the access code."))
    }

    pub(crate) fn require_admin(&self, given: &Token, address: Address) -> Result<(), Refusal> {
        match &self.policy.admin_secret {
            None => Err(Refusal::new(ErrorCode::NotAllowed, "This server was started without an admin secret.")),
            Some(secret) if is_same_secret(given.reveal(), secret.reveal()) => Ok(()),
            Some(_) => {
                static WARNING: LogThrottle = LogThrottle::new();
                if WARNING.is_due() {
                    tracing::warn!("an order came with a wrong admin secret");
                }
                Err(self
                    .count_wrong_secret(address, Refusal::new(ErrorCode::BadToken, "That is not the admin secret.")))
            }
        }
    }

    /// Counts a wrong token or secret, and returns `refusal`, or `rate_limited` after too many. A right token is never
    /// checked against this limit, so nobody behind the same address can lock its owner out.
    pub(crate) fn count_wrong_secret(&self, address: Address, refusal: Refusal) -> Refusal {
        self.spend(Limit::AddressWrongSecrets, address).map_or_else(Refusal::from, |()| refusal)
    }
}

/// Compares two secrets by their hashes, so that the time it takes reveals nothing about either.
fn is_same_secret(one: &str, other: &str) -> bool {
    Sha256::digest(one) == Sha256::digest(other)
}

/// Raises the process's limit on open files as far as it may, and returns it. A server does this as it starts.
#[cfg(unix)]
pub fn raise_descriptor_limit() -> u32 {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let maximum = getrlimit(Resource::Nofile).maximum;
    if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }) {
        tracing::debug!(%error, "cannot raise the limit on open files");
    }
    getrlimit(Resource::Nofile).current.and_then(|count| count.try_into().ok()).unwrap_or(u32::MAX)
}

/// This system has no limit on open files to raise.
#[cfg(not(unix))]
pub fn raise_descriptor_limit() -> u32 {
    u32::MAX
}

/// The request's `Origin`, if that is a page of this very server.
pub(crate) fn own_origin(headers: &HeaderMap) -> Option<&str> {
    let text = |name| headers.get(name)?.to_str().ok();
    // A page can set neither of these headers, so for this purpose they can be trusted from anyone.
    let mut hosts = [header::HOST.as_str(), "x-forwarded-host"].into_iter().filter_map(text);
    text(header::ORIGIN.as_str()).filter(|origin| hosts.any(|host| address::is_same_site(origin, host)))
}
