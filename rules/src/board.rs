//! The board and its coordinates.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::seat::Seat;

/// The coordinates of a cell, counted from 0 at the top left. In JSON they are `[row, col]`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(from = "[u8; 2]", into = "[u8; 2]")]
pub struct Coord {
    /// The row, counted from 0 at the top.
    pub row: u8,
    /// The column, counted from 0 at the left.
    pub col: u8,
}

impl From<[u8; 2]> for Coord {
    fn from([row, col]: [u8; 2]) -> Self {
        Self { row, col }
    }
}

impl From<Coord> for [u8; 2] {
    fn from(at: Coord) -> Self {
        [at.row, at.col]
    }
}

/// A grid in which each cell is empty or holds one seat's mark.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Board {
    rows: u8,
    columns: u8,
    cells: Box<[Option<Seat>]>,
}

impl Board {
    pub(crate) fn new(rows: u8, columns: u8) -> Self {
        Self { rows, columns, cells: vec![None; usize::from(rows) * usize::from(columns)].into() }
    }

    /// The number of rows.
    pub fn rows(&self) -> u8 {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> u8 {
        self.columns
    }

    /// Converts unchecked numbers to coordinates. Returns `None` if they are outside the board.
    pub fn coord(&self, row: i64, col: i64) -> Option<Coord> {
        let inside = |number, count| u8::try_from(number).ok().filter(|&number| number < count);
        Some(Coord { row: inside(row, self.rows)?, col: inside(col, self.columns)? })
    }

    /// The seat whose mark is at `at`, or `None` if the cell is empty or outside the board.
    pub fn get(&self, at: Coord) -> Option<Seat> {
        (at.row < self.rows && at.col < self.columns).then(|| self.cells[self.index(at)])?
    }

    /// Every cell, row by row.
    pub fn coords(&self) -> impl Iterator<Item = Coord> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |col| Coord { row, col }))
    }

    /// The empty cells, row by row.
    pub fn empty_cells(&self) -> impl Iterator<Item = Coord> {
        self.coords().filter(|&at| self.get(at).is_none())
    }

    /// The cells of one row, from the left.
    pub(crate) fn row(&self, row: u8) -> &[Option<Seat>] {
        &self.cells[self.index(Coord { row, col: 0 })..][..self.columns.into()]
    }

    pub(crate) fn area(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn set(&mut self, at: Coord, mark: Option<Seat>) {
        self.cells[self.index(at)] = mark;
    }

    fn index(&self, at: Coord) -> usize {
        usize::from(at.row) * usize::from(self.columns) + usize::from(at.col)
    }
}
