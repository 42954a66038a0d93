//! Draws a game's last position as SVG: stones on a wooden board, with coordinates and the moves' numbers.

use oxo_protocol::State;
use oxo_rules::{Coord, Layout, Move, Seat, Variant};
use quick_xml::escape::escape;

use crate::colours::black;
use crate::record::letter;
use crate::writable::variant;

/// The distance between two lines of the board, in pixels.
const CELL: u32 = 40;
/// Each side's stone, and the text on it. Black and White come first.
const COLOURS: [(&str, &str); 6] = [
    ("#161616", "#fff"),
    ("#fafaf7", "#000"),
    ("#6f42b8", "#fff"),
    ("#11705f", "#fff"),
    ("#b02a6b", "#fff"),
    ("#1b68b3", "#fff"),
];

pub(crate) fn svg(state: &State) -> String {
    let (columns, rows) = (u32::from(state.size), u32::from(state.rows()));
    // A small board gets a wide enough picture for its caption.
    let (width, height) = (((columns + 2) * CELL).max(11 * CELL), (rows + 3) * CELL);
    let left = (width - (columns - 1) * CELL) / 2;
    let centre = |at: Coord| (left + u32::from(at.col) * CELL, CELL + u32::from(at.row) * CELL);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" "#
        ),
        r#"font-family="system-ui, sans-serif" font-size="16" text-anchor="middle">"#.into(),
        format!("<title>{}</title>", escape(caption(state))),
        r##"<rect width="100%" height="100%" fill="#e5c285"/>"##.into(),
        grid(state, left),
    ];
    parts.extend(
        (0..state.size).map(|col| text((left + u32::from(col) * CELL, (rows + 1) * CELL - 4), "#4a3a20", letter(col))),
    );
    parts.extend((0..rows).map(|row| text((left + 4 - CELL, (row + 1) * CELL), "#4a3a20", rows - row)));
    for (index, mark) in state.moves.iter().enumerate() {
        let ((x, y), (fill, ink)) = (centre(mark.at()), COLOURS[side(state, index, mark) % COLOURS.len()]);
        let (stroke, stroke_width) = if state.line.contains(&mark.at()) { ("#e5372b", 4) } else { ("#333", 1) };
        parts.push(format!(
            r#"<circle cx="{x}" cy="{y}" r="18" fill="{fill}" stroke="{stroke}" stroke-width="{stroke_width}"/>"#
        ));
        parts.extend(index.checked_sub(state.setup_stones).map(|played| text((x, y), ink, played + 1)));
    }
    parts.push(text((width / 2, height - CELL), "#26241f", caption(state)));
    parts.join("\n") + "\n</svg>\n"
}

/// The index in [`COLOURS`] of a move's stone.
fn side(state: &State, index: usize, mark: &Move) -> usize {
    match state.seats.len() {
        2 if state.variant.opening_rule.is_some() => index % 2,
        2 => usize::from(mark.seat != first_side(state)),
        _ => mark.seat.index(),
    }
}

fn first_side(state: &State) -> Seat {
    if state.setup_stones > 0 || state.seats.len() > 2 { Seat::FIRST } else { black(state) }
}

/// The lines through the cells, and the borders of any small boards.
fn grid(state: &State, left: u32) -> String {
    let (across, down) = ((u32::from(state.size) - 1) * CELL, (u32::from(state.rows()) - 1) * CELL);
    let path = |offsets: &dyn Fn(u32) -> Vec<u32>, width: u32| {
        let rows = offsets(down).into_iter().map(|y| format!("M{left} {}h{across}", CELL + y));
        let columns = offsets(across).into_iter().map(|x| format!("M{} {CELL}v{down}", left + x));
        format!(r##"<path d="{}" stroke="#7d6032" stroke-width="{width}"/>"##, String::from_iter(rows.chain(columns)))
    };
    let lines = path(&|length| (0..=length).step_by(CELL as usize).collect(), 1);
    let Some(Layout::SmallBoards(side)) = variant(state).map(Variant::layout) else { return lines };
    let side = u32::from(side) * CELL;
    lines + &path(&|length| (side - CELL / 2..length).step_by(side as usize).collect(), 4)
}

fn text((x, y): (u32, u32), fill: &str, content: impl ToString) -> String {
    format!(r#"<text x="{x}" y="{}" fill="{fill}">{}</text>"#, y + 6, escape(content.to_string()))
}

/// The players, with Black first, and the winner.
fn caption(state: &State) -> String {
    let name = |seat| state.occupant(seat).map(|it| it.who.name.to_string());
    let mut names = Vec::from_iter(Seat::all().filter_map(name));
    if first_side(state) != Seat::FIRST {
        names.reverse();
    }
    names.join(" – ") + &state.winner.and_then(name).map(|winner| format!(". {winner} won.")).unwrap_or_default()
}
