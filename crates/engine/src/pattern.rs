//! Line patterns: the threat that a mark on an empty cell would make along one line.
//!
//! The names are Gomoku's. For any K, "five" is a win, "four" is one mark short of a win, "three" is two short, and
//! "two" is three short.

/// The pattern that a mark would make along one line, from weakest to strongest. The value 0 means an occupied cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Pattern {
    /// No winning line through this cell can be completed.
    Dead = 1,
    /// Weaker than a two, with at most two ways to place a winning line.
    One,
    /// Weaker than a two, with more than two ways to place a winning line.
    OpenOne,
    /// One more mark makes a three, but not an open one.
    Two,
    /// One or two cells would make an open three.
    OpenTwo,
    /// Three or more cells would make an open three.
    WideOpenTwo,
    /// One more mark makes a four, but not an open one.
    Three,
    /// A three that more than two cells would turn into a four.
    WideThree,
    /// One cell would make an open four, so the opponent must respond.
    OpenThree,
    /// Two or more cells would make an open four.
    WideOpenThree,
    /// One cell would win, so the opponent must block it.
    Four,
    /// Two cells would win, so the opponent cannot block both.
    OpenFour,
    /// The mark wins.
    Five,
}

pub(crate) const PATTERN_COUNT: usize = Pattern::Five as usize + 1;

/// A whole row, column or diagonal as a bitboard with two bits for each cell: 0 is empty, 1 is side 0, 2 is side 1.
pub(crate) type LineBits = u64;
/// The content of a cell that neither side can use: one outside the board, or one with a third player's mark.
pub(crate) const WALL: u64 = 0b11;
/// The number of wall cells before a line's first cell, so that no window starts below bit 0. A line of 20 cells has as
/// many after it.
pub(crate) const PADDING: u32 = 6;

/// The largest reach for which patterns are cached. The table then takes 1 MiB.
const TABLE_REACH: u32 = 5;

/// A lazily filled lookup table from the window of cells around an empty cell to both sides' patterns there.
pub(crate) struct PatternTable {
    k: u32,
    /// For each side, whether it needs exactly K in a row.
    exact: [bool; 2],
    /// The number of cells in each direction that can affect a cell's pattern.
    reach: u32,
    /// The cache, in which 0 means not computed yet. It is empty if the reach is beyond [`TABLE_REACH`].
    table: Vec<u8>,
}

impl PatternTable {
    pub(crate) fn new(k: u8, exact: [bool; 2]) -> Self {
        let (k, reach) = (k.into(), u32::from(k) - u32::from(exact == [false; 2]));
        Self { k, exact, reach, table: vec![0; if reach <= TABLE_REACH { 1 << (4 * reach) } else { 0 }] }
    }

    /// Rebuilds the table if K or the exact-K rule has changed.
    pub(crate) fn reset_for(&mut self, k: u8, exact: [bool; 2]) {
        if (self.k, self.exact) != (k.into(), exact) {
            *self = Self::new(k, exact);
        }
    }

    pub(crate) fn reach(&self) -> u32 {
        self.reach
    }

    /// The patterns of the empty cell at `index` in `line`: side 0's in the low four bits, and side 1's in the high
    /// four.
    #[inline]
    pub(crate) fn at(&mut self, line: LineBits, index: u32) -> u8 {
        if self.table.is_empty() {
            return self.compute(line, index);
        }
        let (window, half) = (line >> (2 * (index - self.reach)), (1 << (2 * self.reach)) - 1);
        let key = (window & half | window >> 2 & half << (2 * self.reach)) as usize;
        if self.table[key] == 0 {
            self.table[key] = self.compute(line, index);
        }
        self.table[key]
    }

    #[cold]
    fn compute(&self, line: LineBits, index: u32) -> u8 {
        let cells = |content| (0..32).filter(|n| line >> (2 * n) & WALL == content).fold(0, |bits, n| bits | 1 << n);
        let (empty, centre) = (cells(0), 1 << index);
        let of = |side: usize| self.classify(cells(1 << side) | centre, empty & !centre, index, self.exact[side]) as u8;
        of(0) | of(1) << 4
    }

    /// Works out the pattern through `index`. `own` and `empty` have one bit for each cell, and `own` includes `index`.
    fn classify(&self, own: u64, empty: u64, index: u32, exact: bool) -> Pattern {
        use Pattern::*;
        let windows = (index.saturating_sub(self.k - 1)..=index).map(|start| ((1_u64 << self.k) - 1) << start);
        let is_too_long = |window: u64| exact && (window << 1 | window >> 1) & !window & own != 0;
        let gaps = windows.filter(|&it| it & !(own | empty) == 0 && !is_too_long(it)).map(|window| window & empty);
        let Some(needed) = gaps.clone().map(u64::count_ones).min() else { return Dead };
        let useful = gaps.clone().filter(|gap| gap.count_ones() == needed).fold(0, |cells, gap| cells | gap);
        // Counts the cells where one more mark would make the pattern `least` or a stronger one.
        let ways_to = |least| {
            let next = (0..32).map(|n| 1 << n).filter(|cell| useful & cell != 0);
            next.filter(|cell| self.classify(own | cell, empty & !cell, index, exact) >= least).count()
        };
        match needed {
            0 => Five,
            1 if useful.count_ones() > 1 => OpenFour,
            1 => Four,
            // A lone mark is a "one" even if K is small, so that an empty board evaluates the same for every K.
            _ if needed > 3 || needed == self.k - 1 => {
                if gaps.count() > 2 {
                    OpenOne
                } else {
                    One
                }
            }
            2 => match ways_to(OpenFour) {
                0 if useful.count_ones() > 2 => WideThree,
                0 => Three,
                1 => OpenThree,
                _ => WideOpenThree,
            },
            _ => match ways_to(OpenThree) {
                0 => Two,
                1 | 2 => OpenTwo,
                _ => WideOpenTwo,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern::*;
    use super::*;

    /// X's pattern at the `?` in `picture`, which shows a whole line from edge to edge.
    fn pattern(k: u8, exact: bool, picture: &str) -> u8 {
        let bits = picture.chars().map(|cell| "?.XO".find(cell).unwrap().saturating_sub(1) as u64);
        let line = (PADDING..).zip(bits).fold(u64::MAX, |line, (index, bits)| line ^ (WALL ^ bits) << (2 * index));
        PatternTable::new(k, [exact; 2]).at(line, PADDING + picture.find('?').unwrap() as u32) & 0xF
    }

    #[test]
    fn lines_are_named_by_what_they_threaten() {
        for (k, exact, picture, expected) in [
            (5, false, "XX?XXX", Five),
            (5, true, "XX?XXX", Dead),
            (5, false, ".XX?X.", OpenFour),
            (5, false, "X.X?X.X", OpenFour),
            (5, true, "X.XX?X.", Four),
            (5, false, "OXX?X.", Four),
            (5, false, "..XX?..", WideOpenThree),
            (5, false, ".X.X?.", OpenThree),
            (5, false, "O.XX?.O", Three),
            (5, false, "...X?...", WideOpenTwo),
            (5, false, "OXX?XO", Dead),
            (3, false, ".X?.", OpenFour),
            (9, false, "..XXX?XXX..", WideOpenThree),
            (20, true, "XXXXXXXXXXXXXXXXXXX?", Five),
        ] {
            assert_eq!(pattern(k, exact, picture), expected as u8, "{picture} with K = {k}");
        }
    }
}
