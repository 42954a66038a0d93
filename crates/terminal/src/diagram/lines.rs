//! Writes a diagram as text, with one line for each row, so that 20×20 fits on a terminal of 80×24.
//!
//! Numbers are at the top and on the left, and names on the right and at the bottom. The last move is in parentheses,
//! and the line that decided the game is between asterisks.

use std::ops::Range;

use oxo_rules::{Coord, Layout};
use unicode_width::UnicodeWidthStr;

use super::Diagram;

/// The width of a row's number, with the space after it.
const MARGIN: usize = 3;

/// A game's board, with the numbers of its rows and columns.
pub fn board_text(state: &oxo_protocol::State) -> String {
    Diagram::of(state).lines().join("\n")
}

impl Diagram {
    /// The whole board.
    pub(crate) fn lines(&self) -> Vec<String> {
        self.lines_of(0..self.grid.rows, 0..self.grid.columns)
    }

    /// The part of the board that has marks, with a border of one cell. A board with a layout of its own stays whole.
    pub(crate) fn cropped_lines(&self) -> Vec<String> {
        let around = |axis: fn(&Coord) -> u8, count: u8| {
            let used = self.marks.keys().map(axis);
            let ends = used.clone().min().zip(used.max()).filter(|_| self.grid.layout == Layout::Cells);
            ends.map_or(0..count, |(first, last)| first.saturating_sub(1)..count.min(last + 2))
        };
        self.lines_of(around(|at| at.row, self.grid.rows), around(|at| at.col, self.grid.columns))
    }

    fn lines_of(&self, rows: Range<u8>, columns: Range<u8>) -> Vec<String> {
        let mut lines = vec![self.labels(columns.clone(), |col| col.to_string())];
        for row in rows {
            lines.extend(self.begins_small_board(row).then(|| self.divider(columns.clone())));
            let mut line = format!("{row:>2} ");
            for col in columns.clone() {
                let sign = self.sign(self.cell(Coord { row, col }));
                line += &self.gap(row, col, &columns);
                line += &format!("{sign}{}", " ".repeat(self.sign_width().saturating_sub(sign.width())));
            }
            let name = self.grid.cell_name(Coord { row, col: columns.end - 1 });
            lines.push(format!("{line}{} {name}", self.gap(row, columns.end, &columns)));
        }
        lines.push(self.labels(columns, |col| self.grid.column_label(col)));
        lines
    }

    /// What stands to the left of a cell: its opening marker, its neighbour's closing one, and a small board's edge.
    fn gap(&self, row: u8, col: u8, columns: &Range<u8>) -> String {
        let markers = |col| match (Coord { row, col }) {
            at if self.line.contains(&at) => ["*", "*"],
            at if self.last_move == Some(at) => ["(", ")"],
            _ => [" ", " "],
        };
        let (close, open) = (col.checked_sub(1).map_or(" ", |left| markers(left)[1]), markers(col)[0]);
        match self.gap_width(col, columns) {
            1 => if close == " " { open } else { close }.into(),
            2 => format!("{close}{open}"),
            _ => format!("{close}|{open}"),
        }
    }

    /// Columns are three apart, which a two-digit number needs. A wide sign leaves one space between cells.
    fn gap_width(&self, col: u8, columns: &Range<u8>) -> usize {
        match col {
            _ if col == columns.start => 1,
            _ if col < columns.end && self.begins_small_board(col) => 3,
            _ if self.sign_width() > 1 => 1,
            _ => 2,
        }
    }

    /// Whether this row or column is the first of a small board, and not of the whole one.
    fn begins_small_board(&self, number: u8) -> bool {
        number > 0 && self.grid.small_board_side().is_some_and(|side| number.is_multiple_of(side))
    }

    /// The line between two rows of small boards.
    fn divider(&self, columns: Range<u8>) -> String {
        let dashes = columns.clone().map(|col| match self.begins_small_board(col) {
            true => format!("-|-{}", "-".repeat(self.sign_width())),
            false => "-".repeat(self.gap_width(col, &columns) + self.sign_width()),
        });
        format!("{:MARGIN$}{}-", "", String::from_iter(dashes))
    }

    /// A line with one label above or below each column.
    fn labels(&self, columns: Range<u8>, label: impl Fn(u8) -> String) -> String {
        let (mut line, mut x) = (String::new(), MARGIN);
        for col in columns.clone() {
            x += self.gap_width(col, &columns);
            line = format!("{line:x$}{}", label(col));
            x += self.sign_width();
        }
        line
    }
}
