//! The panel beside the board, which shows the players and a log.

use std::borrow::Cow;

use oxo_protocol::Status;
use oxo_rules::Seat;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::board::BoardLayout;
use crate::diagram::Diagram;
use crate::game::CurrentRoom;
use crate::grid::Grid;
use crate::text::{self, COLOURS, Colour};
use crate::tui::palette::Palette;
use crate::tui::view::scroll_offset;

/// The columns reserved for the panel. The board shrinks to leave them free, and takes them only if it cannot otherwise
/// fit.
const PREFERRED_WIDTH: u16 = 27;

/// Divides `body` between the board and the panel. If the board cannot fit, it draws a message and returns `None`.
pub(crate) fn lay_out(frame: &mut Frame<'_>, body: Rect, diagram: &Diagram) -> Option<(BoardLayout, Rect)> {
    let fit_beside = |panel| BoardLayout::fit(diagram, Rect { width: body.width.saturating_sub(panel), ..body });
    let Some(board) = [PREFERRED_WIDTH, PREFERRED_WIDTH / 2, 0].into_iter().find_map(fit_beside) else {
        let Grid { rows, columns, .. } = diagram.grid;
        let message = format!("This window is too small for a {columns}×{rows} board. Make it larger.");
        frame.render_widget(Paragraph::new(message).wrap(Wrap { trim: true }), body);
        return None;
    };
    let gap = if body.width - board.area.width > PREFERRED_WIDTH { 3 } else { 1 };
    let [_, panel] = Layout::horizontal([Constraint::Length(board.area.width + gap), Constraint::Fill(1)]).areas(body);
    Some((board, Rect { y: panel.y + 1, height: panel.height.saturating_sub(1), width: panel.width.min(60), ..panel }))
}

/// Draws the seats at the top of `area`, and returns the area that is left.
pub(crate) fn draw_seats(frame: &mut Frame<'_>, area: Rect, room: &CurrentRoom, palette: Palette) -> Rect {
    let (state, count) = (&room.state, room.state.seats.len());
    let height = count.min(usize::from(area.height / 2));
    let first = scroll_offset(state.turn.map_or(0, Seat::index), count, height);
    for (y, seat) in (area.y..).zip(text::seats(state).skip(first).take(height)) {
        let wins_and_clock = Line::from(wins_and_clock(room, seat));
        let columns = [Constraint::Fill(1), Constraint::Length(wins_and_clock.width() as u16)];
        let [left, right] = Layout::horizontal(columns).areas(Rect { y, height: 1, width: area.width.min(40), ..area });
        frame.render_widget(seat_line(room, seat, left.width, palette), left);
        frame.render_widget(wins_and_clock, right);
    }
    let watchers = room.presence.as_ref().map(|presence| presence.watchers).filter(|&count| count > 0);
    let counts = [
        (state.draws > 0).then(|| format!("  {} drawn", state.draws)),
        watchers.map(|count| format!("  {count} watching")),
    ];
    let counts: Vec<Line<'_>> = counts.into_iter().flatten().map(|count| count.dim().into()).collect();
    let rows = [height as u16, counts.len() as u16, 1].map(Constraint::Length);
    let [_, below, _, rest] = Layout::vertical(rows.into_iter().chain([Constraint::Fill(1)])).areas(area);
    frame.render_widget(Paragraph::new(counts), below);
    rest
}

fn seat_line(room: &CurrentRoom, seat: Seat, width: u16, palette: Palette) -> Line<'_> {
    let state = &room.state;
    let Some(occupant) = state.occupant(seat) else { return "  (free seat)".dim().into() };
    let note = match &room.presence {
        _ if state.retired.contains(&seat) => "(out) ",
        Some(presence) if !presence.connected.contains(&seat) => "(away) ",
        _ => "",
    };
    let symbol = match Colour::of_seat(state, seat) {
        Some(colour) => {
            Span::styled(format!("{} {}", colour.stone, colour.side), palette.side((colour != COLOURS[0]).into()))
        }
        None => Span::styled(text::symbol(state, seat), palette.side(seat.index())),
    };
    let line =
        Line::from(vec![if state.turn == Some(seat) { "> " } else { "  " }.into(), symbol, " ".into(), note.dim()]);
    let columns_left = usize::from(width).saturating_sub(line.width());
    line + Span::raw(text::label_within(&text::display_handle(occupant, state.you.contains(&seat)), columns_left))
}

/// The seat's number of wins, once the room has finished a game, and the time on its clock. A `?` marks a time that
/// the server may not agree with.
fn wins_and_clock(room: &CurrentRoom, seat: Seat) -> String {
    let state = &room.state;
    let wins = state.score.get(seat.index()).filter(|_| state.game > 1 || state.status == Status::Finished);
    let wins = wins.map(|wins| format!(" {wins} won"));
    let (held, uncertain) =
        (if room.is_clock_held(seat) { " held" } else { "" }, if room.are_clocks_uncertain() { "?" } else { "" });
    wins.into_iter()
        .chain(room.time_left(seat).map(|left| format!("{held} {:>5}{uncertain}", text::duration(left))))
        .collect()
}

/// Draws `text` at the top of `area`, wrapped and indented as in the log. Returns its own area, and what is left.
pub(crate) fn draw_paragraph(frame: &mut Frame<'_>, area: Rect, text: &str, style: Style) -> [Rect; 2] {
    let lines = Vec::from_iter(wrapped(text, area).into_iter().map(Line::from));
    let areas = Layout::vertical([Constraint::Length(lines.len() as u16), Constraint::Fill(1)]).areas(area);
    frame.render_widget(Paragraph::new(lines).style(style), areas[0]);
    areas
}

/// Continuation lines are indented, so that a long chat message cannot forge an entry of its own.
fn wrapped(text: &str, area: Rect) -> Vec<Cow<'_, str>> {
    textwrap::wrap(text, textwrap::Options::new(usize::from(area.width).max(4)).subsequent_indent("  "))
}

/// Draws as many of the log's latest lines as fit.
pub(crate) fn draw_log(frame: &mut Frame<'_>, area: Rect, log: &[String]) {
    let newest_first = log.iter().rev().flat_map(|entry| wrapped(entry, area).into_iter().rev());
    let mut lines: Vec<_> = newest_first.take(area.height.into()).map(Line::from).collect();
    lines.reverse();
    frame.render_widget(Paragraph::new(lines), area);
}
