//! `oxo serve`: turns the flags into a server's configuration, sets up logging, and runs the server until a signal
//! stops it.

use std::io::IsTerminal;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use clap::builder::BoolishValueParser;
use ipnet::IpNet;
use oxo_host::Host;
use oxo_server::{CLAIM_AFTER, Config, Database, LimitSetting, Limits, Policy, TlsFiles};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::error::usage_error;
use crate::flags::access_code::AccessCodeFlag;
use crate::flags::database::{DatabaseFlag, SyncMode};
use crate::flags::duration;
use crate::{listen_address, output, signals};

/// The shortest admin secret allowed. A secret this long cannot be guessed by brute force, so no rate limit ever has to
/// refuse the correct one.
const MIN_SECRET_CHARS: usize = 16;

/// Run the server
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Where to listen. Port 0 picks a free one; 0.0.0.0:8080 lets other machines in
    #[arg(long, env = "OXO_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    #[arg(value_parser = listen_address::parse_listen_address)]
    listen: SocketAddr,
    #[command(flatten)]
    database: DatabaseFlag,
    /// A standby of the PostgreSQL database, from which public lists and profiles are read: postgres://…
    #[arg(long, env = "OXO_REPLICA", value_name = "URL", hide_env_values = true)]
    replica: Option<String>,
    /// Makes one service of all servers on the same PostgreSQL database: nats://USER:PASSWORD@HOST:4222, or tls://…
    #[arg(long, env = "OXO_NATS", value_name = "URL", hide_env_values = true)]
    nats: Option<String>,
    /// What an acknowledged move survives
    #[arg(long, env = "OXO_SYNC", value_name = "MODE", default_value = "full", ignore_case = true)]
    sync: SyncMode,
    /// How long the player to move must have been gone before the others may claim the game
    #[arg(long, env = "OXO_CLAIM_AFTER", value_name = "TIME", default_value = duration::format(CLAIM_AFTER))]
    #[arg(value_parser = duration::parse)]
    claim_after: Duration,
    /// How much to log: error, warn, info, debug, or a filter such as oxo_server=debug
    #[arg(long, env = "OXO_LOG", value_name = "FILTER", default_value = "info", value_parser = parse_log_filter)]
    log: Targets,
    /// How to write the log
    #[arg(long, env = "OXO_LOG_FORMAT", value_name = "FORMAT", default_value = "text", ignore_case = true)]
    log_format: LogFormat,
    /// Serve https with this certificate chain, in PEM
    #[arg(long, env = "OXO_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, env = "OXO_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    #[command(flatten)]
    admission: AdmissionFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Who is let in")]
struct AdmissionFlags {
    #[command(flatten)]
    access: AccessCodeFlag,
    /// Lets `oxo admin` give orders. Other users can see a flag, so prefer the environment
    #[arg(long, env = "OXO_ADMIN_SECRET", value_name = "SECRET", hide_env_values = true)]
    admin_secret: Option<String>,
    /// A proxy whose X-Forwarded-For is believed: an address, or a range such as 10.0.0.0/8
    #[arg(long, env = "OXO_TRUST_PROXY", value_name = "ADDR", value_delimiter = ',', value_parser = parse_proxy)]
    trust_proxy: Vec<IpNet>,
    /// Another site whose pages may connect, such as https://example.org, or * for all
    #[arg(long, env = "OXO_ORIGIN", value_name = "URL", value_delimiter = ',', value_parser = parse_origin)]
    origin: Vec<String>,
    /// Changes one limit, as in chat-per-player=5/10s. --help lists them
    #[arg(long, env = "OXO_LIMIT", value_name = "NAME=VALUE", value_delimiter = ',', long_help = limits_help())]
    limit: Vec<LimitSetting>,
    /// off lifts the limits for each socket, player and address, as for a load test
    #[arg(long, env = "OXO_RATE_LIMITS", value_name = "on|off", default_value = "on", hide_possible_values = true)]
    #[arg(action = clap::ArgAction::Set, value_parser = BoolishValueParser::new())]
    rate_limits: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    /// One object on each line
    Json,
}

