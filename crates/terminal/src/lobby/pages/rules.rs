//! The pages that explain how games are played.

use oxo_rules::{Preset, Ruleset};

use crate::diagram::how_to_play;
use crate::lobby::action::Action;
use crate::lobby::menu_page::MenuPage;
use crate::text;

/// Lists the presets that have a variant or an opening rule.
pub(crate) fn index() -> MenuPage {
    let mut page = MenuPage::titled("Which game's rules?");
    for preset in Preset::all().filter(|preset| !preset.ruleset().is_plain()) {
        page.keyword_choice(preset.name(), text::preset_title(preset), Action::Rules(Some(preset.ruleset())));
    }
    page
}

pub(crate) fn rules(ruleset: &Ruleset) -> MenuPage {
    let mut page = MenuPage::titled("How to play");
    how_to_play(ruleset).into_iter().for_each(|line| page.text(line));
    page
}
