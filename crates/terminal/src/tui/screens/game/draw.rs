//! Draws a room: its title, board, side panel and status line.

use oxo_protocol::Status;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Text};
use ratatui::widgets::{Paragraph, Wrap};
use unicode_width::UnicodeWidthStr;

use super::key_hints::choice_key;
use super::{GameScreen, Prompt};
use crate::connection::Location;
use crate::diagram::Diagram;
use crate::text::{self, opening};
use crate::tui::palette::Palette;
use crate::tui::view::{TITLE_WIDTH, View, visible_tail};
use crate::tui::widgets::board::BoardLayout;
use crate::tui::widgets::{rules, side_panel};

impl GameScreen {
    /// Describes the state of the game and any open offer, in one line.
    pub(crate) fn status_text(&self) -> String {
        let state = &self.room.state;
        match (state.offers_to_you().next(), self.room.own_offer()) {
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
            (Status::Waiting, _) if self.room.can_take_seat() => {
                format!("{} To take one, press s.", text::WAITING_FOR_PLAYERS)
            }
            (Status::Waiting, _) => text::WAITING_FOR_PLAYERS.into(),
            (Status::Paused, _) => format!("Paused, with {to_move} to move."),
            (_, Some(wait)) if wait.is_zero() => format!("{to_move} is away. Press c to claim the game."),
            _ if let Some(wait) = self.room.hold_left().filter(|_| !state.is_your_turn()) => {
                format!("Waiting for {to_move} to arrive. Their clock is held for up to {}.", text::duration(wait))
            }
            (_, Some(wait)) => format!("{to_move} {}. You can claim in {}.", text::absence(wait), text::duration(wait)),
            _ if !state.is_your_turn() || state.you.len() > 1 => format!("{to_move} {}.", text::task(state)),
            _ if opening::is_unsettled(state) => format!("Your turn, {to_move}, {}.", text::task(state)),
            _ => format!("Your turn, {to_move}."),
        }
    }

    /// The label and the contents of the text field that has replaced the status line, if any.
    fn text_field(&self) -> Option<(&'static str, String)> {
        match (&self.prompt, self.last_letter) {
            (Some(Prompt::Chat(text)), _) => Some(("Say", text.clone())),
            (Some(Prompt::Cell(text)), _) if self.grid().is_played_by_column() => Some(("Column", text.clone())),
            (Some(Prompt::Cell(text)), _) => Some(("Cell", text.clone())),
            (None, Some(last)) if last.command_due.is_some() => Some(("Cell", last.letter.into())),
            _ => None,
        }
    }

    /// Names the cursor's cell at the right end of the status line, if the status leaves room for that.
    fn draw_cursor_name(&self, frame: &mut Frame<'_>, line: Rect, palette: Palette) {
        let name = Line::from(format!("cursor: {}", self.grid().cell(self.aimed_cell()))).dim();
        if self.status(palette).width() + name.width() < line.width.into() {
            frame.render_widget(name.right_aligned(), line);
        }
    }

    /// Draws the board and the panel beside it.
    fn draw_game(&mut self, frame: &mut Frame<'_>, body: Rect, status_line: Rect, palette: Palette) {
        let diagram = Diagram::of(&self.room.state);
        let Some((board, side)) = side_panel::lay_out(frame, body, &diagram) else { return };
        let (cursor, preview) = self.visible_cursor().unzip();
        board.draw(frame, &diagram, cursor, palette);
        let rest = side_panel::draw_seats(frame, side, &self.room, palette);
        let rest = self.draw_turn_guide(frame, rest, preview.flatten(), palette);
        side_panel::draw_log(frame, rest, &self.log);
        self.board = Some(board);
        if cursor.is_some() && !matches!(self.prompt, Some(Prompt::Chat(_))) {
            self.draw_cursor_name(frame, status_line, palette);
        }
    }

