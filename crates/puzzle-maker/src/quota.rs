//! How many puzzles of each length a game still needs.

use oxo_rules::{Preset, Seat};

/// The shares of win in 1, 2, 3 and so on, where the board is 15×15. Long wins there are costly to prove.
const LARGE_BOARD_SHARES: &[usize] = &[30, 45, 50, 45, 40, 30, 18, 8, 4];
/// The same for gravity and Ultimate.
const SMALL_BOARD_SHARES: &[usize] = &[30, 40, 40, 34, 30, 26, 24, 20, 15, 11];

#[derive(Clone)]
pub(crate) struct Quota {
    /// For each length from 1, the puzzles that are wanted, and those that are made for each seat.
    lengths: Vec<(usize, [usize; 2])>,
    /// Whether any length will do.
    is_waived: bool,
}

impl Quota {
    pub(crate) fn new(preset: Preset, count: usize) -> Self {
        let shares =
            if matches!(preset, Preset::Five | Preset::Renju) { LARGE_BOARD_SHARES } else { SMALL_BOARD_SHARES };
        let (total, sum) = (shares.iter().sum::<usize>(), |lengths: usize| shares[..lengths].iter().sum::<usize>());
        let up_to = |lengths| count.saturating_mul(sum(lengths)).div_ceil(total);
        Self { lengths: (0..shares.len()).map(|it| (up_to(it + 1) - up_to(it), [0; 2])).collect(), is_waived: false }
    }

    /// The lengths that `solver` may still have a puzzle of, longest first. A seat gets at most two thirds of a length.
    pub(crate) fn wanted(&self, solver: Seat) -> impl Iterator<Item = u8> {
        let has_room = move |(wanted, made): (usize, [usize; 2])| {
            made[0] + made[1] < wanted && made[solver.index()] < wanted - wanted / 3
        };
        (1..=self.lengths.len() as u8)
            .rev()
            .filter(move |&it| self.is_waived || has_room(self.lengths[usize::from(it) - 1]))
    }

    pub(crate) fn add(&mut self, solver: Seat, win_in: u8) {
        self.lengths[usize::from(win_in) - 1].1[solver.index()] += 1;
    }

    /// Accepts every length from now on, so that a run ends even if one length is too rare.
    pub(crate) fn waive(&mut self) {
        self.is_waived = true;
    }
}
