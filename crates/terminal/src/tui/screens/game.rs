//! The screen for playing or watching in a room.

use crossterm::event::KeyCode;
use oxo_client::Update;
use oxo_protocol::limits::CHAT_LENGTH;
use oxo_protocol::{EndReason, Event, Hint, OfferKind, Reply, Status};
use oxo_rules::Coord;
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};
use unicode_segmentation::UnicodeSegmentation;

use crate::connection::Location;
use crate::game::{CurrentRoom, Intent};
use crate::text;
use crate::tui::input::Input;
use crate::tui::palette::Palette;
use crate::tui::view::{View, visible_tail};
use crate::tui::widgets::board::BoardLayout;
use crate::tui::widgets::side_panel;

/// The maximum number of entries in the log beside the board.
const LOG_LINES: usize = 200;

pub(crate) struct GameScreen {
    pub room: CurrentRoom,
    location: Location,
    cursor: Coord,
    /// Where the board was last drawn. `None` if it is not on the screen.
    board: Option<BoardLayout>,
    pub log: Vec<String>,
    /// Why the last request was refused. It is shown until the next key or event.
    pub refusal: Option<String>,
    prompt: Option<Prompt>,
    muted: bool,
}

/// A prompt on the status line, which takes all keys while it is open.
enum Prompt {
    /// A chat message that is being typed.
    Chat(String),
    /// A yes-or-no question, and what a yes does.
    Confirm(&'static str, Intent),
}

/// What the screen asks its event loop to do.
#[derive(PartialEq, Debug)]
pub(crate) enum Command {
    Do(Intent),
    Replay,
    Leave,
}

impl GameScreen {
    pub(crate) fn new(room: CurrentRoom, location: Location) -> Self {
        let middle = Coord { row: room.state.size / 2, col: room.state.size / 2 };
        Self { room, location, cursor: middle, board: None, log: Vec::new(), refusal: None, prompt: None, muted: false }
    }

    pub(crate) fn apply(&mut self, update: &Update) {
        let lines = self.room.apply(update);
        if matches!(update, Update::Room { event: Some(_), .. } | Update::Online) {
            self.refusal = None;
        }
        match update {
            Update::Reply { outcome: Err(refusal), .. } => self.refusal = Some(text::refusal(refusal)),
            Update::Reply { outcome: Ok(Reply::Hint(Hint { row, col, .. })), .. } => {
                self.cursor = Coord { row: *row, col: *col };
                self.log.extend(lines);
            }
            // The board and the title already show these, so they are left out of the log.
            Update::Room { event: Some(Event::Moved { .. }), .. } | Update::Offline | Update::Online => {}
            _ => self.log.extend(lines),
        }
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
    }

    pub(crate) fn handle_input(&mut self, input: &Input) -> Option<Command> {
        if *input == Input::Redraw {
            return None;
        }
        self.refusal = None;
        match (self.prompt.take(), input) {
            (Some(Prompt::Confirm(_, intent)), Input::Key(KeyCode::Char('y' | 'Y'))) => Some(Command::Do(intent)),
            (Some(Prompt::Confirm(..)), _) | (Some(Prompt::Chat(_)), Input::Key(KeyCode::Esc)) => None,
            (Some(Prompt::Chat(text)), Input::Key(KeyCode::Enter)) => {
                (!text.trim().is_empty()).then_some(Command::Do(Intent::Say(text)))
            }
            (Some(Prompt::Chat(mut text)), _) => {
                input.edit(&mut text);
                // The server would refuse a longer message, and the user would lose all of it.
                text.truncate(text.grapheme_indices(true).nth(CHAT_LENGTH).map_or(text.len(), |it| it.0));
                self.prompt = Some(Prompt::Chat(text));
                None
            }
            (None, Input::Click(at)) => {
                self.cursor = self.board?.cell_at(*at)?;
                self.on_key(KeyCode::Enter)
            }
            (None, _) => self.on_key(input.as_navigation_key()?),
        }
    }

