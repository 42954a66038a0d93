//! The list of games that the menus offer.

use oxo_rules::{Preset, Ruleset, Setup, Variant};

/// One game of the list.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Game {
    /// The word that names it in the line client.
    pub name: &'static str,
    pub ruleset: Ruleset,
}

/// Every preset, and then each variant that has no preset, on its default board.
pub(crate) fn games() -> Vec<Game> {
    let mut games = Vec::from_iter(Preset::all().map(|preset| Game { name: preset.name(), ruleset: preset.ruleset() }));
    for variant in Variant::ALL {
        let mut setup = Setup::default();
        setup.variant = Some(variant.name().into());
        if games.iter().all(|game| game.name != variant.name()) {
            games.extend(setup.ruleset().map(|ruleset| Game { name: variant.name(), ruleset }));
        }
    }
    games
}
