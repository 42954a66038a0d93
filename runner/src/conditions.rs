//! What all the bots of one command share, and the time and the seed that follow from it for each move.

use std::time::Duration;

use oxo_bot_client::Thinker;
use oxo_engine::time_for_move;
use oxo_protocol::State;
use oxo_submissions::{Sandbox, Turn, game_seed};
use tokio::time::{Instant, sleep_until};

use crate::cores::Cores;

/// With [`Timing::ServersClock`], the part of a move's time that is kept for the network.
const NETWORK_RESERVE: Duration = Duration::from_millis(250);
/// With [`Timing::ServersClock`], the most time that a program is told it has, unless the user says otherwise.
const LONGEST_MOVE: Duration = Duration::from_secs(10);
/// With [`Timing::ServersClock`], how long a program may overrun its time before it is taken to hang.
const OVERRUN: Duration = Duration::from_secs(3);

pub struct Conditions {
    pub sandbox: Sandbox,
    pub cores: Cores,
    pub seed: u64,
    /// Whether a game's id is part of its seed. It is where the same bots meet again and again, as on a ladder. A run that
    /// must be repeatable leaves it out, because ids are random.
    pub seeds_by_game_id: bool,
    pub timing: Timing,
}

#[derive(Clone, Copy)]
pub enum Timing {
    /// The server's clock decides, and runs while the program starts. `most` is the user's limit for a move.
    ServersClock { most: Option<Duration> },
    /// The tournament lets this client time its bots. No move is sent sooner than `pace` after the one before.
    Hosted { move_time: Duration, pace: Duration },
}

impl Conditions {
    /// The seed of the submission that is to move. It differs in each of its games, so that bad luck does not repeat.
    fn seed_for(&self, state: &State) -> u64 {
        let names = Vec::from_iter(state.seats.iter().flatten().map(|it| it.who.name.as_str()));
        game_seed(self.seed_for_yardstick(state), &names)
    }

    /// The seed of the yardstick that is to move. It does not depend on the opponent, so all meet the same moves.
    pub(crate) fn seed_for_yardstick(&self, state: &State) -> u64 {
        let name = state.turn.and_then(|seat| state.occupant(seat)).map(|it| it.who.name.as_str());
        let game = if self.seeds_by_game_id { state.game_id().to_string() } else { String::new() };
        game_seed(self.seed, &[name.unwrap_or_default(), &game])
    }

    /// Thinks about a move on a free core, and then waits for the pace.
    pub(crate) async fn think<T: Send + 'static>(&self, work: impl FnOnce(Option<usize>) -> T + Send + 'static) -> T {
        let earliest =
            Instant::now() + if let Timing::Hosted { pace, .. } = self.timing { pace } else { Duration::ZERO };
        let result = self.cores.run(work).await;
        // A timer takes at least a millisecond, even if its time has passed.
        if Instant::now() < earliest {
            sleep_until(earliest).await;
        }
        result
    }

    pub(crate) fn turn_in(&self, state: &State) -> Turn {
        let most = match self.timing {
            Timing::Hosted { move_time, .. } => return Turn::within(move_time, self.seed_for(state)),
            Timing::ServersClock { most } => most,
        };
        let left = state.turn.and_then(|seat| state.clocks.get(seat.index())).map(|&ms| Duration::from_millis(ms));
        let time = match state.clock.zip(left) {
            Some((clock, left)) if clock.per_move => {
                left.saturating_sub(NETWORK_RESERVE).max(left / 2).min(most.unwrap_or(LONGEST_MOVE))
            }
            Some((clock, left)) => {
                let increment = Duration::from_millis(clock.increment_ms.unsigned_abs());
                time_for_move(most.unwrap_or(Thinker::USUAL_TIME), left, increment)
            }
            None => most.unwrap_or(Thinker::USUAL_TIME),
        };
        Turn { limit: (time + OVERRUN).min(left.unwrap_or(Duration::MAX)), ..Turn::within(time, self.seed_for(state)) }
    }
}
