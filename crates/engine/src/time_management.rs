//! Time management: how much of the clock to spend on one move.

use std::time::Duration;

/// The time that is never spent, to allow for network latency and for a machine that stalls.
const RESERVE: Duration = Duration::from_millis(250);
/// Each move gets the remaining time divided by this, so the clock never runs out however long the game is.
const MOVES_TO_GO: u32 = 14;

/// The time to think about one move, with `left` on the clock and `increment` added after the move. It never exceeds
/// `limit`.
pub fn time_for_move(limit: Duration, left: Duration, increment: Duration) -> Duration {
    let spare = left.saturating_sub(RESERVE);
    (spare / MOVES_TO_GO + increment * 3 / 4).min(spare / 2).min(limit)
}
