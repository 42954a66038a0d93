//! The starting positions of a match, generated at random or read from a file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use oxo_engine::{Engine, even_opening};
use oxo_records::Assumed;
use oxo_rules::{Game, Rules, Seat};

/// Returns an endless sequence of roughly balanced openings. The same seed gives the same sequence.
pub fn random(rules: Rules, seed: u64) -> impl Iterator<Item = Game> {
    let mut engine = Engine::new(0);
    (0..).map(move |number: u64| even_opening(&mut engine, rules, seed ^ number.rotate_right(24)))
}

/// Reads one opening from each line of a file, skipping blank lines and lines that start with `#`.
pub fn read(path: &Path, rules: Rules) -> Result<Vec<Game>> {
    let text = std::fs::read_to_string(path)?;
    let lines = (1..).zip(text.trim_start_matches('\u{FEFF}').lines().map(str::trim));
    let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let openings = lines.map(|(number, line)| parse(line, rules).with_context(|| format!("opening on line {number}")));
    let openings = openings.collect::<Result<Vec<_>>>()?;
    ensure!(!openings.is_empty(), "there is no opening in it");
    Ok(openings)
}

/// Parses a list of moves, written as `h8 i9` or as `[[7,7],[8,8]]`.
fn parse(line: &str, rules: Rules) -> Result<Game> {
    let record = if line.starts_with('[') { &format!(r#"{{"moves":{line}}}"#) } else { line };
    let state = oxo_records::read(record.as_bytes(), Assumed::new(Some(rules.size()), Some(rules.k())))?;
    Ok(Game::from_moves(rules, &state.moves, state.turn.unwrap_or(Seat::FIRST))?)
}
