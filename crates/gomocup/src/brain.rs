//! The engine's side of the Gomocup protocol, which `oxo engine` serves.

use std::time::{Duration, Instant};

use oxo_engine::{Budget, Engine, Level, time_for_move};
use oxo_rules::{Coord, Game, Move, Rules, Seat};

use crate::parse::parse_numbers;

/// The time for each move if the manager sends no `timeout_turn`.
const DEFAULT_TURN_TIME: Duration = Duration::from_secs(1);
/// The part of `max_memory` that is set aside for the process itself. The engine gets the rest.
const PROCESS_OVERHEAD_BYTES: usize = 8 << 20;

/// oxo's engine as a Gomocup "brain". It does no I/O: pass it each line from the manager, and print its answers.
pub struct Brain {
    level: Level,
    k: Option<u8>,
    seed: u64,
    /// The engine, which is created at the first move, when `max_memory` is known.
    engine: Option<Engine>,
    memory: usize,
    /// The board size from `START`.
    size: Option<u8>,
    /// The marks on the board. The engine's own are seat 0's, whoever started.
    marks: Vec<Move>,
    /// Between `BOARD` and `DONE`, the marks received so far or the first error in them.
    pending_board: Option<Result<Vec<Move>, String>>,
    exact: bool,
    turn_time: Duration,
    time_left: Option<Duration>,
    /// Whether `timeout_match` was 0. That means no time limit, so `time_left` is ignored.
    is_untimed: bool,
    max_nodes: Option<u64>,
    has_ended: bool,
}

impl Brain {
    /// Creates a brain. `k` defaults to 5, or to the size of a smaller board. With a `seed` and `INFO max_node`, games
    /// are reproducible.
    pub fn new(level: Level, k: Option<u8>, seed: Option<u64>) -> Self {
        Self {
            level,
            k,
            seed: seed.unwrap_or_else(rand::random),
            engine: None,
            memory: Engine::DEFAULT_MEMORY,
            size: None,
            marks: Vec::new(),
            pending_board: None,
            exact: false,
            turn_time: DEFAULT_TURN_TIME,
            time_left: None,
            is_untimed: false,
            max_nodes: None,
            has_ended: false,
        }
    }

