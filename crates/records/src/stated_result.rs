//! Parses and writes a result in words, such as `Black wins on time`.

use oxo_protocol::{EndReason, State, Status};
use oxo_rules::Seat;

use crate::colours::{black, opponent};

/// The result that a file states. It is used only if the moves do not end the game. A draw has no winner.
#[derive(Clone, Copy)]
pub(crate) struct StatedResult {
    pub(crate) winner: Option<Seat>,
    pub(crate) reason: Option<EndReason>,
}

impl StatedResult {
    /// Parses `B+R`, `1-0`, `Black wins on time`, `White resigns`, `draw` and the like. Seat 0 stands for Black.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let lower = text.to_lowercase().replace(['–', '—'], "-");
        let is_separator = |c: char| !c.is_alphanumeric() && !"+-/".contains(c);
        let words: Vec<_> = lower.split(is_separator).filter(|word| !["", "result", "-"].contains(word)).collect();
        let (black, white) = (Seat::FIRST, opponent(Seat::FIRST));
        let side = |word| match word {
            "b" | "black" => Some(black),
            "w" | "white" => Some(white),
            _ => None,
        };
        let (winner, how) = match words[..] {
            // The second pattern is `0.5-0.5`, split at its dots.
            ["draw" | "drawn" | "tie" | "jigo" | "1/2-1/2" | "½-½", ..] | ["0", "5-0", "5"] => {
                return Some(Self { winner: None, reason: Some(EndReason::Agreed) });
            }
            ["void"] => return Some(Self { winner: None, reason: Some(EndReason::Discarded) }),
            ["1-0", ..] | ["1", "0"] => (black, None),
            ["0-1", ..] | ["0", "1"] => (white, None),
            [who, "wins" | "won" | "win", ..] | ["winner", who, ..] => (side(who)?, None),
            [who, "resigns" | "resigned" | "loses" | "lost" | "forfeits", ..] => (opponent(side(who)?), None),
            [word, ..] => word.split_once('+').and_then(|(who, how)| Some((side(who)?, Some(how))))?,
            [] => return None,
        };
        Some(Self { winner: Some(winner), reason: how.into_iter().chain(words).find_map(reason) })
    }

    /// The result in words, or `None` if the game is unfinished or its moves show the result.
    pub(crate) fn describe(state: &State) -> Option<String> {
        let how = match state.reason {
            _ if state.status != Status::Finished => return None,
            Some(EndReason::Line | EndReason::Full | EndReason::Blocked) => return None,
            _ if state.is_void() => return Some("Void".into()),
            Some(EndReason::Resigned) => " by resignation",
            Some(EndReason::Timeout) => " on time",
            Some(reason) if reason.is_forfeit() => " by forfeit",
            _ => "",
        };
        let side = |winner| if winner == black(state) { "Black" } else { "White" };
        Some(state.winner.map_or("Draw".into(), |winner| format!("{} wins{how}", side(winner))))
    }
}

fn reason(word: &str) -> Option<EndReason> {
    match word {
        "r" | "resign" | "resigns" | "resigned" | "resignation" => Some(EndReason::Resigned),
        "t" | "time" | "timeout" => Some(EndReason::Timeout),
        "f" | "forfeit" | "forfeits" => Some(EndReason::Abandoned),
        _ => None,
    }
}
