//! Parses a PostgreSQL connection URL the way libpq does, and displays it without its credentials.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};

use super::postgres_tls::Verification;
use crate::common::tls_roots::TlsRoots;

/// A connection URL such as `postgres://user:password@host/database?sslmode=verify-full`. Its `Display` and `Debug`
/// output never include credentials.
#[derive(Clone)]
pub struct PostgresUrl {
    pub(super) config: Box<Config>,
    pub(super) verification: Verification,
}

/// The error for a URL that cannot be parsed. It does not quote the URL, which may contain a password.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadUrl(pub(crate) String);

const OPTIONS: &str = "user password dbname options application_name sslmode sslnegotiation sslrootcert host hostaddr \
    port connect_timeout tcp_user_timeout keepalives keepalives_idle keepalives_interval keepalives_count \
    keepalives_retries target_session_attrs channel_binding load_balance_hosts";
/// The other options of libpq. Only these are named in an error, as an unknown word may be a part of a password.
const UNSUPPORTED: &str = "passfile service require_auth client_encoding replication gssencmode requiressl sslcert sslkey \
    sslpassword sslcertmode sslcrl sslcrldir sslsni requirepeer ssl_min_protocol_version ssl_max_protocol_version \
    krbsrvname gsslib gssdelegation";

impl FromStr for PostgresUrl {
    type Err = BadUrl;

    /// If the URL has no password, the one in the environment variable `PGPASSWORD` is used.
    fn from_str(text: &str) -> Result<Self, BadUrl> {
        let bad = |why: &str| BadUrl(format!("PostgreSQL's address {why}"));
        let (credentials, rest) = text.trim().split_at(text.trim().find('@').unwrap_or_default());
        // An `@` inside an option's value would make the rest of that value parse as the host.
        let is_in_option =
            credentials.split(['?', '&']).skip(1).filter_map(|it| it.split_once('=')).any(|it| is_in(OPTIONS, it.0));
        if is_in_option || rest.matches('@').count() > 1 {
            return Err(bad("has an @ that is not before the host; in a password or an option, write it as %40"));
        }
        let (host_and_path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (mut options, mut mode, mut roots) = (Vec::new(), "", None);
        for option in query.split('&').filter(|option| !option.is_empty()) {
            // The library does not know the options about certificates, and spells some others differently.
            match option.split_once('=').unwrap_or((option, "")) {
                ("sslmode", value @ ("verify-ca" | "verify-full")) => mode = value,
                ("sslmode", "allow") => options.push("sslmode=prefer".into()),
                ("sslrootcert", "system") => roots = Some(TlsRoots::System),
                ("sslrootcert", path) => {
                    roots = Some(TlsRoots::File(PathBuf::from(&*percent_decode_str(path).decode_utf8_lossy())))
                }
                ("target_session_attrs", "primary") => options.push("target_session_attrs=read-write".into()),
                ("target_session_attrs", "standby") => options.push("target_session_attrs=read-only".into()),
                ("keepalives_count", count) => options.push(format!("keepalives_retries={count}")),
                // These ask for what is done anyway.
                ("target_session_attrs", "prefer-standby")
                | ("gssencmode", "disable" | "prefer")
                | ("client_encoding", "UTF8" | "utf8" | "auto")
                | ("sslsni", "1")
                | ("fallback_application_name" | "sslcompression", _) => {}
                (name, _) if is_in(UNSUPPORTED, name) => {
                    return Err(bad(&format!("has {name}, which oxo does not support")));
                }
                (name, _) if !is_in(OPTIONS, name) => {
                    return Err(bad(&format!(
                        "has an unknown option; these are known: {}",
                        OPTIONS.replace(' ', ", ")
                    )));
                }
                (name, _) if format!("postgres://?{option}").parse::<Config>().is_err() => {
                    return Err(bad(&format!("has a value for {name} that is not valid")));
                }
                _ => options.push(option.to_owned()),
            }
        }
        let expected = || bad("is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE?sslmode=verify-full");
        let url = format!("{credentials}{host_and_path}?{}", options.join("&"));
        let mut config: Config = url.trim_end_matches('?').parse().map_err(|_| expected())?;
        if config.get_hosts().is_empty() {
            // TLS needs a name for the server.
            config.get_hostaddrs().to_vec().iter().for_each(|address| _ = config.host(address.to_string()));
        }
        let (hosts, addresses) = (config.get_hosts().len(), config.get_hostaddrs().len());
        if hosts == 0 || addresses == 0 && config.get_hosts().contains(&Host::Tcp(String::new())) {
            return Err(bad("names no host; for a local socket, add ?host=/var/run/postgresql"));
        } else if ![0, hosts].contains(&addresses) || ![0, 1, hosts].contains(&config.get_ports().len()) {
            return Err(bad("has a hostaddr or a port for only some of its hosts"));
        }
        let verification = match (mode, roots) {
            ("", None) => Verification::None,
            (_, Some(TlsRoots::System)) => Verification::Full(TlsRoots::System),
            ("verify-full", roots) => Verification::Full(roots.unwrap_or(TlsRoots::System)),
            (_, Some(roots)) => Verification::Authority(roots),
            // Anybody can get a certificate that a public authority has signed, so the host is checked too.
            (_, None) => Verification::Full(TlsRoots::System),
        };
        if verification != Verification::None {
            if config.get_ssl_mode() == SslMode::Disable {
                return Err(bad("asks for a certificate to be checked, and has sslmode=disable"));
            }
            // Otherwise a man in the middle could decline TLS, and never be asked for a certificate.
            config.ssl_mode(SslMode::Require);
        }
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        set_network_timeouts(&mut config);
        Ok(Self { config: Box::new(config), verification })
    }
}

fn is_in(options: &str, name: &str) -> bool {
    options.split(' ').any(|it| it == name)
}

/// Sets short timeouts and keepalives. By default a connection would wait minutes for a dead host, or forever.
fn set_network_timeouts(config: &mut Config) {
    const TIMEOUT: Duration = Duration::from_secs(5);
    config.connect_timeout(*config.get_connect_timeout().unwrap_or(&TIMEOUT));
    config.tcp_user_timeout(*config.get_tcp_user_timeout().unwrap_or(&TIMEOUT));
    config.keepalives_idle(config.get_keepalives_idle().min(TIMEOUT));
    config.keepalives_interval(config.get_keepalives_interval().unwrap_or(Duration::from_secs(1)));
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host = match &self.config.get_hosts()[0] {
            Host::Tcp(name) => name.clone(),
            #[cfg(unix)]
            Host::Unix(folder) => folder.display().to_string(),
        };
        let port = self.config.get_ports().first().unwrap_or(&5432);
        write!(f, "postgres://{host}:{port}/{}", self.config.get_dbname().unwrap_or_default())
    }
}

