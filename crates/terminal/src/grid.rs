//! The shape of a board, and how its cells are named on the board and in sentences.

use oxo_protocol::State;
use oxo_rules::{CellName, Coord, Layout, Rules, Ruleset, Variant};

/// A board's dimensions, and how it is shown.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Grid {
    pub rows: u8,
    pub columns: u8,
    pub layout: Layout,
}

/// The variant that has this name in messages, unless it is from a later release.
pub(crate) fn variant_named(name: Option<&str>) -> Option<Variant> {
    Variant::ALL.iter().copied().find(|variant| Some(variant.name()) == name)
}

impl Grid {
    pub(crate) fn of(state: &State) -> Self {
        Self::new(state.rows(), state.size, variant_named(state.variant.variant.as_deref()))
    }

    pub(crate) fn of_ruleset(ruleset: &Ruleset) -> Self {
        Self::new(ruleset.rows(), ruleset.rules().size(), ruleset.variant())
    }

    pub(crate) fn new(rows: u8, columns: u8, variant: Option<Variant>) -> Self {
        Self { rows, columns, layout: variant.map_or(Layout::Cells, Variant::layout) }
    }

    /// Whether a player picks a column, and not a cell.
    pub(crate) fn is_played_by_column(self) -> bool {
        self.layout == Layout::Columns
    }

    /// The cell that a move aimed at `at` is played on. Where a player picks a column, it is that column's legal cell.
    pub(crate) fn target(self, at: Coord, legal: Option<&[Coord]>) -> Coord {
        let legal = legal.filter(|_| self.is_played_by_column()).unwrap_or_default();
        legal.iter().copied().find(|it| it.col == at.col).unwrap_or(at)
    }

    /// The number of cells along the side of a small board, if the board is made of those.
    pub(crate) fn small_board_side(self) -> Option<u8> {
        if let Layout::SmallBoards(side) = self.layout { Some(side) } else { None }
    }

    /// The top left cell of the small board that `at` is in.
    pub(crate) fn small_board_of(self, at: Coord) -> Option<Coord> {
        self.small_board_side().map(|side| Coord { row: at.row / side * side, col: at.col / side * side })
    }

    /// The top left cell of the small board that holds all of `cells`, if one does.
    pub(crate) fn only_small_board(self, cells: &[Coord]) -> Option<Coord> {
        let corner = self.small_board_of(*cells.first()?)?;
        cells.iter().all(|&at| self.small_board_of(at) == Some(corner)).then_some(corner)
    }

    /// Every cell, row by row.
    pub(crate) fn cells(self) -> impl Iterator<Item = Coord> {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |col| Coord { row, col }))
    }

    /// Converts unchecked numbers to coordinates. Returns `None` if they are outside the board.
    pub(crate) fn coord(self, row: i64, col: i64) -> Option<Coord> {
        let inside = |number, count| u8::try_from(number).ok().filter(|&number| number < count);
        Some(Coord { row: inside(row, self.rows)?, col: inside(col, self.columns)? })
    }

    /// The column that has this letter, in either case.
    pub(crate) fn column_of(self, letter: char) -> Option<u8> {
        (0..self.columns).find(|&col| self.column_label(col).starts_with(letter.to_ascii_lowercase()))
    }

    /// The cell that has this name, or `None` if it is outside the board.
    pub(crate) fn cell_named(self, name: CellName) -> Option<Coord> {
        let at = name.coord(Rules::MAX_SIZE)?;
        self.coord(i64::from(at.row) - i64::from(self.rows_above()), at.col.into())
    }

    /// A cell's name, such as "h8". It is empty for a cell outside the board.
    pub(crate) fn cell_name(self, at: Coord) -> String {
        let on_largest = Coord { row: at.row.saturating_add(self.rows_above()), ..at };
        let name = CellName::of(on_largest, Rules::MAX_SIZE).filter(|_| at.col < self.columns);
        name.map(|name| name.to_string()).unwrap_or_default()
    }

    /// A cell in both of its spellings, such as "h8 (7,7)".
    pub(crate) fn cell(self, at: Coord) -> String {
        format!("{} ({},{})", self.cell_name(at), at.row, at.col)
    }

    /// The label under a column, such as "h".
    pub(crate) fn column_label(self, col: u8) -> String {
        self.cell_name(Coord { row: 0, col }).chars().take(1).collect()
    }

    /// The label to the right of a row, which is the name of the cell beside it, such as "o8". A bare number could be
    /// mistaken for the row's other number, which counts from 0 at the top.
    pub(crate) fn row_label(self, row: u8) -> String {
        self.cell_name(Coord { row, col: self.columns.saturating_sub(1) })
    }

    /// Both ways to name the columns, such as "0 to 6 or a to g".
    pub(crate) fn column_range(self) -> String {
        let last = self.columns.saturating_sub(1);
        format!("0 to {last} or a to {}", self.column_label(last))
    }

    /// Names count from the bottom left, so a board has those of that corner of the largest board. This is the number of
    /// rows above that corner.
    fn rows_above(self) -> u8 {
        Rules::MAX_SIZE.saturating_sub(self.rows)
    }
}

#[cfg(test)]
mod tests {
    use oxo_rules::Preset;

    use super::*;

    #[test]
    fn every_cell_of_every_preset_has_the_name_that_the_rules_give_it() {
        for ruleset in Preset::all().map(Preset::ruleset) {
            let grid = Grid::of_ruleset(&ruleset);
            for at in grid.cells() {
                let name = ruleset.cell_name(at).unwrap();
                assert_eq!((grid.cell_name(at), grid.cell_named(name)), (name.to_string(), Some(at)));
            }
            assert_eq!(grid.cell_named(format!("a{}", grid.rows + 1).parse().unwrap()), None);
        }
    }
}
