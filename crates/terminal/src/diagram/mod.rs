//! What each cell of a board shows, in a form that both clients draw. No sign depends on colour.
//!
//! `lines` writes a diagram as text, and `rules` illustrates a game's rules with one.

mod lines;
mod rules;

pub(crate) use rules::how_to_play;

use std::collections::HashMap;

use oxo_protocol::{HasRuleset, Playable, State, Symbol};
use oxo_rules::{Coord, Move, Outcome, Position, Region, Seat};
use unicode_width::UnicodeWidthStr;

pub use lines::board_text;

use crate::grid::Grid;
use crate::text::{self, COLOURS};

/// One position, ready to draw.
pub(crate) struct Diagram {
    pub grid: Grid,
    pub last_move: Option<Coord>,
    /// The line that decided the game.
    pub line: Vec<Coord>,
    /// The sign for each side's marks. A side is a colour if the game has those, and otherwise a seat.
    symbols: Vec<String>,
    /// The side of each mark.
    marks: HashMap<Coord, usize>,
    playable: Playable,
}

/// What one cell shows.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Cell {
    Empty,
    /// It is one of the few cells that may be played.
    Legal,
    Forbidden,
    /// It has a mark of this side.
    Mark(usize),
    /// It is in a small board that this side has won, whose mark covers whatever was there.
    Covered(usize),
}

impl Diagram {
    /// The board of a room, with what the server says may be played on it.
    pub(crate) fn of(state: &State) -> Self {
        let symbols = text::seats(state).map(|seat| text::symbol(state, seat).into());
        let mut diagram = Self::new(Grid::of(state), &state.moves, state.line.clone(), state.playable.clone(), symbols);
        if state.setup_stones > 0 {
            diagram.marks = state.moves.iter().map(|mark| (mark.at(), mark.seat.index())).collect();
        }
        diagram
    }

    /// The board after `moves`, in place of the game's own. It is for a replay, which the server sends nothing for.
    pub(crate) fn after(state: &State, moves: &[Move]) -> Self {
        Self::of(&state_after(state, moves))
    }

    /// The starting position of a game that has not begun. It has the usual symbols, since the players and the one who
    /// starts may not be known yet.
    pub(crate) fn of_start(state: &State) -> Option<Self> {
        let ruleset = state.ruleset().ok().filter(|ruleset| !ruleset.start().is_empty())?;
        Some(Self::of_position(&Position::new(ruleset, Seat::FIRST)))
    }

    fn of_position(position: &Position) -> Self {
        let (ruleset, playable) = (position.ruleset(), Playable::of(position, true));
        let line =
            if let Some(Outcome::Won(_, line)) = position.outcome() { line.cells().collect() } else { Vec::new() };
        let symbols = Symbol::defaults().take(ruleset.rules().players().into()).map(|symbol| symbol.to_string());
        Self::new(Grid::of_ruleset(ruleset), position.moves(), line, playable, symbols)
    }

    fn new(
        grid: Grid,
        moves: &[Move],
        line: Vec<Coord>,
        playable: Playable,
        seat_symbols: impl Iterator<Item = String>,
    ) -> Self {
        let has_colours = playable.black.is_some();
        let side = |index, mark: &Move| if has_colours { index % COLOURS.len() } else { mark.seat.index() };
        Self {
            grid,
            last_move: moves.last().map(|mark| mark.at()),
            line,
            symbols: if has_colours { COLOURS.map(|it| it.stone.into()).into() } else { seat_symbols.collect() },
            marks: moves.iter().enumerate().map(|(index, mark)| (mark.at(), side(index, mark))).collect(),
            playable,
        }
    }

    pub(crate) fn cell(&self, at: Coord) -> Cell {
        let is_in = |cells: &Option<Vec<Coord>>| cells.as_ref().is_some_and(|cells| cells.contains(&at));
        match (self.region_at(at).and_then(|region| region.winner), self.marks.get(&at)) {
            (Some(winner), _) => Cell::Covered(winner.index()),
            (_, Some(&side)) => Cell::Mark(side),
            _ if is_in(&self.playable.forbidden) => Cell::Forbidden,
            _ if is_in(&self.playable.legal) => Cell::Legal,
            _ => Cell::Empty,
        }
    }

    /// The character that stands for `cell`.
    pub(crate) fn sign(&self, cell: Cell) -> &str {
        match cell {
            Cell::Empty => "·",
            Cell::Legal => "+",
            Cell::Forbidden => "×",
            Cell::Mark(side) | Cell::Covered(side) => self.symbols.get(side).map_or("?", String::as_str),
        }
    }

    /// The width of the widest sign, in terminal columns.
    pub(crate) fn sign_width(&self) -> usize {
        self.symbols.iter().map(|symbol| symbol.width()).max().unwrap_or(1).max(1)
    }

    /// The decided part of the board that `at` is in, if any.
    pub(crate) fn region_at(&self, at: Coord) -> Option<&Region> {
        let spans = |first: u8, size: u8, n: u8| n.checked_sub(first).is_some_and(|offset| offset < size);
        self.playable.regions.iter().find(|it| spans(it.row, it.size, at.row) && spans(it.col, it.size, at.col))
    }
}

/// The game with `moves` in place of its own.
pub(crate) fn state_after(state: &State, moves: &[Move]) -> State {
    let mut earlier = state.clone();
    if moves != state.moves {
        let shared = moves.iter().zip(&state.moves).take_while(|(one, other)| one == other).count();
        let turn = state.moves.get(moves.len()).filter(|_| shared == moves.len()).map(|mark| mark.seat);
        (earlier.moves, earlier.line, earlier.turn) = (moves.into(), Vec::new(), turn);
        earlier.playable.chosen.retain(|chosen| chosen.moves <= shared);
        earlier.playable = earlier.position().map(|position| Playable::of(&position, true)).unwrap_or_default();
        earlier.playable.black = state.playable.black;
    }
    earlier
}