    fn on_key(&mut self, key: KeyCode) -> Option<Command> {
        let (state, Coord { row, col }) = (&self.room.state, self.cursor);
        let intent = match key {
            KeyCode::Esc => return Some(Command::Leave),
            KeyCode::Char('v') => return Some(Command::Replay),
            KeyCode::Enter if !self.room.has_unfinished_game() => return None,
            // No move is played while the board is not visible.
            KeyCode::Enter => self.board.map(|_| Intent::Move(row.into(), col.into()))?,
            KeyCode::Char('u') => Intent::Offer(OfferKind::Undo),
            KeyCode::Char('U') => Intent::Offer(OfferKind::Redo),
            KeyCode::Char('d') if !state.is_at_one_screen() => Intent::Offer(OfferKind::Draw),
            KeyCode::Char('r') => Intent::Offer(OfferKind::Rematch),
            KeyCode::Char('p') if state.status == Status::Paused => Intent::Resume,
            KeyCode::Char('p') => Intent::Offer(OfferKind::Pause),
            KeyCode::Char(answer @ ('y' | 'n')) => Intent::Answer { accept: answer == 'y' },
            KeyCode::Char('c') => Intent::Claim,
            KeyCode::Char('i') => Intent::Hint,
            KeyCode::Char('m') => {
                self.muted = !self.muted;
                self.log.push(text::mute_status(self.muted).into());
                Intent::Mute(self.muted)
            }
            _ => {
                self.on_local_key(key);
                return None;
            }
        };
        Some(Command::Do(intent))
    }

    /// Handles the keys that send no request: those that move the cursor or open a prompt.
    fn on_local_key(&mut self, key: KeyCode) {
        let (last, cursor, is_playing) = (self.room.state.size - 1, &mut self.cursor, self.room.has_unfinished_game());
        match key {
            KeyCode::Up => cursor.row = cursor.row.saturating_sub(1),
            KeyCode::Down => cursor.row = last.min(cursor.row + 1),
            KeyCode::Left => cursor.col = cursor.col.saturating_sub(1),
            KeyCode::Right => cursor.col = last.min(cursor.col + 1),
            KeyCode::Char('t') => self.prompt = Some(Prompt::Chat(String::new())),
            KeyCode::Char('d') if is_playing => {
                self.prompt = Some(Prompt::Confirm("Call it a draw?", Intent::Offer(OfferKind::Draw)))
            }
            KeyCode::Char('R') if is_playing => self.prompt = Some(Prompt::Confirm("Resign?", Intent::Resign)),
            KeyCode::Char('x') if is_playing => {
                self.prompt = Some(Prompt::Confirm("Discard this game?", Intent::Discard))
            }
            _ => {}
        }
    }

    /// Describes the state of the game and any open offer, in one line.
    pub(crate) fn status_text(&self) -> String {
        let state = &self.room.state;
        let own = state.offers.iter().find(|offer| state.you.contains(&offer.seat));
        match (state.offers_to_you().next(), own) {
            (Some(offer), _) => text::offer(state, offer),
            (_, Some(own)) => format!("{} {}", self.game_status(), text::own_offer(own.what)),
            _ => self.game_status(),
        }
    }

    fn game_status(&self) -> String {
        let state = &self.room.state;
        let to_move = state.turn.map(|seat| text::name_and_symbol(state, seat)).unwrap_or_default();
        match (state.status, self.room.time_until_claim()) {
            (Status::Finished, _) => text::result(state).join(" "),
            _ if !self.room.is_connected() => text::RECONNECTING.into(),
            (Status::Waiting, _) => text::WAITING_FOR_PLAYERS.into(),
            (Status::Paused, _) => format!("Paused, with {to_move} to move."),
            (_, Some(wait)) if wait.is_zero() => format!("{to_move} has gone. Press c to claim the game."),
            (_, Some(wait)) => format!("{to_move} has gone. You can claim in {}.", text::duration(wait)),
            _ if state.is_your_turn() && state.you.len() == 1 => format!("Your turn, {to_move}."),
            _ => format!("{to_move} to move."),
        }
    }

    fn draw_invitation(&self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        let text: Vec<_> =
            text::invitation(self.location.server(), &self.room.state).into_iter().map(Line::from).collect();
        let body = body.inner(Margin::new(1, 1));
        frame
            .render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), Rect { height: body.height.min(4), ..body });
        let below = Rect { y: body.y + 4, height: body.height.saturating_sub(4), ..body };
        let rest = side_panel::draw_seats(frame, below, &self.room, palette);
        side_panel::draw_log(frame, rest, &self.log);
    }
}