impl fmt::Debug for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_password_is_shown_however_it_is_written() {
        for text in [
            "postgres://oxo:hush@db/games",
            "postgresql://oxo:hush/hush?hush=hush@db:5432/games?sslmode=verify-full",
            "postgres://db/games?password=hush",
            "postgres://oxo:hush@hush@db/games",
            "postgres://oxo:hush@db:port/games",
            "postgres://db/games?password=hush&hush",
            "postgres://oxo:hush/games",
            "postgres://db/games?password=a@hush",
            "postgres://db/games?user=me@server&password=hush",
        ] {
            let shown =
                text.parse::<PostgresUrl>().map_or_else(|error| error.to_string(), |url| format!("{url} {url:?}"));
            assert!(!shown.contains("hush"), "{shown}");
        }
    }

    #[test]
    fn a_certificate_is_checked_when_libpq_would_check_it() {
        let check = |query| format!("postgres://db/games?{query}").parse::<PostgresUrl>().unwrap().verification;
        let file = || TlsRoots::File("my ca.pem".into());
        assert_eq!(check("sslmode=require"), Verification::None);
        assert_eq!(check("sslmode=verify-full"), Verification::Full(TlsRoots::System));
        assert_eq!(check("sslrootcert=my%20ca.pem&sslmode=verify-full"), Verification::Full(file()));
        assert_eq!(check("sslmode=require&sslrootcert=my%20ca.pem"), Verification::Authority(file()));
    }

    #[test]
    fn an_option_of_libpq_is_taken_or_refused_by_name() {
        let parse = |query| format!("postgres://db/games?{query}").parse::<PostgresUrl>();
        let config = parse("target_session_attrs=primary&keepalives_count=7&gssencmode=disable").unwrap().config;
        assert_eq!(config.get_target_session_attrs(), tokio_postgres::config::TargetSessionAttrs::ReadWrite);
        assert_eq!(config.get_keepalives_retries(), Some(7));
        for query in ["sslcert=me.pem", "gssencmode=require", "sslmode=always", "hostaddr=127.0.0.1,127.0.0.2"] {
            assert!(parse(query).unwrap_err().0.contains(query.split_once('=').unwrap().0), "{query}");
        }
    }

    #[test]
    fn naming_a_certificate_authority_makes_tls_required() {
        let mode =
            |query| format!("postgres://db/games?{query}").parse().map(|url: PostgresUrl| url.config.get_ssl_mode());
        for query in ["sslmode=verify-full", "sslrootcert=system", "sslrootcert=ca.pem&sslmode=prefer"] {
            assert_eq!(mode(query).unwrap(), SslMode::Require, "{query}");
        }
        assert!(mode("sslrootcert=system&sslmode=disable").is_err());
    }
}
