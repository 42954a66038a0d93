//! The board representation of the two-player search.
//!
//! For every empty cell and both sides, a position stores the shape that a mark there would make. A move changes only
//! the cells within reach on its four lines. Their patterns are looked up again, and the threat sets are updated from
//! the differences. That state is copied for each move (copy-make), so unmaking a move is almost free.
//!
//! This module builds on `pattern`, `shape` and `network`, and `search` drives it.

mod cell_set;
mod evaluation;
mod forbidden;
mod lines;
mod ply_state;
mod tactics;
#[cfg(test)]
mod tests;

use oxo_rules::{Coord, Position};

pub(crate) use cell_set::{Cell, CellSet, MAX_CELLS, cell_at};
pub(crate) use tactics::TacticalState;

use crate::line_bits::{LineBits, WALL};
use crate::line_game::{line_rules, restricted_seat};
use crate::network::weights::Game;
use crate::network::{Network, vectorised};
use crate::pattern::PatternTable;
use crate::shape::{Shape, THREATS_OF_SHAPE, Threat, Threats};
use evaluation::View;
use forbidden::Restriction;
use lines::LineSlot;
use ply_state::{ChangeList, PlyState, ShapeChange};

/// The sentinel for "no move".
pub(crate) const NO_CELL: Cell = Cell::MAX;

/// A position in the search. Side 0 is to move at the root, and side 1 is its opponent.
pub(crate) struct PatternBoard<'a> {
    size: u8,
    patterns: PatternTable,
    threats_of_shape: &'static [Threats; 1 << 16],
    network: &'a Network,
    /// The network's view of the position for each side.
    views: [View; 2],
    /// The bitboard of every row, column and diagonal.
    lines: [LineBits; 256],
    /// The location of each cell in its four lines.
    slots: Vec<[LineSlot; 4]>,
    /// A stack with one state for each ply from the root. Entries above `ply` are kept for reuse.
    states: Vec<PlyState>,
    ply: usize,
    /// Scratch space for each side's shape changes in the move that is being made.
    changes: [ChangeList; 2],
    coords: Vec<Coord>,
    /// The side that has forbidden points, in Renju.
    restriction: Option<Restriction>,
}

impl<'a> PatternBoard<'a> {
    /// Sets up the root position of a game that is not over. The marks of any third seat become walls.
    pub(crate) fn new(game: &Position, network: &'a Network) -> Self {
        let seat = game.turn().expect("the game is not over");
        let sides = [seat, game.active().after(seat).unwrap_or(seat)];
        let (rules, board) = (game.ruleset().rules(), game.board());
        let patterns = PatternTable::new(rules.k(), sides.map(|seat| line_rules(game, seat).exact()));
        let restricted = sides.iter().position(|&seat| Some(seat) == restricted_seat(game));
        let games = [0, 1].map(|side| match restricted {
            Some(black) if black == side => Game::RenjuBlack,
            Some(_) => Game::RenjuWhite,
            None if rules.k() != 5 => Game::OtherK,
            None if rules.exact() => Game::ExactlyFive,
            None => Game::Five,
        });
        let size = rules.size();
        let cell_of = |at: Coord| cell_at(at, size);
        let last_moves =
            [0, 1].map(|back| game.moves().iter().nth_back(back).map_or(NO_CELL, |mark| cell_of(mark.at())));
        let mut root = PlyState {
            shapes: [[0; 2]; MAX_CELLS],
            threats: Default::default(),
            counts: Default::default(),
            empty: board.empty_cells().map(cell_of).collect(),
            empty_count: board.empty_cells().count() as u16,
            hash: splitmix64(
                u64::from(size) << 48
                    | u64::from(rules.k()) << 40
                    | u64::from(rules.exact()) << 32
                    | restricted.map_or(0, |side| 1 << (24 + side)),
            ),
            last_moves,
        };
        let slots = board.coords().map(|at| LineSlot::through(at, size.into())).collect::<Vec<_>>();
        let mut lines = [u64::MAX; 256];
        for at in board.coords() {
            let content =
                board.get(at).map_or(0, |seat| sides.iter().position(|&it| it == seat).map_or(WALL, |it| 1 << it));
            slots[usize::from(cell_of(at))]
                .iter()
                .for_each(|slot| lines[usize::from(slot.line)] ^= slot.bits(WALL ^ content));
            root.hash ^= zobrist_key(cell_of(at), content);
        }
        let threats_of_shape = &**THREATS_OF_SHAPE;
        for cell in root.empty.iter() {
            let both =
                slots[usize::from(cell)].map(|slot| patterns.at(lines[usize::from(slot.line)], slot.index.into()));
            for side in 0..2 {
                let shape =
                    (0..4).map(|direction| Shape::from(both[direction] >> (4 * side) & 0xF) << (4 * direction)).sum();
                root.shapes[usize::from(cell)][side] = shape;
                root.apply_changes(side, &[ShapeChange { cell, old: 0, new: shape }], threats_of_shape);
            }
        }
        Self {
            size,
            patterns,
            threats_of_shape,
            network,
            views: games.map(View::new),
            lines,
            slots,
            states: vec![root],
            ply: 0,
            changes: [ChangeList::new(); 2],
            coords: board.coords().collect(),
            restriction: restricted.map(|side| Restriction::new(side, game)),
        }
    }

