//! One side of a match: a built-in level, a submission, or the command of a Gomocup engine.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use oxo_engine::{Budget, Engine, Level};
use oxo_gomocup::{ExternalEngine, SearchLimits};
use oxo_protocol::Name;
use oxo_rules::{Position, Ruleset};
use oxo_submissions::{Answer, Fault, Program, Sandbox, Submission, Turn, state_of};

/// The time limit for a move when the search has a node limit. It only guards against an engine that hangs.
const TIMEOUT_WITH_NODE_LIMIT: Duration = Duration::from_secs(30);

/// A player, with its limits for each move.
pub struct Contestant {
    pub(crate) name: Name,
    kind: Kind,
    limits: SearchLimits,
}

enum Kind {
    BuiltIn(Level, Engine),
    External(Box<ExternalEngine>),
    Submission(Box<Submitted>),
}

struct Submitted {
    submission: Submission,
    sandbox: Arc<Sandbox>,
    /// The process for the present game, once it has had a turn.
    program: Option<Program>,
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
        let limits = SearchLimits::new(if nodes.is_some() { TIMEOUT_WITH_NODE_LIMIT } else { time }, nodes);
        Ok(Self { name: Name::fitted(name), kind, limits })
    }

    /// The level `best` of this engine, with a node limit.
    pub fn of_engine(engine: Engine, nodes: u64) -> Self {
        let limits = SearchLimits::new(TIMEOUT_WITH_NODE_LIMIT, Some(nodes));
        Self { name: Name::fitted(Level::Best.name()), kind: Kind::BuiltIn(Level::Best, engine), limits }
    }

    /// A submission, which gets a fresh process for each game.
    pub fn of_submission(submission: Submission, sandbox: Arc<Sandbox>, time: Duration) -> Self {
        let name = submission.name.clone();
        let kind = Kind::Submission(Box::new(Submitted { submission, sandbox, program: None }));
        Self { name, kind, limits: SearchLimits::new(time, None) }
    }

    pub fn is_external(&self) -> bool {
        matches!(self.kind, Kind::External(_))
    }

    /// Checks that an external engine accepts the board. One that does not would only forfeit every game.
    pub fn start(&mut self, ruleset: &Ruleset) -> Result<()> {
        Ok(if let Kind::External(engine) = &mut self.kind { engine.start_game(ruleset) } else { Ok(()) }?)
    }

    /// Whether the two may make the same moves if they are given the same seed.
    pub(crate) fn may_mirror(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::BuiltIn(a, _), Kind::BuiltIn(b, _)) => a == b,
            (a, b) => matches!((a, b), (Kind::Submission(_), Kind::Submission(_))),
        }
    }

    /// Makes the next move belong to a new game. Returns what a submission has printed in the last one.
    pub(crate) fn end_game(&mut self) -> String {
        match &mut self.kind {
            Kind::BuiltIn(..) => {}
            Kind::External(engine) => engine.forget_game(),
            Kind::Submission(it) => return it.program.take().map(|mut it| it.take_output()).unwrap_or_default(),
        }
        String::new()
    }

    /// A legal action in a game that is not over, whose seats have these `names`. It stops thinking once `stop` is set.
    pub(crate) fn choose(
        &mut self,
        position: &Position,
        names: &[&Name],
        seed: u64,
        stop: &AtomicBool,
    ) -> Result<Answer, Fault> {
        let (started, SearchLimits { time, nodes, .. }) = (Instant::now(), self.limits);
        let action = match &mut self.kind {
            Kind::BuiltIn(level, engine) => {
                let is_time_up = || started.elapsed() >= time || stop.load(Relaxed);
                let budget = Budget::until(&is_time_up).within(nodes);
                engine.choose_action(*level, position, seed, budget).expect("the game is not over")
            }
            Kind::External(engine) => {
                engine.choose_action(position, self.limits).map_err(|it| Fault::of_engine(&it))?
            }
            Kind::Submission(it) => {
                let program =
                    it.program.take().map_or_else(|| Program::start(&it.submission, &it.sandbox, None), Ok)?;
                return it.program.insert(program).choose(&state_of(position, names), Turn::within(time, seed));
            }
        };
        Ok(Answer { action, time: started.elapsed() })
    }
}
