//! Lists of games and of tournaments, as whole pages or as sections of other pages.

use oxo_protocol::{GamePage, Games, HasRuleset, Status, TournamentPage, TournamentSummary, Tournaments};

use super::tournament;
use crate::lobby::action::Action;
use crate::lobby::menu_page::MenuPage;
use crate::text::{self, NAME_WIDTH, game_line};

pub(crate) fn games(title: &'static str, request: &Games, list: &GamePage) -> MenuPage {
    let mut page = MenuPage::titled(title);
    add_games(&mut page, title, request, list);
    page
}

/// Adds a row for each game, and one that fetches older games if there are any.
pub(super) fn add_games(page: &mut MenuPage, title: &'static str, request: &Games, list: &GamePage) {
    if list.games.is_empty() {
        page.text("None.");
    }
    for game in &list.games {
        let action =
            if game.status == Status::Waiting { Action::Join(game.game.room) } else { Action::ShowGame(game.game) };
        page.choice(game_line(game), action);
    }
    if list.next.is_some() {
        let mut request = request.clone();
        request.cursor.clone_from(&list.next);
        page.keyword_choice("more", "Older ones…", Action::Games(title, request));
    }
}

pub(crate) fn tournaments(request: &Tournaments, list: &TournamentPage) -> MenuPage {
    let (mut other, is_mine) = (Tournaments::default(), request.mine == Some(true));
    let mut page = MenuPage::titled(if is_mine { "Your tournaments" } else { "Listed tournaments" });
    add_tournaments(&mut page, &list.tournaments);
    if list.tournaments.is_empty() {
        page.text("None. To open one, run oxo tournament --server with this server's address.");
    }
    if list.next.is_some() {
        let mut request = request.clone();
        request.cursor.clone_from(&list.next);
        page.keyword_choice("more", "Older ones…", Action::Tournaments(request));
    }
    other.mine = Some(!is_mine);
    page.keyword_choice(
        "switch",
        if is_mine { "Show the listed ones" } else { "Show your own" },
        Action::Tournaments(other),
    );
    page
}

pub(super) fn add_tournaments(page: &mut MenuPage, tournaments: &[TournamentSummary]) {
    for it in tournaments {
        let (status, organiser) = (tournament::status(it.status), text::label_within(&it.organiser, NAME_WIDTH));
        let game = text::brief_settings(&it.settings.setup());
        let line = format!("{} · by {organiser} · {} entered · {status} · {game}", it.settings.title, it.players);
        page.choice(line, Action::Tournament(it.tournament));
    }
}
