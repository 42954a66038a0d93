//! Runs a Gomocup engine under the same limits as any other submission.

use std::time::{Duration, Instant};

use oxo_gomocup::{ExternalEngine, ExternalEngineError, SearchLimits, Transport, answer_to, is_start};
use oxo_rules::Position;

use super::{Answer, Turn, not_answered, not_started};
use crate::fault::Fault;
use crate::process::Process;
use crate::sandbox::Sandbox;

/// An engine is told this share of its time, because engines overrun theirs by a little.
const TOLD_TIME: f64 = 0.9;

pub(super) struct EngineProcess {
    pub process: Process,
    start_time: Duration,
    turn: Turn,
    /// The time that the engine has used in this turn.
    used: Duration,
    /// What went wrong with the process, which the protocol's own error cannot say.
    fault: Option<Fault>,
}

impl EngineProcess {
    pub(super) fn engine(process: Process, sandbox: &Sandbox) -> ExternalEngine<Self> {
        let (start_time, turn) = (sandbox.limits.start_time, Turn::within(Duration::ZERO, 0));
        ExternalEngine::over(Self { process, start_time, turn, used: Duration::ZERO, fault: None })
    }
}

impl Transport for EngineProcess {
    fn ask(&mut self, lines: &str, _: Duration) -> Result<String, ExternalEngineError> {
        self.process.send(lines);
        let asked = Instant::now();
        let answer = if is_start(lines) {
            let answer = self.process.receive(asked + self.start_time, |line| answer_to(lines, line));
            answer.map_err(|cause| not_started(cause, self.start_time))
        } else {
            let answer =
                self.process.receive(asked + self.turn.limit.saturating_sub(self.used), |it| answer_to(lines, it));
            self.used += asked.elapsed();
            answer.map_err(|cause| not_answered(cause, self.turn, ""))
        };
        answer.map_err(|fault| {
            self.fault = Some(fault);
            ExternalEngineError::Exited
        })
    }

    /// The process lives for one game, and a further `START` goes to the same one.
    fn end(&mut self) {}
}

pub(super) fn ask(
    engine: &mut ExternalEngine<EngineProcess>,
    position: &Position,
    turn: Turn,
) -> Result<Answer, Fault> {
    (engine.transport().turn, engine.transport().used) = (turn, Duration::ZERO);
    let action = engine.choose_action(position, SearchLimits::new(turn.time.mul_f64(TOLD_TIME), None));
    let EngineProcess { used, fault, .. } = engine.transport();
    action
        .map(|action| Answer { action, time: *used })
        .map_err(|error| fault.take().unwrap_or_else(|| Fault::of_engine(&error)))
}
