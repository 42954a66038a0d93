//! Frontend.

use oxo_protocol::State;

use super::action::Action;
use super::menu_page::MenuPage;
use crate::connection::Session;
use crate::error::Halt;
use crate::game::CurrentRoom;

pub(crate) trait Frontend {
    /// Shows `sheet` and waits for the user. Safe to cancel, and is called anew whenever the sheet may have changed.
    async fn choose(&mut self, page: MenuPage) -> Result<Action, Halt>;
    /// `None` if the user backs out. An empty answer stands for `usual`.
    async fn ask(&mut self, question: &str, default: &str) -> Result<Option<String>, Halt>;
    fn notify(&mut self, message: String);
    /// What to say if the program ends now.
    fn set_exit_message(&mut self, message: Option<String>);
    /// Safe to cancel.
    async fn play(&mut self, session: Session, room: CurrentRoom) -> Result<(), Halt>;
    async fn replay(&mut self, session: Session, state: State) -> Result<(), Halt>;
}
