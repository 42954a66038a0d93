//! Explains a game in a few lines, with a picture. The words and the example come from the variant and the opening rule,
//! so a new one needs nothing here.

use oxo_rules::{Action, Coord, OpeningRule, Position, Rules, Ruleset, Seat, Setup, Variant};

use super::{Cell, Diagram};
use crate::text::{self, COLOURS};

/// The width to which the sentences are wrapped, which leaves a margin in 80 columns.
const WIDTH: usize = 74;

/// The lines that explain `ruleset`: its rules, the picture of an example, and what the picture's signs mean.
pub(crate) fn how_to_play(ruleset: &Ruleset) -> Vec<String> {
    let wrap = |text: &str| Vec::from_iter(textwrap::wrap(text, WIDTH).into_iter().map(String::from));
    let summary = ruleset.variant().map_or_else(|| plain_summary(ruleset.rules()), |it| it.summary().into());
    let mut lines = wrap(&format!("{}. {summary}", text::settings(&ruleset.setup())));
    lines.extend(
        ruleset.opening_rule().into_iter().flat_map(|rule| wrap(&format!("{}: {}", rule.title(), rule.summary()))),
    );
    if let Some(position) = ruleset.variant().map_or_else(|| plain_example(ruleset), variant_example) {
        let diagram = Diagram::of_position(&position);
        lines.push(String::new());
        lines.extend(diagram.cropped_lines());
        lines.push(String::new());
        lines.extend(wrap(&legend(&diagram, ruleset.opening_rule().filter(|_| !position.choices().is_empty()))));
    }
    lines
}

fn plain_summary(rules: Rules) -> String {
    let longer = if rules.exact() { "A longer line does not win" } else { "So does a longer line" };
    format!(
        "Take turns to mark an empty cell. {} of your marks in a row, a column or a diagonal win. {longer}.",
        rules.k()
    )
}

fn variant_example(variant: Variant) -> Option<Position> {
    let mut setup = Setup::default();
    setup.variant = Some(variant.name().into());
    let ruleset = setup.ruleset().ok()?;
    let mut position = Position::new(ruleset.clone(), Seat::FIRST);
    for name in variant.example().split_whitespace() {
        position.apply(Action::Place(ruleset.cell(name.parse().ok()?)?)).ok()?;
    }
    Some(position)
}

/// Two players each fill a row, until the first has won or the opening rule asks for a choice.
fn plain_example(ruleset: &Ruleset) -> Option<Position> {
    let (mut setup, rules) = (ruleset.setup(), ruleset.rules());
    (setup.players, setup.early_draw, setup.start) = (None, false, Vec::new());
    let mut position = Position::new(setup.ruleset().ok()?, Seat::FIRST);
    let (top, left) = ((rules.size() - 1) / 2, (rules.size() - rules.k()) / 2);
    let cells = (left..rules.size()).flat_map(|col| [top, top + 1].map(|row| Coord { row, col }));
    for at in cells {
        if position.apply(Action::Place(at)).is_err() {
            break;
        }
    }
    Some(position)
}

/// Explains each sign that the picture has. `choosing` is the opening rule, if that asks for a choice in it.
fn legend(diagram: &Diagram, choosing: Option<OpeningRule>) -> String {
    let cells = Vec::from_iter(diagram.grid.cells().map(|at| diagram.cell(at)));
    let meaning = |cell, meaning| cells.contains(&cell).then(|| format!("{} {meaning}.", diagram.sign(cell)));
    let covered = cells.iter().find(|cell| matches!(cell, Cell::Covered(_)));
    let colours = COLOURS.map(|colour| format!("{} is {}", colour.stone, colour.side));
    let sentences = [
        diagram.playable.black.map(|_| colours.join(" and ") + "."),
        Some(
            if diagram.line.is_empty() { "( ) is the last move." } else { "* * is the line that ends the game." }
                .into(),
        ),
        meaning(Cell::Legal, "is where the next mark may go"),
        meaning(Cell::Forbidden, "is forbidden to the player to move"),
        covered.and_then(|&cell| meaning(cell, "has won the small board that it covers")),
        choosing.map(|rule| format!("Here {} asks for a choice.", rule.title())),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

#[cfg(test)]
mod tests {
    use oxo_rules::Preset;
    use unicode_width::UnicodeWidthStr;

    use super::*;

    #[test]
    fn every_variant_has_a_legal_example() {
        for &variant in Variant::ALL {
            assert!(variant_example(variant).is_some_and(|it| !it.moves().is_empty()), "{variant:?}");
        }
    }

    #[test]
    fn the_rules_of_every_game_fit_under_a_title_in_80_by_24() {
        let variants = Variant::ALL.iter().map(|&it| variant_example(it).unwrap().ruleset().clone());
        let largest = Rules::new(20, 20, 19).unwrap().into();
        for ruleset in Preset::all().map(Preset::ruleset).chain(variants).chain([largest]) {
            let mut setup = ruleset.setup();
            setup.opening_rule = Some(OpeningRule::Swap2.name().into());
            for lines in [ruleset].iter().chain(&setup.ruleset()).map(how_to_play) {
                assert!(lines.len() <= 21 && lines.iter().all(|it| it.width() <= 78), "{}", lines.join("\n"));
            }
        }
    }

    #[test]
    fn each_picture_shows_what_is_special_about_its_game() {
        let games = [Preset::Classic, Preset::Gomoku, Preset::Renju, Preset::Ultimate, Preset::Gravity];
        insta::assert_snapshot!(games.map(|preset| how_to_play(&preset.ruleset()).join("\n")).join("\n\n"));
    }
}
