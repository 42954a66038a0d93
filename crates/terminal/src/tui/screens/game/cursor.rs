//! Where the cursor is in a variant that confines the move, and what a move there would lead to.

use crossterm::event::KeyCode;
use oxo_rules::{Action, Coord};

use super::GameScreen;
use crate::text;
use crate::tui::widgets::board::{Cursor, step_cursor};

impl GameScreen {
    /// Moves the cursor by one cell, if `key` is an arrow.
    pub(super) fn step_cursor(&mut self, key: KeyCode) {
        self.cursor = step_cursor(self.grid(), self.cursor, key);
    }

    /// Puts the cursor on the legal cell that is nearest to the middle of the small board that must be played, or else
    /// to where it was. That saves a walk across the board on every turn.
    pub(super) fn move_cursor_to_legal_cell(&mut self) {
        let (grid, state) = (self.grid(), &self.room.state);
        let Some((legal, side)) = state.playable.legal.as_ref().zip(grid.small_board_side()) else { return };
        let middle = |Coord { row, col }| Coord { row: row + side / 2, col: col + side / 2 };
        let aim = grid.only_small_board(legal).map_or(self.cursor, middle);
        let nearest = legal.iter().min_by_key(|at| at.row.abs_diff(aim.row) + at.col.abs_diff(aim.col));
        self.cursor = nearest.copied().filter(|_| state.is_your_turn()).unwrap_or(self.cursor);
    }

    /// The cell that Enter would play. Where a player picks a column, it is that column's legal cell, or its top one.
    pub(super) fn aimed_cell(&self) -> Coord {
        if !self.grid().is_played_by_column() {
            return self.cursor;
        }
        let legal = self.room.state.playable.legal.iter().flatten().find(|at| at.col == self.cursor.col);
        legal.copied().unwrap_or(Coord { row: 0, ..self.cursor })
    }

    /// The cursor to draw, and a sentence that says where its move would send the next player. `None` unless the user is
    /// in a position to place a mark, now or on their next turn.
    pub(super) fn visible_cursor(&self) -> Option<(Cursor, Option<String>)> {
        if !self.room.is_in_play() || !self.room.state.playable.choices.is_empty() {
            return None;
        }
        let (sends_to, sentence) = self.preview().unzip();
        Some((Cursor { at: self.aimed_cell(), sends_to: sends_to.flatten() }, sentence))
    }

    /// Tries the cursor's move on a copy of the position, since the server describes only the present one. Returns the
    /// one small board that could be played next, if it is only one, and a sentence.
    fn preview(&self) -> Option<(Option<Coord>, String)> {
        let (grid, state) = (self.grid(), &self.room.state);
        let mut position = (grid.small_board_side().is_some() && state.is_your_turn()).then(|| state.position())??;
        position.apply(Action::Place(self.cursor)).ok()?;
        let legal = position.confined_to()?;
        Some((grid.only_small_board(&legal), text::move_preview(state, self.cursor, position.turn()?, &legal)))
    }
}
