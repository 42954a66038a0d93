//! The full-screen client.
//!
//! Each screen is a [`View`](view::View): plain data that draws itself and takes input, with no I/O. `flow` leads
//! from one to the next, and `ui` owns the terminal.

mod board;
mod flow;
mod form;
mod front;
mod game;
mod panel;
mod picker;
mod replay;
mod setup;
mod sheet;
mod stay;
#[cfg(test)]
mod tests;
mod ui;
mod view;

use oxo_client::Locate;

use crate::desk::Desk;
use crate::error::Halt;
use crate::{Error, Options};
use flow::Flow;
use ui::Ui;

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