    /// Whether the manager has sent `END`, after which the program should exit.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Handles one line from the manager, and returns the answer if one is due. An invalid command changes nothing.
    pub fn answer(&mut self, line: &str) -> Option<String> {
        let line = line.trim_start_matches('\u{FEFF}').trim();
        let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let outcome = match command.to_ascii_uppercase().as_str() {
            "" => return None,
            "END" => {
                self.has_ended = true;
                return None;
            }
            "DONE" if self.pending_board.is_some() => {
                self.pending_board.take()?.and_then(|marks| self.play_move(marks))
            }
            _ if self.pending_board.is_some() => {
                self.pending_board = self.pending_board.take().map(|marks| self.with_mark(marks?, line));
                return None;
            }
            "BOARD" => {
                self.pending_board = Some(Ok(Vec::new()));
                return None;
            }
            // `INFO` has no answer unless it fails.
            "INFO" => Err(self.info(rest.trim()).err()?),
            "START" => self.start(rest.trim()),
            "RESTART" => self.rules().and_then(|rules| self.start(&rules.size().to_string())),
            "BEGIN" => self.play_move(self.marks.clone()),
            "TURN" => self.with_mark(self.marks.clone(), &format!("{rest},2")).and_then(|marks| self.play_move(marks)),
            "TAKEBACK" => self.take_back(rest),
            "ABOUT" => Ok(format!(r#"name="oxo", version="{}""#, env!("CARGO_PKG_VERSION"))),
            other => Ok(format!("UNKNOWN command {:.20}", other.escape_default().to_string())),
        };
        Some(outcome.unwrap_or_else(|error| format!("ERROR {error}")))
    }

    fn rules_for(&self, size: i64) -> Result<Rules, String> {
        let rules = Rules::new(size, self.k.map_or(Rules::gomoku_k(size), i64::from), 2);
        rules.map(|rules| rules.with_exact(self.exact)).map_err(|error| error.to_string().replace('×', "x"))
    }

    fn rules(&self) -> Result<Rules, String> {
        self.rules_for(self.size.ok_or("START comes first")?.into())
    }

    fn start(&mut self, size: &str) -> Result<String, String> {
        self.size = Some(self.rules_for(size.parse().map_err(|_| "START needs the board's size")?)?.size());
        self.marks.clear();
        self.time_left = None;
        self.seed = self.seed.wrapping_add(1);
        Ok("OK".into())
    }

    /// Handles an `INFO` line. Unknown keys are ignored, as the protocol requires.
    fn info(&mut self, text: &str) -> Result<(), String> {
        let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let key = key.to_ascii_lowercase();
        // A manager may report a clock that has just gone below zero.
        let number =
            || value.trim().parse::<i64>().map(|it| it.max(0) as u64).map_err(|_| format!("{key} needs a number"));
        match key.as_str() {
            "timeout_turn" => self.turn_time = Duration::from_millis(number()?),
            "timeout_match" => self.is_untimed = number()? == 0,
            "time_left" => self.time_left = Some(Duration::from_millis(number()?)),
            "max_node" => self.max_nodes = Some(number()?).filter(|&nodes| nodes > 0),
            "max_memory" => self.limit_memory(number()?),
            "rule" if ["0", "1"].contains(&value.trim()) => self.exact = number()? == 1,
            "rule" => return Err("the rules served are 0 (five or more) and 1 (exactly five)".into()),
            _ => {}
        }
        Ok(())
    }

    fn limit_memory(&mut self, bytes: u64) {
        let limit = usize::try_from(bytes).ok().filter(|&bytes| bytes > 0).unwrap_or(usize::MAX);
        let memory = limit.saturating_sub(PROCESS_OVERHEAD_BYTES).min(Engine::DEFAULT_MEMORY);
        if std::mem::replace(&mut self.memory, memory) != memory {
            self.engine = None;
        }
    }

    fn cell(&self, x: i64, y: i64) -> Result<Coord, String> {
        let size = self.rules()?.size();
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
    fn play_move(&mut self, marks: Vec<Move>) -> Result<String, String> {
        let began = Instant::now();
        // Leave a margin for the answer to reach the manager.
        let max_time = self.turn_time.saturating_sub(self.turn_time / 25 + Duration::from_millis(4));
        let time = self
            .time_left
            .filter(|_| !self.is_untimed)
            .map_or(max_time, |left| time_for_move(max_time, left, Duration::ZERO));
        let is_time_up = || began.elapsed() >= time;

        let over = || "the game is over".to_owned();
        let rules = self.rules()?;
        // Keep the marks even if they end the game, because the manager may take the last one back.
        self.marks = marks;
        let game = Game::from_position(rules, &self.marks, Seat::FIRST).map_err(|_| over())?;
        let budget = Budget::until(&is_time_up).within(self.max_nodes);
        let engine = self.engine.get_or_insert_with(|| Engine::new(self.memory));
        let Coord { row, col } = engine.choose(self.level, &game, self.seed, budget).ok_or_else(over)?;
        self.marks.push(Move { seat: Seat::FIRST, row, col });
        self.time_left = self.time_left.map(|left| left.saturating_sub(began.elapsed()));
        Ok(format!("{col},{row}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs `script`, whose lines are separated by semicolons, and returns the answers.
    fn answers(script: &str) -> Vec<String> {
        let mut brain = Brain::new(Level::Best, None, Some(1));
        assert_eq!(brain.answer("INFO timeout_turn 0"), None);
        script.split(';').filter_map(|line| brain.answer(&format!("{line}\r"))).collect()
    }

    #[test]
    fn a_cell_is_column_first_and_k_is_the_size_on_a_small_board() {
        assert_eq!(answers("START 3;BOARD;0,0,1;0,1,2;1,0,1;1,1,2;DONE"), ["OK", "2,0"]);
        assert_eq!(answers("start 3; turn 0, 0 ;TURN 0,1"), ["OK", "1,1", "0,2"]);
    }

    #[test]
    fn rule_1_asks_for_exactly_five_and_other_rules_are_refused() {
        let board = "BOARD;1,0,1;2,0,1;3,0,1;5,0,1;6,0,1;0,9,2;1,9,2;2,9,2;3,9,2;DONE";
        assert_eq!(answers(&format!("START 15;{board};INFO rule 1;{board}")), ["OK", "4,0", "4,9"]);
        assert!(answers("INFO rule 4")[0].starts_with("ERROR"));
    }

    #[test]
    fn a_board_in_any_order_may_hold_an_overline_that_has_not_won() {
        let board = "BOARD;0,0,2;1,0,2;2,0,2;3,0,2;4,0,2;5,0,2;0,9,1;1,9,1;2,9,1;3,9,1;DONE";
        assert_eq!(answers(&format!("INFO rule 1;START 15;{board}")), ["OK", "4,9"]);
    }

    #[test]
    fn takeback_and_restart_free_their_cells() {
        let said = answers("START 3;TURN 0,0;TAKEBACK 1,1;TAKEBACK 0,0;TURN 0,0;RESTART;TURN 0,0");
        assert_eq!(said, ["OK", "1,1", "OK", "OK", "1,1", "OK", "1,1"]);
    }

    #[test]
    fn the_move_that_ends_a_game_can_be_taken_back() {
        let said = answers("START 3;BOARD;0,0,2;1,1,1;1,0,2;DONE;TAKEBACK 2,0;TURN 2,0;TAKEBACK 2,0");
        assert_eq!(said, ["OK", "2,0", "OK", "ERROR the game is over", "OK"]);
    }

    #[test]
    fn a_faulty_command_gets_an_error_and_changes_nothing() {
        let faults = "START 21;START x;TURN 0,0;TURN 3,0;TURN;TAKEBACK 2,2;BOARD;9,9,1;0,0,1;DONE;INFO time_left soon";
        let said = answers(&format!("BEGIN;START 3;TURN 0,0;{faults};INFO folder x;RECTSTART 3,4;TURN 0,1"));
        let words: Vec<_> = said.iter().map(|line| line.split(' ').next().unwrap()).collect();
        assert_eq!(words, [&["ERROR", "OK", "1,1"][..], &["ERROR"; 8], &["UNKNOWN", "0,2"]].concat());
    }
}
