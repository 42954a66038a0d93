//! Shows how a game is played, in place of its board.

use crossterm::event::KeyCode;
use oxo_protocol::{HasRuleset, State};
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::Paragraph;

use crate::diagram::how_to_play;

/// The key that shows the rules. It is no letter, because those name the columns.
pub(crate) const KEY: KeyCode = KeyCode::Tab;
pub(crate) const KEY_HINT: (&str, &str) = ("Tab", "rules");
pub(crate) const CLOSE_HINT: (&str, &str) = ("any key", "back to the board");

pub(crate) fn draw(frame: &mut Frame<'_>, body: Rect, state: &State) {
    let lines = state.ruleset().map_or_else(|unknown| vec![unknown.to_string()], |ruleset| how_to_play(&ruleset));
    let margin = Margin::new(1, (lines.len() + 2 <= body.height.into()).into());
    frame.render_widget(Paragraph::new(lines.join("\n")), body.inner(margin));
}
