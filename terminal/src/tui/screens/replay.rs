//! Stepping through a game, and its review.

use crossterm::event::KeyCode;
use oxo_client::Update;
use oxo_protocol::{Finding, Reply, Request, RequestId, Review, State, Status};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::text::{self, analysis};
use crate::tui::view::{Input, Palette, View};
use crate::tui::widgets::side_panel;

pub(crate) struct ReplayScreen {
    state: State,
    /// How many moves are on the board.
    shown: usize,
    /// What has happened in the room since, if the user is in it.
    pub news: Option<String>,
    review: Progress,
    /// While a better line is shown: its finding, and how many of its moves are on the board.
    detour: Option<(Finding, usize)>,
}

enum Progress {
    Unasked,
    Asked(RequestId),
    Done(Vec<Finding>),
    Refused(String),
}

impl ReplayScreen {
    pub(crate) fn new(state: State) -> Self {
        Self { shown: state.moves.len(), state, news: None, review: Progress::Unasked, detour: None }
    }

    /// Returns false when the user is done. `send` makes a request of the server.
    pub(crate) fn on(&mut self, input: &Input, send: impl FnOnce(Request) -> RequestId) -> bool {
        let key = input.as_command();
        if let Some((finding, depth)) = &mut self.detour {
            *depth = stepped(key, *depth).clamp(1, finding.better.len());
            self.detour.take_if(|_| matches!(key, Some(KeyCode::Esc | KeyCode::Char('b'))));
            return true;
        }
        match (key, &self.review) {
            (Some(KeyCode::Esc), _) => return false,
            (Some(KeyCode::Char('r')), Progress::Done(_)) => self.go_to_next_finding(),
            (Some(KeyCode::Char('r')), Progress::Unasked | Progress::Refused(_)) => {
                let is_playing = !self.state.you.is_empty() && self.state.status != Status::Finished;
                self.review = match is_playing {
                    true => Progress::Refused(text::REVIEW_LATER.into()),
                    false => Progress::Asked(send(Request::Review(Review::of(&self.state)))),
                };
            }
            (Some(KeyCode::Char('b')), _) => {
                self.detour = self.finding(self.shown).filter(|it| !it.better.is_empty()).map(|it| (it.clone(), 1));
            }
            _ => self.shown = stepped(key, self.shown).min(self.state.moves.len()),
        }
        true
    }

    /// Returns whether `update` was the answer to this screen's request.
    pub(crate) fn absorb(&mut self, update: &Update) -> bool {
        let (Update::Reply { id, outcome }, Progress::Asked(asked)) = (update, &self.review) else { return false };
        match outcome {
            _ if id != asked => return false,
            Ok(Reply::Review { findings }) => self.review = Progress::Done(findings.clone()),
            Ok(_) => self.review = Progress::Unasked,
            Err(refusal) => self.review = Progress::Refused(refusal.to_string()),
        }
        self.go_to_next_finding();
        true
    }

    /// The finding about the move with this number.
    fn finding(&self, number: usize) -> Option<&Finding> {
        let Progress::Done(findings) = &self.review else { return None };
        findings.iter().find(|finding| finding.index + 1 == number)
    }

    fn go_to_next_finding(&mut self) {
        let mut numbers = (self.shown + 1..=self.state.moves.len()).chain(1..=self.shown);
        self.shown = numbers.find(|&number| self.finding(number).is_some()).unwrap_or(self.shown);
    }

    fn log(&self) -> Vec<String> {
        let a_move = |(number, &mark)| {
            let fault = self.finding(number).map(|it| format!(": {}", analysis::fault(it))).unwrap_or_default();
            format!("{number}. {}{fault}", text::placed(&self.state, mark))
        };
        let mut log: Vec<_> = (1..).zip(&self.state.moves[..self.shown]).map(a_move).collect();
        match (&self.review, self.finding(self.shown)) {
            (_, Some(finding)) => drop(log.splice(log.len() - 1.., analysis::finding(&self.state, finding))),
            (Progress::Asked(_), _) => log.push("Reviewing…".into()),
            (Progress::Refused(why), _) => log.push(why.clone()),
            (Progress::Done(findings), _) if findings.is_empty() => log.extend(analysis::findings(&self.state, &[])),
            _ => {}
        }
        log
    }
}

fn stepped(key: Option<KeyCode>, from: usize) -> usize {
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
        format!("Replay of {} · {}", self.state.game_id(), text::rules(&self.state)).into()
    }

    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        let Some((grid, side)) = side_panel::arrange(frame, body, &self.state) else { return };
        if let Some((finding, depth)) = &self.detour {
            let mut other = self.state.clone();
            other.moves.splice(finding.index.., finding.better[..*depth].iter().copied());
            other.line.clear();
            grid.draw(frame, &other, other.moves.len(), None, palette);
        } else {
            grid.draw(frame, &self.state, self.shown, None, palette);
        }
        side_panel::draw_log(frame, side, &self.log());
    }

    fn status(&self, palette: Palette) -> Line<'_> {
        let position = format!("Move {} of {}.", self.shown, self.state.moves.len());
        if let Some((finding, depth)) = &self.detour {
            return format!("The better line, move {depth} of {}.", finding.better.len()).bold().into();
        }
        if let Some(news) = &self.news {
            return Line::styled(format!("{position} In the room: {news}"), palette.warning());
        }
        let is_at_end = self.shown == self.state.moves.len() && self.state.status == Status::Finished;
        let result = if is_at_end { text::result(&self.state).join(" ") } else { String::new() };
        format!("{position} {result}").bold().into()
    }

    fn hints(&self) -> Vec<(&'static str, &'static str)> {
        let study: &[_] = match (&self.review, self.finding(self.shown)) {
            _ if self.detour.is_some() => &[],
            (_, Some(_)) => &[("r", "next finding"), ("b", "better line")],
            (Progress::Done(_), _) => &[("r", "next finding")],
            _ => &[("r", "review")],
        };
        [&[("←→ hl", "step"), ("g G", "start, end")], study, &[("q", "back")]].concat()
    }
}
