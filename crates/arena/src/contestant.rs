//! One side of a match: a built-in level, or an external Gomocup engine.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use oxo_engine::{Budget, Engine, Level};
use oxo_gomocup::{ExternalEngine, ExternalEngineError, SearchLimits};
use oxo_rules::{Action, Position, Ruleset};

/// The time limit for a move when the search has a node limit. It only guards against an engine that hangs.
const TIMEOUT_WITH_NODE_LIMIT: Duration = Duration::from_secs(30);

/// An engine, with its limits for each move.
pub struct Contestant {
    kind: Kind,
    limits: SearchLimits,
}

enum Kind {
    BuiltIn(Level, Engine),
    External(Box<ExternalEngine>),
}

impl Contestant {
    /// Creates the built-in level called `name`. If there is none, runs `name` as the command of a Gomocup engine. A
    /// node limit, if given, replaces `time`. `stop` must be the flag that the match is played with.
    pub fn new(name: &str, time: Duration, nodes: Option<u64>, stop: &Arc<AtomicBool>) -> Result<Self> {
        let kind = match name.parse() {
            Ok(level) => Kind::BuiltIn(level, Engine::default()),
            Err(_) => Kind::External(
                ExternalEngine::spawn(name)
                    .with_context(|| format!("{name:?} is neither a level ({}) nor a program", Level::list()))?
                    .stopped_by(Arc::clone(stop))
                    .into(),
            ),
        };
        Ok(Self {
            kind,
            limits: SearchLimits::new(if nodes.is_some() { TIMEOUT_WITH_NODE_LIMIT } else { time }, nodes),
        })
    }

    /// The level `best` of this engine, with a node limit.
    pub fn of_engine(engine: Engine, nodes: u64) -> Self {
        Self {
            kind: Kind::BuiltIn(Level::Best, engine),
            limits: SearchLimits::new(TIMEOUT_WITH_NODE_LIMIT, Some(nodes)),
        }
    }

    pub fn is_external(&self) -> bool {
        matches!(self.kind, Kind::External(_))
    }

    /// Checks that an external engine accepts the board. One that does not would only forfeit every game.
    pub fn start(&mut self, ruleset: &Ruleset) -> Result<(), ExternalEngineError> {
        if let Kind::External(engine) = &mut self.kind { engine.start_game(ruleset) } else { Ok(()) }
    }

    pub(crate) fn is_same_level_as(&self, other: &Self) -> bool {
        matches!((&self.kind, &other.kind), (Kind::BuiltIn(a, _), Kind::BuiltIn(b, _)) if a == b)
    }

    /// Tells an external engine that the next move belongs to a new game.
    pub(crate) fn new_game(&mut self) {
        if let Kind::External(engine) = &mut self.kind {
            engine.forget_game();
        }
    }

    /// A legal action in a game that is not over. It stops thinking once `stop` is set.
    pub(crate) fn choose(
        &mut self,
        position: &Position,
        seed: u64,
        stop: &AtomicBool,
    ) -> Result<Action, ExternalEngineError> {
        let (started, SearchLimits { time, nodes, .. }) = (Instant::now(), self.limits);
        match &mut self.kind {
            Kind::BuiltIn(level, engine) => {
                let is_time_up = || started.elapsed() >= time || stop.load(Relaxed);
                let budget = Budget::until(&is_time_up).within(nodes);
                Ok(engine.choose_action(*level, position, seed, budget).expect("the game is not over"))
            }
            Kind::External(engine) => engine.choose_action(position, self.limits),
        }
    }
}
