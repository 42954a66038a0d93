//! The board representation of the two-player search.
//!
//! `lines` holds the marks as bitboards. From those, `threat_map` works out what a mark on each empty cell would
//! threaten, and `evaluation` what the network sees. A move updates both incrementally, and only when they are needed.
//! `tactics` and `forbidden` draw conclusions from the threats.
//!
//! This module builds on `pattern`, `shape` and `network`, and `search` drives it.

mod cell_set;
mod evaluation;
mod forbidden;
mod lines;
mod tactics;
#[cfg(test)]
mod tests;
mod threat_map;

use oxo_rules::{Coord, Position};
use pulp::Arch;

pub(crate) use cell_set::{Cell, CellSet, MAX_CELLS, cell_at};
pub(crate) use tactics::TacticalState;

use crate::line_bits::WALL;
use crate::line_game::{line_rules, restricted_seat};
use crate::network::weights::Game;
use crate::network::{Network, vectorised};
use crate::pattern::PatternTable;
use crate::shape::{TRACKED_THREATS, Threat, Threats};
use evaluation::View;
use forbidden::Restriction;
use lines::Lines;
use threat_map::ThreatMap;

/// The sentinel for "no move".
pub(crate) const NO_CELL: Cell = Cell::MAX;

/// A position in the search. Side 0 is to move at the root, and side 1 is its opponent.
pub(crate) struct PatternBoard<'a> {
    size: u8,
    patterns: PatternTable,
    lines: Lines,
    threats: ThreatMap,
    network: &'a Network,
    /// The network's view of the position for each side.
    views: [View; 2],
    empty: CellSet,
    empty_count: u16,
    hash: u64,
    /// The last two moves before the root, and then those since.
    moves: Vec<Cell>,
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
        let content =
            |at| board.get(at).map_or(0, |seat| sides.iter().position(|&it| it == seat).map_or(WALL, |it| 1 << it));
        let (lines, empty) =
            (Lines::new(size, board.coords().map(|at| (at, content(at)))), board.empty_cells().map(cell_of).collect());
        let rules_key = u64::from(size) << 48
            | u64::from(rules.k()) << 40
            | u64::from(rules.exact()) << 32
            | restricted.map_or(0, |side| 1 << (24 + side));
        let last_move = |back| game.moves().iter().nth_back(back).map_or(NO_CELL, |mark| cell_of(mark.at()));
        Self {
            size,
            patterns,
            threats: ThreatMap::new(patterns, &lines, empty),
            lines,
            network,
            views: games.map(View::new),
            empty,
            empty_count: board.empty_cells().count() as u16,
            hash: board.coords().fold(splitmix64(rules_key), |hash, at| hash ^ zobrist_key(cell_of(at), content(at))),
            moves: vec![last_move(1), last_move(0)],
            coords: board.coords().collect(),
            restriction: restricted.map(|side| Restriction::new(side, game)),
        }
    }

    /// Places a mark for the side to move, and updates the threats.
    pub(crate) fn make_move(&mut self, cell: Cell) {
        self.place(cell);
        self.update_threats();
    }

    /// Places a mark for the side to move. Until [`Self::update_threats`], the position can only be evaluated or unmade.
    #[inline]
    pub(crate) fn place(&mut self, cell: Cell) {
        self.toggle(cell);
        self.empty_count -= 1;
        self.moves.push(cell);
    }

    pub(crate) fn update_threats(&mut self) {
        let cell = self.last_moves()[0];
        // This has no vectors, but the instruction sets that do also have faster shifts and bit counts.
        vectorised(
            self.network.instructions,
            #[inline(always)]
            || self.threats.add_move(cell, &self.lines),
        );
    }

    pub(crate) fn unmake_move(&mut self) {
        let cell = self.moves.pop().expect("a move has been made");
        self.toggle(cell);
        self.empty_count += 1;
        let ply = self.ply();
        self.threats.go_back_to(ply);
        self.views.iter_mut().for_each(|view| view.go_back_to(ply));
    }

    /// Adds or removes a mark of the side to move.
    #[inline(always)]
    fn toggle(&mut self, cell: Cell) {
        let content = 1 << self.side_to_move();
        self.lines.toggle(cell, content);
        self.empty.toggle(cell);
        self.hash ^= zobrist_key(cell, content) ^ SIDE_TO_MOVE_KEY;
    }

    /// The vector instructions that the network uses.
    pub(crate) fn instructions(&self) -> Arch {
        self.network.instructions
    }

    /// The number of moves made since the root.
    pub(crate) fn ply(&self) -> usize {
        self.moves.len() - 2
    }

    /// The moves made since the root.
    fn path(&self) -> &[Cell] {
        &self.moves[2..]
    }

    pub(crate) fn side_to_move(&self) -> usize {
        self.ply() & 1
    }

    pub(crate) fn opponent(&self) -> usize {
        self.side_to_move() ^ 1
    }

    /// The Zobrist hash of the position, which also covers the rules and the side to move.
    pub(crate) fn hash(&self) -> u64 {
        self.hash
    }

    /// The last move, and then the one before it.
    pub(crate) fn last_moves(&self) -> [Cell; 2] {
        [self.moves[self.ply() + 1], self.moves[self.ply()]]
    }

    pub(crate) fn empty(&self) -> CellSet {
        self.empty
    }

    pub(crate) fn empty_count(&self) -> u16 {
        self.empty_count
    }

    pub(crate) fn threats_at(&self, cell: Cell, side: usize) -> Threats {
        self.threats.threats_of(self.threats.shape(cell, side))
    }

    /// The cells where a mark of `side` would make `threat`.
    #[inline]
    pub(crate) fn threat_cells(&self, side: usize, threat: Threat) -> CellSet {
        if (threat as usize) < TRACKED_THREATS {
            return self.threats.cells(side, threat);
        }
        self.threats.connected().iter().filter(|&cell| self.threats_at(cell, side).has(threat)).collect()
    }

    /// The moves to search in a quiet position: where either side would make at least a two, or else every empty cell.
    pub(crate) fn candidate_cells(&self) -> CellSet {
        let near = self.threats.connected();
        if near == CellSet::default() { self.empty() } else { near }
    }

    /// The number of cells where a mark of `side` would make `threat`, which must be a tracked one.
    pub(crate) fn threat_count(&self, side: usize, threat: Threat) -> u16 {
        self.threats.count(side, threat)
    }

    pub(crate) fn coord(&self, cell: Cell) -> Coord {
        self.coords[usize::from(cell)]
    }

    pub(crate) fn cell(&self, at: Coord) -> Cell {
        cell_at(at, self.size)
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
