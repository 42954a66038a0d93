//! Starting the terminal clients.

use std::io::{IsTerminal, stdin, stdout};

use anyhow::Result;
use oxo_engine::Level;
use oxo_host::OfflineServer;
use oxo_terminal::Options;

use crate::{signals, user_folders};

/// The user's own folders, and the way to their offline games.
pub(crate) fn prepare() -> Result<(Options, OfflineServer)> {
    let options = Options::new(user_folders::config()?, Level::ALL.iter().map(Level::to_string).collect());
    Ok((options, OfflineServer::new(user_folders::data()?.join("offline.db"))))
}

pub(crate) async fn run_client(options: Options, offline: OfflineServer, plain: bool) -> Result<()> {
    let stop = signals::shutdown(true)?;
    // A record may have come down a pipe. Keys are then read from the terminal itself.
    let has_keyboard = stdin().is_terminal() || options.record.is_some();
    let has_screen = has_keyboard && stdout().is_terminal() && std::env::var("TERM").as_deref() != Ok("dumb");
    let result = if has_screen && !plain {
        oxo_terminal::run_full_screen(options, offline.clone(), stop).await
    } else {
        oxo_terminal::run_plain(options, offline.clone(), stop).await
    };
    offline.stop().await;
    Ok(result?)
}
