//! What the manager has said with `INFO`: the rule, and the limits on time and memory.

use std::num::NonZeroUsize;
use std::time::Duration;

use oxo_engine::{Engine, time_for_move};

use crate::notation::{EXACT_RULE, RENJU_RULE};

/// The time for each move if the manager sends no `timeout_turn`.
const DEFAULT_TURN_TIME: Duration = Duration::from_secs(1);
/// The part of `max_memory` that is set aside for the process itself, which is mostly the pages of the binary. The
/// engine gets the rest.
const PROCESS_OVERHEAD_BYTES: usize = 15 << 20;
/// The memory that one thread fills in a second of search. More would only take time to clear.
const BYTES_PER_SECOND: usize = 8 << 20;
/// The most memory that the engine takes, however much time it has.
const MAX_ENGINE_BYTES: usize = 256 << 20;

pub(super) struct Settings {
    /// The bit mask of `INFO rule`.
    pub rule: u64,
    pub max_nodes: Option<u64>,
    pub time_left: Option<Duration>,
    turn_time: Duration,
    /// `timeout_match`. It is zero if there is no time limit, and `time_left` is then ignored.
    match_time: Option<Duration>,
    max_memory: usize,
    /// What was wrong with an `INFO` line. The manager reads no answer to those, so it is reported at the next move.
    error: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rule: 0,
            max_nodes: None,
            time_left: None,
            turn_time: DEFAULT_TURN_TIME,
            match_time: None,
            max_memory: usize::MAX,
            error: None,
        }
    }
}

impl Settings {
    /// Handles the text after `INFO`. Unknown keys are ignored, as the protocol requires.
    pub(super) fn set(&mut self, text: &str) {
        let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let key = key.to_ascii_lowercase();
        let set: fn(&mut Self, u64) = match key.as_str() {
            "timeout_turn" => |it, millis| it.turn_time = Duration::from_millis(millis),
            "timeout_match" => |it, millis| it.match_time = Some(Duration::from_millis(millis)),
            "time_left" => |it, millis| it.time_left = Some(Duration::from_millis(millis)),
            "max_node" => |it, nodes| it.max_nodes = Some(nodes).filter(|&nodes| nodes > 0),
            "max_memory" => {
                |it, bytes| it.max_memory = bytes.try_into().ok().filter(|&it| it > 0).unwrap_or(usize::MAX)
            }
            "rule" => |it, rule| it.rule = rule,
            _ => return,
        };
        match value.trim().parse::<i64>() {
            // A manager may report a clock that has just gone below zero.
            Ok(number) => set(self, number.max(0) as u64),
            Err(_) => self.error = Some(format!("INFO {key} needs a number")),
        }
    }

    /// Fails once after a faulty `INFO` line, and for as long as the rule is one that the engine does not play.
    pub(super) fn check(&mut self) -> Result<(), String> {
        if self.rule & !(EXACT_RULE | RENJU_RULE) != 0 {
            return Err(format!(
                "rule {} is not served, only 0 (five or more), 1 (exactly five) and 4 (Renju)",
                self.rule
            ));
        }
        self.error.take().map_or(Ok(()), Err)
    }

    /// How long to think about the next move.
    pub(super) fn move_time(&self) -> Duration {
        // Leave a margin for the answer to reach the manager.
        let most = self.turn_time.saturating_sub(self.turn_time / 25 + Duration::from_millis(4));
        self.clock().map_or(most, |left| time_for_move(most, left, Duration::ZERO))
    }

    /// Takes a move's time off the clock, in case the manager does not send `time_left` again.
    pub(super) fn spend(&mut self, time: Duration) {
        self.time_left = self.clock().map(|left| left.saturating_sub(time));
    }

    /// The time that is left for the rest of the game, if that is limited.
    fn clock(&self) -> Option<Duration> {
        self.time_left.or(self.match_time).filter(|_| self.match_time != Some(Duration::ZERO))
    }

    /// The memory for [`Engine::new`]. An engine that already has `current` bytes keeps them while the clock runs down,
    /// because a new one would have an empty table.
    pub(super) fn engine_memory(&self, threads: NonZeroUsize, current: Option<usize>) -> usize {
        let time = self.clock().map_or(self.turn_time, |left| time_for_move(self.turn_time, left, Duration::ZERO));
        let useful = BYTES_PER_SECOND.saturating_mul(threads.get()).saturating_mul(time.as_secs() as usize);
        let overhead = PROCESS_OVERHEAD_BYTES + (threads.get() - 1) * Engine::MEMORY_PER_THREAD;
        let wanted = useful.clamp(current.unwrap_or(0).max(Engine::DEFAULT_MEMORY), MAX_ENGINE_BYTES);
        wanted.min(self.max_memory.saturating_sub(overhead))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(lines: &str) -> Settings {
        let mut settings = Settings::default();
        lines.split(';').for_each(|line| settings.set(line));
        settings
    }

    #[test]
    fn memory_grows_with_the_time_for_a_move_up_to_the_managers_limit() {
        let mebibytes = |lines| settings(lines).engine_memory(NonZeroUsize::MIN, None) >> 20;
        assert_eq!(mebibytes("timeout_turn 100"), 20);
        assert_eq!(mebibytes("timeout_turn 30000;timeout_match 180000;max_memory 367001600"), 96);
        assert_eq!(mebibytes("timeout_turn 30000;max_memory 83886080"), 65);
        assert_eq!(mebibytes("timeout_turn 9000000000000000;max_memory 0"), 256);
    }

    #[test]
    fn a_short_clock_gets_no_large_table_but_keeps_one_that_it_has() {
        let mebibytes = |lines, current| settings(lines).engine_memory(NonZeroUsize::MIN, current) >> 20;
        assert_eq!(mebibytes("timeout_turn 30000;time_left 100", None), 20);
        assert_eq!(mebibytes("timeout_turn 30000;time_left 100", Some(96 << 20)), 96);
        assert_eq!(mebibytes("timeout_turn 30000;time_left 100;max_memory 83886080", Some(96 << 20)), 65);
    }

    #[test]
    fn a_move_takes_a_share_of_the_game_clock_unless_there_is_none() {
        let millis = |lines| settings(lines).move_time().as_millis();
        assert_eq!(millis("timeout_turn 30000;timeout_match 14250"), 1000);
        assert_eq!(millis("timeout_turn 30000;timeout_match 180000;time_left -5"), 0);
        assert_eq!(millis("timeout_turn 100;timeout_match 0;time_left 5"), 92);
    }
}
