//! The shape that each side would make in each empty cell, and the sets of cells where it would make a threat.
//!
//! A move changes only the cells within reach on its four lines. The shapes are changed in place and restored from a
//! log. The sets are few and small, so they are copied for each move.

use super::lines::{LineSlot, Lines};
use super::{Cell, CellSet, MAX_CELLS};
use crate::pattern::PatternTable;
use crate::shape::{Shape, THREATS_OF_SHAPE, TRACKED_THREATS, Threat, Threats};

/// Side 0's shape in the low half, and side 1's in the high half.
type Shapes = u32;

/// More than the cells whose shapes one move can change.
const MAX_CHANGES: usize = 128;

pub(super) struct ThreatMap {
    patterns: PatternTable,
    threats_of_shape: &'static [Threats; 1 << 16],
    shapes: [Shapes; MAX_CELLS],
    /// The sets after each move from the root on. Entries above `moves` are kept for reuse.
    stack: Vec<ThreatSets>,
    /// The number of moves that have been added.
    moves: usize,
    /// The earlier shapes of the cells that those moves changed. Entries beyond the last move's are left over.
    log: Vec<(Cell, Shapes)>,
}

#[derive(Clone, Copy, Default)]
struct ThreatSets {
    /// For each side and tracked threat, the cells where the side would make it.
    cells: [[CellSet; TRACKED_THREATS]; 2],
    /// The size of each of those sets.
    counts: [[u16; TRACKED_THREATS]; 2],
    /// The cells where either side would make [`Threat::Connected`].
    connected: CellSet,
    /// Where this move's entries in the log end.
    log_end: usize,
}

impl ThreatMap {
    pub(super) fn new(patterns: PatternTable, lines: &Lines, empty: CellSet) -> Self {
        let (threats_of_shape, mut shapes, mut root) = (&**THREATS_OF_SHAPE, [0; MAX_CELLS], ThreatSets::default());
        for cell in empty.iter() {
            let add_line = |shapes, (direction, slot): (_, LineSlot)| {
                with_line(shapes, direction, patterns.at(lines.of(slot), slot.index.into()))
            };
            shapes[usize::from(cell)] = lines.slots(cell).into_iter().enumerate().fold(0, add_line);
            root.update(cell, 0, threats_of_both(threats_of_shape, shapes[usize::from(cell)]));
        }
        Self { patterns, threats_of_shape, shapes, stack: vec![root], moves: 0, log: Vec::new() }
    }

    /// Adds the mark on `cell`, which `lines` must already have.
    #[inline(always)]
    pub(super) fn add_move(&mut self, cell: Cell, lines: &Lines) {
        if self.stack.len() == self.moves + 1 {
            self.stack.push(ThreatSets::default());
        }
        let [before, sets] = self.stack[self.moves..].first_chunk_mut().expect("there is room for the move");
        *sets = *before;
        self.moves += 1;
        self.log.resize(self.log.len().max(sets.log_end + MAX_CHANGES), (0, 0));
        let log: &mut [_; MAX_CHANGES] = self.log[sets.log_end..].first_chunk_mut().expect("it was just resized");
        log[0] = (cell, std::mem::take(&mut self.shapes[usize::from(cell)]));

        // Each entry is always written and only sometimes counted, because a branch would often be mispredicted.
        let (mut count, patterns) = (1, self.patterns);
        for (direction, slot) in lines.slots(cell).into_iter().enumerate() {
            let line = lines.of(slot);
            for (neighbour, index) in slot.empty_cells(cell, line, patterns.reach()) {
                let shapes = &mut self.shapes[usize::from(neighbour)];
                let (old, new) = (*shapes, with_line(*shapes, direction, patterns.at(line, index)));
                (*shapes, log[count % MAX_CHANGES]) = (new, (neighbour, old));
                count += usize::from(old != new);
            }
        }
        for &(cell, old) in &log[..count] {
            let new = self.shapes[usize::from(cell)];
            sets.update(cell, threats_of_both(self.threats_of_shape, old), threats_of_both(self.threats_of_shape, new));
        }
        sets.log_end += count;
    }

    /// Takes back the move after `ply`, if it has been added.
    #[inline(always)]
    pub(super) fn go_back_to(&mut self, ply: usize) {
        if self.moves > ply {
            let changed = &self.log[self.stack[ply].log_end..self.stack[self.moves].log_end];
            changed.iter().for_each(|&(cell, old)| self.shapes[usize::from(cell)] = old);
            self.moves = ply;
        }
    }

    pub(super) fn shape(&self, cell: Cell, side: usize) -> Shape {
        (self.shapes[usize::from(cell)] >> (16 * side)) as Shape
    }

    pub(super) fn threats_of(&self, shape: Shape) -> Threats {
        self.threats_of_shape[usize::from(shape)]
    }

    pub(super) fn cells(&self, side: usize, threat: Threat) -> CellSet {
        self.stack[self.moves].cells[side][threat as usize]
    }

    pub(super) fn count(&self, side: usize, threat: Threat) -> u16 {
        self.stack[self.moves].counts[side][threat as usize]
    }

    pub(super) fn connected(&self) -> CellSet {
        self.stack[self.moves].connected
    }
}

impl ThreatSets {
    /// Updates the sets for a cell whose threats have changed. Each number has side 0's in its low byte.
    #[inline(always)]
    fn update(&mut self, cell: Cell, old: u16, new: u16) {
        const CONNECTED: u16 = 0x0101 << Threat::Connected as u16;
        const TRACKED: u16 = 0x0101 * ((1 << TRACKED_THREATS) - 1);
        self.connected.toggle_if((old & CONNECTED == 0) != (new & CONNECTED == 0), cell);
        let mut changed = (old ^ new) & TRACKED;
        while changed != 0 {
            let bit = changed.trailing_zeros() as usize;
            let (side, threat) = (bit / 8 % 2, bit % TRACKED_THREATS);
            self.cells[side][threat].toggle(cell);
            self.counts[side][threat] = self.counts[side][threat] + 2 * (new >> bit & 1) - 1;
            changed &= changed - 1;
        }
    }
}

/// `shapes` with other patterns in one direction. Those are packed as [`PatternTable::at`] returns them.
#[inline(always)]
fn with_line(shapes: Shapes, direction: usize, patterns: u8) -> Shapes {
    const BOTH: Shapes = 0x000F_000F;
    shapes & !(BOTH << (4 * direction)) | ((Shapes::from(patterns) * 0x1001) & BOTH) << (4 * direction)
}

#[inline(always)]
fn threats_of_both(table: &[Threats; 1 << 16], shapes: Shapes) -> u16 {
    u16::from_le_bytes([table[usize::from(shapes as Shape)].0, table[(shapes >> 16) as usize].0])
}
