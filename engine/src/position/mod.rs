//! A position between two sides, as the search needs it: every empty cell knows what a mark on it would make.
//!
//! A move changes only the cells within reach along its four lines. They are looked up again, and the sets of
//! threats and the evaluation's sums follow. Each move gets a copy of all that, so taking it back costs nothing.

mod cell_set;
mod lines;
mod ply_state;
mod tactics;

use oxo_rules::{Coord, Game, Seat};

pub(crate) use cell_set::{Cell, Cells, MAX_CELLS};
pub(crate) use tactics::Outlook;

use crate::network::Network;
use crate::pattern::{LineBits, Patterns, WALL};
use crate::shape::{KINDS, Kind, Shape, Threat};
use lines::Ray;
use ply_state::{Change, Changes, Frame};

/// Stands for the last move where there is none.
pub(crate) const NO_CELL: Cell = Cell::MAX;

pub(crate) struct Position<'a> {
    size: u16,
    patterns: &'a mut Patterns,
    kinds: &'static [Kind; 1 << 16],
    network: &'a Network,
    lines: [LineBits; 256],
    /// For each cell and direction.
    rays: Vec<[Ray; 4]>,
    /// One for each move since the root, and spare ones after those.
    frames: Vec<Frame>,
    ply: usize,
    /// For each side, of the move being made.
    changes: [Changes; 2],
    coords: Vec<Coord>,
}

impl<'a> Position<'a> {
    /// `sides[0]` is to move. Any other seat's marks are walls.
    pub(crate) fn new(game: &Game, sides: [Seat; 2], patterns: &'a mut Patterns, network: &'a Network) -> Self {
        patterns.adapt_to(game.rules());
        let (board, size) = (game.board(), u16::from(game.rules().size()));
        let number = |at: Coord| u16::from(at.row) * size + u16::from(at.col);
        let recent = [0, 1].map(|back| game.moves().iter().nth_back(back).map_or(NO_CELL, |mark| number(mark.at())));
        let mut root = Frame {
            shapes: [[0; 2]; MAX_CELLS],
            threats: Default::default(),
            counts: Default::default(),
            sums: Default::default(),
            empty: board.empty_cells().map(number).collect(),
            empty_count: board.empty_cells().count() as u16,
            hash: scramble(
                u64::from(size) << 48 | u64::from(game.rules().k()) << 40 | u64::from(game.rules().exact()) << 32,
            ),
            recent,
        };
        let (rays, mut lines) = (board.coords().map(|at| Ray::through(at, size)).collect::<Vec<_>>(), [u64::MAX; 256]);
        for at in board.coords() {
            let content =
                board.get(at).map_or(0, |seat| sides.iter().position(|&it| it == seat).map_or(WALL, |it| 1 << it));
            rays[usize::from(number(at))]
                .iter()
                .for_each(|ray| lines[usize::from(ray.line)] ^= ray.bits(WALL ^ content));
            root.hash ^= key(number(at), content);
        }
        let kinds = &*KINDS.of_shape;
        for cell in root.empty.iter() {
            let both = rays[usize::from(cell)].map(|ray| patterns.at(lines[usize::from(ray.line)], ray.place.into()));
            for side in 0..2 {
                let shape =
                    (0..4).map(|direction| Shape::from(both[direction] >> (4 * side) & 0xF) << (4 * direction)).sum();
                root.shapes[usize::from(cell)][side] = shape;
                root.follow(side, &[Change { cell, old: 0, new: shape }], kinds, Some(network));
            }
        }
        Self {
            size,
            patterns,
            kinds,
            network,
            lines,
            rays,
            frames: vec![root],
            ply: 0,
            changes: [Changes::new(); 2],
            coords: board.coords().collect(),
        }
    }

    /// Places a mark for the side to move.
    pub(crate) fn play(&mut self, cell: Cell) {
        self.place(cell, Some(self.network));
    }

    /// Faster than [`Self::play`], but [`Self::evaluate`] is wrong until the move is taken back.
    pub(crate) fn play_unvalued(&mut self, cell: Cell) {
        self.place(cell, None);
    }