    /// Places a mark for the side to move.
    pub(crate) fn make_move(&mut self, cell: Cell) {
        // This has no vectors, but the instruction sets that do also have faster shifts and bit counts.
        vectorised(
            self.network.instructions,
            #[inline(always)]
            || self.apply_move(cell),
        );
    }

    #[inline(always)]
    fn apply_move(&mut self, cell: Cell) {
        let (content, ply) = (1 << self.side_to_move(), self.ply);
        if self.states.len() == ply + 1 {
            self.states.extend_from_within(ply..);
        } else {
            self.states.copy_within(ply..=ply, ply + 1);
        }
        self.ply += 1;
        let state = &mut self.states[ply + 1];
        state.empty.toggle(cell);
        state.empty_count -= 1;
        state.hash ^= zobrist_key(cell, content) ^ SIDE_TO_MOVE_KEY;
        state.last_moves = [cell, state.last_moves[0]];

        // Collect the changes first and apply them afterwards, because a branch for each one would be mispredicted.
        let (changes, patterns) = (&mut self.changes, self.patterns);
        changes.iter_mut().zip(std::mem::take(&mut state.shapes[usize::from(cell)])).for_each(|(list, old)| {
            list.clear();
            list.add(cell, old, 0);
        });
        for (slot, shift) in self.slots[usize::from(cell)].into_iter().zip([0, 4, 8, 12]) {
            self.lines[usize::from(slot.line)] ^= slot.bits(content);
            let line = self.lines[usize::from(slot.line)];
            for (neighbour, index) in slot.empty_cells(cell, line, patterns.reach()) {
                let both = Shape::from(patterns.at(line, index));
                let shapes = &mut state.shapes[usize::from(neighbour)];
                for (side, pattern) in [both & 0xF, both >> 4].into_iter().enumerate() {
                    let new = shapes[side] & !(0xF << shift) | pattern << shift;
                    changes[side].add(neighbour, std::mem::replace(&mut shapes[side], new), new);
                }
            }
        }
        for (side, changes) in changes.iter().enumerate() {
            state.apply_changes(side, changes.as_slice(), self.threats_of_shape);
        }
    }

    pub(crate) fn unmake_move(&mut self) {
        let cell = self.state().last_moves[0];
        self.ply -= 1;
        self.toggle_in_lines(cell, self.side_to_move());
        self.views.iter_mut().for_each(|view| view.go_back_to(self.ply));
    }

    /// Adds or removes a mark of `side` in the bitboards of the cell's four lines.
    #[inline(always)]
    fn toggle_in_lines(&mut self, cell: Cell, side: usize) {
        for slot in self.slots[usize::from(cell)] {
            self.lines[usize::from(slot.line)] ^= slot.bits(1 << side);
        }
    }

    /// The number of moves made since the root.
    pub(crate) fn ply(&self) -> usize {
        self.ply
    }

    pub(crate) fn side_to_move(&self) -> usize {
        self.ply & 1
    }

    pub(crate) fn opponent(&self) -> usize {
        self.side_to_move() ^ 1
    }

    /// The Zobrist hash of the position, which also covers the rules and the side to move.
    pub(crate) fn hash(&self) -> u64 {
        self.state().hash
    }

    pub(crate) fn last_moves(&self) -> [Cell; 2] {
        self.state().last_moves
    }

    pub(crate) fn empty(&self) -> CellSet {
        self.state().empty
    }

    pub(crate) fn empty_count(&self) -> u16 {
        self.state().empty_count
    }

    pub(crate) fn threats_at(&self, cell: Cell, side: usize) -> Threats {
        self.threats_of_shape[usize::from(self.state().shapes[usize::from(cell)][side])]
    }

    /// The cells where a mark of `side` would make `threat`.
    pub(crate) fn threat_cells(&self, side: usize, threat: Threat) -> CellSet {
        self.state().threats[side][threat as usize]
    }

    /// The moves to search in a quiet position: where either side would make at least a two, or else every empty cell.
    pub(crate) fn candidate_cells(&self) -> CellSet {
        let near =
            self.threat_cells(0, Threat::Connected).combine(&self.threat_cells(1, Threat::Connected), |a, b| a | b);
        if near == CellSet::default() { self.empty() } else { near }
    }

    pub(crate) fn threat_count(&self, side: usize, threat: Threat) -> u16 {
        self.state().counts[side][threat as usize]
    }

    pub(crate) fn coord(&self, cell: Cell) -> Coord {
        self.coords[usize::from(cell)]
    }

    pub(crate) fn cell(&self, at: Coord) -> Cell {
        cell_at(at, self.size)
    }

    fn state(&self) -> &PlyState {
        &self.states[self.ply]
    }
}

const SIDE_TO_MOVE_KEY: u64 = splitmix64(u64::MAX);

/// The Zobrist key of a cell's content. It is computed instead of being stored in a table.
fn zobrist_key(cell: Cell, content: u64) -> u64 {
    if content == 0 { 0 } else { splitmix64(u64::from(cell) << 2 | content) }
}

/// The output function of the SplitMix64 generator, used as an integer hash.
pub(crate) const fn splitmix64(number: u64) -> u64 {
    let mixed = number.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}
