//! The pages for choosing a game's terms and for waiting for a quick match.

use oxo_protocol::Handle;
use oxo_rules::Preset;

use crate::game::preset_title;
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
    page
}

pub(crate) fn seeking(terms: &GameTerms, preset: Preset, computer: Option<&str>) -> MenuPage {
    let mut page = MenuPage::titled("Looking for an opponent…");
    page.text(format!(
        "{}, {}{}",
        preset_title(preset),
        text::time_control(terms.clock),
        if terms.rated { ", rated" } else { "" }
    ));
    page.keyword_choice("stop", "Stop looking", Action::Back);
    if let Some(level) = computer {
        page.text("Nobody has come yet.");
        page.keyword_choice("computer", format!("Play the computer ({level}) instead, unrated"), Action::PlayComputer);
    }
    (page.waits_after_eof, page.reprint_key) = (computer.is_none(), computer.unwrap_or_default().into());
    page
}
