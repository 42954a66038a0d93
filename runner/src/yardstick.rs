//! A built-in level as an entrant, against which a class can be measured.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Instant;

use oxo_bot_client::{Decision, Strategy};
use oxo_engine::{Budget, Engine, Level};
use oxo_protocol::{Name, State};
use oxo_submissions::Fault;
use parking_lot::Mutex;

use crate::conditions::Conditions;

/// The positions that it may search for a move. It has no time limit, so it is as strong on any machine.
const NODES: u64 = 100_000;

pub(crate) struct Yardstick {
    level: Level,
    engine: Mutex<Engine>,
    conditions: Arc<Conditions>,
}

impl Yardstick {
    pub(crate) fn new(level: Level, conditions: Arc<Conditions>) -> Arc<Self> {
        Arc::new(Self { level, engine: Mutex::default(), conditions })
    }

    pub(crate) fn name(level: Level) -> Name {
        Name::fitted(&format!("Yardstick ({level})"))
    }
}

impl Strategy for Yardstick {
    fn decide(self: Arc<Self>, state: Box<State>) -> Pin<Box<dyn Future<Output = Decision> + Send>> {
        let conditions = Arc::clone(&self.conditions);
        let search = move |_| {
            let (started, seed, mut engine) =
                (Instant::now(), self.conditions.seed_for_yardstick(&state), self.engine.lock());
            match state.position().and_then(|it| engine.choose_action(self.level, &it, seed, Budget::nodes(NODES))) {
                Some(action) => Decision::Act(action, Some(started.elapsed())),
                None => Decision::Forfeit(Fault::crashed("the engine found no move").public()),
            }
        };
        Box::pin(async move { conditions.think(search).await })
    }
}
