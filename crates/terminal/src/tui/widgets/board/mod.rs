//! Draws the board as large as its area allows. `layout` says where each cell is.
//!
//! On each side of a mark is a column for a marker, which neighbouring cells may share: `[ ]` is the cursor, `( )` the
//! last move and `* *` the line that decided the game. So nothing depends on colour, and 20×20 fits in 80×24 even with
//! symbols that are two columns wide. A small board has a frame, which is thick if it may be played, and double if the
//! move at the cursor would send the next player there.
//!
//! The numbers of `row col` are at the top and on the left. The names, as in `h8`, are at the bottom and on the right.

mod layout;

use crossterm::event::KeyCode;
use oxo_rules::Coord;
use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType};

use crate::diagram::{Cell, Diagram};
use crate::grid::Grid;
use crate::tui::palette::Palette;
pub(crate) use layout::BoardLayout;
use layout::MARGIN;

/// The cell that the user is about to play.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub at: Coord,
    /// The top left cell of the small board to which that move would send the next player.
    pub sends_to: Option<Coord>,
}

/// The cell beside `at` in the direction of an arrow key. It is `at` for any other key, and at the board's edge.
pub(crate) fn step_cursor(grid: Grid, at: Coord, key: KeyCode) -> Coord {
    let (down, right) = match key {
        KeyCode::Up => (-1, 0),
        KeyCode::Down => (1, 0),
        KeyCode::Left => (0, -1),
        KeyCode::Right => (0, 1),
        _ => (0, 0),
    };
    grid.coord(i64::from(at.row) + down, i64::from(at.col) + right).unwrap_or(at)
}

impl BoardLayout {
    pub(crate) fn draw(&self, frame: &mut Frame<'_>, diagram: &Diagram, cursor: Option<Cursor>, palette: Palette) {
        self.draw_frames(frame, diagram, cursor.and_then(|cursor| cursor.sends_to), palette);
        let mut put = |Position { x, y }, text: &str, style| {
            frame.render_widget(Span::styled(text, style), Rect { x, y, width: 4 * self.area.width, height: 1 });
        };
        if self.has_grid_lines() {
            self.draw_grid_lines(&mut put);
        }
        self.draw_labels(&mut put);
        for (at, cell) in self.grid.cells().map(|at| (at, diagram.cell(at))) {
            if cell != Cell::Empty || !self.has_grid_lines() {
                put(self.mark_position(at), diagram.sign(cell), cell_style(diagram, at, cell, palette));
            }
        }
        let markers = (diagram.last_move.map(|at| (at, ["(", ")"], Style::new())).into_iter())
            .chain(diagram.line.iter().map(|&at| (at, ["*", "*"], palette.colour(Color::Green).bold())))
            .chain(cursor.map(|cursor| (cursor.at, ["[", "]"], palette.warning())));
        for (at, [left, right], style) in markers {
            let Position { x, y } = self.mark_position(at);
            put((x - 1, y).into(), left, style);
            put((x + self.sign_width, y).into(), right, style);
        }
    }

    /// Draws the frame of each small board, and fills those that are won.
    fn draw_frames(&self, frame: &mut Frame<'_>, diagram: &Diagram, sends_to: Option<Coord>, palette: Palette) {
        let is_in = |corner, at| self.grid.small_board_of(at) == Some(corner);
        for corner in self.grid.cells().filter(|&at| is_in(at, at)) {
            let is_playable = self.grid.cells().any(|at| is_in(corner, at) && diagram.cell(at) == Cell::Legal);
            let (border, style) = match diagram.cell(corner) {
                _ if sends_to == Some(corner) => (BorderType::Double, palette.warning()),
                _ if is_playable => (BorderType::Thick, palette.colour(Color::Green).bold()),
                Cell::Covered(side) => (BorderType::Plain, palette.side(side)),
                _ => (BorderType::Plain, Style::new().dim()),
            };
            let (block, area) = (Block::bordered().border_type(border).border_style(style), self.frame_of(corner));
            let area = area.unwrap_or_default();
            if let Cell::Covered(side) = diagram.cell(corner) {
                frame.buffer_mut().set_style(block.inner(area), palette.side(side).reversed());
            }
            frame.render_widget(block, area);
        }
    }

    fn draw_grid_lines(&self, put: &mut impl FnMut(Position, &str, Style)) {
        let (_, height) = self.extent();
        for y in 0..=height {
            let [start, fill, joint, end] = match y {
                0 => ["┌", "─", "┬", "┐"],
                _ if y == height => ["└", "─", "┴", "┘"],
                _ if y % self.pitch.1 == 0 => ["├", "─", "┼", "┤"],
                _ => ["│", " ", "│", "│"],
            };
            let cells = vec![fill.repeat(usize::from(self.pitch.0) - 1); self.grid.columns.into()];
            let line = format!("{start}{}{end}", cells.join(joint));
            put((self.area.x + MARGIN, self.area.y + 1 + y).into(), &line, Style::new().dim());
        }
    }

    fn draw_labels(&self, put: &mut impl FnMut(Position, &str, Style)) {
        let (dim, grid) = (Style::new().dim(), self.grid);
        let names_x = self.area.x + MARGIN + self.extent().0 + 1 + u16::from(self.has_grid_lines());
        for row in 0..grid.rows {
            let y = self.mark_position(Coord { row, col: 0 }).y;
            put((self.area.x, y).into(), &format!("{row:>2}"), dim);
            put((names_x, y).into(), &grid.row_label(row), dim);
        }
        for col in 0..grid.columns {
            let x = self.mark_position(Coord { row: 0, col }).x;
            put((x, self.area.bottom() - 1).into(), &grid.column_label(col), dim);
            // On the narrowest layout, two-digit numbers would run together, so only even columns are numbered.
            if self.pitch.0 > 2 || grid.columns <= 10 || col % 2 == 0 {
                put((x, self.area.y).into(), &col.to_string(), dim);
            }
        }
    }
}

fn cell_style(diagram: &Diagram, at: Coord, cell: Cell, palette: Palette) -> Style {
    let style = match cell {
        Cell::Empty => Style::new().dim(),
        Cell::Legal => palette.colour(Color::Green),
        Cell::Forbidden => palette.colour(Color::Red).bold(),
        Cell::Mark(side) | Cell::Covered(side) => palette.side(side),
    };
    let style = if diagram.line.contains(&at) { style.reversed() } else { style };
    // The last move is underlined too, because the cursor's marker may cover its own.
    if diagram.last_move == Some(at) { style.underlined() } else { style }
}
