//! Fits a board into an area of the screen, and maps between its cells and positions there.

use oxo_rules::Coord;
use ratatui::layout::{Position, Rect};

use crate::diagram::Diagram;
use crate::grid::Grid;

/// The width of the row numbers, in columns.
pub(super) const MARGIN: u16 = 3;

/// The scales of a board, largest first: the columns between two signs, and the lines for each row.
const SCALES: [(u16, u16); 4] = [(7, 4), (3, 2), (2, 1), (1, 1)];
/// The same for a board that is made of small boards, each in a frame.
const FRAMED_SCALES: [(u16, u16); 4] = [(5, 2), (3, 1), (2, 1), (1, 1)];

/// Where a board's cells are on the screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardLayout {
    /// The board's area, including its labels.
    pub area: Rect,
    pub(super) grid: Grid,
    pub(super) sign_width: u16,
    /// The distance from one cell to the next, in columns and in lines.
    pub(super) pitch: (u16, u16),
}

impl BoardLayout {
    /// The height of the smallest layout: a line for each row, and two for the columns' labels and for each frame.
    pub(crate) fn min_height(grid: Grid) -> u16 {
        u16::from(grid.rows) + 2 + grid.small_board_side().map_or(0, |side| 2 * u16::from(grid.rows / side))
    }

    /// The largest layout that fits at the top left of `area`, or `None` if even the smallest does not.
    pub(crate) fn fit(diagram: &Diagram, area: Rect) -> Option<Self> {
        let (grid, sign_width) = (diagram.grid, diagram.sign_width() as u16);
        let board = |(gap, lines_per_row): (u16, u16)| {
            let mut board = Self { area, grid, sign_width, pitch: (sign_width + gap, lines_per_row) };
            let (columns, lines) = board.extent();
            let names_width = grid.row_label(0).len() as u16 + u16::from(board.has_grid_lines());
            (board.area.width, board.area.height) = (MARGIN + columns + 1 + names_width, lines + 2);
            (board.area.width <= area.width && board.area.height <= area.height).then_some(board)
        };
        if grid.small_board_side().is_some() { FRAMED_SCALES } else { SCALES }.into_iter().find_map(board)
    }

    /// The cell at a position on the screen. `None` outside the board, and on a grid line or a frame. Where a player
    /// picks a column, every position in a column counts, with its labels.
    pub(crate) fn cell_at(&self, mut at: Position) -> Option<Coord> {
        if self.grid.is_played_by_column() && self.area.contains(at) {
            at.y = self.mark_position(Coord { row: 0, col: 0 }).y;
        }
        self.grid.cells().find(|&cell| self.cell_area(cell).contains(at))
    }

    pub(super) fn has_grid_lines(&self) -> bool {
        self.pitch.1 > 1 && self.grid.small_board_side().is_none()
    }

    /// The width and the height of all the cells together, with their frames.
    pub(super) fn extent(&self) -> (u16, u16) {
        let (rows, columns) = (u16::from(self.grid.rows), u16::from(self.grid.columns));
        match self.grid.small_board_side().map(u16::from) {
            Some(side) => (columns / side * self.frame_size(side).0, rows / side * self.frame_size(side).1),
            None => (columns * self.pitch.0, rows * self.pitch.1),
        }
    }

    /// The area of the small board that `at` is in, with its frame. `None` if the board has no small boards.
    pub(super) fn frame_of(&self, at: Coord) -> Option<Rect> {
        let side = u16::from(self.grid.small_board_side()?);
        let ((width, height), across, down) =
            (self.frame_size(side), u16::from(at.col) / side, u16::from(at.row) / side);
        Some(Rect { x: self.area.x + MARGIN + across * width, y: self.area.y + 1 + down * height, width, height })
    }

    /// The position on the screen at which a cell's mark starts.
    pub(super) fn mark_position(&self, at: Coord) -> Position {
        let (row, col, indent) = (u16::from(at.row), u16::from(at.col), (self.pitch.0 - self.sign_width).div_ceil(2));
        match self.frame_of(at).zip(self.grid.small_board_side().map(u16::from)) {
            Some((Rect { x, y, .. }, side)) => {
                (x + 1 + col % side * self.pitch.0 + indent, y + 1 + row % side * self.pitch.1).into()
            }
            None => {
                let (left, top) = (self.area.x + MARGIN, self.area.y + 1);
                (left + col * self.pitch.0 + indent, top + row * self.pitch.1 + self.pitch.1 / 2).into()
            }
        }
    }

    /// The width and the height of a small board with its frame.
    fn frame_size(&self, side: u16) -> (u16, u16) {
        let last_marker = (self.pitch.0 - self.sign_width) % 2;
        (side * self.pitch.0 + last_marker + 2, (side - 1) * self.pitch.1 + 3)
    }

    /// The part of the screen in which a click means this cell.
    fn cell_area(&self, at: Coord) -> Rect {
        let (Position { x, y }, (width, height)) = (self.mark_position(at), self.pitch);
        let (x, line) = (x - (width - self.sign_width).div_ceil(2), u16::from(self.has_grid_lines()));
        match self.frame_of(at) {
            Some(_) => Rect { x, y, width, height: 1 },
            None => Rect { x: x + line, y: y - height / 2 + line, width: width - line, height: height - line },
        }
    }
}
