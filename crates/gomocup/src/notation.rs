//! How the protocol writes cells and rules. Both of its sides need this.

use oxo_rules::{Coord, Ruleset, Variant};

/// The bit of `INFO rule` that asks for exactly five in a row.
pub(crate) const EXACT_RULE: u64 = 1;
/// The bit of `INFO rule` that asks for Renju.
pub(crate) const RENJU_RULE: u64 = 4;
/// The answer to `SWAP2BOARD` that takes Black.
pub(crate) const SWAP: &str = "SWAP";

/// The value of `INFO rule` for a ruleset that the protocol can express.
pub(crate) fn rule_number(ruleset: &Ruleset) -> u64 {
    if ruleset.variant() == Some(Variant::Renju) { RENJU_RULE } else { EXACT_RULE * u64::from(ruleset.rules().exact()) }
}

/// Parses exactly `N` integers that are separated by commas.
pub(crate) fn parse_numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Parses one or more cells as `[x, y]`. Spaces separate the cells, and may also stand beside a comma.
pub(crate) fn parse_cells(text: &str) -> Option<Vec<[i64; 2]>> {
    let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    tight.split_whitespace().map(parse_numbers).collect::<Option<Vec<_>>>().filter(|cells| !cells.is_empty())
}

/// Writes cells as `x,y`, with spaces between them.
pub(crate) fn write_cells(cells: impl IntoIterator<Item = Coord>) -> String {
    cells.into_iter().map(|Coord { row, col }| format!("{col},{row}")).collect::<Vec<_>>().join(" ")
}
