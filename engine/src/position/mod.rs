//! A position between two sides, as the search needs it: every empty cell knows what a mark on it would make.
//!
//! A move changes only the cells within reach along its four lines. They are looked up again, and the sets of
//! threats and the evaluation's sums follow. Each move gets a copy of all that, so taking it back costs nothing.

mod cells;
mod pattern;
mod shape;
mod tactics;

use oxo_rules::{Coord, Game, Seat};

pub(crate) use cells::{Cell, Cells, MAX_CELLS};
pub(crate) use pattern::{PATTERNS, Pattern, Patterns};
pub(crate) use shape::{KINDS, Kind, Threat};
pub(crate) use tactics::Outlook;

use crate::network::{Network, Sums};
use pattern::{LineBits, PADDING, WALL};
use shape::{Shape, THREATS};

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
}

/// A cell's line in one direction.
#[derive(Clone, Copy)]
struct Ray {
    line: u8,
    place: u8,
    /// The cells within reach before and after.
    before: u8,
    after: u8,
    /// From one cell's number to the next.
    stride: u16,
}

/// Indexed by side, where it is by side. Side 0 moves at the root.
#[derive(Clone, Copy)]
struct Frame {
    shapes: [[Shape; 2]; MAX_CELLS],
    threats: [[Cells; THREATS]; 2],
    counts: [[u16; THREATS]; 2],
    sums: [Sums; 2],
    empty: Cells,
    empty_count: u16,
    hash: u64,
    /// The last move, and the one before.
    recent: [Cell; 2],
}

impl<'a> Position<'a> {
    /// `sides[0]` is to move. Any other seat's marks are walls.
    pub(crate) fn new(game: &Game, sides: [Seat; 2], patterns: &'a mut Patterns, network: &'a Network) -> Self {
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
        let (rays, mut lines) =
            (board.coords().map(|at| rays(at, size, patterns.reach())).collect::<Vec<_>>(), [u64::MAX; 256]);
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
                root.set_shape(cell, side, shape, kinds, Some(network));
            }
        }
        Self { size, patterns, kinds, network, lines, rays, frames: vec![root], ply: 0 }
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
        (0..2).for_each(|side| frame.set_shape(cell, side, 0, self.kinds, network));

        for (ray, shift) in self.rays[usize::from(cell)].into_iter().zip([0, 4, 8, 12]) {
            self.lines[usize::from(ray.line)] ^= ray.bits(content);
            let line = self.lines[usize::from(ray.line)];
            for (neighbour, place) in ray.cells(cell) {
                let shapes = frame.shapes[usize::from(neighbour)];
                if shapes[0] == 0 {
                    continue;
                }
                let both = Shape::from(self.patterns.at(line, place));
                for (side, pattern) in [both & 0xF, both >> 4].into_iter().enumerate() {
                    let shape = shapes[side] & !(0xF << shift) | pattern << shift;
                    if shape != shapes[side] {
                        frame.set_shape(neighbour, side, shape, self.kinds, network);
                    }
                }
            }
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

    pub(crate) fn count(&self, side: usize, threat: Threat) -> u16 {
        self.frame().counts[side][threat as usize]
    }

    pub(crate) fn coord(&self, cell: Cell) -> Coord {
        Coord { row: (cell / self.size) as u8, col: (cell % self.size) as u8 }
    }

    pub(crate) fn cell(&self, at: Coord) -> Cell {
        u16::from(at.row) * self.size + u16::from(at.col)
    }

    fn frame(&self) -> &Frame {
        &self.frames[self.ply]
    }
}

impl Frame {
    #[inline(always)]
    fn set_shape(&mut self, cell: Cell, side: usize, shape: Shape, kinds: &[Kind; 1 << 16], network: Option<&Network>) {
        let old = kinds[usize::from(std::mem::replace(&mut self.shapes[usize::from(cell)][side], shape))];
        let new = kinds[usize::from(shape)];
        if let Some(network) = network {
            network.update(&mut self.sums[side], old, new);
        }
        let mut changed = old.threats ^ new.threats;
        while changed != 0 {
            let threat = changed.trailing_zeros() as usize;
            self.threats[side][threat].toggle(cell);
            self.counts[side][threat] = self.counts[side][threat] + 2 * u16::from(new.threats >> threat & 1) - 1;
            changed &= changed - 1;
        }
    }
}

impl Ray {
    fn bits(self, content: u64) -> LineBits {
        content << (2 * self.place)
    }

    /// The cells within reach of `cell`, itself included, each with its place in the line.
    fn cells(self, cell: Cell) -> impl Iterator<Item = (Cell, u32)> {
        let (first, place) = (cell - u16::from(self.before) * self.stride, u32::from(self.place - self.before));
        (0..u16::from(self.before + self.after) + 1).map(move |n| (first + n * self.stride, place + u32::from(n)))
    }
}

fn rays(at: Coord, size: u16, reach: u32) -> [Ray; 4] {
    let (row, col, last) = (at.row, at.col, size as u8 - 1);
    let ray = |line, place: u8, before: u8, after: u8, stride| Ray {
        line,
        place: place + PADDING as u8,
        before: before.min(reach as u8),
        after: after.min(reach as u8),
        stride,
    };
    [
        ray(row, col, col, last - col, 1),
        ray(64 + col, row, row, last - row, size),
        ray(128 + last + row - col, row, row.min(col), last - row.max(col), size + 1),
        ray(192 + row + col, row, row.min(last - col), col.min(last - row), size - 1),
    ]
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
