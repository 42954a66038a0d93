//! The page that explains how games are played.

use oxo_rules::Ruleset;

use crate::diagram::how_to_play;
use crate::lobby::menu_page::MenuPage;

pub(crate) fn rules(rulesets: &[Ruleset]) -> MenuPage {
    let mut page = MenuPage::titled("How to play");
    let explanations = Vec::from_iter(rulesets.iter().map(how_to_play));
    explanations.join(&String::new()).into_iter().for_each(|line| page.text(line));
    page
}
