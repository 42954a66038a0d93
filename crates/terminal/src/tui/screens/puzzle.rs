//! The screen on which the user solves a puzzle. A cell can be typed, so until it is solved the commands are capitals.

use crossterm::event::KeyCode;
use oxo_rules::Coord;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::diagram::Diagram;
use crate::game::{PuzzleAttempt, PuzzleCommand, parse_cell};
use crate::grid::Grid;
use crate::text;
use crate::tui::input::Input;
use crate::tui::palette::Palette;
use crate::tui::view::View;
use crate::tui::widgets::board::{BoardLayout, Cursor, step_cursor};
use crate::tui::widgets::{rules, side_panel};

/// One more than the longest name, such as `o15`.
const MAX_CELL_LENGTH: usize = 4;

pub(crate) struct PuzzleScreen {
    attempt: PuzzleAttempt,
    cursor: Coord,
    /// The cell that is being typed. The cursor follows it.
    typed: String,
    shows_rules: bool,
    /// Where the board was last drawn.
    board: Option<BoardLayout>,
}

impl PuzzleScreen {
    /// The screen for `attempt`. The cursor stays where it was on `earlier`, if that showed the same puzzle.
    pub(crate) fn new(attempt: PuzzleAttempt, earlier: Option<Self>) -> Self {
        if let Some(earlier) = earlier.filter(|it| it.attempt.puzzle.puzzle == attempt.puzzle.puzzle) {
            return Self { attempt, ..earlier };
        }
        let state = attempt.state();
        let first_legal = state.playable.legal.iter().flatten().next().copied();
        let cursor = first_legal.or(state.moves.last().map(|it| it.at())).unwrap_or(Coord { row: 0, col: 0 });
        Self { attempt, cursor, typed: String::new(), shows_rules: false, board: None }
    }

    pub(crate) fn handle_input(&mut self, input: &Input) -> Option<PuzzleCommand> {
        if *input != Input::Redraw && std::mem::take(&mut self.shows_rules) {
            return None;
        }
        let is_solved = self.attempt.puzzle.solved;
        if let Input::Click(at) = input {
            self.cursor = self.board.as_ref()?.cell_at(*at).filter(|_| !is_solved)?;
            return Some(PuzzleCommand::Play(self.cursor));
        }
        let typed = std::mem::take(&mut self.typed);
        if !is_solved && let Input::Key(key) = *input {
            self.type_key(&typed, key);
        }
        match (input.as_navigation_key()?, is_solved) {
            // Enter after a cell that is off the board must not play another, since a wrong move counts.
            (KeyCode::Enter, false) if typed.len() > 1 && self.cell(&typed).is_none() => {}
            (KeyCode::Enter, false) => return Some(PuzzleCommand::Play(self.cursor)),
            (KeyCode::Char('I'), false) => return Some(PuzzleCommand::Hint),
            (KeyCode::Char('S'), false) => return Some(PuzzleCommand::Solution),
            (KeyCode::Char('r'), true) => return Some(PuzzleCommand::Retry),
            (KeyCode::Char('a'), true) => return Some(PuzzleCommand::Analyse),
            (KeyCode::Char('N'), _) | (KeyCode::Char('n'), true) => return Some(PuzzleCommand::Next),
            (KeyCode::Esc, _) => return Some(PuzzleCommand::Leave),
            (rules::KEY, _) => self.shows_rules = true,
            (key, _) => self.cursor = step_cursor(Grid::of(self.attempt.state()), self.cursor, key),
        }
        None
    }

    /// A small letter begins a cell's name, and digits complete it.
    fn type_key(&mut self, before: &str, key: KeyCode) {
        self.typed = match key {
            KeyCode::Char(letter @ 'a'..='z') => letter.into(),
            KeyCode::Char(digit @ '0'..='9') if before.len() < MAX_CELL_LENGTH => format!("{before}{digit}"),
            _ => return,
        };
        self.cursor = self.cell(&self.typed).unwrap_or(self.cursor);
    }

    fn cell(&self, typed: &str) -> Option<Coord> {
        let grid = Grid::of(self.attempt.state());
        parse_cell(typed, grid).ok().and_then(|(row, col)| grid.coord(row, col))
    }
}

impl View for PuzzleScreen {
    fn title(&self) -> Line<'_> {
        text::puzzle_title(&self.attempt.puzzle).into()
    }

    fn min_body_height(&self) -> u16 {
        BoardLayout::min_height(Grid::of(self.attempt.state()))
    }

    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        let state = self.attempt.state();
        if self.shows_rules {
            return rules::draw(frame, body, state);
        }
        let diagram = Diagram::of(state);
        let Some((board, side)) = side_panel::lay_out(frame, body, &diagram) else { return };
        let at = Grid::of(state).target(self.cursor, state.playable.legal.as_deref());
        board.draw(frame, &diagram, (!self.attempt.puzzle.solved).then_some(Cursor { at, sends_to: None }), palette);
        side_panel::draw_log(frame, side, &[self.attempt.feedback.clone(), text::turn_guide(state)].concat());
        self.board = Some(board);
    }

    fn status(&self, _: Palette) -> Line<'_> {
        self.attempt.task().bold().into()
    }

    fn key_hints(&self) -> Vec<(&'static str, &'static str)> {
        match self.attempt.puzzle.solved {
            true => vec![("n", "next"), ("r", "try again"), ("a", "analyse"), rules::KEY_HINT, ("q", "back")],
            false => vec![
                ("←↓↑→", "aim"),
                ("Enter", "play"),
                ("I", "hint"),
                ("S", "solution"),
                ("N", "skip"),
                rules::KEY_HINT,
                ("q", "back"),
            ],
        }
    }
}
