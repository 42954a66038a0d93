//! The engine's side of the Gomocup protocol, which `oxo engine` serves.
//!
//! This file handles the commands. `settings` holds what `INFO` has said, and `positions` turns stones into a position.

mod positions;
mod settings;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use oxo_engine::{Analysis, Budget, Engine, Level, Verdict};
use oxo_rules::{Action, Coord, Move, OpeningRule, Position, Ruleset, Seat};

use crate::notation::{SWAP, parse_numbers, write_cells};
use positions::GAME_OVER;
use settings::Settings;

/// The most moves of a line that a `MESSAGE` shows.
const MOVES_SHOWN: usize = 12;

/// oxo's engine as a Gomocup "brain". It does no I/O: pass it each line from the manager, and print its answers.
pub struct Brain {
    level: Level,
    k: Option<u8>,
    seed: u64,
    threads: NonZeroUsize,
    settings: Settings,
    /// The engine and its memory limit. It is created at the first move, when `max_memory` is known.
    engine: Option<(Engine, usize)>,
    /// The board size from `START`.
    size: Option<u8>,
    /// The marks on the board. The engine's own are seat 0's, whoever started.
    marks: Vec<Move>,
    /// The `BOARD` or `SWAP2BOARD` that is waiting for its `DONE`.
    pending: Option<PendingBoard>,
    has_ended: bool,
}

struct PendingBoard {
    is_swap2: bool,
    /// The marks received so far, or the first error in them.
    marks: Result<Vec<Move>, String>,
}

impl Brain {
    /// Creates a brain. `k` defaults to 5, or to the size of a smaller board. With a `seed` and `INFO max_node`, games
    /// are reproducible.
    pub fn new(level: Level, k: Option<u8>, seed: Option<u64>) -> Self {
        Self {
            level,
            k,
            seed: seed.unwrap_or_else(rand::random),
            threads: NonZeroUsize::MIN,
            settings: Settings::default(),
            engine: None,
            size: None,
            marks: Vec::new(),
            pending: None,
            has_ended: false,
        }
    }

