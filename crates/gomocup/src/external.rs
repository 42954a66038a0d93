//! The manager's side of the Gomocup protocol, which runs an external engine as a child process.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use oxo_rules::{Coord, Game, Rules, Ruleset, VariantSet};

use crate::parse::parse_numbers;

/// The timeout for the answer to `START`. It is long, because engines may load large files first.
const START_TIMEOUT: Duration = Duration::from_secs(10);
/// How long an engine may exceed its time for a move before it counts as hung.
const MOVE_GRACE_PERIOD: Duration = Duration::from_secs(3);
/// A pause before each request, because some engines drop a command that arrives right after their move.
const PAUSE_BETWEEN_MOVES: Duration = Duration::from_millis(5);
/// How long an engine has to exit after `END` before it is killed.
const EXIT_TIMEOUT: Duration = Duration::from_millis(200);
const MAX_LINE_BYTES: u64 = 64 * 1024;

/// The reason why an external engine gave no move.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExternalEngineError {
    /// The engine's command could not be run.
    #[error("cannot run the engine {0:?}: {1}")]
    Spawn(String, std::io::Error),
    /// The engine's process has exited.
    #[error("the engine exited")]
    Exited,
    /// The engine did not answer within this timeout.
    #[error("the engine gave no answer in {:.1} s", .0.as_secs_f64())]
    Hung(Duration),
    /// The engine sent this line, which may be its own `ERROR`, in place of the expected answer.
    #[error("the engine said {0:?} where {1} was due")]
    Unexpected(String, &'static str),
    /// The engine played this cell, which is occupied or outside the board.
    #[error("the engine played {0}, which is occupied or off the board")]
    Illegal(String),
    /// The game has more than two players.
    #[error("the Gomocup protocol is for two players")]
    TooManyPlayers,
    /// The game has the variant or the opening rule with this title.
    #[error("oxo cannot pass {0} on to a Gomocup engine; only its own levels play that")]
    UnsupportedVariant(&'static str),
}

/// An engine's limits for one move, in time and optionally in nodes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SearchLimits {
    /// The time limit, which is sent as `timeout_turn`.
    pub time: Duration,
    /// The node limit, which is sent as `max_node`. Not every engine supports it.
    pub nodes: Option<u64>,
}

impl SearchLimits {
    /// Combines a time limit with an optional node limit.
    pub fn new(time: Duration, nodes: Option<u64>) -> Self {
        Self { time, nodes }
    }
}

/// An external engine, running as a child process. Dropping this sends it `END` and then kills it.
pub struct ExternalEngine {
    child: Child,
    input: ChildStdin,
    /// The engine's answers. A thread reads them, so that waiting for one can time out.
    lines: Receiver<String>,
    /// The rules of the last `START`, or `None` if the next move must send one.
    rules: Option<Rules>,
}

impl ExternalEngine {
    /// Starts the engine. `command` is the path of a file, or else is split into words by shell rules. No shell runs
    /// it.
    pub fn spawn(command: &str) -> Result<Self, ExternalEngineError> {
        let failed = |cause| ExternalEngineError::Spawn(command.into(), cause);
        let is_file = std::path::Path::new(command).is_file();
        let words = if is_file { vec![command.into()] } else { shlex::split(command).unwrap_or_default() };
        let (program, arguments) =
            words.split_first().ok_or_else(|| failed(std::io::Error::other("it is empty, or a quote is open")))?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(failed)?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
        let (sender, lines) = mpsc::sync_channel(16);
        std::thread::spawn(move || forward_answers(BufReader::new(output), &sender));
        Ok(Self { child, input, lines, rules: None })
    }

    /// Checks that the protocol supports these rules. If K is not Gomoku's default, it is returned: the protocol cannot
    /// send K, so the user has to configure it in the engine.
    pub fn check(rules: Rules) -> Result<Option<u8>, ExternalEngineError> {
        let k = Some(rules.k()).filter(|&k| k != Rules::gomoku_k(rules.size()));
        if rules.players() > 2 { Err(ExternalEngineError::TooManyPlayers) } else { Ok(k) }
    }

