//! Chooses a bot's moves with a submission, which gets a fresh process for each game.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use oxo_bot_client::{Decision, Strategy};
use oxo_protocol::{RoomId, State};
use oxo_submissions::{Answer, Fault, Kind, Program, Submission, Turn, earlier_turns};
use parking_lot::Mutex;

use crate::conditions::{Conditions, Timing};

/// The most games that keep a process. Beyond that the one that has waited longest loses it, and gets a new one later.
const PROCESSES: usize = 16;

/// What happens to a submission in a game, for its log.
pub enum Note<'a> {
    Began(&'a State),
    Printed(&'a str),
    Failed(&'a State, &'a Fault, Turn),
    Ended(&'a State),
}

pub struct SubmissionPlayer {
    submission: Mutex<Submission>,
    conditions: Arc<Conditions>,
    /// The games in which it has had a turn, with the latest last.
    games: Mutex<Vec<(RoomId, Game)>>,
    /// A process that has started already, for the next game. It is kept only where starting would cost time on a clock.
    spare: Mutex<Option<Program>>,
    log: Box<dyn Fn(Note<'_>) + Send + Sync>,
}

/// One game's process. It is locked during a turn.
type Game = Arc<Mutex<Option<Program>>>;

impl SubmissionPlayer {
    pub fn new(
        submission: Submission,
        conditions: Arc<Conditions>,
        log: impl Fn(Note<'_>) + Send + Sync + 'static,
    ) -> Arc<Self> {
        let (submission, games, spare) = (Mutex::new(submission), Mutex::default(), Mutex::default());
        let player = Arc::new(Self { submission, conditions, games, spare, log: Box::new(log) });
        if player.keeps_spare() {
            *player.spare.lock() = player.start(None).ok();
        }
        player
    }

    /// Plays the next games with another version.
    pub(crate) fn replace(&self, submission: Submission) {
        *self.submission.lock() = submission;
    }

    fn start(&self, core: Option<usize>) -> Result<Program, Fault> {
        let submission = self.submission.lock().clone();
        Program::start(&submission, &self.conditions.sandbox, core)
    }

    fn keeps_spare(&self) -> bool {
        matches!(self.conditions.timing, Timing::ServersClock { .. })
    }

    /// Starts the process for a turn. In a game that was interrupted it is first asked for its earlier moves again, so
    /// that it remembers what it did then. Where a clock is running, there is no time for that.
    fn start_for(self: &Arc<Self>, state: &State, turn: Turn) -> Result<Program, Fault> {
        if self.keeps_spare() {
            let spare = self.spare.lock().take();
            self.start_spare();
            return spare.map_or_else(|| self.start(turn.core), Ok);
        }
        let mut program = self.start(turn.core)?;
        // An engine is told the whole board, and so needs no memory.
        let earlier = if self.is_gomocup() { Vec::new() } else { earlier_turns(state) };
        if earlier.iter().any(|state| program.choose(state, turn).is_err()) {
            return self.start(turn.core);
        }
        program.take_output();
        Ok(program)
    }

    fn start_spare(self: &Arc<Self>) {
        if self.keeps_spare() {
            let player = Arc::clone(self);
            tokio::task::spawn_blocking(move || {
                // A fault shows when a game starts the program again.
                let mut spare = player.spare.lock();
                *spare = spare.take().or_else(|| player.start(None).ok());
            });
        }
    }

    fn game_in(&self, state: &State) -> Game {
        let mut games = self.games.lock();
        let known = games.iter().position(|(room, _)| *room == state.room).map(|index| games.remove(index).1);
        let game = known.unwrap_or_else(|| {
            (self.log)(Note::Began(state));
            Game::default()
        });
        games.push((state.room, Arc::clone(&game)));
        if games.len() > PROCESSES {
            let oldest = games.remove(0);
            tokio::task::spawn_blocking(move || drop(oldest));
        }
        game
    }

    fn take_turn(self: &Arc<Self>, game: &Game, state: &State, turn: Turn) -> Result<Answer, Fault> {
        let mut kept = game.lock();
        let program = kept.take().map_or_else(|| self.start_for(state, turn), Ok);
        let mut program = program.inspect_err(|fault| (self.log)(Note::Printed(&fault.output)))?;
        let answer = program.choose(state, turn);
        Some(program.take_output()).filter(|it| !it.is_empty()).inspect(|output| (self.log)(Note::Printed(output)));
        *kept = answer.is_ok().then_some(program);
        answer
    }
}

impl Strategy for SubmissionPlayer {
    fn decide(self: Arc<Self>, state: Box<State>) -> Pin<Box<dyn Future<Output = Decision> + Send>> {
        let (game, turn, conditions) =
            (self.game_in(&state), self.conditions.turn_in(&state), Arc::clone(&self.conditions));
        Box::pin(async move {
            let think = move |core| match self.take_turn(&game, &state, Turn { core, ..turn }) {
                Ok(Answer { action, time }) => Some(Decision::Act(action, Some(time))),
                // The command is stopping, which is no fault of the program.
                Err(_) if self.conditions.sandbox.stop.load(Relaxed) => None,
                Err(fault) => {
                    (self.log)(Note::Failed(&state, &fault, turn));
                    Some(Decision::Forfeit(fault.public()))
                }
            };
            match conditions.think(think).await {
                Some(decision) => decision,
                None => std::future::pending().await,
            }
        })
    }

    fn end_game(self: Arc<Self>, room: RoomId, end: Option<&State>) {
        let Some((_, game)) = self.games.lock().extract_if(.., |(other, _)| *other == room).next() else { return };
        end.into_iter().for_each(|end| (self.log)(Note::Ended(end)));
        tokio::task::spawn_blocking(move || drop(game));
    }

    fn is_gomocup(&self) -> bool {
        self.submission.lock().kind() == Some(Kind::Gomocup)
    }
}
