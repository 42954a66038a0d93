//! Line patterns: the threat that a mark on an empty cell would make along one line.
//!
//! The names are Gomoku's. For any K, "five" is a win, "four" is one mark short of a win, "three" is two short, and
//! "two" is three short.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::line_bits::{HalfForms, LineBits, WALL};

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

/// The half windows by which patterns are cached, of five cells each.
type Halves = HalfForms<1024>;
static FORMS: Halves = Halves::new(0);

/// Both sides' patterns by the forms of the two half windows, where 0 means not computed yet.
type Cache = [AtomicU8; 128 * 128];
/// A cache for each K from 3 to 6, and for each pair of exact-K rules. All searches share them. They take memory only
/// once they are used.
static CACHES: [[Cache; 4]; 4] = [const { [const { [const { AtomicU8::new(0) }; _] }; _] }; _];

/// Looks up both sides' patterns in an empty cell, from the cells around it.
#[derive(Clone, Copy)]
pub(crate) struct PatternTable {
    k: u32,
    /// For each side, whether it needs exactly K in a row.
    exact: [bool; 2],
    /// The number of cells in each direction that can affect a cell's pattern.
    reach: u32,
    /// It is `None` if the reach is beyond that of [`Halves`].
    cache: Option<&'static Cache>,
}

impl PatternTable {
    pub(crate) fn new(k: u8, exact: [bool; 2]) -> Self {
        let reach = u32::from(k) - u32::from(exact == [false; 2]);
        let cache = || &CACHES[usize::from(k) - 3][usize::from(exact[0]) * 2 + usize::from(exact[1])];
        Self { k: k.into(), exact, reach, cache: (reach <= Halves::REACH).then(cache) }
    }

    pub(crate) fn reach(&self) -> u32 {
        self.reach
    }

    /// The patterns of the empty cell at `index` in `line`: side 0's in the low four bits, and side 1's in the high
    /// four.
    #[inline(always)]
    pub(crate) fn at(&self, line: LineBits, index: u32) -> u8 {
        let Some(cache) = self.cache else { return self.compute(line, index) };
        let [before, after] = FORMS.around(line, index);
        let slot = &cache[(before * 128 + after) % cache.len()];
        let mut patterns = slot.load(Relaxed);
        if patterns == 0 {
            patterns = self.compute(line, index);
            slot.store(patterns, Relaxed);
        }
        patterns
    }

    #[cold]
    #[inline(never)]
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
    use crate::line_bits::PADDING;

    /// X's pattern at the `?` in `picture`, which shows a whole line from edge to edge.
    fn pattern(k: u8, exact: bool, picture: &str) -> u8 {
        let bits = picture.chars().map(|cell| "?.XO".find(cell).unwrap().saturating_sub(1) as u64);
        let line = (PADDING..).zip(bits).fold(u64::MAX, |line, (index, bits)| line ^ (WALL ^ bits) << (2 * index));
        PatternTable::new(k, [exact; 2]).at(line, PADDING + picture.find('?').unwrap() as u32) & 0xF
    }

    #[test]
    fn lines_that_share_an_entry_of_the_cache_have_the_same_patterns() {
        for (k, exact) in [(3, [false; 2]), (4, [true; 2]), (5, [false; 2]), (5, [true, false]), (6, [false; 2])] {
            let table = PatternTable::new(k, exact);
            for bits in (0..1_u64 << 20).step_by(7) {
                let line = (bits & 1023 | bits >> 10 << 12) << 2;
                assert_eq!(table.at(line, PADDING), table.compute(line, PADDING), "{line:b} with K = {k}");
            }
        }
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
