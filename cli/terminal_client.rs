//! Starts the terminal client of `oxo-terminal`, for `play`, `replay` and `tournament`.

use std::io::{IsTerminal, stdin, stdout};

use anyhow::Result;
use oxo_engine::Level;
use oxo_host::OfflineServer;
use oxo_protocol::ComputerLevel;
use oxo_terminal::Options;

use crate::{signals, user_folders};

/// Returns the client's default options and the offline server, both set to use the user's folders. The server is not
/// started until a client needs it.
pub(crate) fn prepare() -> Result<(Options, OfflineServer)> {
    let levels = Level::all().map(|level| ComputerLevel::new(level.to_string(), level.title().into()));
    let options = Options::new(user_folders::config()?, levels.collect());
    Ok((options, OfflineServer::new(user_folders::data()?.join("offline.db"))))
}

/// Runs the client until the user quits, and then stops the offline server. The client is full-screen unless `plain` is
/// set or the terminal cannot support that.
pub(crate) async fn run_client(options: Options, offline: OfflineServer, plain: bool) -> Result<()> {
    let stop = signals::shutdown(true)?;
    // Standard input may be a pipe that carried the record. The full-screen client then reads keys from the terminal
    // device.
    let has_keyboard = stdin().is_terminal() || options.record.is_some();
    let has_screen = has_keyboard && stdout().is_terminal() && std::env::var("TERM").as_deref() != Ok("dumb");
    let result = if has_screen && !plain {
        oxo_terminal::run_full_screen(options, offline.clone(), stop).await
    } else {
        oxo_terminal::run_line_client(options, offline.clone(), stop).await
    };
    offline.stop().await;
    Ok(result?)
}