    #[inline(always)]
    fn place(&mut self, cell: Cell, network: Option<&Network>) {
        let (content, ply) = (1 << self.mover(), self.ply);
        if self.frames.len() == ply + 1 {
            self.frames.extend_from_within(ply..);
        } else {
            self.frames.copy_within(ply..=ply, ply + 1);
        }
        self.ply += 1;
        let frame = &mut self.frames[ply + 1];
        frame.empty.toggle(cell);
        frame.empty_count -= 1;
        frame.hash ^= key(cell, content) ^ TURN_KEY;
        frame.recent = [cell, frame.recent[0]];

        // The changes are gathered first and acted on after, because a branch for each could not be predicted.
        let changes = &mut self.changes;
        changes.iter_mut().zip(std::mem::take(&mut frame.shapes[usize::from(cell)])).for_each(|(list, old)| {
            list.clear();
            list.add(cell, old, 0);
        });
        for (ray, shift) in self.rays[usize::from(cell)].into_iter().zip([0, 4, 8, 12]) {
            self.lines[usize::from(ray.line)] ^= ray.bits(content);
            let line = self.lines[usize::from(ray.line)];
            for (neighbour, place) in ray.empty_cells(cell, line, self.patterns.reach()) {
                let (both, shapes) =
                    (Shape::from(self.patterns.at(line, place)), &mut frame.shapes[usize::from(neighbour)]);
                for (side, pattern) in [both & 0xF, both >> 4].into_iter().enumerate() {
                    let new = shapes[side] & !(0xF << shift) | pattern << shift;
                    changes[side].add(neighbour, std::mem::replace(&mut shapes[side], new), new);
                }
            }
        }
        for (side, changes) in changes.iter().enumerate() {
            frame.follow(side, changes.as_slice(), self.kinds, network);
        }
    }

    pub(crate) fn take_back(&mut self) {
        let cell = self.frame().recent[0];
        self.ply -= 1;
        let content = 1 << self.mover();
        self.rays[usize::from(cell)].iter().for_each(|ray| self.lines[usize::from(ray.line)] ^= ray.bits(content));
    }

    /// The network's estimate for the side to move.
    pub(crate) fn evaluate(&self) -> i32 {
        self.network.value(&self.frame().sums[self.mover()], &self.frame().sums[self.waiter()])
    }

    pub(crate) fn network(&self) -> &'a Network {
        self.network
    }

    /// Moves since the root.
    pub(crate) fn ply(&self) -> usize {
        self.ply
    }

    pub(crate) fn mover(&self) -> usize {
        self.ply & 1
    }

    pub(crate) fn waiter(&self) -> usize {
        self.mover() ^ 1
    }

    pub(crate) fn size(&self) -> u16 {
        self.size
    }

    pub(crate) fn hash(&self) -> u64 {
        self.frame().hash
    }

    pub(crate) fn recent(&self) -> [Cell; 2] {
        self.frame().recent
    }

    pub(crate) fn empty(&self) -> Cells {
        self.frame().empty
    }

    pub(crate) fn empty_count(&self) -> u16 {
        self.frame().empty_count
    }

    pub(crate) fn kind(&self, cell: Cell, side: usize) -> Kind {
        self.kinds[usize::from(self.frame().shapes[usize::from(cell)][side])]
    }

    /// Where `side` can make `threat`.
    pub(crate) fn cells(&self, side: usize, threat: Threat) -> Cells {
        self.frame().threats[side][threat as usize]
    }

    /// The empty cells that share a line with a mark of either side.
    pub(crate) fn in_contact(&self) -> Cells {
        self.cells(0, Threat::Contact).combine(&self.cells(1, Threat::Contact), |a, b| a | b)
    }

    pub(crate) fn count(&self, side: usize, threat: Threat) -> u16 {
        self.frame().counts[side][threat as usize]
    }

    pub(crate) fn coord(&self, cell: Cell) -> Coord {
        self.coords[usize::from(cell)]
    }

    pub(crate) fn cell(&self, at: Coord) -> Cell {
        u16::from(at.row) * self.size + u16::from(at.col)
    }

    fn frame(&self) -> &Frame {
        &self.frames[self.ply]
    }
}

const TURN_KEY: u64 = scramble(u64::MAX);

fn key(cell: Cell, content: u64) -> u64 {
    if content == 0 { 0 } else { scramble(u64::from(cell) << 2 | content) }
}

/// The output function of SplitMix64.
pub(crate) const fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}
