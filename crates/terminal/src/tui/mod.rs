//! The full-screen client, built on ratatui.
//!
//! Each screen is a [`View`](view::View): plain data that draws itself and handles input with no I/O, so it can be
//! tested with snapshots. `screens` has the views, and `widgets` the parts that they share. `app` navigates between
//! them, `event_loop` connects the game and replay screens to the server, `frontend` shows the lobby, and `terminal`
//! does the terminal's I/O.

mod app;
mod event_loop;
mod frontend;
mod input;
mod palette;
mod screens;
mod terminal;
#[cfg(test)]
mod tests;
mod view;
mod widgets;

use oxo_client::Locate;

use crate::connection::{Connector, Notifier};
use crate::error::{Error, Halt};
use crate::options::Options;
use app::App;
use terminal::Terminal;

/// Runs the full-screen client until the user quits or `stop` completes. `offline` finds the server for offline play.
pub async fn run(options: Options, offline: impl Locate + Clone, stop: impl Future<Output = ()>) -> Result<(), Error> {
    let (notifier, notifications) = Notifier::channel();
    let mut app = App {
        terminal: Terminal::open(notifications, options.bell).map_err(Error::Terminal)?,
        connector: Connector::new(options, offline, notifier),
        exit_message: None,
    };
    let halt = tokio::select! {
        Err(halt) = app.run() => halt,
        () = stop => Halt::Quit,
    };
    app.terminal.close(app.exit_message.as_deref());
    halt.into_result().and(app.connector.pause_timed_game().await)
}
