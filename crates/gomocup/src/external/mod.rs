//! The manager's side of the Gomocup protocol, which runs an external engine as a child process.
//!
//! An engine keeps its own board. So it is sent `TURN` when one move has been made since its last, and otherwise
//! `RESTART` and the whole `BOARD`.

mod error;
mod process;
mod transport;
mod turn;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use oxo_rules::{Action, Coord, Game, OpeningRule, Position, Rules, Ruleset, Variant, VariantSet};

pub use error::ExternalEngineError;
pub use process::EngineCommand;
pub use transport::{Transport, answer_to, is_start};

use crate::notation::{rule_number, write_cells};
use turn::{after_answer, is_one_move_after, whole_board};

/// The timeout for the answer to `START`. It is long, because engines may load large files first.
const START_TIMEOUT: Duration = Duration::from_secs(10);
/// How long an engine may exceed its time for a move before it counts as hung.
const MOVE_GRACE_PERIOD: Duration = Duration::from_secs(3);
/// A pause before each request, because some engines drop a command that arrives right after their move.
const PAUSE_BETWEEN_MOVES: Duration = Duration::from_millis(5);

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
pub struct ExternalEngine<T = EngineCommand> {
    transport: T,
    /// The size that was sent with `START`.
    size: Option<u8>,
    /// The game on the engine's board, up to its last answer. It is `None` if the board is empty.
    game: Option<KnownGame>,
    /// Whether `SWAP2BOARD` is sent with an owner for each stone. It changes when the engine refuses one.
    wants_swap2_owners: bool,
}

struct KnownGame {
    /// The position after all that the engine has answered.
    position: Position,
    /// Where in the position's history that answer begins. Under Swap2 it can be several actions.
    answer_from: usize,
    /// Whether `TURN` can continue from here.
    can_continue: bool,
}

impl ExternalEngine {
    /// Starts the engine. `command` is the path of a file, or else is split into words by shell rules. No shell runs
    /// it.
    pub fn spawn(command: &str) -> Result<Self, ExternalEngineError> {
        EngineCommand::spawn(command).map(Self::over)
    }

    /// Makes every wait for the engine fail once `stop` is set.
    #[must_use]
    pub fn stopped_by(mut self, stop: Arc<AtomicBool>) -> Self {
        self.transport.stop = stop;
        self
    }

    /// The variants and opening rules that the protocol can express. An engine need not play them all.
    pub fn variants() -> VariantSet {
        VariantSet::from_names([Variant::Renju.name(), OpeningRule::Swap2.name()])
    }

    /// Checks that the protocol supports these rules. If K is not Gomoku's default, it is returned: the protocol cannot
    /// send K, so the user has to configure it in the engine.
    pub fn check(rules: Rules) -> Result<Option<u8>, ExternalEngineError> {
        let k = Some(rules.k()).filter(|&k| k != Rules::gomoku_k(rules.size()));
        if rules.players() > 2 { Err(ExternalEngineError::TooManyPlayers) } else { Ok(k) }
    }

    /// Like [`Self::check`], for a whole ruleset.
    pub fn check_ruleset(ruleset: &Ruleset) -> Result<Option<u8>, ExternalEngineError> {
        match Self::variants().lacks(VariantSet::needed_for(ruleset)) {
            Some(title) => Err(ExternalEngineError::UnsupportedVariant(title)),
            None if ruleset.opening_rule().is_some() && ![0, 3, 5].contains(&ruleset.start().len()) => {
                Err(ExternalEngineError::PartOfOpening)
            }
            None => Self::check(ruleset.rules()),
        }
    }
}

impl<T: Transport> ExternalEngine<T> {
    /// Talks to an engine that the caller runs.
    #[doc(hidden)]
    pub fn over(transport: T) -> Self {
        Self { transport, size: None, game: None, wants_swap2_owners: false }
    }

    #[doc(hidden)]
    pub fn transport(&mut self) -> &mut T {
        &mut self.transport
    }

    /// Makes the next call of [`Self::choose`] start a new game.
    pub fn forget_game(&mut self) {
        if let Some(game) = &mut self.game {
            (game.can_continue, game.answer_from) = (false, usize::MAX);
        }
    }

    /// Gives the engine an empty board for this ruleset. That happens by itself when needed, but an early call shows
    /// whether the engine starts at all.
    pub fn start_game(&mut self, ruleset: &Ruleset) -> Result<(), ExternalEngineError> {
        let size = ruleset.rules().size();
        let is_ready =
            self.size == Some(size) && (self.game.is_none() || is_ok(&self.transport.ask("RESTART\n", START_TIMEOUT)?));
        self.game = None;
        if is_ready {
            return Ok(());
        }
        // `START` is sent only once to a process. One that does not know `RESTART` is run again, too.
        if self.size.take().is_some() {
            self.transport.end();
        }
        match self.transport.ask(&format!("START {size}\n"), START_TIMEOUT)? {
            answer if is_ok(&answer) => self.size = Some(size),
            answer => return Err(ExternalEngineError::Unexpected(answer, "OK")),
        }
        Ok(())
    }

