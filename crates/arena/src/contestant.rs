//! One side of a match: a built-in level, or an external Gomocup engine.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use oxo_engine::{Budget, Engine, Level};
use oxo_gomocup::{ExternalEngine, SearchLimits};
use oxo_rules::{Action, Game, Position};

/// The time limit for a move when the search has a node limit. It only guards against an engine that hangs.
const TIMEOUT_WITH_NODE_LIMIT: Duration = Duration::from_secs(30);

/// An engine, with its limits for each move.
pub struct Contestant {
    kind: Kind,
    limits: SearchLimits,
}

enum Kind {
    BuiltIn(Level, Engine),
    External(ExternalEngine),
}

impl Contestant {
    /// Creates the built-in level called `name`. If there is none, runs `name` as the command of a Gomocup engine. A
    /// node limit, if given, replaces `time`.
    pub fn new(name: &str, time: Duration, nodes: Option<u64>) -> Result<Self> {
        let kind = match name.parse() {
            Ok(level) => Kind::BuiltIn(level, Engine::default()),
            Err(_) => Kind::External(
                ExternalEngine::spawn(name)
                    .with_context(|| format!("{name:?} is neither a level ({}) nor a program", Level::list()))?,
            ),
        };
        Ok(Self {
            kind,
            limits: SearchLimits::new(if nodes.is_some() { TIMEOUT_WITH_NODE_LIMIT } else { time }, nodes),
        })
    }

    pub fn is_external(&self) -> bool {
        matches!(self.kind, Kind::External(_))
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

    pub(crate) fn choose(&mut self, position: &Position, seed: u64) -> Result<Action> {
        let (started, SearchLimits { time, nodes, .. }) = (Instant::now(), self.limits);
        match &mut self.kind {
            Kind::BuiltIn(level, engine) => {
                let is_time_up = || started.elapsed() >= time;
                engine
                    .choose_action(*level, position, seed, Budget::until(&is_time_up).within(nodes))
                    .context("the game is over")
            }
            Kind::External(engine) => {
                let game = Game::of(position).context("a Gomocup engine plays only plain K in a row")?;
                Ok(Action::Place(engine.choose(&game, self.limits)?))
            }
        }
    }
}
