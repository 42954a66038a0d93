//! Parses a PostgreSQL connection URL the way libpq does, and displays it without its credentials.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use postgres::config::{Host, SslMode};

use crate::common::tls_roots::TlsRoots;

/// A connection URL such as `postgres://user:password@host/database?sslmode=verify-full`. Its `Display` and `Debug`
/// output never include credentials.
#[derive(Clone)]
pub struct PostgresUrl {
    pub(super) config: Box<postgres::Config>,
    pub(super) tls_roots: TlsRoots,
}

/// The error for a URL that cannot be parsed. It does not quote the URL, which may contain a password.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadUrl(pub(crate) String);

const OPTIONS: &str = "user password dbname options application_name sslmode sslnegotiation sslrootcert host hostaddr \
    port connect_timeout tcp_user_timeout keepalives keepalives_idle keepalives_interval keepalives_retries \
    target_session_attrs channel_binding load_balance_hosts";

impl FromStr for PostgresUrl {
    type Err = BadUrl;

    /// If the URL has no password, the one in the environment variable `PGPASSWORD` is used.
    fn from_str(text: &str) -> Result<Self, BadUrl> {
        let bad = |why: &str| BadUrl(format!("PostgreSQL's address {why}"));
        let (credentials, rest) = text.trim().split_at(text.trim().find('@').unwrap_or_default());
        // An `@` inside an option's value would make the rest of that value parse as the host.
        let is_in_option =
            credentials.split(['?', '&']).skip(1).filter_map(|it| it.split_once('=')).any(|it| is_known(it.0));
        if is_in_option || rest.matches('@').count() > 1 {
            return Err(bad("has an @ that is not before the host; in a password or an option, write it as %40"));
        }
        let (host_and_path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (mut options, mut verifies, mut root) = (Vec::new(), false, None);
        for option in query.split('&').filter(|option| !option.is_empty()) {
            // The `postgres` crate does not know the options about certificates, so they are handled here.
            match option.split_once('=').unwrap_or((option, "")) {
                ("sslmode", "verify-ca" | "verify-full") | ("sslrootcert", "system") => verifies = true,
                ("sslmode", "allow") => options.push("sslmode=prefer"),
                ("sslrootcert", path) => root = Some(PathBuf::from(&*percent_decode_str(path).decode_utf8_lossy())),
                (name, _) if is_known(name) => options.push(option),
                _ => {
                    return Err(bad(&format!(
                        "has an unknown option; these are known: {}",
                        OPTIONS.replace(' ', ", ")
                    )));
                }
            }
        }
        let expected = || bad("is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE?sslmode=verify-full");
        let url = format!("{credentials}{host_and_path}?{}", options.join("&"));
        let mut config: postgres::Config = url.trim_end_matches('?').parse().map_err(|_| expected())?;
        if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
            return Err(bad("names no host; for a local socket, add ?host=/var/run/postgresql"));
        }
        if verifies || root.is_some() {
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
        let tls_roots = root.map(TlsRoots::File).unwrap_or(if verifies { TlsRoots::System } else { TlsRoots::Anyone });
        Ok(Self { config: Box::new(config), tls_roots })
    }
}

fn is_known(option: &str) -> bool {
    OPTIONS.split(' ').any(|known| known == option)
}

/// Sets short timeouts and keepalives. By default a connection would wait minutes for a dead host, or forever.
fn set_network_timeouts(config: &mut postgres::Config) {
    const TIMEOUT: Duration = Duration::from_secs(5);
    config.connect_timeout(*config.get_connect_timeout().unwrap_or(&TIMEOUT));
    config.tcp_user_timeout(*config.get_tcp_user_timeout().unwrap_or(&TIMEOUT));
    config.keepalives_idle(config.get_keepalives_idle().min(TIMEOUT));
    config.keepalives_interval(config.get_keepalives_interval().unwrap_or(Duration::from_secs(1)));
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host = match self.config.get_hosts().first() {
            Some(Host::Tcp(name)) => name.clone(),
            #[cfg(unix)]
            Some(Host::Unix(folder)) => folder.display().to_string(),
            None => self.config.get_hostaddrs()[0].to_string(),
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
        let tls_roots = |query| format!("postgres://db/games?{query}").parse::<PostgresUrl>().unwrap().tls_roots;
        assert_eq!(tls_roots("sslmode=require"), TlsRoots::Anyone);
        assert_eq!(tls_roots("sslmode=verify-full"), TlsRoots::System);
        assert_eq!(tls_roots("sslmode=require&sslrootcert=my%20ca.pem"), TlsRoots::File("my ca.pem".into()));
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
