//! Prints a puzzle, and reads what the user wants to do in it.

use oxo_protocol::HasRuleset;
use oxo_rules::Coord;

use super::board;
use super::console::Console;
use crate::diagram::how_to_play;
use crate::error::Halt;
use crate::game::{PuzzleAttempt, PuzzleCommand, parse_cell};
use crate::grid::Grid;
use crate::text;

/// Prints what has changed since `printed`.
pub(super) fn print(console: &mut Console, attempt: &PuzzleAttempt, printed: Option<&PuzzleAttempt>) {
    let state = attempt.state();
    if printed.is_none_or(|it| it.puzzle.puzzle != attempt.puzzle.puzzle) {
        console.print(format!("\n{}", text::puzzle_title(&attempt.puzzle)));
    }
    let has_moved = printed.is_none_or(|it| it.state() != state);
    console.print_all(has_moved.then(|| board::draw(state, console.is_interactive())));
    console.print_all(&attempt.feedback);
    if has_moved && !attempt.puzzle.solved {
        console.print_all(text::turn_guide(state).into_iter().chain([attempt.task()]));
    }
}

/// It is cancel-safe.
pub(super) async fn read_command(console: &mut Console, attempt: &PuzzleAttempt) -> Result<PuzzleCommand, Halt> {
    let (is_solved, grid) = (attempt.puzzle.solved, Grid::of(attempt.state()));
    let prompt = match is_solved {
        true => "Type next, retry, analyse, back or quit:",
        false => "Type a cell such as b2, or hint, solution, rules, next, back or quit:",
    };
    loop {
        if !console.is_in_prompt() {
            console.prompt(prompt);
        }
        let line = console.next_line().await.ok_or(Halt::Quit)?;
        return Ok(match (line.to_lowercase().as_str(), is_solved) {
            ("quit" | "exit" | "q", _) => return Err(Halt::Quit),
            ("back" | "menu", _) => PuzzleCommand::Leave,
            ("next" | "skip", _) | ("", true) => PuzzleCommand::Next,
            ("retry", _) => PuzzleCommand::Retry,
            ("analyse" | "analyze", true) => PuzzleCommand::Analyse,
            ("hint", false) => PuzzleCommand::Hint,
            ("solution", false) => PuzzleCommand::Solution,
            ("rules", _) => {
                console.print_all(attempt.state().ruleset().iter().flat_map(how_to_play));
                continue;
            }
            ("help" | "?", _) | (_, true) => continue,
            (cell, false) => match read_cell(cell, grid) {
                Ok(at) => PuzzleCommand::Play(at),
                Err(reason) => {
                    console.print(reason);
                    continue;
                }
            },
        });
    }
}

fn read_cell(typed: &str, grid: Grid) -> Result<Coord, String> {
    let (row, col) = parse_cell(typed, grid).map_err(|error| format!("{error}."))?;
    grid.coord(row, col).ok_or_else(|| "That cell is outside the board.".into())
}
