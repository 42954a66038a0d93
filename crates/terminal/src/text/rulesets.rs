//! How a ruleset is named in titles, menus and lists.
//!
//! A message's settings are described as they were sent, so that a list can name a variant from a later release.

use oxo_protocol::printable;
use oxo_rules::{BoardShape, OpeningRule, Preset, Rules, Ruleset, Setup};

use crate::grid::variant_named;

/// Describes a game's settings apart from its number of players, such as "Gravity, 7×6, 4 in a row".
pub(crate) fn settings(setup: &Setup) -> String {
    let line = format!("{}{} in a row", if setup.exact { "exactly " } else { "" }, setup.k.unwrap_or_default());
    let board = board_size(setup).map(|size| format!("{size}, {line}"));
    let start = (!setup.start.is_empty()).then(|| "from a set position".into());
    Vec::from_iter([variant_title(setup), board, opening_title(setup), start].into_iter().flatten()).join(", ")
}

/// Names a game in a word or two, such as "3×3", "Renju" or "15×15 Swap2".
pub(crate) fn brief_settings(setup: &Setup) -> String {
    Vec::from_iter([variant_title(setup), board_size(setup), opening_title(setup)].into_iter().flatten()).join(" ")
}

/// The title of the preset that has this ruleset, or else a description of it.
pub(crate) fn ruleset_title(ruleset: &Ruleset) -> String {
    match (Preset::of_ruleset(ruleset), ruleset.rules().players()) {
        (Some(preset), _) => preset_title(preset),
        (None, Rules::MIN_PLAYERS) => settings(&ruleset.setup()),
        (None, players) => format!("{}, {players} players", settings(&ruleset.setup())),
    }
}

pub(crate) fn preset_title(preset: Preset) -> String {
    let (ruleset, name) = (preset.ruleset(), preset.name());
    match preset {
        Preset::Classic => "3×3 classic".into(),
        Preset::Four => "6×6, four in a row".into(),
        Preset::Five => "15×15, five in a row".into(),
        Preset::Party => "12×12 party, three players".into(),
        _ if ruleset.variant().is_some() => settings(&ruleset.setup()),
        _ => format!("{}{}, {}", name[..1].to_uppercase(), &name[1..], settings(&ruleset.setup())),
    }
}

/// The columns and rows, such as "7×6". `None` in a variant that has only one board.
fn board_size(setup: &Setup) -> Option<String> {
    let shape = variant_named(setup.variant.as_deref()).map(|variant| variant.board());
    let size = setup.size.filter(|_| !matches!(shape, Some(BoardShape::Fixed { .. })))?;
    Some(format!("{size}×{}", setup.rows.unwrap_or(size)))
}

fn variant_title(setup: &Setup) -> Option<String> {
    let name = setup.variant.as_deref()?;
    Some(variant_named(Some(name)).map_or_else(|| unknown(name), |variant| variant.title().into()))
}

fn opening_title(setup: &Setup) -> Option<String> {
    let name = setup.opening_rule.as_deref()?;
    let rule = OpeningRule::ALL.iter().find(|rule| rule.name() == name);
    Some(rule.map_or_else(|| unknown(name), |rule| rule.title().into()))
}

fn unknown(name: &str) -> String {
    format!("{:.20}", printable(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_from_a_later_release_is_named_as_it_was_sent() {
        let mut setup = Preset::Four.ruleset().setup();
        setup.variant = Some("torus".into());
        assert_eq!([settings(&setup), brief_settings(&setup)], ["torus, 6×6, 4 in a row", "torus 6×6"]);
    }
}
