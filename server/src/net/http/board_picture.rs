//! Draws a position as a PNG, for the preview of a link in a chat app. Those take no SVG. It has no text, so it needs no
//! font and shows no name.

use oxo_protocol::{HasRuleset, State};
use oxo_rules::{Coord, Layout, Seat};
use tiny_skia::{Color, FillRule, LineCap, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

/// The shape that chat apps expect. Some show only a square from its middle, so the board stays within that.
pub(super) const WIDTH: u32 = 960;
pub(super) const HEIGHT: u32 = 504;
const BOARD_SIDE: f32 = 464.0;

// The page's colours, from `styles/base.css`.
const BACKGROUND: u32 = 0xf3f1ec;
const CARD: u32 = 0xffffff;
const GRID: u32 = 0xc9c4b8;
const TEXT: u32 = 0x26241f;
const ACCENT: u32 = 0x2f7040;
const LIT: u32 = 0xe2f3e6;
const WOOD: u32 = 0xe5c285;
const WOOD_LINE: u32 = 0x7d6032;
const SEATS: [u32; 6] = [0x1b68b3, 0xb5490b, 0x6f42b8, 0x11705f, 0xb02a6b, 0x6b6000];

/// A picture in which one unit is the side of a cell, and the origin is the board's top left corner.
struct Canvas {
    pixmap: Pixmap,
    transform: Transform,
    columns: f32,
    rows: f32,
}

type Point = (f32, f32);

pub(super) fn png(state: &State) -> Vec<u8> {
    let mut canvas = Canvas::new(state.size.into(), state.rows().into());
    let layout = state.ruleset().ok().and_then(|it| it.variant()).map(|it| it.layout());
    match layout {
        _ if has_stones(state) => draw_stones(&mut canvas, state),
        Some(Layout::SmallBoards(side)) => draw_small_boards(&mut canvas, state, side),
        _ => draw_marks(&mut canvas, state, layout == Some(Layout::Columns)),
    }
    if let (Some(&from), Some(&to)) = (state.line.iter().min(), state.line.iter().max()) {
        canvas.line(centre(from), centre(to), 0.12, ACCENT);
    }
    canvas.pixmap.encode_png().expect("encoding to memory does not fail")
}

/// As on the page, a game with colours has stones, and so has plain five in a row for two.
fn has_stones(state: &State) -> bool {
    let is_plain = state.ruleset().is_ok_and(|it| it.variant().is_none());
    state.playable.black.is_some() || is_plain && state.k == 5 && state.size >= 9 && state.seats.len() == 2
}

fn draw_stones(canvas: &mut Canvas, state: &State) {
    canvas.fill((0.0, 0.0), (canvas.columns, canvas.rows), WOOD);
    canvas.grid(0.5, 1, 0.04, WOOD_LINE);
    for (index, stone) in state.moves.iter().enumerate() {
        canvas.disc(centre(stone.at()), 0.47, TEXT);
        if index % 2 == 1 {
            canvas.disc(centre(stone.at()), 0.44, CARD);
        }
    }
}

fn draw_marks(canvas: &mut Canvas, state: &State, as_discs: bool) {
    canvas.grid(0.0, 1, 0.03, GRID);
    for mark in &state.moves {
        match as_discs {
            true => canvas.disc(centre(mark.at()), 0.42, SEATS[mark.seat.index() % SEATS.len()]),
            false => canvas.mark(state, mark.seat, centre(mark.at()), 1.0),
        }
    }
}

/// The cells that may be played are lit, and a board that is won has its winner's mark over it.
fn draw_small_boards(canvas: &mut Canvas, state: &State, side: u8) {
    let corner = |at: Coord| (f32::from(at.col), f32::from(at.row));
    state.playable.legal.iter().flatten().for_each(|&at| canvas.fill(corner(at), (1.0, 1.0), LIT));
    draw_marks(canvas, state, false);
    for region in &state.playable.regions {
        let (Some(winner), (x, y), side) =
            (region.winner, (f32::from(region.col), f32::from(region.row)), f32::from(side))
        else {
            continue;
        };
        canvas.fill((x, y), (side, side), CARD);
        canvas.mark(state, winner, (x + side / 2.0, y + side / 2.0), side);
    }
    canvas.grid(0.0, side.into(), 0.07, TEXT);
}

fn centre(at: Coord) -> Point {
    (f32::from(at.col) + 0.5, f32::from(at.row) + 0.5)
}

fn paint(colour: u32) -> Paint<'static> {
    let ([_, red, green, blue], mut paint) = (colour.to_be_bytes(), Paint::default());
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

impl Canvas {
    fn new(columns: f32, rows: f32) -> Self {
        let mut pixmap = Pixmap::new(WIDTH, HEIGHT).expect("the size is not zero");
        let [_, red, green, blue] = BACKGROUND.to_be_bytes();
        pixmap.fill(Color::from_rgba8(red, green, blue, u8::MAX));
        let cell = BOARD_SIDE / columns.max(rows);
        let (left, top) = ((WIDTH as f32 - cell * columns) / 2.0, (HEIGHT as f32 - cell * rows) / 2.0);
        let mut canvas =
            Self { pixmap, transform: Transform::from_row(cell, 0.0, 0.0, cell, left, top), columns, rows };
        canvas.fill((0.0, 0.0), (columns, rows), CARD);
        canvas
    }

    fn fill(&mut self, (x, y): Point, (width, height): Point, colour: u32) {
        let rect = Rect::from_xywh(x, y, width, height).expect("the size is positive");
        self.pixmap.fill_path(&PathBuilder::from_rect(rect), &paint(colour), FillRule::Winding, self.transform, None);
    }

    /// Lines at every `step` cells, the first and the last of them `inset` from the edge.
    fn grid(&mut self, inset: f32, step: usize, width: f32, colour: u32) {
        let offsets = |length: f32| {
            (0_u8..).step_by(step).map(move |it| f32::from(it) + inset).take_while(move |&it| it <= length)
        };
        offsets(self.columns).for_each(|x| self.line((x, inset), (x, self.rows - inset), width, colour));
        offsets(self.rows).for_each(|y| self.line((inset, y), (self.columns - inset, y), width, colour));
    }

    /// An X or an O in a square of this `side`. Any other symbol is a disc in its seat's colour.
    fn mark(&mut self, state: &State, seat: Seat, (x, y): Point, side: f32) {
        let (colour, reach, width) = (SEATS[seat.index() % SEATS.len()], 0.25 * side, 0.11 * side);
        let usual = ["X", "O"].get(seat.index()).copied();
        match state.occupant(seat).map(|it| it.symbol.as_str()).or(usual) {
            Some("X") => {
                self.line((x - reach, y - reach), (x + reach, y + reach), width, colour);
                self.line((x - reach, y + reach), (x + reach, y - reach), width, colour);
            }
            Some("O") => self.stroke(PathBuilder::from_circle(x, y, reach * 1.1), width, colour),
            _ => self.disc((x, y), 0.33 * side, colour),
        }
    }

    fn disc(&mut self, (x, y): Point, radius: f32, colour: u32) {
        let circle = PathBuilder::from_circle(x, y, radius).expect("the radius is positive");
        self.pixmap.fill_path(&circle, &paint(colour), FillRule::Winding, self.transform, None);
    }

    fn line(&mut self, from: Point, to: Point, width: f32, colour: u32) {
        let mut path = PathBuilder::new();
        path.move_to(from.0, from.1);
        path.line_to(to.0, to.1);
        self.stroke(path.finish(), width, colour);
    }

    fn stroke(&mut self, path: Option<tiny_skia::Path>, width: f32, colour: u32) {
        let stroke = Stroke { width, line_cap: LineCap::Round, ..Stroke::default() };
        self.pixmap.stroke_path(&path.expect("the path is not empty"), &paint(colour), &stroke, self.transform, None);
    }
}
