//! A submission that is running, for one game.

mod answer;
mod check;
mod gomocup;
mod json_lines;
mod state;

use std::time::Duration;

use oxo_gomocup::ExternalEngine;
use oxo_protocol::{EndReason, State};
use oxo_rules::Action;

pub use check::{check, speaks_gomocup};
pub use state::{earlier_turns, game_seed, state_of};

use crate::fault::Fault;
use crate::process::{NoAnswer, Process};
use crate::sandbox::Sandbox;
use crate::submission::{Kind, Submission};
use gomocup::EngineProcess;
use json_lines::JsonLines;

/// How much later than its time an answer still counts, so that a bot which uses all of its time is not late.
const GRACE: Duration = Duration::from_millis(50);

/// The terms of one move.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// The time that the program is told.
    pub time: Duration,
    /// The time after which it has lost.
    pub limit: Duration,
    /// The game's seed, from which that of each move is made.
    pub seed: u64,
    /// The only core that the program may use.
    pub core: Option<usize>,
}

impl Turn {
    /// A move that must be made within `time`, on any core.
    pub fn within(time: Duration, seed: u64) -> Self {
        Self { time, limit: time + GRACE, seed, core: None }
    }
}

/// A legal action, and how long the program thought about it.
#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub action: Action,
    pub time: Duration,
}

/// Dropping this ends the program. After a fault it must not be asked again.
pub struct Program {
    protocol: Protocol,
    has_fault: bool,
}

enum Protocol {
    JsonLines(Box<JsonLines>),
    Gomocup(Box<ExternalEngine<EngineProcess>>),
}

impl Program {
    /// Starts a fresh process. A `choose` function is loaded now, and the other kinds finish starting in their first turn.
    pub fn start(submission: &Submission, sandbox: &Sandbox, core: Option<usize>) -> Result<Self, Fault> {
        let entry = submission.entry_point.as_ref().map_err(|cause| Fault::crashed(cause))?;
        let launch = sandbox.launch(entry).map_err(|cause| Fault::crashed(&cause))?;
        let process = Process::spawn(launch, &submission.path, &entry.file, sandbox, core);
        let process = process.map_err(|error| Fault::crashed(&format!("it cannot be run: {error}")))?;
        let protocol = match entry.kind {
            Kind::Gomocup => Protocol::Gomocup(Box::new(EngineProcess::engine(process, sandbox))),
            Kind::JsonLines => Protocol::JsonLines(JsonLines::new(process, sandbox, false).into()),
            Kind::Python | Kind::JavaScript => Protocol::JsonLines(JsonLines::new(process, sandbox, true).into()),
        };
        let mut program = Self { protocol, has_fault: false };
        let ready = if let Protocol::JsonLines(it) = &mut program.protocol { it.wait_until_loaded() } else { Ok(()) };
        program.end_turn(ready).map(|()| program)
    }

    /// Asks for the action of the seat to move in `state`.
    pub fn choose(&mut self, state: &State, turn: Turn) -> Result<Answer, Fault> {
        let position = state.position().ok_or_else(|| Fault::crashed("this release of oxo does not know the game"))?;
        self.process().output.begin_turn();
        self.process().resume(turn.core);
        let answer = match &mut self.protocol {
            Protocol::JsonLines(it) => it.ask(&state::line_for(state, &position, turn), &position, turn),
            Protocol::Gomocup(engine) => gomocup::ask(engine, &position, turn),
        };
        self.end_turn(answer)
    }

    /// Takes what the program has printed since the last call.
    pub fn take_output(&mut self) -> String {
        let has_fault = self.has_fault;
        self.process().output.take(has_fault)
    }

    /// Pauses the program. A fault gets the end of its output.
    fn end_turn<T>(&mut self, outcome: Result<T, Fault>) -> Result<T, Fault> {
        let paused = self.process().pause().map_err(|cause| fault_of(cause, String::new));
        let outcome = outcome.and_then(|value| paused.map(|()| value));
        self.has_fault = outcome.is_err();
        outcome.map_err(|fault| Fault { output: self.process().output.tail(), ..fault })
    }

    fn process(&mut self) -> &mut Process {
        match &mut self.protocol {
            Protocol::JsonLines(it) => &mut it.process,
            Protocol::Gomocup(engine) => &mut engine.transport().process,
        }
    }
}

/// `lateness` describes the time that ran out, if one did.
fn fault_of(cause: NoAnswer, lateness: impl FnOnce() -> String) -> Fault {
    match cause {
        NoAnswer::Late => Fault::new(EndReason::Timeout, &lateness()),
        NoAnswer::Ended(how) => Fault::crashed(&how),
    }
}

fn not_started(cause: NoAnswer, start_time: Duration) -> Fault {
    let fault = fault_of(cause, || format!("did not start within {} s", start_time.as_secs_f64()));
    Fault { is_at_start: true, ..fault }
}

fn not_answered(cause: NoAnswer, turn: Turn, advice: &str) -> Fault {
    fault_of(cause, || format!("gave no answer within its {} s{advice}", turn.time.as_secs_f64()))
}