    /// Lets it search on this many threads. With more than one, games are not reproducible.
    #[must_use]
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { threads, engine: None, ..self }
    }

    /// Whether the manager has sent `END`, after which the program should exit.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Handles one line from the manager, and returns the answer if one is due. An invalid command changes nothing.
    pub fn answer(&mut self, line: &str) -> Option<String> {
        self.answer_with_messages(line, &mut |_| {})
    }

    /// Like [`Self::answer`]. While it searches, it passes `MESSAGE` lines with the depth, score and line to `on_message`.
    pub fn answer_with_messages(&mut self, line: &str, on_message: &mut dyn FnMut(String)) -> Option<String> {
        let line = line.trim_start_matches('\u{FEFF}').trim();
        let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let outcome = match (command.to_ascii_uppercase().as_str(), self.pending.take()) {
            ("END", _) => {
                self.has_ended = true;
                return None;
            }
            ("DONE", Some(PendingBoard { is_swap2: true, marks })) => {
                marks.and_then(|it| self.play_swap2(&it, on_message))
            }
            ("DONE", Some(PendingBoard { marks, .. })) => marks.and_then(|marks| self.play_move(marks, on_message)),
            ("", pending) => {
                self.pending = pending;
                return None;
            }
            (_, Some(PendingBoard { is_swap2, marks })) => {
                // The stones of Swap2 have no owner yet.
                let line = if is_swap2 { &format!("{line},1") } else { line };
                self.pending =
                    Some(PendingBoard { is_swap2, marks: marks.and_then(|marks| self.with_mark(marks, line)) });
                return None;
            }
            (command @ ("BOARD" | "SWAP2BOARD"), _) => {
                self.pending = Some(PendingBoard { is_swap2: command != "BOARD", marks: Ok(Vec::new()) });
                return None;
            }
            ("INFO", _) => {
                self.settings.set(rest.trim());
                return None;
            }
            ("START", _) => {
                rest.trim().parse().map_err(|_| "START needs the board's size".into()).and_then(|it| self.start(it))
            }
            ("RESTART", _) => self.size().and_then(|size| self.start(size.into())),
            ("BEGIN", _) => self.play_move(self.marks.clone(), on_message),
            ("TURN", _) => self
                .with_mark(self.marks.clone(), &format!("{rest},2"))
                .and_then(|marks| self.play_move(marks, on_message)),
            ("TAKEBACK", _) => self.take_back(rest),
            ("ABOUT", _) => Ok(format!(r#"name="oxo", version="{}""#, env!("CARGO_PKG_VERSION"))),
            (other, _) => Ok(format!("UNKNOWN command {:.20}", other.escape_default().to_string())),
        };
        Some(outcome.unwrap_or_else(|error| format!("ERROR {error}")))
    }

    fn size(&self) -> Result<u8, String> {
        self.size.ok_or("START comes first".into())
    }

    /// The ruleset for the next move. It fails if the manager has asked for something that the engine cannot do.
    fn ruleset(&mut self, opening_rule: Option<OpeningRule>) -> Result<Ruleset, String> {
        self.settings.check()?;
        positions::ruleset(self.size()?.into(), self.k, self.settings.rule, opening_rule)
    }

    fn start(&mut self, size: i64) -> Result<String, String> {
        // The rule may come later, so only the board is judged here.
        self.size = Some(positions::ruleset(size, self.k, 0, None)?.rules().size());
        self.marks.clear();
        self.settings.time_left = None;
        self.seed = self.seed.wrapping_add(1);
        Ok("OK".into())
    }

    fn cell(&self, x: i64, y: i64) -> Result<Coord, String> {
        let size = self.size()?;
        let inside = |number| u8::try_from(number).ok().filter(|&number| number < size);
        inside(y).zip(inside(x)).map(|(row, col)| Coord { row, col }).ok_or(format!("{x},{y} is off the board"))
    }

    /// Adds the mark in `line` to `marks`. It is `x,y,1` for the engine's own mark, and `x,y,2` for the opponent's.
    fn with_mark(&self, mut marks: Vec<Move>, line: &str) -> Result<Vec<Move>, String> {
        let [x, y, owner] = parse_numbers(line).ok_or("a cell is x,y, and in BOARD x,y,1 or x,y,2")?;
        let seat = [1, 2].iter().zip(Seat::all()).find(|&(&it, _)| it == owner).ok_or("a mark's owner is 1 or 2")?.1;
        let at @ Coord { row, col } = self.cell(x, y)?;
        if marks.iter().any(|mark| mark.at() == at) {
            return Err(format!("{x},{y} is occupied"));
        }
        marks.push(Move { seat, row, col });
        Ok(marks)
    }

    fn take_back(&mut self, text: &str) -> Result<String, String> {
        let [x, y] = parse_numbers(text).ok_or("a cell is x,y")?;
        let at = self.cell(x, y)?;
        self.marks.remove(self.marks.iter().position(|mark| mark.at() == at).ok_or(format!("{x},{y} is empty"))?);
        Ok("OK".into())
    }

    /// Makes `marks` the current position, plays the engine's move in it, and returns that move as `x,y`.
    fn play_move(&mut self, marks: Vec<Move>, on_message: &mut dyn FnMut(String)) -> Result<String, String> {
        let (began, ruleset) = (Instant::now(), self.ruleset(None)?);
        let position = positions::of_marks(ruleset, &marks);
        // Keep the marks even if they end the game, because the manager may take the last one back.
        if position.as_ref().err().is_none_or(|error| error == GAME_OVER) {
            self.marks = marks;
        }
        let Action::Place(at) = self.think(&position?, began, self.settings.move_time(), on_message)? else {
            unreachable!("only an opening rule asks for a choice")
        };
        self.marks.push(Move { seat: Seat::FIRST, row: at.row, col: at.col });
        self.settings.spend(began.elapsed());
        Ok(write_cells([at]))
    }

    /// Takes one whole turn of Swap2, and returns the stones that it placed, or else `SWAP`.
    fn play_swap2(&mut self, stones: &[Move], on_message: &mut dyn FnMut(String)) -> Result<String, String> {
        let (began, ruleset) = (Instant::now(), self.ruleset(Some(OpeningRule::Swap2))?);
        let mut position = positions::of_swap2(ruleset, &Vec::from_iter(stones.iter().map(|mark| mark.at())))?;
        let (own_seat, time) = (position.turn(), self.settings.move_time());
        while position.turn() == own_seat {
            // A choice may be followed by stones, which get the other half of the time.
            let share = if position.choices().is_empty() { time } else { time / 2 };
            let action = self.think(&position, began, share, on_message)?;
            position.apply(action).expect("the engine's actions are legal");
        }
        // If the game goes on with `TURN`, the opponent moves next, so the last stone has the engine's colour.
        let seats = Vec::from_iter(Seat::all().take(2));
        let owned = |(number, &mark)| Move { seat: seats[(position.moves().len() - number) % 2], ..mark };
        self.marks = (1..).zip(position.moves()).map(owned).collect();
        self.settings.spend(began.elapsed());
        let placed = &position.moves()[stones.len()..];
        Ok(if placed.is_empty() { SWAP.into() } else { write_cells(placed.iter().map(|mark| mark.at())) })
    }

    /// Searches until `time` after `began`.
    fn think(
        &mut self,
        position: &Position,
        began: Instant,
        time: Duration,
        on_message: &mut dyn FnMut(String),
    ) -> Result<Action, String> {
        let memory = self.settings.engine_memory(self.threads, self.engine.as_ref().map(|&(_, limit)| limit));
        self.engine.take_if(|(_, limit)| *limit != memory);
        let (engine, _) = self.engine.get_or_insert_with(|| (Engine::new(memory), memory));
        engine.set_threads(self.threads);
        let is_time_up = || began.elapsed() >= time;
        let budget = Budget::until(&is_time_up).within(self.settings.max_nodes);
        let report = |analysis: &Analysis| on_message(message(analysis, began.elapsed()));
        engine.choose_with_progress(self.level, position, self.seed, budget, report).ok_or(GAME_OVER.into())
    }
}

fn message(Analysis { line, verdict, nodes, depth, .. }: &Analysis, time: Duration) -> String {
    let score = match verdict {
        Some(Verdict::Win(plies)) => format!("win in {plies}"),
        Some(Verdict::Loss(plies)) => format!("loss in {plies}"),
        Some(Verdict::Draw) => "draw".into(),
        Some(Verdict::Estimate(percent)) => format!("{percent}%"),
        None => "unknown".into(),
    };
    let line = write_cells(line.iter().copied().take(MOVES_SHOWN));
    format!("MESSAGE depth {depth} | score {score} | nodes {nodes} | time {} ms | line {line}", time.as_millis())
}
