//! The screen for stepping through a game's moves and its review, and for branching from them.

use crossterm::event::KeyCode;
use oxo_client::Update;
use oxo_protocol::{Finding, Reply, Request, RequestId, Review, State, Status};
use oxo_rules::Move;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::variation::{self, Variation};
use crate::diagram::{Diagram, state_after};
use crate::grid::Grid;
use crate::text::{self, analysis};
use crate::tui::input::Input;
use crate::tui::palette::Palette;
use crate::tui::view::{TITLE_WIDTH, View};
use crate::tui::widgets::board::BoardLayout;
use crate::tui::widgets::{rules, side_panel};

pub(crate) struct ReplayScreen {
    state: State,
    /// How many of the game's moves are on the board.
    moves_shown: usize,
    /// The room's current status, if the replay was opened from a room in which something has happened since.
    pub room_status: Option<String>,
    review: ReviewState,
    /// The finding whose better line is being shown instead of the game, and how many of that line's moves are on the
    /// board.
    better_line: Option<(Finding, usize)>,
    /// The moves that the user is trying, from the position that was shown.
    variation: Option<Box<Variation>>,
    /// Where the board was last drawn, for clicks.
    board: Option<BoardLayout>,
    /// Whether the game's rules are shown in place of the board.
    shows_rules: bool,
}

enum ReviewState {
    NotRequested,
    Pending(RequestId),
    Done(Vec<Finding>),
    Refused(String),
}

impl ReplayScreen {
    pub(crate) fn new(state: State) -> Self {
        Self {
            moves_shown: state.moves.len(),
            state,
            room_status: None,
            review: ReviewState::NotRequested,
            better_line: None,
            variation: None,
            board: None,
            shows_rules: false,
        }
    }

    /// Handles one input, and returns false if it closes the screen. `send` sends a request to the server.
    pub(crate) fn handle_input(&mut self, input: &Input, send: impl FnOnce(Request) -> RequestId) -> bool {
        let key = input.as_navigation_key();
        if *input != Input::Redraw && (self.shows_rules || key == Some(rules::KEY)) {
            self.shows_rules ^= true;
            return true;
        }
        if let Some(variation) = &mut self.variation {
            match (key, input) {
                (Some(KeyCode::Esc), _) => self.variation = None,
                (Some(key), _) => variation.handle_key(key, send),
                (_, Input::Click(at)) => {
                    _ = self.board.as_ref().and_then(|it| it.cell_at(*at)).map(|at| variation.click(at))
                }
                _ => {}
            }
            return true;
        }
        if key == Some(KeyCode::Char('t')) {
            self.variation = Variation::after(state_after(&self.state, &self.moves())).map(Box::new);
            return true;
        }
        if let Some((finding, depth)) = &mut self.better_line {
            *depth = step_index(key, *depth).clamp(1, finding.better.len());
            self.better_line.take_if(|_| matches!(key, Some(KeyCode::Esc | KeyCode::Char('b'))));
            return true;
        }
        match (key, &self.review) {
            (Some(KeyCode::Esc), _) => return false,
            (Some(KeyCode::Char('r')), ReviewState::Done(_)) => self.go_to_next_finding(),
            (Some(KeyCode::Char('r')), ReviewState::NotRequested | ReviewState::Refused(_)) => {
                let is_playing = !self.state.you.is_empty() && self.state.status != Status::Finished;
                self.review = match is_playing {
                    true => ReviewState::Refused(text::NO_REVIEW_YET.into()),
                    false => ReviewState::Pending(send(Request::Review(Review::of(&self.state)))),
                };
            }
            (Some(KeyCode::Char('b')), _) => {
                self.better_line =
                    self.finding(self.moves_shown).filter(|it| !it.better.is_empty()).map(|it| (it.clone(), 1));
            }
            _ => {
                self.moves_shown =
                    step_index(key, self.moves_shown).max(text::start_length(&self.state)).min(self.state.moves.len())
            }
        }
        true
    }

    /// Applies `update` if it is the reply to this screen's request for a review, and returns whether it was.
    pub(crate) fn apply(&mut self, update: &Update) -> bool {
        if self.variation.as_mut().is_some_and(|variation| variation.apply(update)) {
            return true;
        }
        let (Update::Reply { id, outcome }, ReviewState::Pending(asked)) = (update, &self.review) else { return false };
        match outcome {
            _ if id != asked => return false,
            Ok(Reply::Review { findings }) => self.review = ReviewState::Done(findings.clone()),
            Ok(_) => self.review = ReviewState::NotRequested,
            Err(refusal) => self.review = ReviewState::Refused(refusal.to_string()),
        }
        self.go_to_next_finding();
        true
    }

    /// The moves on the board: the game's, or those of a better line.
    fn moves(&self) -> Vec<Move> {
        match &self.better_line {
            Some((finding, depth)) => [&self.state.moves[..finding.index], &finding.better[..*depth]].concat(),
            None => self.state.moves[..self.moves_shown].to_vec(),
        }
    }

