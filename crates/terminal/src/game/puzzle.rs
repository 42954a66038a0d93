//! The user's attempt at one puzzle, and what they can ask for there. The server judges the moves.

use oxo_protocol::{Handle, Occupant, Puzzle, PuzzleHelp, Solve, State, Symbol};
use oxo_rules::Coord;

use crate::grid::Grid;
use crate::text;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum PuzzleCommand {
    Play(Coord),
    Hint,
    Solution,
    /// Goes back to the first position.
    Retry,
    /// Studies the first position with the engine.
    Analyse,
    Next,
    Leave,
}

#[derive(Clone, PartialEq)]
pub(crate) struct PuzzleAttempt {
    /// The server's first and latest replies.
    pub start: Puzzle,
    pub puzzle: Puzzle,
    /// The user's moves that have been accepted.
    moves: Vec<Coord>,
    /// The date on which it was begun, for which a daily puzzle counts even after midnight.
    date: String,
    /// What to tell the user about their last command.
    pub feedback: Vec<String>,
}

impl PuzzleAttempt {
    pub(crate) fn new(puzzle: Puzzle, date: String) -> Self {
        let puzzle = with_players(puzzle);
        Self { start: puzzle.clone(), puzzle, moves: Vec::new(), date, feedback: Vec::new() }
    }

    pub(crate) fn state(&self) -> &State {
        &self.puzzle.position
    }

    /// For example "You play Black ●. Win in 2."
    pub(crate) fn task(&self) -> String {
        let side = self.state().you.iter().map(|&seat| text::symbol_suffix(self.state(), seat));
        let side = String::from_iter(side).replace(['(', ')'], "");
        match self.puzzle.solved {
            true => format!("{} wins.", side.trim()),
            false => format!("You play{side}. Win {}.", self.time_left()),
        }
    }

    fn time_left(&self) -> String {
        match usize::from(self.puzzle.win_in) - self.moves.len() {
            1 => "at once".into(),
            left => format!("in {left}"),
        }
    }

    /// The request that tries a move, asks for help, or both. Where a player picks a column, any of its cells will do.
    pub(crate) fn request(&self, cell: Option<Coord>, help: Option<PuzzleHelp>) -> Solve {
        let cell = cell.map(|at| Grid::of(self.state()).target(at, self.state().playable.legal.as_deref()));
        let mut solve = Solve::new(self.puzzle.puzzle.clone(), self.moves.iter().copied().chain(cell).collect());
        (solve.help, solve.date) = (help, Some(self.date.clone()));
        solve
    }

    /// Takes the server's reply to `request`.
    pub(crate) fn apply(&mut self, request: Solve, reply: Puzzle) {
        self.puzzle = with_players(reply);
        if !self.puzzle.wrong {
            self.moves = request.moves;
        }
        let (grid, moves) = (Grid::of(self.state()), &self.state().moves);
        let names = |cells: &[Coord]| Vec::from_iter(cells.iter().map(|&at| grid.cell_name(at))).join(" ");
        let played = Vec::from_iter(moves[self.start.position.moves.len()..].iter().map(|it| it.at()));
        let said = match request.help {
            Some(PuzzleHelp::Hint) => format!("Try {}.", names(&self.puzzle.shown)),
            Some(_) => format!("The solution: {}.", names(&played)),
            None if self.puzzle.wrong => format!("That does not win {}. Try another move.", self.time_left()),
            None if self.puzzle.solved => "Solved!".into(),
            None => format!("Right! The defence is {}.", names(&played[played.len().saturating_sub(1)..])),
        };
        let mut progress = self.puzzle.progress;
        // A puzzle that had counted before it was opened has changed nothing now.
        progress.rating.change.take_if(|_| self.start.progress.rating.change.is_some());
        self.feedback = [said].into_iter().chain(self.puzzle.solved.then(|| text::puzzle_progress(progress))).collect();
    }

    pub(crate) fn retry(&mut self) {
        self.start.progress = self.puzzle.progress;
        *self = Self::new(self.start.clone(), self.date.clone());
    }
}

/// A puzzle's position has no players, and drawing it needs their symbols.
fn with_players(mut puzzle: Puzzle) -> Puzzle {
    let State { seats, you, .. } = &mut puzzle.position;
    for ((index, seat), symbol) in seats.iter_mut().enumerate().zip(Symbol::defaults()) {
        let name = if you.iter().any(|it| it.index() == index) { "You" } else { "The defender" };
        *seat = Some(Occupant::new(Handle::nobody(oxo_protocol::Name::fitted(name)), symbol));
    }
    puzzle
}
