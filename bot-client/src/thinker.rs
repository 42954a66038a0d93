//! Chooses a bot's moves, with oxo's own engine or with an external one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use oxo_engine::{Budget, Engine, Level, time_for_move};
use oxo_gomocup::{ExternalEngine, SearchLimits};
use oxo_protocol::{PlayerId, RoomId, State};
use oxo_rules::{Ruleset, VariantSet};
use parking_lot::Mutex;

use crate::error::BotError;
use crate::pool::Pool;
use crate::strategy::{Decision, Strategy};

/// Chooses a bot's moves. It searches on other threads, so that it never blocks those that serve sockets.
#[derive(Clone)]
pub struct Thinker {
    backend: Backend,
    limits: SearchLimits,
}

#[derive(Clone)]
enum Backend {
    BuiltIn { level: Level, seed: Option<u64>, pool: Pool },
    External(Arc<Mutex<ExternalEngine>>),
    Strategy(Arc<dyn Strategy>),
}

impl Thinker {
    /// The default time limit for a move, which [`Self::within`] changes. The game's clock may allow less.
    pub const USUAL_TIME: Duration = Duration::from_secs(1);

    /// Uses oxo's engine at `level`. With a seed, the bot answers the same moves in the same way, though the level
    /// `best` also needs a node limit for that.
    pub fn new(level: Level, seed: Option<u64>, pool: Pool) -> Self {
        Self::with_backend(Backend::BuiltIn { level, seed, pool })
    }

    /// Uses an external Gomocup engine, which searches for one game at a time.
    pub fn external(engine: ExternalEngine) -> Self {
        Self::with_backend(Backend::External(Arc::new(Mutex::new(engine))))
    }

    /// The earlier name of [`Self::external`].
    #[deprecated = "renamed to `external`"]
    pub fn outside(engine: ExternalEngine) -> Self {
        Self::external(engine)
    }

    /// Leaves each move to `strategy`, which keeps its own limits.
    #[doc(hidden)]
    pub fn of_strategy(strategy: Arc<dyn Strategy>) -> Self {
        Self::with_backend(Backend::Strategy(strategy))
    }

    fn with_backend(backend: Backend) -> Self {
        Self { backend, limits: SearchLimits::new(Self::USUAL_TIME, None) }
    }

    /// Sets the limits on time and nodes for each move.
    #[must_use]
    pub fn within(self, limits: SearchLimits) -> Self {
        Self { limits, ..self }
    }

    pub(crate) fn is_external(&self) -> bool {
        match &self.backend {
            Backend::BuiltIn { .. } => false,
            Backend::External(_) => true,
            Backend::Strategy(strategy) => strategy.is_gomocup(),
        }
    }

    pub(crate) fn end_game(&self, room: RoomId, end: Option<&State>) {
        if let Backend::Strategy(strategy) = &self.backend {
            Arc::clone(strategy).end_game(room, end);
        }
    }

    /// The variants and opening rules that it plays, for [`Login::with_variants`](oxo_client::Login::with_variants).
    pub fn variants(&self) -> VariantSet {
        if self.is_external() { ExternalEngine::variants() } else { VariantSet::all() }
    }

    /// Whether it can take any player's offer of a game by `ruleset`. The Gomocup protocol has no way to set K or to add a
    /// third player, or to ask an engine whether it knows a variant.
    pub(crate) fn can_play(&self, ruleset: &Ruleset) -> bool {
        let is_usual = matches!(ExternalEngine::check(ruleset.rules()), Ok(None));
        !self.is_external() || is_usual && VariantSet::needed_for(ruleset).is_empty()
    }

    pub(crate) async fn choose(self, state: Box<State>) -> Result<Decision, BotError> {
        let (position, nodes) = (state.position().ok_or(BotError::NoMove)?, self.limits.nodes);
        let time = match state.clock.zip(state.turn.and_then(|seat| state.clocks.get(seat.index()))) {
            Some((clock, &left)) => {
                let increment = if clock.per_move { clock.initial_ms } else { clock.increment_ms };
                let increment = Duration::from_millis(increment.unsigned_abs());
                time_for_move(self.limits.time, Duration::from_millis(left), increment)
            }
            None => self.limits.time,
        };
        let action = match self.backend {
            Backend::Strategy(strategy) => return Ok(strategy.decide(state).await),
            Backend::BuiltIn { level, seed, pool } => {
                let seed = seed.unwrap_or_else(rand::random);
                let pool = opponent(&state).map(|player| pool.for_player(player)).unwrap_or(pool);
                let search = move |engine: &mut Engine, budget: Budget<'_>| {
                    engine.choose_action(level, &position, seed, budget.within(nodes))
                };
                let choice = if matches!(level, Level::Rhino | Level::Elephant | Level::Best) {
                    pool.run(time, search).await
                } else {
                    pool.run_quick(time, search).await
                };
                choice.flatten().ok_or(BotError::NoMove)?
            }
            Backend::External(engine) => {
                let asked = Instant::now();
                let choice = tokio::task::spawn_blocking(move || {
                    // The bot's other games may hold the lock, and this game's clock runs during the wait.
                    let mut engine = engine.lock();
                    engine.choose_action(&position, SearchLimits::new(time_left(time, asked.elapsed()), nodes))
                });
                choice.await.map_err(|_| BotError::NoMove)??
            }
        };
        Ok(Decision::Act(action, None))
    }
}

/// The player for whom the bot is thinking: the first other one at the table. Against the server's own bots that is
/// whoever created the room.
fn opponent(state: &State) -> Option<PlayerId> {
    let mut others = state.seats.iter().enumerate().filter(|(seat, _)| state.you.iter().all(|it| it.index() != *seat));
    others.find_map(|(_, occupant)| occupant.as_ref().map(|it| it.who.player))
}

/// Subtracts the wait for the engine from a move's time. The wait is rounded down to tenths of a second, so that an
/// engine that hardly waited is given the configured time exactly.
fn time_left(time: Duration, waited: Duration) -> Duration {
    time.saturating_sub(Duration::from_millis(waited.as_millis() as u64 / 100 * 100))
}

#[cfg(test)]
#[test]
fn the_wait_for_a_busy_engine_comes_out_of_the_moves_time() {
    let left = |waited| time_left(Duration::from_secs(1), Duration::from_millis(waited)).as_millis();
    assert_eq!([3, 750, 2000].map(left), [1000, 300, 0]);
}