    /// The review's finding about the move with this number, counting from 1.
    fn finding(&self, number: usize) -> Option<&Finding> {
        let ReviewState::Done(findings) = &self.review else { return None };
        findings.iter().find(|finding| finding.index + 1 == number)
    }

    fn go_to_next_finding(&mut self) {
        let mut numbers = (self.moves_shown + 1..=self.state.moves.len()).chain(1..=self.moves_shown);
        self.moves_shown = numbers.find(|&number| self.finding(number).is_some()).unwrap_or(self.moves_shown);
    }

    fn log(&self) -> Vec<String> {
        let (state, start) = (&self.state, text::start_length(&self.state));
        let mut log = Vec::from_iter(text::starting_position(state));
        for number in start.max(1)..=self.moves_shown {
            match self.finding(number) {
                _ if number == start => {}
                Some(finding) if number == self.moves_shown => log.extend(analysis::finding(state, finding)),
                finding => {
                    let fault = finding.map(|it| format!(": {}", analysis::fault(it))).unwrap_or_default();
                    log.push(format!("{number}. {}{fault}", analysis::move_by_name(state, number - 1)));
                }
            }
            log.extend(text::after_move(state, number - 1));
        }
        log.extend(analysis::notes_at(state, self.moves_shown));
        match (&self.review, self.finding(self.moves_shown)) {
            (_, Some(_)) => {}
            (ReviewState::Pending(_), _) => log.push("Reviewing…".into()),
            (ReviewState::Refused(why), _) => log.push(why.clone()),
            (ReviewState::Done(findings), _) if findings.is_empty() => log.extend(analysis::findings(&self.state, &[])),
            _ => {}
        }
        log
    }
}

/// The position that a navigation key leads to. The caller clamps it to the number of moves.
fn step_index(key: Option<KeyCode>, from: usize) -> usize {
    match key {
        Some(KeyCode::Left | KeyCode::Up) => from.saturating_sub(1),
        Some(KeyCode::Right | KeyCode::Down | KeyCode::Enter) => from + 1,
        Some(KeyCode::Home | KeyCode::Char('g')) => 0,
        Some(KeyCode::End | KeyCode::Char('G')) => usize::MAX,
        _ => from,
    }
}

impl View for ReplayScreen {
    fn title(&self) -> Line<'_> {
        let game = format!("Replay of {} · ", self.state.game_id());
        format!("{game}{}", text::rules_within(&self.state, TITLE_WIDTH.saturating_sub(game.chars().count()))).into()
    }

    fn min_body_height(&self) -> u16 {
        BoardLayout::min_height(Grid::of(&self.state))
    }

    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        if self.shows_rules {
            return rules::draw(frame, body, &self.state);
        }
        let ((diagram, cursor), log) = match &self.variation {
            Some(variation) => (variation.board(), variation.log()),
            None => ((Diagram::after(&self.state, &self.moves()), None), self.log()),
        };
        let Some((board, side)) = side_panel::lay_out(frame, body, &diagram) else { return };
        board.draw(frame, &diagram, cursor, palette);
        side_panel::draw_log(frame, side, &log);
        self.board = Some(board);
    }

    fn status(&self, palette: Palette) -> Line<'_> {
        let position = format!("Move {} of {}.", self.moves_shown, self.state.moves.len());
        if let Some(variation) = &self.variation {
            return variation.status().bold().into();
        }
        if let Some((finding, depth)) = &self.better_line {
            return format!("The better line, move {depth} of {}.", finding.better.len()).bold().into();
        }
        if let Some(room_status) = &self.room_status {
            return Line::styled(format!("{position} In the room: {room_status}"), palette.warning());
        }
        let is_at_end = self.moves_shown == self.state.moves.len() && self.state.status == Status::Finished;
        let result = if is_at_end { text::result(&self.state).join(" ") } else { String::new() };
        format!("{position} {result}").bold().into()
    }

    fn key_hints(&self) -> Vec<(&'static str, &'static str)> {
        let review_keys: &[_] = match (&self.review, self.finding(self.moves_shown)) {
            _ if self.better_line.is_some() => &[],
            (_, Some(_)) => &[("r", "next finding"), ("b", "better line")],
            (ReviewState::Done(_), _) => &[("r", "next finding")],
            _ => &[("r", "review")],
        };
        // The line has no room for these beside both keys of a finding.
        let rules_hint = text::has_special_rules(&self.state).then_some(rules::KEY_HINT);
        let others = [("g G", "ends")].into_iter().chain(rules_hint).filter(|_| review_keys.len() < 2);
        match (self.shows_rules, &self.variation) {
            (true, _) => vec![rules::CLOSE_HINT],
            (_, Some(_)) => variation::KEY_HINTS.into(),
            _ => {
                let keys = [("←→ hl", "step"), ("t", "try moves")].into_iter().chain(review_keys.iter().copied());
                keys.chain(others).chain([("q", "back")]).collect()
            }
        }
    }
}
