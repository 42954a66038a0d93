//! The pages for choosing a game's terms and for waiting for a quick match.

use oxo_protocol::{Handle, HasRuleset, Lobby};
use oxo_rules::{Preset, Ruleset};

use crate::lobby::action::{Action, GameTerms, Opponent};
use crate::lobby::menu_page::MenuPage;
use crate::text;

pub(crate) fn terms(terms: &GameTerms, me: &Handle) -> MenuPage {
    let (mut page, challenged) = match &terms.opponent {
        Opponent::QuickMatch => (MenuPage::titled("Quick match"), None),
        Opponent::Anyone => (MenuPage::titled("Open a seat for anyone"), None),
        Opponent::Player(who) => (MenuPage::titled(format!("Challenge {}", text::label(who))), Some(who)),
    };
    let presets = Preset::all().filter(|preset| challenged.is_none() || preset.rules().players() == 2);
    let (plain, others): (Vec<_>, Vec<_>) = presets.partition(|preset| preset.ruleset().is_plain());
    add_presets(&mut page, &plain);
    page.heading("Choose one of these to change it");
    page.keyword_choice("clock", format!("Clock: {}", text::time_control(terms.clock)), Action::NextClock);
    if challenged.is_none_or(|who| who.bot == me.bot) {
        page.keyword_choice("rated", format!("Rated: {}", if terms.rated { "yes" } else { "no" }), Action::ToggleRated);
    }
    if terms.opponent == Opponent::QuickMatch && !terms.rated {
        page.keyword_choice(
            "bots",
            format!("A bot will do: {}", if terms.accepts_bots { "yes" } else { "no" }),
            Action::ToggleBots,
        );
    }
    if terms.opponent != Opponent::QuickMatch && !terms.rated {
        let hints = if terms.hints { "yes, shown to everyone" } else { "no" };
        page.keyword_choice("hints", format!("Hints: {hints}"), Action::ToggleHints);
    }
    // These come last, because scripts choose the rows above by their numbers.
    page.heading("Other games");
    add_presets(&mut page, &others);
    page.keyword_choice("rules", "How these are played", Action::Rules(None));
    page
}

fn add_presets(page: &mut MenuPage, presets: &[Preset]) {
    for &preset in presets {
        page.keyword_choice(preset.name(), format!("Play {}", text::preset_title(preset)), Action::StartGame(preset));
    }
}

pub(crate) fn seeking(
    terms: &GameTerms,
    ruleset: &Ruleset,
    computer: Option<&str>,
    lobby: &Lobby,
    me: &Handle,
) -> MenuPage {
    let mut page = MenuPage::titled("Looking for an opponent…");
    page.text(describe(terms, ruleset));
    page.keyword_choice("stop", "Stop looking", Action::Back);
    if let Some(level) = computer {
        page.text("Nobody has come yet.");
        page.keyword_choice("computer", format!("Play the computer ({level}) meanwhile"), Action::PlayComputer);
        page.keyword_choice("puzzle", "Solve puzzles meanwhile", Action::Puzzle(Some(Default::default())));
    }
    add_seeks(&mut page, "Others are waiting for different games", lobby, me, Some((terms, ruleset)));
    (page.waits_after_eof, page.reprint_key) = (computer.is_none(), computer.unwrap_or_default().into());
    page
}

/// Adds a row for each kind of quick match that the user could join, apart from the one that they are waiting for.
pub(super) fn add_seeks(
    page: &mut MenuPage,
    heading: &str,
    lobby: &Lobby,
    me: &Handle,
    own: Option<(&GameTerms, &Ruleset)>,
) {
    let groups = lobby.seeks.iter().filter(|group| group.bot == me.bot).filter_map(|group| {
        let ruleset = group.ruleset().ok()?;
        let (clock, rated) = (group.clock, group.rated);
        let is_own =
            own.is_some_and(|(own, own_ruleset)| (own_ruleset, own.clock, own.rated) == (&ruleset, clock, rated));
        let terms = GameTerms { opponent: Opponent::QuickMatch, clock, rated, accepts_bots: false, hints: false };
        (!is_own).then_some((terms, ruleset, group.waiting))
    });
    for (index, (terms, ruleset, waiting)) in groups.enumerate() {
        if index == 0 {
            page.heading(heading);
        }
        page.choice(format!("{} · {waiting} waiting", describe(&terms, &ruleset)), Action::Seek(terms, ruleset));
    }
}

/// Describes a quick match, such as "3×3 classic, 3+2, rated".
fn describe(terms: &GameTerms, ruleset: &Ruleset) -> String {
    format!(
        "{}, {}{}",
        text::ruleset_title(ruleset),
        text::time_control(terms.clock),
        if terms.rated { ", rated" } else { "" }
    )
}
