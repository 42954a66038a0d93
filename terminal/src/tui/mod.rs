//! The full-screen client.
//!
//! Each screen is a [`View`](view::View): plain data that draws itself and takes input, with no I/O. `flow` leads
//! from one to the next, and `ui` owns the terminal.

mod app;
mod event_loop;
mod frontend;
mod screens;
mod terminal;
#[cfg(test)]
mod tests;
mod view;
mod widgets;

use oxo_client::Locate;

use crate::connection::Desk;
use crate::error::{Error, Halt};
use crate::options::Options;
use app::Flow;
use terminal::Ui;

/// Runs the full-screen client until the user leaves or `stop` comes. `offline` finds the offline server.
pub async fn run(options: Options, offline: impl Locate + Clone, stop: impl Future<Output = ()>) -> Result<(), Error> {
    let mut flow = Flow { desk: Desk::new(options, offline), ui: Ui::open().map_err(Error::Terminal)?, parting: None };
    let halt = tokio::select! {
        halt = flow.run() => halt,
        () = stop => Halt::Leave,
    };
    flow.ui.close(flow.parting.as_deref());
    halt.into_result().and(flow.desk.stop_clock().await)
}
