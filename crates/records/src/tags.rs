//! Where a game is in its file, and what RenjuNet's and PlayOK's files say about it apart from its moves.

use std::ops::Range;

use oxo_protocol::EndReason;
use oxo_rules::Variant;

use crate::record::{Player, Record};
use crate::stated_result::StatedResult;

/// One game of a file.
pub(crate) struct Part {
    pub(crate) range: Range<usize>,
    /// What the file says about the game outside `range`.
    pub(crate) tags: Option<Box<Tags>>,
}

#[derive(Default)]
pub(crate) struct Tags {
    /// Black's name and White's.
    pub(crate) names: [String; 2],
    /// As in `1-0`, with Black's points first.
    pub(crate) result: String,
    pub(crate) date: String,
    pub(crate) event: String,
    pub(crate) comment: String,
    pub(crate) is_renju: bool,
}

impl Tags {
    /// Both sites count rows from the bottom, and in their Gomoku only exactly five wins.
    pub(crate) fn apply_to<'a>(&self, record: &mut Record<'a>, span: &'a str) {
        record.rows_from_bottom = true;
        record.players = self.names.iter().map(|name| Player::named(name)).collect();
        let without_cause =
            |it: StatedResult| StatedResult { reason: it.reason.filter(|&it| it != EndReason::Agreed), ..it };
        record.result = StatedResult::parse(&self.result).map(without_cause).or(record.result);
        (record.notes.date, record.notes.event) = (self.date.clone(), self.event.clone());
        record.notes.comments.push((0, self.comment.clone()));
        if self.is_renju {
            record.settings.name_variant(Variant::Renju, span);
        } else {
            record.settings.exact = true;
        }
    }
}