impl View for GameScreen {
    fn title(&self) -> Line<'_> {
        let state = &self.room.state;
        let connection = match (&self.location, self.room.is_connected()) {
            (_, false) => "reconnecting…".bold().reversed(),
            (Location::Offline, _) => "offline".dim(),
            (Location::Online(_), _) => "connected".dim(),
        };
        let watching = if state.you.is_empty() { " · watching" } else { "" };
        Line::from(vec![
            format!("{} · game {} · {}{watching} · ", state.room, state.game, text::rules(state)).into(),
            connection,
        ])
    }

    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        let state = &self.room.state;
        self.board = None;
        if state.status == Status::Waiting {
            self.draw_invitation(frame, body, palette);
        } else if let Some((board, side)) = side_panel::lay_out(frame, body, state) {
            let shows_cursor = !state.you.is_empty() && state.status == Status::Playing;
            board.draw(frame, state, state.moves.len(), shows_cursor.then_some(self.cursor), palette);
            let rest = side_panel::draw_seats(frame, side, &self.room, palette);
            side_panel::draw_log(frame, rest, &self.log);
            self.board = Some(board);
        }
        if let Some(Prompt::Chat(text)) = &self.prompt {
            let line = Line::from(format!("Say: {}", visible_tail(text, body.width.saturating_sub(6).into())));
            frame.set_cursor_position((line.width() as u16, body.bottom()));
            frame.render_widget(line, Rect { y: body.bottom(), height: 1, ..body });
        }
    }

    fn status(&self, palette: Palette) -> Line<'_> {
        let state = &self.room.state;
        let urgent = match (&self.prompt, &self.refusal, state.offers_to_you().next()) {
            (Some(Prompt::Chat(_)), ..) => return Line::default(),
            (Some(Prompt::Confirm(question, _)), ..) => format!("{question} y/n"),
            (_, Some(refusal), _) => refusal.clone(),
            (_, _, Some(offer)) => format!("{} Accept? y/n", text::offer(state, offer)),
            _ => return self.status_text().bold().into(),
        };
        Line::styled(urgent, palette.warning())
    }

    fn key_hints(&self) -> Vec<(&'static str, &'static str)> {
        let state = &self.room.state;
        let middle: &[_] = match state.status {
            _ if self.is_typing() => return vec![("Enter", "send"), ("Esc", "cancel")],
            _ if state.you.is_empty() => &[("v", "replay")],
            Status::Waiting => &[("x", "discard")],
            Status::Playing if state.tournament.is_some() => &[("Enter", "play"), ("d", "draw"), ("R", "resign")],
            Status::Playing if state.rated => &[("Enter", "play"), ("p", "pause"), ("d", "draw"), ("R", "resign")],
            Status::Playing => &[("Enter", "play"), ("u", "undo"), ("p", "pause"), ("d", "draw"), ("R", "resign")],
            Status::Paused => &[("p", "resume"), ("R", "resign")],
            Status::Finished if state.reason.is_some_and(EndReason::is_void) => &[],
            Status::Finished if state.tournament.is_some() => &[("v", "replay and review")],
            Status::Finished => &[("r", "rematch"), ("v", "replay and review")],
        };
        [middle, &[("t", "talk"), ("q", "menu")]].concat()
    }

    fn all_keys(&self) -> Vec<(&'static str, &'static str)> {
        vec![
            ("arrows hjkl", "move the cursor, shown as [ ]"),
            ("Enter Space", "play there; a click does too"),
            ("u  U", "undo; redo, at one screen"),
            ("p", "pause, or resume"),
            ("d", "offer a draw"),
            ("y  n", "accept or decline an offer"),
            ("i", "a hint"),
            ("R", "resign"),
            ("r", "offer a rematch"),
            ("c", "claim against a player who has gone"),
            ("x", "discard a game that nobody else is in"),
            ("t  m", "talk; mute the chat"),
            ("v", "step through the moves, and review them"),
            ("q Esc", "back to the menu; the game is kept"),
            ("( )  * *", "mark the last move and the winning line"),
        ]
    }

    fn is_typing(&self) -> bool {
        matches!(self.prompt, Some(Prompt::Chat(_)))
    }
}
