//! The pages for choosing a game's terms and for waiting for a quick match.

use oxo_protocol::{Handle, Lobby};
use oxo_rules::{Preset, Rules};

use crate::game::{preset_title, rules_title};
use crate::lobby::action::{Action, GameTerms, Opponent};
use crate::lobby::menu_page::MenuPage;
use crate::text;

pub(crate) fn terms(terms: &GameTerms, me: &Handle) -> MenuPage {
    let (mut page, challenged) = match &terms.opponent {
        Opponent::QuickMatch => (MenuPage::titled("Quick match"), None),
        Opponent::Anyone => (MenuPage::titled("Open a seat for anyone"), None),
        Opponent::Player(who) => (MenuPage::titled(format!("Challenge {}", text::label(who))), Some(who)),
    };
    for &preset in Preset::ALL.iter().filter(|preset| challenged.is_none() || preset.rules().players() == 2) {
        page.keyword_choice(preset.name(), format!("Play {}", preset_title(preset)), Action::StartGame(preset));
    }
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
    page
}

pub(crate) fn seeking(terms: &GameTerms, rules: Rules, computer: Option<&str>, lobby: &Lobby, me: &Handle) -> MenuPage {
    let mut page = MenuPage::titled("Looking for an opponent…");
    page.text(describe(terms, rules));
    page.keyword_choice("stop", "Stop looking", Action::Back);
    if let Some(level) = computer {
        page.text("Nobody has come yet.");
        page.keyword_choice("computer", format!("Play the computer ({level}) instead, unrated"), Action::PlayComputer);
    }
    add_seeks(&mut page, "Others are waiting for different games", lobby, me, Some((terms, rules)));
    (page.waits_after_eof, page.reprint_key) = (computer.is_none(), computer.unwrap_or_default().into());
    page
}

/// Adds a row for each kind of quick match that the user could join, apart from the one that they are waiting for.
pub(super) fn add_seeks(
    page: &mut MenuPage,
    heading: &str,
    lobby: &Lobby,
    me: &Handle,
    own: Option<(&GameTerms, Rules)>,
) {
    let groups = lobby.seeks.iter().filter(|group| group.bot == me.bot).filter_map(|group| {
        let rules = Rules::new(group.size.into(), group.k.into(), group.players.into()).ok()?;
        let (clock, rated) = (group.clock, group.rated);
        let is_own = own.is_some_and(|(own, own_rules)| (own_rules, own.clock, own.rated) == (rules, clock, rated));
        let terms = GameTerms { opponent: Opponent::QuickMatch, clock, rated, accepts_bots: false, hints: false };
        (!is_own).then_some((terms, rules, group.waiting))
    });
    for (index, (terms, rules, waiting)) in groups.enumerate() {
        if index == 0 {
            page.heading(heading);
        }
        page.choice(format!("{} · {waiting} waiting", describe(&terms, rules)), Action::Seek(terms, rules));
    }
}

/// Describes a quick match, such as "3×3 classic, 3+2, rated".
fn describe(terms: &GameTerms, rules: Rules) -> String {
    format!("{}, {}{}", rules_title(rules), text::time_control(terms.clock), if terms.rated { ", rated" } else { "" })
}
