//! The line client (`--plain`), for pipes and screen readers. It uses no cursor movement and no colour.
//!
//! `main_menu` is the outer loop. It leads to `new_game`, `game`, `game_list` and `replay`, and through `frontend` to
//! the lobby. All input and output goes through `console`.

mod board;
mod console;
mod echo;
mod frontend;
mod game;
mod game_list;
mod game_settings;
mod main_menu;
mod menu_text;
mod new_game;
mod puzzle;
mod replay;

use oxo_client::Locate;

use crate::connection::Connector;
use crate::error::{Error, Halt};
use crate::options::Options;
use console::Console;

/// Runs the line client until the user quits, the input ends or `stop` completes. `offline` finds the server for
/// offline play.
pub async fn run(options: Options, offline: impl Locate + Clone, stop: impl Future<Output = ()>) -> Result<(), Error> {
    let mut console = Console::open(options.bell);
    let mut connector = Connector::new(options, offline, console.notifier.clone());
    let halt = tokio::select! {
        halt = main_menu::run(&mut connector, &mut console) => halt,
        () = stop => Halt::Quit,
    };
    console.print_exit_message();
    halt.into_result().and(connector.pause_timed_game().await)
}