    /// Asks the engine for the move of the seat whose turn it is, and blocks until it answers. The protocol cannot send
    /// K, so the engine must already know it.
    pub fn choose(&mut self, game: &Game, limits: SearchLimits) -> Result<Coord, ExternalEngineError> {
        match self.choose_action(&game.clone().into(), limits)? {
            Action::Place(at) => Ok(at),
            Action::Choose(_) => unreachable!("only an opening rule asks for a choice"),
        }
    }

    /// Like [`Self::choose`], under any ruleset that [`Self::check_ruleset`] accepts. The action is legal. After an
    /// error, the next call runs the engine's command again.
    pub fn choose_action(&mut self, position: &Position, limits: SearchLimits) -> Result<Action, ExternalEngineError> {
        ExternalEngine::check_ruleset(position.ruleset())?;
        if self.answer_in(position).is_none() {
            match self.ask_for_turn(position, limits).inspect_err(|_| self.end_process()) {
                // A refused request gets a second try, because the engine may have dropped a part of it, or may want
                // the other form of `SWAP2BOARD`.
                Err(ExternalEngineError::Unexpected(answer, _)) if is_refusal(&answer) => {
                    self.wants_swap2_owners ^= !position.choices().is_empty();
                    self.ask_for_turn(position, limits).inspect_err(|_| self.end_process())?;
                }
                outcome => outcome?,
            }
        }
        let action = self.answer_in(position).expect("an answer has at least one action");
        self.game.iter_mut().for_each(|game| game.answer_from += 1);
        Ok(action)
    }

    fn end_process(&mut self) {
        self.transport.end();
        (self.size, self.game) = (None, None);
    }

    /// The action that the engine's last answer has for this position, if it has not been used yet.
    fn answer_in(&self, position: &Position) -> Option<Action> {
        let KnownGame { position: known, answer_from, .. } = self.game.as_ref()?;
        let (_, action) = known.history().nth(*answer_from)?;
        (known.ruleset() == position.ruleset() && position.history().eq(known.history().take(*answer_from)))
            .then_some(action)
    }

    /// Asks for all that the seat to move does in its turn, and stores the answer.
    fn ask_for_turn(
        &mut self,
        position: &Position,
        SearchLimits { time, nodes }: SearchLimits,
    ) -> Result<(), ExternalEngineError> {
        std::thread::sleep(PAUSE_BETWEEN_MOVES);
        let (mut request, moves) = (String::new(), position.moves());
        let command = match self.game.as_ref().filter(|game| game.can_continue).map(|game| &game.position) {
            Some(known) if is_one_move_after(position, known) => {
                format!("TURN {}", write_cells(moves.last().map(|it| it.at())))
            }
            _ => {
                let command = whole_board(position, self.wants_swap2_owners)?;
                self.start_game(position.ruleset())?;
                request += &format!("INFO rule {}\nINFO timeout_match 0\n", rule_number(position.ruleset()));
                command
            }
        };
        request += &nodes.map(|nodes| format!("INFO max_node {nodes}\n")).unwrap_or_default();
        request += &format!("INFO timeout_turn {}\nINFO time_left {}\n{command}\n", time.as_millis(), i32::MAX);

        let mut answer = self.transport.ask(&request, time + MOVE_GRACE_PERIOD)?;
        if let Some((_, cell)) = answer.split_once(' ').filter(|(word, _)| word.eq_ignore_ascii_case("SUGGEST")) {
            answer = self.transport.ask(&format!("PLAY {}\n", cell.trim()), MOVE_GRACE_PERIOD)?;
        }
        let (answer_from, can_continue) = (position.history().count(), position.are_sides_settled());
        self.game = Some(KnownGame { position: after_answer(position, answer)?, answer_from, can_continue });
        Ok(())
    }
}

/// Whether the answer is `OK`, which a message may follow.
fn is_ok(answer: &str) -> bool {
    starts_with_word(answer, "OK")
}

/// Whether the answer says that the engine did not accept or know a command.
fn is_refusal(answer: &str) -> bool {
    starts_with_word(answer, "ERROR") || starts_with_word(answer, "UNKNOWN")
}

fn starts_with_word(answer: &str, word: &str) -> bool {
    answer.split_whitespace().next().is_some_and(|first| first.eq_ignore_ascii_case(word))
}
