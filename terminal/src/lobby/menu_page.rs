//! A page as lines, some of which can be chosen.

use unicode_width::UnicodeWidthStr;

use super::action::Action;

#[derive(Clone, PartialEq, Default, Debug)]
pub(crate) struct Sheet {
    pub title: String,
    /// When this changes, the sheet is worth printing again unasked.
    pub stage: String,
    /// Whether something is still to come that a script would wait for.
    pub outlasts_input: bool,
    pub rows: Vec<Row>,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Row {
    pub text: String,
    pub role: Role,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Role {
    Heading,
    Text,
    /// In lines, `word` chooses it as well as its number does.
    Choice {
        action: Action,
        word: Option<String>,
    },
}

impl Sheet {
    pub(crate) fn titled(title: impl ToString) -> Self {
        Self { title: title.to_string(), ..Self::default() }
    }

    /// Each with its row's index.
    pub(crate) fn choices(&self) -> impl Iterator<Item = (usize, &Action)> {
        self.rows.iter().enumerate().filter_map(|(index, row)| match &row.role {
            Role::Choice { action, .. } => Some((index, action)),
            _ => None,
        })
    }

    /// A player's name will do without its tag, if no other row has it.
    pub(crate) fn by_word(&self, typed: &str) -> Option<&Action> {
        let typed = typed.to_lowercase();
        let named = |is_it: &dyn Fn(&str) -> bool| -> Vec<_> {
            let rows = self.rows.iter().filter_map(|row| match &row.role {
                Role::Choice { action, word: Some(word) } if is_it(&word.to_lowercase()) => Some(action),
                _ => None,
            });
            rows.collect()
        };
        let untagged = named(&|word| word.rsplit_once('#').is_some_and(|(name, _)| name == typed));
        named(&|word| word == typed).first().or(untagged.first().filter(|_| untagged.len() == 1)).copied()
    }

    pub(crate) fn heading(&mut self, text: impl ToString) {
        if !self.rows.is_empty() {
            self.text("");
        }
        self.rows.push(Row { text: text.to_string(), role: Role::Heading });
    }

    pub(crate) fn text(&mut self, text: impl ToString) {
        self.rows.push(Row { text: text.to_string(), role: Role::Text });
    }

    pub(crate) fn item(&mut self, text: impl ToString, action: Action) {
        self.rows.push(Row { text: text.to_string(), role: Role::Choice { action, word: None } });
    }

    pub(crate) fn command(&mut self, word: impl ToString, text: impl ToString, action: Action) {
        self.rows.push(Row { text: text.to_string(), role: Role::Choice { action, word: Some(word.to_string()) } });
    }
}

/// By columns on the screen, which `format!` does not count.
pub(crate) fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
