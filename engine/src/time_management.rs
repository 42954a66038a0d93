//! How long to think.

use std::time::Duration;

/// Kept back on the clock for the way to the server or the referee, and for a machine that stalls.
const RESERVE: Duration = Duration::from_millis(250);
/// Each move gets this part of what is left, so the clock never runs out however long the game.
const MOVES_TO_GO: u32 = 14;

/// The time for one move, at most `most`, with `left` on the clock and `increment` to come after the move.
pub fn time_for_move(most: Duration, left: Duration, increment: Duration) -> Duration {
    let spare = left.saturating_sub(RESERVE);
    (spare / MOVES_TO_GO + increment * 3 / 4).min(spare / 2).min(most)
}
