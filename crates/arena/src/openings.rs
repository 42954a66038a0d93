//! The starting positions of a match, generated at random or read from a file. Each follows the ruleset's own start.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use oxo_engine::{Engine, even_position};
use oxo_records::Assumed;
use oxo_rules::{Coord, Position, Ruleset, Seat};

/// Returns an endless sequence of roughly balanced openings. The same seed gives the same sequence.
pub fn random(ruleset: &Ruleset, seed: u64) -> impl Iterator<Item = Position> {
    let mut engine = Engine::new(0);
    (0..).map(move |number: u64| even_position(&mut engine, ruleset, seed ^ number.rotate_right(24)))
}

/// Reads one opening from each line of a file, skipping blank lines and lines that start with `#`. Rows count from the
/// top, as in a list of moves, unless the file's name ends in `.pos`.
pub fn read(path: &Path, ruleset: &Ruleset) -> Result<Vec<Position>> {
    let is_pos = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pos"));
    let parse = |line| {
        let cells = if is_pos { pos_cells(line, ruleset)? } else { move_list_cells(line, ruleset)? };
        let ruleset = ruleset.clone().with_start(&[ruleset.start(), &cells].concat())?;
        anyhow::Ok(Position::new(ruleset, Seat::FIRST))
    };
    let text = std::fs::read_to_string(path)?;
    let lines = (1..).zip(text.trim_start_matches('\u{FEFF}').lines().map(str::trim));
    let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let rows_from = if is_pos { "bottom" } else { "top" };
    let place = |number| format!("opening on line {number}, with rows counted from the {rows_from}");
    let openings = lines.map(|(number, line)| parse(line).with_context(|| place(number)));
    let openings = openings.collect::<Result<Vec<_>>>()?;
    ensure!(!openings.is_empty(), "there is no opening in it");
    Ok(openings)
}

/// Reads a list of moves, written as `h8 i9` or as `[[7,7],[8,8]]`.
fn move_list_cells(line: &str, ruleset: &Ruleset) -> Result<Vec<Coord>> {
    let record = if line.starts_with('[') { &format!(r#"{{"moves":{line}}}"#) } else { line };
    // The ruleset judges the moves later, so they are read on a square board on which only a whole side would win.
    let side = Some(ruleset.rules().size().max(ruleset.rows()));
    let state = oxo_records::read(record.as_bytes(), Assumed::new(side, side))?;
    Ok(state.moves.iter().map(|mark| mark.at()).collect())
}

/// Reads cells that are written as in `--start`.
fn pos_cells(line: &str, ruleset: &Ruleset) -> Result<Vec<Coord>> {
    let own_start: String =
        ruleset.start().iter().filter_map(|&at| ruleset.cell_name(at)).map(|it| it.to_string()).collect();
    Ok(ruleset.clone().with_start_named(&format!("{own_start} {line}"))?.start()[ruleset.start().len()..].to_vec())
}
