//! The full-screen client.
//!
//! Each screen is a [`View`](view::View): plain data that draws itself and takes input, with no I/O. `flow` leads
//! from one to the next, and `ui` owns the terminal.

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

use crate::connection::Connector;
use crate::error::{Error, Halt};
use crate::options::Options;
use app::App;
use terminal::Terminal;

/// Runs the full-screen client until the user leaves or `stop` comes. `offline` finds the offline server.
pub async fn run(options: Options, offline: impl Locate + Clone, stop: impl Future<Output = ()>) -> Result<(), Error> {
    let mut app = App {
        connector: Connector::new(options, offline),
        terminal: Terminal::open().map_err(Error::Terminal)?,
        exit_message: None,
    };
    let halt = tokio::select! {
        Err(halt) = app.run() => halt,
        () = stop => Halt::Quit,
    };
    app.terminal.close(app.exit_message.as_deref());
    halt.into_result().and(app.connector.pause_timed_game().await)
}
