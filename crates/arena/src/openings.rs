//! The starting positions of a match, generated at random or read from a file. Each follows the ruleset's own start.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use oxo_engine::{Engine, even_position};
use oxo_records::Assumed;
use oxo_rules::{Coord, Position, Ruleset, Seat};

/// Where each pair of games starts.
pub enum Openings {
    /// From a few random moves that leave the game about even.
    Random(Ruleset),
    /// From these positions in turn, and then from the first again.
    Listed(Vec<Position>),
}

impl Openings {
    /// The opening with this number. The same seed gives the same one.
    pub(crate) fn get(&self, number: u64, seed: u64) -> Position {
        match self {
            Self::Random(ruleset) => even_position(&mut Engine::new(0), ruleset, seed ^ number.rotate_right(24)),
            Self::Listed(positions) => positions[number as usize % positions.len()].clone(),
        }
    }
}

/// Reads one opening from each line of a file, skipping blank lines and all that follows a `#`. Rows count from the
/// top, as in a list of moves, unless the file's name ends in `.pos`. A line of numbers is in Gomocup's form.
pub fn read(path: &Path, ruleset: &Ruleset) -> Result<Vec<Position>> {
    let is_pos = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pos"));
    let parse = |line| {
        let cells = match offsets(line) {
            Some(offsets) if could_be_cells(line, &offsets) => bail!(
                "these pairs could also be cells. Write offsets with a comma after each pair, as `0,0, 1,1`, and cells as `h8 i9`"
            ),
            Some(offsets) => offset_cells(&offsets, ruleset)?,
            None if is_pos => pos_cells(line, ruleset)?,
            None => move_list_cells(line, ruleset)?,
        };
        let ruleset = ruleset.clone().with_start(&[ruleset.start(), &cells].concat())?;
        anyhow::Ok(Position::new(ruleset, Seat::FIRST))
    };
    let text = std::fs::read_to_string(path)?.replace("\r\n", "\n");
    let lines = text.trim_start_matches('\u{FEFF}').split(['\n', '\r']);
    let lines = lines.map(|line| line.split_once('#').map_or(line, |(opening, _)| opening).trim());
    let lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty());
    let rows_from = if is_pos { "bottom" } else { "top" };
    let place = |number, line| match offsets(line) {
        Some(_) => format!("opening on line {number}, as offsets from the centre"),
        None => format!("opening on line {number}, with rows counted from the {rows_from}"),
    };
    let openings = lines.map(|(number, line)| parse(line).with_context(|| place(number, line)));
    let openings = openings.collect::<Result<Vec<_>>>()?;
    ensure!(!openings.is_empty(), "there is no opening in it");
    Ok(openings)
}

/// The numbers of a line in Gomocup's form, such as `0,0, 1,0, -1,1`. Returns `None` if it has anything else.
fn offsets(line: &str) -> Option<Vec<i32>> {
    let words = line.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok()).collect::<Option<_>>().filter(|numbers: &Vec<_>| !numbers.is_empty())
}

/// Whether a line of numbers looks like the protocol's cells, such as `7,7 6,6`, which count from a corner.
fn could_be_cells(line: &str, numbers: &[i32]) -> bool {
    line.matches(',').count() + 1 < numbers.len() && numbers.iter().all(|&number| number >= 0)
}

/// Reads pairs of numbers as steps to the right and down from the centre.
fn offset_cells(offsets: &[i32], ruleset: &Ruleset) -> Result<Vec<Coord>> {
    let (pairs, []) = offsets.as_chunks() else {
        bail!("each stone needs two numbers, but there are {}", offsets.len())
    };
    let along = |length: u8, offset: i32| {
        u8::try_from(i64::from(length / 2) + i64::from(offset)).ok().filter(|&it| it < length)
    };
    let cell = |&[x, y]: &[i32; 2]| {
        let at = along(ruleset.rows(), y).zip(along(ruleset.rules().size(), x));
        at.map(|(row, col)| Coord { row, col }).with_context(|| format!("{x},{y} is off the board"))
    };
    pairs.iter().map(cell).collect()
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
