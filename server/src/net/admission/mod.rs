//! Who is let in, and how much they may ask.

mod address;
mod limiter;
mod limits;

use std::net::IpAddr;
use std::time::Instant;

use axum::http::{HeaderMap, header};
use ipnet::IpNet;
use oxo_protocol::{ErrorCode, Refusal, Token};
use sha2::{Digest, Sha256};

pub(crate) use address::Address;
pub(crate) use limiter::{Allowance, Exceeded, Limiter, Permit, Subject};
pub(crate) use limits::Limit;
pub use limits::{BadLimit, LimitSetting, Limits};

use crate::common::log_throttle::LogThrottle;

/// Who may connect, and who may give orders.
#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct Policy {
    /// How much anyone may ask.
    pub limits: Limits,
    /// The proxies whose `X-Forwarded-For` is believed.
    pub proxies: Vec<IpNet>,
    /// The other sites whose pages may open a socket, as in `https://example.org`. `*` is all.
    pub origins: Vec<String>,
    /// What a new guest has to know. Letter case and surrounding spaces do not matter.
    pub access_code: Option<Token>,
    /// Without one, there is no `admin`.
    pub admin_secret: Option<Token>,
}

pub(crate) struct Admission {
    pub limiter: Limiter,
    policy: Policy,
}

impl Admission {
    /// `spare` is how many file descriptors connections may not have.
    pub(crate) fn new(policy: Policy, spare: u32) -> Self {
        let mut limits = policy.limits.clone();
        // Connections must not take the descriptors that the store needs.
        limits.cap(Limit::Connections, raise_descriptor_limit().saturating_sub(spare).max(1));
        let connections = limits.count(Limit::Connections);
        if connections < policy.limits.count(Limit::Connections) {
            tracing::info!("the limit on open files leaves room for {connections} connections");
        }
        Self { limiter: Limiter::new(limits), policy }
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.limiter.limits
    }

    /// A proxy's connections are many people's, so they count only toward the total.
    pub(crate) fn admit_connection(&self, peer: IpAddr) -> Result<[Option<Permit>; 2], Exceeded> {
        let own = || self.limiter.take(Limit::AddressConnections, Subject::Address(peer.into()));
        let own = (!address::is_among(peer, &self.policy.proxies)).then(own).transpose()?;
        Ok([own, Some(self.limiter.take(Limit::Connections, Subject::Server)?)])
    }

    pub(crate) fn client(&self, peer: IpAddr, headers: &HeaderMap) -> Address {
        static WARNING: LogThrottle = LogThrottle::new();
        if self.policy.proxies.is_empty() && headers.contains_key("x-forwarded-for") && WARNING.is_due() {
            tracing::warn!(%peer, "X-Forwarded-For is ignored; if this is your proxy, name it with --trust-proxy");
        }
        address::client(peer, headers, &self.policy.proxies)
    }

    pub(crate) fn spend(&self, limit: Limit, address: Address) -> Result<(), Exceeded> {
        self.limiter.spend(limit, Subject::Address(address), Instant::now())
    }

    /// Whether `address` may still learn over HTTP if an id exists.
    pub(crate) fn check_links(&self, address: Address) -> Result<(), Exceeded> {
        self.limiter.check(Limit::AddressWrongLinks, Subject::Address(address), Instant::now())
    }

    /// Only browsers send an `Origin`, and only they can be made to connect by somebody else's page.
    pub(crate) fn allows_origin(&self, headers: &HeaderMap) -> bool {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let Some(origin) = text(header::ORIGIN.as_str()) else { return true };
        // A page can set neither of these, so here they can be believed from anyone.
        let mut hosts = [header::HOST.as_str(), "x-forwarded-host"].into_iter().filter_map(text);
        hosts.any(|host| address::is_same_site(origin, host))
            || self.policy.origins.iter().any(|it| it == "*" || it.eq_ignore_ascii_case(origin))
    }

    /// An access code is short enough to guess, so past the limit not even the right one is looked at.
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
                Err(self.wrong_secret(address, Refusal::new(ErrorCode::BadToken, "That is not the admin secret.")))
            }
        }
    }

    /// `refusal`, or `rate_limited` after too many. A right token always works, so no neighbour can lock its owner out.
    pub(crate) fn wrong_secret(&self, address: Address, refusal: Refusal) -> Refusal {
        self.spend(Limit::AddressWrongSecrets, address).map_or_else(Refusal::from, |()| refusal)
    }
}

/// By their hashes, so that the time taken tells nothing about either.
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