pub(super) async fn run(arguments: Arguments) -> Result<()> {
    init_logging(arguments.log, arguments.log_format);
    let database = arguments.database.resolve()?;
    let mut config = Config::new(arguments.listen, database.clone());
    // The URLs are parsed here, because clap's error message would print a password.
    config.replica = arguments.replica.filter(|url| !url.is_empty()).map(|url| url.parse()).transpose()?;
    config.nats = arguments.nats.filter(|url| !url.is_empty()).map(|url| url.parse()).transpose()?;
    config.claim_after = arguments.claim_after;
    config.durability = arguments.sync.into();
    config.tls = arguments.tls_cert.zip(arguments.tls_key).map(|(certificate, key)| TlsFiles::new(certificate, key));
    config.policy = arguments.admission.policy()?;
    let scheme = if config.tls.is_some() { "https" } else { "http" };
    // SIGHUP stops a server that runs in a terminal, since it means that the terminal has closed. Otherwise, as under
    // `nohup`, it is ignored.
    let mut stop = Box::pin(signals::shutdown(std::io::stderr().is_terminal())?);
    signals::ignore_sighup()?;
    signals::ignore_sigxfsz()?;
    let host = tokio::select! {
        host = Host::start(config) => host?,
        () = &mut stop => return Ok(()),
    };

    match database {
        Database::Sqlite(path) => tracing::info!("games are kept in {}", std::path::absolute(path)?.display()),
        other => tracing::info!("games are kept in {other}"),
    }
    tracing::info!("{}", listen_address::connection_hint(scheme, host.address()));
    output::print_status(format_args!("listening on {scheme}://{}", host.address()));
    host.run(stop).await;
    tracing::info!("stopped");
    Ok(())
}

/// Sends the log to standard error, and logs panics there too.
fn init_logging(filter: Targets, format: LogFormat) {
    // If the log cannot be written, as on a full disk, reporting that on the same stream would fail too.
    let log =
        tracing_subscriber::fmt::layer().log_internal_errors(false).with_writer(std::io::stderr).with_target(false);
    // async-nats is silenced. It logs every connection attempt, and at trace level it logs more than is safe to keep.
    let filtered = tracing_subscriber::registry().with(filter.with_target("async_nats", LevelFilter::OFF));
    let has_colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    match format {
        LogFormat::Text => filtered.with(log.with_ansi(has_colour)).init(),
        LogFormat::Json => filtered.with(log.json().flatten_event(true).with_current_span(false)).init(),
    }
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(cause = panic.payload_as_str(), at = panic.location().map(tracing::field::display), "panic");
    }));
}

impl AdmissionFlags {
    fn policy(self) -> Result<Policy> {
        let secret = self.admin_secret.filter(|secret| !secret.is_empty());
        let is_long = |secret: &String| secret.chars().count() >= MIN_SECRET_CHARS;
        ensure!(
            secret.as_ref().is_none_or(is_long),
            usage_error(format!("the admin secret needs at least {MIN_SECRET_CHARS} characters"))
        );
        let mut policy = Policy::default();
        policy.limits = if self.rate_limits { Limits::default() } else { Limits::lifted() };
        self.limit.into_iter().for_each(|setting| policy.limits.set(setting));
        (policy.proxies, policy.origins) = (self.trust_proxy, self.origin);
        (policy.access_code, policy.admin_secret) = (self.access.code(), secret.map(Into::into));
        Ok(policy)
    }
}

/// Returns the long help of `--limit`, which lists every limit with its default.
fn limits_help() -> String {
    let all = Limits::defaults().map(|(name, default)| format!("\n  {name}={default}"));
    format!("Changes one limit, or switches it off. They are, with their defaults:{}", String::from_iter(all))
}

/// Parses `--log`. `Targets` treats any unknown word as a module name, so a mistyped level would silence the log. Such
/// words are rejected unless they start with `oxo`.
fn parse_log_filter(text: &str) -> Result<Targets, &'static str> {
    let is_valid = |part: &str| part.contains('=') || part.starts_with("oxo") || part.parse::<LevelFilter>().is_ok();
    let parts = Vec::from_iter(text.split(',').map(str::trim));
    let expected = "expected error, warn, info, debug or trace, or a filter such as oxo_server=debug";
    parts.iter().copied().all(is_valid).then(|| parts.join(",").parse().ok()).flatten().ok_or(expected)
}

/// Parses a CIDR range, or a single IP address as a range of one.
fn parse_proxy(text: &str) -> Result<IpNet, &'static str> {
    let found = text.trim().parse().ok().or_else(|| text.trim().parse::<IpAddr>().ok().map(IpNet::from));
    found.ok_or("expected an IP address such as 127.0.0.1, or a range such as 10.0.0.0/8")
}

/// Parses a URL into the form that a browser sends in `Origin`, which has no path and no default port.
fn parse_origin(text: &str) -> Result<String, &'static str> {
    match text.trim().split_once("://") {
        Some((scheme, rest)) => {
            let default_port = if scheme.eq_ignore_ascii_case("https") { ":443" } else { ":80" };
            let site = rest.split(['/', '?', '#']).next().unwrap_or_default();
            Ok(format!("{scheme}://{}", site.strip_suffix(default_port).unwrap_or(site)))
        }
        None if text.trim() == "*" => Ok("*".into()),
        None => Err("expected a site's address, such as https://example.org"),
    }
}
