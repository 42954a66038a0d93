//! The keys, clicks and pastes that screens handle, and the editing of a text field.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Position;
use unicode_segmentation::UnicodeSegmentation;

/// One input from the user.
#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Input {
    Key(KeyCode),
    /// Ctrl-U, which clears a text field.
    ClearLine,
    Click(Position),
    Paste(String),
    /// An event with no meaning to a screen, such as a resize. It only causes a redraw.
    Redraw,
}

impl From<KeyEvent> for Input {
    fn from(key: KeyEvent) -> Self {
        // AltGr, which types symbols, arrives on Windows as Ctrl and Alt together.
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
        match key.code {
            KeyCode::Char('u') if is_control => Self::ClearLine,
            KeyCode::Char('h') if is_control => Self::Key(KeyCode::Backspace),
            KeyCode::Char(_) if is_control => Self::Redraw,
            code => Self::Key(code),
        }
    }
}

impl Input {
    /// The pressed key, with h, j, k and l mapped to the arrows, q to Esc and Space to Enter. Use it outside text
    /// fields.
    pub(crate) fn as_navigation_key(&self) -> Option<KeyCode> {
        let Self::Key(code) = *self else { return None };
        Some(match code {
            KeyCode::Char('h') => KeyCode::Left,
            KeyCode::Char('j') => KeyCode::Down,
            KeyCode::Char('k') => KeyCode::Up,
            KeyCode::Char('l') => KeyCode::Right,
            KeyCode::Char('q') => KeyCode::Esc,
            KeyCode::Char(' ') => KeyCode::Enter,
            code => code,
        })
    }

    /// Applies this input to the contents of a text field.
    pub(crate) fn edit(&self, text: &mut String) {
        match self {
            Self::Key(KeyCode::Char(typed)) => text.push(*typed),
            Self::Key(KeyCode::Backspace) => {
                text.truncate(text.grapheme_indices(true).next_back().map_or(0, |it| it.0))
            }
            Self::Paste(pasted) => {
                let pasted = pasted.replace(is_direction_mark, "").trim().replace(char::is_whitespace, " ");
                text.extend(pasted.chars().take(1000))
            }
            Self::ClearLine => text.clear(),
            _ => return,
        }
        *text = oxo_protocol::printable(text);
    }
}

/// Whether `c` is one of the invisible bidirectional controls that programs put around copied text.
fn is_direction_mark(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202D}' | '\u{2066}'..='\u{2069}')
}
