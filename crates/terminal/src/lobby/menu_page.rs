//! A page of the lobby as rows of text, in a form that either client can show.

use unicode_width::UnicodeWidthStr;

use super::action::Action;

/// A title and a list of rows, some of which can be chosen.
#[derive(Clone, PartialEq, Default, Debug)]
pub(crate) struct MenuPage {
    pub title: String,
    /// The line client prints the page again, without being asked, when this or the title changes.
    pub reprint_key: String,
    /// Whether the line client keeps running after its input ends, because a match or a result is still to come.
    pub waits_after_eof: bool,
    pub rows: Vec<Row>,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Row {
    pub text: String,
    pub kind: RowKind,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum RowKind {
    Heading,
    Text,
    /// A row that can be chosen. In the line client, the user types its number or its `keyword`.
    Choice {
        action: Action,
        keyword: Option<String>,
    },
}

impl MenuPage {
    pub(crate) fn titled(title: impl ToString) -> Self {
        Self { title: title.to_string(), ..Self::default() }
    }

    /// The action of each row that can be chosen, with the row's index.
    pub(crate) fn choices(&self) -> impl Iterator<Item = (usize, &Action)> {
        self.rows.iter().enumerate().filter_map(|(index, row)| match &row.kind {
            RowKind::Choice { action, .. } => Some((index, action)),
            _ => None,
        })
    }

    /// Finds the action with this keyword, ignoring case. A player's name matches without its tag if only one row has
    /// that name.
    pub(crate) fn by_keyword(&self, typed: &str) -> Option<&Action> {
        let typed = typed.to_lowercase();
        let matching = |is_match: &dyn Fn(&str) -> bool| -> Vec<_> {
            let rows = self.rows.iter().filter_map(|row| match &row.kind {
                RowKind::Choice { action, keyword: Some(keyword) } if is_match(&keyword.to_lowercase()) => Some(action),
                _ => None,
            });
            rows.collect()
        };
        let untagged = matching(&|keyword| keyword.rsplit_once('#').is_some_and(|(name, _)| name == typed));
        matching(&|keyword| keyword == typed).first().or(untagged.first().filter(|_| untagged.len() == 1)).copied()
    }

    pub(crate) fn heading(&mut self, text: impl ToString) {
        if !self.rows.is_empty() {
            self.text("");
        }
        self.rows.push(Row { text: text.to_string(), kind: RowKind::Heading });
    }

    pub(crate) fn text(&mut self, text: impl ToString) {
        self.rows.push(Row { text: text.to_string(), kind: RowKind::Text });
    }

    pub(crate) fn choice(&mut self, text: impl ToString, action: Action) {
        self.rows.push(Row { text: text.to_string(), kind: RowKind::Choice { action, keyword: None } });
    }

    pub(crate) fn keyword_choice(&mut self, keyword: impl ToString, text: impl ToString, action: Action) {
        self.rows
            .push(Row { text: text.to_string(), kind: RowKind::Choice { action, keyword: Some(keyword.to_string()) } });
    }
}

/// Pads `text` with spaces to `width` terminal columns. `format!` counts characters, which misaligns wide ones.
pub(crate) fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