    /// Like [`Self::check`], for a whole ruleset. Starting moves are supported, but no variant or opening rule is.
    pub fn check_ruleset(ruleset: &Ruleset) -> Result<Option<u8>, ExternalEngineError> {
        match VariantSet::default().lacks(VariantSet::needed_for(ruleset)) {
            Some(title) => Err(ExternalEngineError::UnsupportedVariant(title)),
            None => Self::check(ruleset.rules()),
        }
    }

    /// Makes the next call of [`Self::choose`] start a new game.
    pub fn forget_game(&mut self) {
        self.rules = None;
    }

    /// Asks the engine for the move of the seat whose turn it is, and blocks until it answers. The protocol cannot send
    /// K, so the engine must already know it.
    pub fn choose(
        &mut self,
        game: &Game,
        SearchLimits { time, nodes }: SearchLimits,
    ) -> Result<Coord, ExternalEngineError> {
        let rules = game.rules();
        Self::check(rules)?;
        std::thread::sleep(PAUSE_BETWEEN_MOVES);
        if self.rules != Some(rules) {
            self.send(&format!("START {}\n", rules.size()))?;
            match self.read(START_TIMEOUT)? {
                answer if answer.eq_ignore_ascii_case("OK") => self.rules = Some(rules),
                answer => return Err(ExternalEngineError::Unexpected(answer, "OK")),
            }
            self.send(&format!("INFO rule {}\nINFO timeout_match 0\n", u8::from(rules.exact())))?;
        }
        let limit = nodes.map(|nodes| format!("INFO max_node {nodes}\n")).unwrap_or_default();
        let owner = |seat| if Some(seat) == game.turn() { 1 } else { 2 };
        let board: String =
            game.moves().iter().map(|it| format!("{},{},{}\n", it.col, it.row, owner(it.seat))).collect();
        self.send(&format!("INFO timeout_turn {}\n{limit}BOARD\n{board}DONE\n", time.as_millis()))?;

        let answer = self.read(time + MOVE_GRACE_PERIOD)?;
        let Some([x, y]) = parse_numbers(&answer) else {
            return Err(ExternalEngineError::Unexpected(answer, "a move"));
        };
        game.board()
            .coord(y, x)
            .filter(|&at| game.board().get(at).is_none())
            .ok_or(ExternalEngineError::Illegal(answer))
    }

    /// Writes to the engine. A broken pipe is ignored, so that [`Self::read`] can still report the engine's last
    /// message.
    fn send(&mut self, lines: &str) -> Result<(), ExternalEngineError> {
        match self.input.write_all(lines.as_bytes()) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(ExternalEngineError::Exited),
            _ => Ok(()),
        }
    }

    fn read(&self, timeout: Duration) -> Result<String, ExternalEngineError> {
        self.lines.recv_timeout(timeout).map_err(|error| match error {
            RecvTimeoutError::Timeout => ExternalEngineError::Hung(timeout),
            RecvTimeoutError::Disconnected => ExternalEngineError::Exited,
        })
    }
}

impl Drop for ExternalEngine {
    fn drop(&mut self) {
        // Errors are ignored, because each of these steps fails only if the engine has already exited.
        let _ = self.send("END\n");
        let deadline = Instant::now() + EXIT_TIMEOUT;
        while self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok()
            && Instant::now() < deadline
        {}
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Sends the engine's output to the channel line by line, skipping its `MESSAGE` and `DEBUG` log lines.
fn forward_answers(mut output: impl BufRead, answers: &mpsc::SyncSender<String>) {
    let mut bytes = Vec::new();
    while output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        let line: String = String::from_utf8_lossy(&std::mem::take(&mut bytes)).trim().chars().take(200).collect();
        let is_log_line = ["MESSAGE", "DEBUG"].iter().any(|word| line.to_ascii_uppercase().starts_with(word));
        if !line.is_empty() && !is_log_line && answers.send(line).is_err() {
            return;
        }
    }
}
