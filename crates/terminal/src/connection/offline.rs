//! Connects to the offline server, which may be running inside another terminal's `oxo play`.

use std::time::{Duration, Instant};

use oxo_client::{Connection, Error, Locate, Login, ServerUrl};

/// How long to keep trying a server that drops connections. A process that is exiting holds the database a little
/// longer than it serves, and after that this process can take over.
const TAKEOVER_WAIT: Duration = Duration::from_secs(5);
const RETRY_INTERVAL: Duration = Duration::from_millis(50);

pub(super) async fn connect(offline: impl Locate + Clone, login: &Login) -> Result<Connection, Error> {
    let deadline = Instant::now() + TAKEOVER_WAIT;
    loop {
        match Connection::open(offline.clone(), login).await {
            // An error that names an address comes from a server that was found, but did not answer.
            Err(Error::Unreachable { server, .. }) if server.parse::<ServerUrl>().is_ok() => {}
            outcome => return outcome,
        }
        if Instant::now() >= deadline {
            return Err(Error::Unreachable {
                server: "your offline games".into(),
                cause: "another oxo play holds them and does not answer; if it is suspended, resume or close it".into(),
            });
        }
        tokio::time::sleep(RETRY_INTERVAL).await;
    }
}
