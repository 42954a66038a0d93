//! A player's puzzle rating, and their streak of daily puzzles.
//!
//! A day is a date on the player's own calendar, so a new puzzle comes at their midnight, and everybody gets the same
//! puzzle for the same date.

use std::ops::RangeInclusive;

use oxo_protocol::PuzzleProgress;
use serde::{Deserialize, Serialize};

use super::rating::Strength;
use super::room::Score;

/// A date, as the number of days since 1970-01-01.
pub(crate) type Day = i64;

const HOUR_MS: i64 = 60 * 60 * 1000;
/// It is below a player's usual 1500, so that a newcomer starts on short puzzles.
const FIRST_STRENGTH: [f64; 3] = [1000.0, 350.0, 0.06];
/// How uncertain a puzzle's own rating is taken to be. It is an estimate, and is not learnt from the players.
const PUZZLE_DEVIATION: f64 = 150.0;

/// The date in UTC at this Unix time.
pub(crate) fn day_at(ms: i64) -> Day {
    ms.div_euclid(24 * HOUR_MS)
}

/// The dates that it is somewhere on Earth, with an hour more for a puzzle that was begun before midnight.
pub(crate) fn current_days(now_ms: i64) -> RangeInclusive<Day> {
    day_at(now_ms - 13 * HOUR_MS)..=day_at(now_ms + 14 * HOUR_MS)
}

/// It is stored as JSON, and so must stay readable for ever.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct Progress {
    strength: Strength,
    tried: u32,
    solved: u32,
    /// The latest day whose puzzle was solved, and the number of days in a row that end with it.
    last_day: Day,
    streak: u32,
    best_streak: u32,
}

impl Default for Progress {
    fn default() -> Self {
        Self { strength: FIRST_STRENGTH.into(), tried: 0, solved: 0, last_day: 0, streak: 0, best_streak: 0 }
    }
}

impl Progress {
    pub(crate) fn rating(&self) -> i32 {
        self.strength.to_wire().rating
    }

    /// Counts a puzzle as a game against an opponent of its rating. Returns the change in the player's rating.
    pub(crate) fn rate(&mut self, puzzle_rating: i32, is_solved: bool) -> i32 {
        let (before, puzzle) = (self.rating(), [puzzle_rating.into(), PUZZLE_DEVIATION, 0.0].into());
        self.strength = self.strength.after_game([(puzzle, if is_solved { Score::Win } else { Score::Loss })], 0.0);
        (self.tried, self.solved) = (self.tried + 1, self.solved + u32::from(is_solved));
        self.rating() - before
    }

    /// Counts the puzzle of `day` as solved. A player who has travelled west may solve an earlier day's after a later one's.
    pub(crate) fn solve_daily(&mut self, day: Day) {
        if day > self.last_day {
            (self.streak, self.last_day) = (if day == self.last_day + 1 { self.streak + 1 } else { 1 }, day);
        } else if day == self.last_day - Day::from(self.streak) {
            self.streak += 1;
        }
        self.best_streak = self.best_streak.max(self.streak);
    }

    pub(crate) fn to_wire(self, today: Day) -> PuzzleProgress {
        let Self { strength, tried, solved, last_day, streak, best_streak } = self;
        let is_daily_solved = (0..streak.into()).contains(&(last_day - today));
        let streak = if today <= last_day + 1 { streak } else { 0 };
        PuzzleProgress::new(strength.to_wire(), tried, solved, streak, best_streak, is_daily_solved)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The streak, the best streak and whether today's puzzle is solved, after solving those of `days` in order.
    fn streak_on(today: Day, days: &[Day]) -> (u32, u32, bool) {
        let mut progress = Progress::default();
        days.iter().for_each(|&day| progress.solve_daily(day));
        let PuzzleProgress { streak, best_streak, daily_solved, .. } = progress.to_wire(today);
        (streak, best_streak, daily_solved)
    }

    #[test]
    fn a_streak_counts_each_day_once_and_lasts_until_a_day_is_missed() {
        assert_eq!(streak_on(102, &[100, 101, 101, 102]), (3, 3, true));
        assert_eq!(streak_on(103, &[100, 101, 102]), (3, 3, false));
        assert_eq!(streak_on(104, &[100, 101, 102]), (0, 3, false));
        assert_eq!(streak_on(104, &[100, 101, 102, 104]), (1, 3, true));
    }

    #[test]
    fn travelling_west_neither_breaks_a_streak_nor_counts_a_day_twice() {
        assert_eq!(streak_on(100, &[100, 101, 100]), (2, 2, true));
        assert_eq!(streak_on(100, &[101]), (1, 1, false));
        assert_eq!(streak_on(100, &[101, 100]), (2, 2, true));
    }

    #[test]
    fn every_time_zones_date_is_current_and_no_other() {
        let at = |hour: i64| current_days((100 * 24 + hour) * HOUR_MS);
        assert_eq!([at(0), at(11), at(13)], [99..=100, 99..=101, 100..=101]);
    }

    #[test]
    fn a_hard_puzzle_earns_more_and_costs_less_than_an_easy_one() {
        let change = |rating, is_solved| Progress::default().rate(rating, is_solved);
        assert!(change(1400, true) > change(700, true) && change(700, true) > 0);
        assert!(change(700, false) < change(1400, false) && change(1400, false) < 0);
    }
}
