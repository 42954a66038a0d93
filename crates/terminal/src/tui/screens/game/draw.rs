//! Draws a room: its title, board, status line and key hints.

use oxo_protocol::{OfferKind, Status};
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};

use super::{GameScreen, Prompt};
use crate::connection::Location;
use crate::text;
use crate::tui::palette::Palette;
use crate::tui::view::{View, visible_tail};
use crate::tui::widgets::board::BoardLayout;
use crate::tui::widgets::side_panel;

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
            _ if state.is_your_turn() && state.you.len() == 1 => format!("Your turn, {to_move}."),
            _ => format!("{to_move} to move."),
        }
    }

    /// The label and the contents of the text field that has replaced the status line, if any.
    fn text_field(&self) -> Option<(&'static str, String)> {
        match (&self.prompt, self.last_letter) {
            (Some(Prompt::Chat(text)), _) => Some(("Say", text.clone())),
            (Some(Prompt::Cell(text)), _) => Some(("Cell", text.clone())),
            (None, Some(last)) if last.command_due.is_some() => Some(("Cell", last.letter.into())),
            _ => None,
        }
    }

    /// Names the cursor's cell at the right end of the status line, if the status leaves room for that.
    fn draw_cursor_name(&self, frame: &mut Frame<'_>, line: Rect, palette: Palette) {
        let name = Line::from(format!("cursor: {}", text::cell(self.cursor, self.room.state.size))).dim();
        if self.status(palette).width() + name.width() < line.width.into() {
            frame.render_widget(name.right_aligned(), line);
        }
    }

    /// The hints for the offers that the user can make or take back.
    fn offer_hints(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let offers = [
            (OfferKind::Undo, ("u", "undo")),
            (OfferKind::Pause, ("p", "pause")),
            (OfferKind::Draw, ("d", "draw")),
            (OfferKind::Rematch, ("r", "rematch")),
        ];
        let possible = offers.into_iter().filter(|&(what, _)| self.room.may_offer(what)).map(|(_, hint)| hint);
        possible.chain(self.room.own_offer().map(|_| ("w", "withdraw")))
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

    fn min_body_height(&self) -> u16 {
        BoardLayout::min_height(self.room.state.size)
    }

    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        let state = &self.room.state;
        let status_line = Rect { y: body.bottom(), height: 1, ..body }.intersection(frame.area());
        self.board = None;
        if state.status == Status::Waiting {
            self.draw_invitation(frame, body, palette);
        } else if let Some((board, side)) = side_panel::lay_out(frame, body, state) {
            let shows_cursor = self.room.is_in_play();
            board.draw(frame, state, state.moves.len(), shows_cursor.then_some(self.cursor), palette);
            let rest = side_panel::draw_seats(frame, side, &self.room, palette);
            side_panel::draw_log(frame, rest, &self.log);
            self.board = Some(board);
            if shows_cursor && !matches!(self.prompt, Some(Prompt::Chat(_))) {
                self.draw_cursor_name(frame, status_line, palette);
            }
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
        let state = &self.room.state;
        let (before_offers, after_offers): (&[_], &[_]) = match (&self.prompt, state.status) {
            (Some(Prompt::Chat(_)), _) => return vec![("Enter", "send"), ("Esc", "cancel")],
            (Some(Prompt::Cell(_)), _) => return vec![("Enter", "play"), ("Esc", "cancel")],
            _ if self.room.can_take_seat() => (&[("s", "take a seat")], &[]),
            _ if self.room.is_in_play() => (&[("Enter", "play"), (":", "cell")], &[("R", "resign")]),
            (_, Status::Finished) if state.moves.is_empty() => (&[], &[]),
            (_, Status::Finished) => (&[], &[("v", "replay and review")]),
            (_, Status::Waiting) if !state.you.is_empty() => (&[("x", "discard")], &[]),
            (_, Status::Paused) if !state.you.is_empty() => (&[("p", "resume"), ("R", "resign")], &[]),
            _ => (&[("v", "replay")], &[]),
        };
        let offers = Vec::from_iter(self.offer_hints());
        [before_offers, &offers, after_offers, &[("t", "talk"), ("q", "menu")]].concat()
    }

    fn all_keys(&self) -> Vec<(&'static str, &'static str)> {
        vec![
            ("arrows hjkl", "move the cursor, shown as [ ]"),
            ("Enter Space", "play there; a click does too"),
            ("h8  or  7 7", "type a cell, then Enter; or start with :"),
            ("u  U", "undo; redo, at one screen"),
            ("p", "pause, or resume"),
            ("d", "offer a draw"),
            ("y  n", "accept or decline an offer"),
            ("w", "withdraw your own offer"),
            ("i", "a hint"),
            ("R", "resign"),
            ("r", "offer a rematch"),
            ("c", "claim against a player who has gone"),
            ("x", "discard a game that nobody else is in"),
            ("s", "take a free seat while you watch"),
            ("t  m", "talk; mute the chat"),
            ("v", "step through the moves, and review them"),
            ("q Esc", "back to the menu; the game is kept"),
            ("( )  * *", "mark the last move and the winning line"),
        ]
    }

    fn is_typing(&self) -> bool {
        matches!(self.prompt, Some(Prompt::Chat(_) | Prompt::Cell(_)))
    }
}
