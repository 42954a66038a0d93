//! The cells and windows of the 15×15 board. A *window* is five cells in a row.

use std::sync::LazyLock;

use oxo_rules::Coord;

use super::bit_set::BitSet;

const SIZE: usize = 15;
pub(super) const CELLS: usize = SIZE * SIZE;
const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// A set of cells, which are numbered row by row.
pub(super) type Cells = BitSet<4>;
/// A set of indexes into [`Geometry::windows`], of which there are 572.
pub(super) type Windows = BitSet<9>;

pub(super) struct Window {
    pub(super) cells: Cells,
    /// The cells just before and after it. A stone there would make its five an overline.
    pub(super) ends: Cells,
    /// The direction, from 0 to 3.
    pub(super) direction: usize,
}

pub(super) struct Geometry {
    pub(super) windows: Vec<Window>,
    pub(super) all_windows: Windows,
    /// For each cell, the windows that contain it.
    pub(super) windows_through: [Windows; CELLS],
}

pub(super) static GEOMETRY: LazyLock<Geometry> = LazyLock::new(|| {
    let windows: Vec<_> = (0..CELLS).flat_map(|cell| (0..4).filter_map(move |it| window_from(cell, it))).collect();
    let mut windows_through = [Windows::EMPTY; CELLS];
    for (index, window) in windows.iter().enumerate() {
        window.cells.iter().for_each(|cell| windows_through[cell].insert(index));
    }
    Geometry { all_windows: (0..windows.len()).collect(), windows, windows_through }
});

fn window_from(first: usize, direction: usize) -> Option<Window> {
    let (down, across) = DIRECTIONS[direction];
    let cell = |steps: isize| {
        let along = |start: usize, step: isize| start.checked_add_signed(steps * step).filter(|&it| it < SIZE);
        Some(along(first / SIZE, down)? * SIZE + along(first % SIZE, across)?)
    };
    let ends = [-1, 5].into_iter().filter_map(cell).collect();
    Some(Window { cells: (0..5).map(cell).collect::<Option<_>>()?, ends, direction })
}

pub(super) fn cell_of(at: Coord) -> usize {
    usize::from(at.row) * SIZE + usize::from(at.col)
}

pub(super) fn coord_of(cell: usize) -> Coord {
    Coord { row: (cell / SIZE) as u8, col: (cell % SIZE) as u8 }
}
