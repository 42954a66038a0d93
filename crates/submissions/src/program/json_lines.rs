//! Asks a program for a move in lines of JSON. That is an executable's own protocol, and that of the harnesses in
//! `scripts/`, which call a `choose` function.

use std::time::{Duration, Instant};

use oxo_rules::Position;
use serde::Deserialize;
use serde_json::Value;

use super::{Answer, Turn, answer, not_answered, not_started};
use crate::fault::Fault;
use crate::process::Process;
use crate::sandbox::Sandbox;

/// A harness starts each of its own lines with this, so that nothing which a bot prints is taken for an answer.
const HARNESS_PREFIX: &str = "\x1eoxo ";

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reply {
    /// The harness has loaded the bot.
    Ready,
    Answer(Value),
    /// The bot raised this exception.
    Error(String),
}

pub(super) struct JsonLines {
    pub process: Process,
    has_harness: bool,
    /// The time that the program has to start, until it has done so.
    start_time: Option<Duration>,
    /// Whether the program itself reads its input, and not a wrapper.
    reads_input: bool,
}

impl JsonLines {
    pub(super) fn new(process: Process, sandbox: &Sandbox, has_harness: bool) -> Self {
        Self {
            process,
            has_harness,
            start_time: Some(sandbox.limits.start_time),
            reads_input: !sandbox.has_users_wrapper,
        }
    }

    /// Waits for a harness to load its bot. An executable says nothing until it is asked.
    pub(super) fn wait_until_loaded(&mut self) -> Result<(), Fault> {
        let Some(time) = self.start_time.take_if(|_| self.has_harness) else { return Ok(()) };
        match self.process.receive(Instant::now() + time, harness_reply).map_err(|cause| not_started(cause, time))? {
            Reply::Error(exception) => Err(Fault::crashed(&exception)),
            _ => Ok(()),
        }
    }

    pub(super) fn ask(&mut self, line: &str, position: &Position, turn: Turn) -> Result<Answer, Fault> {
        self.process.send(line);
        let mut limit = turn.limit;
        // An executable has started once it reads its first state. Where that cannot be seen, the move gets both times.
        if let Some(time) = self.start_time.take() {
            let has_started = self.reads_input
                && self
                    .process
                    .wait_until_read(line.len(), Instant::now() + time)
                    .map_err(|it| not_started(it, time))?;
            limit += if has_started { Duration::ZERO } else { time };
        }
        let (asked, parse) = (Instant::now(), if self.has_harness { harness_reply } else { executable_reply });
        let advice =
            if self.has_harness { "" } else { r#". It must print and flush a line like {"row": 3, "col": 3}"# };
        let late = |cause| not_answered(cause, turn, advice);
        match self.process.receive(asked + limit, parse).map_err(late)? {
            Reply::Answer(value) => Ok(Answer { time: asked.elapsed(), action: answer::referee(&value, position)? }),
            Reply::Error(exception) => Err(Fault::crashed(&exception)),
            Reply::Ready => Err(Fault::illegal("answered with no move")),
        }
    }
}

fn harness_reply(line: &str) -> Option<Reply> {
    serde_json::from_str(line.split_once(HARNESS_PREFIX)?.1).ok()
}

/// An executable's answer is a line that is, or ends in, a JSON object with `row`, `col` or `choice`. So text that it
/// prints first, even with no line break, does no harm. An object with a `seat` is one of `moves` that it has printed.
fn executable_reply(line: &str) -> Option<Reply> {
    let is_answer = |value: &Value| {
        value.get("seat").is_none() && ["row", "col", "choice"].iter().any(|field| value.get(field).is_some())
    };
    let mut objects =
        [line.find('{')?, line.rfind('{')?].into_iter().filter_map(|at| serde_json::from_str(&line[at..]).ok());
    objects.find(is_answer).map(Reply::Answer)
}

#[cfg(test)]
#[test]
fn only_an_object_with_a_move_in_it_is_an_executables_answer() {
    for line in [r#"{"row": 1, "col": 2}"#, "thinking {...}{\"choice\":\"white\"}\r\n", r#"{"row":1,"why":{"a":1}}"#] {
        assert!(executable_reply(line).is_some(), "{line}");
    }
    for line in [
        "",
        "3",
        "[1, 2]",
        "{'row': 1, 'col': 2}",
        r#"{"moves": [{"row": 1, "col": 2}]}"#,
        r#"saw {"seat":0,"row":1,"col":2}"#,
    ] {
        assert!(executable_reply(line).is_none(), "{line}");
    }
}
