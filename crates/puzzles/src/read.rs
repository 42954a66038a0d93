//! Reads a collection. Every move is played by the rules as it is read, so a puzzle never holds an illegal one.

use std::collections::HashMap;

use oxo_rules::{Action, CellName, Coord, Outcome, Position, Seat};

use crate::puzzle::Puzzle;
use crate::solution::{Solution, WinningMove};

/// The most characters of a damaged field that an error quotes.
const QUOTED_CHARACTERS: usize = 12;

/// The reason why a line is not a puzzle.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(String);

/// Reads each puzzle of a collection, and gives it with its line's number, from 1. Blank lines, lines that start with
/// `#` and a byte order mark are skipped. That the puzzles are forced wins is not checked.
pub fn read(text: &str) -> impl Iterator<Item = (usize, Result<Puzzle, ReadError>)> {
    let lines = (1..).zip(text.lines().map(|line| line.trim_start_matches('\u{feff}').trim()));
    let mut line_of_id = HashMap::new();
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(move |(number, line)| {
        let puzzle = read_puzzle(line).and_then(|puzzle| {
            let first = *line_of_id.entry(puzzle.id().to_owned()).or_insert(number);
            if first == number { Ok(puzzle) } else { Err(format!("line {first} has the same id")) }
        });
        (number, puzzle.map_err(ReadError))
    })
}

fn read_puzzle(line: &str) -> Result<Puzzle, String> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let [id, game, win_in, rating, mut moves, mut tree] = fields[..] else {
        return Err(format!("expected 6 fields (id, game, N, rating, moves, solution), found {}", fields.len()));
    };
    let preset = *Puzzle::PRESETS.iter().find(|preset| preset.name() == game).ok_or_else(|| {
        let names: Vec<_> = Puzzle::PRESETS.iter().map(|preset| preset.name()).collect();
        expected(&format!("a game ({})", names.join(", ")), game)
    })?;
    let win_in = win_in.parse().ok().filter(|&n| n > 0).ok_or_else(|| expected("N from 1 to 255", win_in))?;
    let rating = rating.parse().map_err(|_| expected("a whole number as the rating", rating))?;

    let mut position = Position::new(preset.ruleset(), Seat::FIRST);
    while !moves.is_empty() {
        play_cell(&mut moves, &mut position).map_err(|cause| format!("in the moves, {cause}"))?;
    }
    let solution = read_solution(&mut tree, &mut position).map_err(|cause| format!("in the solution, {cause}"))?;
    if !tree.is_empty() {
        return Err(expected("the end of the solution", tree));
    }
    let puzzle = Puzzle::new(preset, &position, win_in, rating, solution);
    if puzzle.id() != id {
        return Err(expected(&format!("this position's id, {}", puzzle.id()), id));
    }
    Ok(puzzle)
}

/// Reads winning moves from the start of `text`, and leaves `position` as it was. Each level of nesting fills two cells,
/// which bounds the recursion.
fn read_solution(text: &mut &str, position: &mut Position) -> Result<Solution, String> {
    let mut moves: Vec<WinningMove> = Vec::new();
    loop {
        let at = play_cell(text, position)?;
        if moves.iter().any(|earlier| earlier.at == at) {
            let name = position.ruleset().cell_name(at).expect("the cell was played");
            return Err(format!("{name} is listed twice for one turn"));
        }
        let mut winning = WinningMove { at, defence: None, then: Solution::default() };
        if !matches!(position.outcome(), Some(Outcome::Won(..))) {
            if !text.starts_with(char::is_alphabetic) {
                return Err(expected("a defence after a move that does not win the game", text));
            }
            winning.defence = Some(play_cell(text, position)?);
            skip(text, '(')?;
            winning.then = read_solution(text, position)?;
            skip(text, ')')?;
            position.take_back();
        }
        position.take_back();
        moves.push(winning);
        let Some(rest) = text.strip_prefix(',') else { return Ok(Solution { moves }) };
        *text = rest;
    }
}

/// Takes a cell's name from the start of `text`, and plays it.
fn play_cell(text: &mut &str, position: &mut Position) -> Result<Coord, String> {
    let end = text.char_indices().skip(1).find(|(_, it)| !it.is_ascii_digit()).map_or(text.len(), |(index, _)| index);
    let name: CellName = text[..end].parse().map_err(|_| expected("a cell", text))?;
    let at = position.ruleset().cell(name).ok_or_else(|| format!("{name} is outside the board"))?;
    position.apply(Action::Place(at)).map_err(|error| format!("{name} is illegal: {error}"))?;
    *text = &text[end..];
    Ok(at)
}

fn skip(text: &mut &str, sign: char) -> Result<(), String> {
    *text = text.strip_prefix(sign).ok_or_else(|| expected(&format!("\"{sign}\""), text))?;
    Ok(())
}

fn expected(what: &str, found: &str) -> String {
    match found {
        "" => format!("expected {what}, found nothing"),
        _ => format!("expected {what}, found {:?}", String::from_iter(found.chars().take(QUOTED_CHARACTERS))),
    }
}
