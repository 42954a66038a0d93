//! The interface through which the lobby uses either client.

use oxo_protocol::State;

use super::action::Action;
use super::menu_page::MenuPage;
use crate::connection::Session;
use crate::error::Halt;
use crate::game::{CurrentRoom, PuzzleAttempt, PuzzleCommand};

/// The input and output that the lobby needs from a client.
pub(crate) trait Frontend {
    /// Shows `page` and waits for the user to choose an action. It must be cancel-safe, because each update from the
    /// server cancels it and calls it again with a freshly rendered page.
    async fn choose(&mut self, page: MenuPage) -> Result<Action, Halt>;
    /// Asks for a line of text. An empty answer means `default`, and `None` means that the user cancelled.
    async fn ask(&mut self, question: &str, default: &str) -> Result<Option<String>, Halt>;
    /// Asks for a password, which is not shown. `None` means that the user cancelled, or typed nothing.
    async fn ask_secret(&mut self, question: &str) -> Result<Option<String>, Halt>;
    /// Shows a puzzle, and waits for the user's next command. It must be cancel-safe, as `choose` is.
    async fn attempt_puzzle(&mut self, attempt: &PuzzleAttempt) -> Result<PuzzleCommand, Halt>;
    /// Lets the user study the last position of `state` with the engine.
    async fn analyse(&mut self, session: Session, state: State) -> Result<(), Halt>;
    /// Shows a message without waiting for the user.
    fn notify(&mut self, message: String);
    /// Rings the bell, unless the user has switched it off.
    fn ring_bell(&mut self);
    /// Whether the terminal has the user's attention, as far as the client can tell.
    fn has_focus(&self) -> bool;
    /// Sets the message to print if the program exits now.
    fn set_exit_message(&mut self, message: Option<String>);
    /// Shows a room until the user leaves it. It must be cancel-safe, because a tournament's next game interrupts it
    /// once the user is no longer playing there.
    async fn play(&mut self, session: Session, room: CurrentRoom) -> Result<(), Halt>;
    /// Shows the moves of a finished game. It must be cancel-safe too.
    async fn replay(&mut self, session: Session, state: State) -> Result<(), Halt>;
}