    /// Draws what is special about this turn, the user's choices and the `preview` of their move. Returns the area that
    /// is left.
    fn draw_turn_guide(
        &mut self,
        frame: &mut Frame<'_>,
        area: Rect,
        preview: Option<String>,
        palette: Palette,
    ) -> Rect {
        let (state, mut rest) = (&self.room.state, area);
        for sentence in text::turn_guide(state) {
            [_, rest] = side_panel::draw_paragraph(frame, rest, &sentence, Style::new().bold());
        }
        for choice in self.own_choices().to_vec() {
            let button = format!("[{}] {}", choice_key(choice), opening::choice_meaning(state, choice));
            let [own, below] = side_panel::draw_paragraph(frame, rest, &button, palette.warning());
            self.choice_areas.push((choice, own));
            rest = below;
        }
        if let Some(preview) = preview {
            [_, rest] = side_panel::draw_paragraph(frame, rest, &preview, palette.warning());
        }
        if rest == area { area } else { side_panel::draw_paragraph(frame, rest, "", Style::new())[1] }
    }

    fn draw_invitation(&self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        let state = &self.room.state;
        let text: Vec<_> = text::invitation(self.location.server(), state).into_iter().map(Line::from).collect();
        let body = body.inner(Margin::new(1, 1));
        frame
            .render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), Rect { height: body.height.min(4), ..body });
        let mut below = Rect { y: body.y + 4, height: body.height.saturating_sub(4), ..body };
        // A starting position that is too large for a picture is still listed beside the seats.
        let picture = Diagram::of_start(state).map(|start| Text::from(start.cropped_lines().join("\n")));
        if let Some(picture) = picture.filter(|it| it.height() <= below.height.into()) {
            let columns = [Constraint::Length(picture.width() as u16 + 3), Constraint::Fill(1)];
            let [left, right] = Layout::horizontal(columns).areas(below);
            frame.render_widget(picture, left);
            below = right;
        }
        let mut rest = side_panel::draw_seats(frame, below, &self.room, palette);
        if let Some(start) = text::starting_position(state) {
            [_, rest] = side_panel::draw_paragraph(frame, rest, &start, Style::new());
        }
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
        let title = |rules| format!("{} · game {} · {rules}{watching} · ", state.room, state.game);
        let rules =
            text::rules_within(state, TITLE_WIDTH.saturating_sub(title(String::new()).width() + connection.width()));
        Line::from(vec![title(rules).into(), connection])
    }

    fn min_body_height(&self) -> u16 {
        BoardLayout::min_height(self.grid())
    }

    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        let state = &self.room.state;
        let status_line = Rect { y: body.bottom(), height: 1, ..body }.intersection(frame.area());
        self.board = None;
        self.choice_areas.clear();
        if self.shows_rules {
            rules::draw(frame, body, state);
        } else if state.status == Status::Waiting {
            self.draw_invitation(frame, body, palette);
        } else {
            self.draw_game(frame, body, status_line, palette);
        }
        if let Some((label, text)) = self.text_field() {
            let width = usize::from(body.width).saturating_sub(label.len() + 3);
            let line = Line::from(format!("{label}: {}", visible_tail(&text, width)));
            frame.set_cursor_position((line.width() as u16, body.bottom()));
            frame.render_widget(line, status_line);
        }
    }

    fn status(&self, palette: Palette) -> Line<'_> {
        let state = &self.room.state;
        let urgent = match (&self.prompt, &self.refusal, state.offers_to_you().next()) {
            _ if self.text_field().is_some() => return Line::default(),
            (Some(Prompt::Confirm(question, _)), ..) => format!("{question} y/n"),
            (_, Some(refusal), _) => refusal.clone(),
            (_, _, Some(offer)) => format!("{} Accept? y/n", text::offer(state, offer)),
            _ => return self.status_text().bold().into(),
        };
        Line::styled(urgent, palette.warning())
    }

    fn key_hints(&self) -> Vec<(&'static str, &'static str)> {
        self.useful_keys()
    }

    fn all_keys(&self) -> Vec<(&'static str, &'static str)> {
        self.every_key()
    }

    fn is_typing(&self) -> bool {
        matches!(self.prompt, Some(Prompt::Chat(_) | Prompt::Cell(_)))
    }
}
