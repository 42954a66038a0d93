//! A branch of a replay, in which the user plays both sides and can ask for the engine's best lines.

use crossterm::event::KeyCode;
use oxo_client::Update;
use oxo_protocol::{Analyze, Reply, Request, RequestId, Review, State};
use oxo_rules::{Action, Choice, Coord, Position};

use crate::diagram::Diagram;
use crate::grid::Grid;
use crate::text::{self, analysis};
use crate::tui::widgets::board::{Cursor, step_cursor};

pub(super) const KEY_HINTS: [(&str, &str); 5] =
    [("←↓↑→", "aim"), ("Enter", "play"), ("u", "take back"), ("e", "engine"), ("q", "back to the game")];

pub(super) struct Variation {
    /// The game's players, with the moves of `position`.
    state: State,
    position: Position,
    /// The number of the game's own moves that it starts after.
    shared: usize,
    cursor: Coord,
    /// The engine's lines, or the reason why a move was refused.
    message: Vec<String>,
    /// The request for the engine's lines in the present position.
    asked: Option<RequestId>,
}

impl Variation {
    /// Branches from the last position of `state`, or returns `None` if the rules are from a later release.
    pub(super) fn after(mut state: State) -> Option<Self> {
        let position = state.position()?;
        state.set_position(&position);
        let cursor = state.moves.last().map_or(Coord { row: state.rows() / 2, col: state.size / 2 }, |mark| mark.at());
        Some(Self { shared: state.moves.len(), state, position, cursor, message: Vec::new(), asked: None })
    }

    pub(super) fn handle_key(&mut self, key: KeyCode, send: impl FnOnce(Request) -> RequestId) {
        match key {
            KeyCode::Enter => self.play(self.aimed_cell()),
            KeyCode::Char('u') | KeyCode::Backspace if self.position.moves().len() > self.shared => {
                self.position.undo();
                self.show_position();
            }
            KeyCode::Char('e') if self.position.turn().is_some() => {
                let mut game = Review::of(&self.state);
                game.turn = self.state.turn;
                self.asked = Some(send(Request::Analyze(Box::new(Analyze::new(game, None)))));
                self.message = vec!["Thinking…".into()];
            }
            _ => self.cursor = step_cursor(Grid::of(&self.state), self.cursor, key),
        }
    }

    pub(super) fn click(&mut self, at: Coord) {
        self.cursor = at;
        self.play(self.aimed_cell());
    }

    fn play(&mut self, at: Coord) {
        // Under an opening rule the stones matter here, and not who holds them, so the one to move takes White.
        if !self.position.choices().is_empty() {
            let _ = self.position.apply(Action::Choose(Choice::White));
        }
        let outcome = self.position.apply(Action::Place(at));
        self.show_position();
        self.message.extend(outcome.err().map(|error| error.to_string()));
    }

    fn show_position(&mut self) {
        self.state.set_position(&self.position);
        (self.asked, self.message) = (None, Vec::new());
    }

    fn aimed_cell(&self) -> Coord {
        Grid::of(&self.state).target(self.cursor, self.state.playable.legal.as_deref())
    }

    /// Applies `update` if it is the engine's answer, and returns whether it was.
    pub(super) fn apply(&mut self, update: &Update) -> bool {
        self.message = match update {
            Update::Reply { id, .. } if Some(*id) != self.asked => return false,
            Update::Reply { outcome: Ok(Reply::Analysis(found)), .. } => analysis::best_lines(&self.state, found),
            Update::Reply { outcome: Err(refusal), .. } => vec![refusal.to_string()],
            _ => return false,
        };
        true
    }

    pub(super) fn board(&self) -> (Diagram, Option<Cursor>) {
        (Diagram::of(&self.state), Some(Cursor { at: self.aimed_cell(), sends_to: None }))
    }

    pub(super) fn log(&self) -> Vec<String> {
        let played = |index| format!("{}. {}", index + 1, analysis::move_by_name(&self.state, index));
        (self.shared..self.state.moves.len()).map(played).chain(self.message.iter().cloned()).collect()
    }

    pub(super) fn status(&self) -> String {
        let next = self.state.turn.map(|seat| format!("{} is to move.", text::name_and_symbol(&self.state, seat)));
        format!(
            "A variation after move {}. {}",
            self.shared,
            next.unwrap_or_else(|| text::result(&self.state).join(" "))
        )
    }
}
