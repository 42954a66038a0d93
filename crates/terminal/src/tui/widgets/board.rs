//! Draws the board as large as its area allows, and maps clicks to cells.
//!
//! On each side of a mark is a column for a marker, which neighbouring cells may share: `[ ]` is the cursor, `( )` the
//! last move and `* *` the winning line. So nothing depends on colour, and 20×20 fits in 80×24 even with symbols that
//! are two columns wide.
//!
//! The numbers of `row col` are at the top and on the left. The names, as in `h8`, are at the bottom and on the right.

use oxo_protocol::State;
use oxo_rules::Coord;
use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Span;

use crate::text;
use crate::tui::palette::Palette;

/// The width of the row numbers, in columns.
const MARGIN: u16 = 3;

/// Where a board's cells are on the screen.
#[derive(Clone, Copy, Default, Debug)]
pub(crate) struct BoardLayout {
    /// The board's area, including its labels.
    pub area: Rect,
    size: u16,
    symbol_width: u16,
    /// The distance from one cell to the next, in columns and in lines.
    pitch: (u16, u16),
}

impl BoardLayout {
    /// The height of the smallest layout: a line for each row, and two for the columns' labels.
    pub(crate) fn min_height(size: u8) -> u16 {
        u16::from(size) + 2
    }

    /// The largest layout that fits at the top left of `area`, or `None` if even the smallest does not.
    pub(crate) fn fit(state: &State, area: Rect) -> Option<Self> {
        let (size, symbol_width) = (u16::from(state.size), text::symbol_width(state) as u16);
        let board = |(gap, rows_per_cell): (u16, u16)| {
            let pitch = (symbol_width + gap, rows_per_cell);
            let names_width = text::row_label(0, state.size).len() as u16 + u16::from(rows_per_cell > 1);
            let (width, height) = (MARGIN + size * pitch.0 + 1 + names_width, size * rows_per_cell + 2);
            let board = Self { area: Rect { width, height, ..area }, size, symbol_width, pitch };
            (width <= area.width && height <= area.height).then_some(board)
        };
        [(7, 4), (3, 2), (2, 1), (1, 1)].into_iter().find_map(board)
    }

    /// The cell at a position on the screen. `None` outside the board and on a grid line.
    pub(crate) fn cell_at(&self, at: Position) -> Option<Coord> {
        let (x, y) = (at.x.checked_sub(self.area.x + MARGIN)?, at.y.checked_sub(self.area.y + 1)?);
        let (col, row) = (x.checked_div(self.pitch.0)?, y.checked_div(self.pitch.1)?);
        let is_on_grid_line = self.has_grid_lines() && (x % self.pitch.0 == 0 || y % self.pitch.1 == 0);
        (row < self.size && col < self.size && !is_on_grid_line).then_some(Coord { row: row as u8, col: col as u8 })
    }

    /// Draws the position after the first `moves` moves of the game.
    pub(crate) fn draw(
        &self,
        frame: &mut Frame<'_>,
        state: &State,
        moves: usize,
        cursor: Option<Coord>,
        palette: Palette,
    ) {
        let mut put = |Position { x, y }, text: &str, style| {
            frame.render_widget(Span::styled(text, style), Rect { x, y, width: 4 * self.area.width, height: 1 });
        };
        self.draw_empty_board(&mut put);
        let (shown, line) = (&state.moves[..moves], if moves == state.moves.len() { &state.line[..] } else { &[] });
        for mark in shown {
            let style = palette.seat(mark.seat);
            let style = if line.contains(&mark.at()) { style.reversed() } else { style };
            // The last move is underlined too, because the cursor's marker may cover its own.
            let style = if Some(mark) == shown.last() { style.underlined() } else { style };
            put(self.mark_position(mark.at()), text::symbol(state, mark.seat), style);
        }
        let markers = (shown.last().map(|mark| (mark.at(), ["(", ")"], Style::new())).into_iter())
            .chain(line.iter().map(|&at| (at, ["*", "*"], palette.colour(Color::Green).bold())))
            .chain(cursor.map(|at| (at, ["[", "]"], palette.warning())));
        for (at, [left, right], style) in markers {
            let Position { x, y } = self.mark_position(at);
            put((x - 1, y).into(), left, style);
            put((x + self.symbol_width, y).into(), right, style);
        }
    }

    fn draw_empty_board(&self, put: &mut impl FnMut(Position, &str, Style)) {
        let (dim, left, top) = (Style::new().dim(), self.area.x + MARGIN, self.area.y + 1);
        if self.has_grid_lines() {
            for y in 0..=self.size * self.pitch.1 {
                let [start, fill, joint, end] = match y {
                    0 => ["┌", "─", "┬", "┐"],
                    _ if y == self.size * self.pitch.1 => ["└", "─", "┴", "┘"],
                    _ if y % self.pitch.1 == 0 => ["├", "─", "┼", "┤"],
                    _ => ["│", " ", "│", "│"],
                };
                let cells = vec![fill.repeat(usize::from(self.pitch.0) - 1); self.size.into()];
                put((left, top + y).into(), &format!("{start}{}{end}", cells.join(joint)), dim);
            }
        }
        for n in 0..self.size as u8 {
            let Position { x, y } = self.mark_position(Coord { row: n, col: n });
            put((self.area.x, y).into(), &format!("{n:>2}"), dim);
            let names_x = left + self.size * self.pitch.0 + 1 + u16::from(self.has_grid_lines());
            put((names_x, y).into(), &text::row_label(n, self.size as u8), dim);
            put((x, self.area.bottom() - 1).into(), &text::column_label(n, self.size as u8), dim);
            // On the narrowest layout, two-digit numbers would run together, so only even columns are numbered.
            if self.pitch.0 > 2 || self.size <= 10 || n % 2 == 0 {
                put((x, self.area.y).into(), &n.to_string(), dim);
            }
            for col in (0..self.size as u8).filter(|_| !self.has_grid_lines()) {
                put(self.mark_position(Coord { row: n, col }), "·", dim);
            }
        }
    }

    fn has_grid_lines(&self) -> bool {
        self.pitch.1 > 1
    }

    /// The position on the screen at which a cell's mark starts.
    fn mark_position(&self, at: Coord) -> Position {
        let x = MARGIN + u16::from(at.col) * self.pitch.0 + (self.pitch.0 - self.symbol_width).div_ceil(2);
        let y = 1 + u16::from(at.row) * self.pitch.1 + self.pitch.1 / 2;
        (self.area.x + x, self.area.y + y).into()
    }
}
