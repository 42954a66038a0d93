//! Tries a submission before it plays.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use oxo_protocol::EndReason;
use oxo_rules::{Position, Ruleset, Seat};

use super::{Program, Turn, state_of};
use crate::fault::Fault;
use crate::sandbox::Sandbox;
use crate::submission::{Kind, Submission};

/// The time for the trial move of an executable. It need not answer: it only has to stay alive.
const TRIAL_TIME: Duration = Duration::from_millis(500);
/// How long an executable that may be a Gomocup engine has to answer `START`: first with its input open, and then closed.
const PROBE_TIMES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(9)];

/// Fails if the submission cannot start. A crash gets a second try, so that a rare one does not cost every game.
pub fn check(submission: &Submission, sandbox: &Sandbox, ruleset: &Ruleset, core: Option<usize>) -> Result<(), Fault> {
    let mut position = Position::new(ruleset.clone(), Seat::FIRST);
    match try_once(submission, sandbox, &position, core) {
        Err(fault) if fault.reason == EndReason::Crashed => {
            // A bot may fail only when it has the first move. A Gomocup engine cannot enter an opening halfway.
            let mut actions = position.legal_actions().into_iter().filter(|_| ruleset.opening_rule().is_none());
            if actions.next().is_some_and(|action| position.apply(action).is_ok()) && position.turn().is_none() {
                position.take_back();
            }
            try_once(submission, sandbox, &position, core)
        }
        outcome => outcome,
    }
}

/// An executable shows whether it starts only when it is asked for a move.
fn try_once(submission: &Submission, sandbox: &Sandbox, position: &Position, core: Option<usize>) -> Result<(), Fault> {
    let mut program = Program::start(submission, sandbox, core)?;
    if matches!(submission.kind(), Some(Kind::Python | Kind::JavaScript)) {
        return Ok(());
    }
    let names = vec![&submission.name; position.ruleset().rules().players().into()];
    match program.choose(&state_of(position, &names), Turn { core, ..Turn::within(TRIAL_TIME, 0) }) {
        Err(fault) if fault.reason == EndReason::Crashed || fault.is_at_start => Err(fault),
        _ => Ok(()),
    }
}

/// Whether an executable is a Gomocup engine, whatever its name: it is run once, and sent `START` for some sizes.
///
/// `oxo arena` and `oxo bot` take an engine's command, and run that as the user's own. So this uses no sandbox, in which
/// the engine could miss its other files.
pub fn speaks_gomocup(submission: &Submission) -> bool {
    let mut command = Command::new(&submission.path);
    let Ok(mut child) = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn() else {
        return false;
    };
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
    let (sender, verdict) = mpsc::channel();
    std::thread::spawn(move || {
        // `ERROR` shows nothing, because any program may print that for a line which it cannot read.
        let is_engines = |line: Vec<u8>| {
            let line = String::from_utf8_lossy(&line).trim().to_ascii_uppercase();
            line.split_whitespace().next() == Some("OK") || line.starts_with("NAME=")
        };
        sender.send(BufReader::new(stdout.take(1 << 20)).split(b'\n').map_while(Result::ok).any(is_engines))
    });
    // A program that has exited already is no engine, which the end of its output shows.
    let _ = stdin.write_all(b"START 15\nSTART 20\nSTART 3\nABOUT\n");
    let early = verdict.recv_timeout(PROBE_TIMES[0]);
    drop(stdin);
    let is_engine = early.or_else(|_| verdict.recv_timeout(PROBE_TIMES[1])).unwrap_or(false);
    let _ = child.kill().and_then(|()| child.wait());
    is_engine
}
