//! The lobby's home page: its menu, challenges, open seats, live games, tournaments and bots.

use oxo_protocol::{GameFilter, GameSummary, Games, Handle, Lobby};

use super::lists::{add_games, add_tournaments, game_line};
use crate::connection::Location;
use crate::lobby::action::{Action, Opponent};
use crate::lobby::menu_page::MenuPage;
use crate::text;

pub(crate) fn lobby(lobby: &Lobby, challenges: &[GameSummary], me: &Handle, location: &Location) -> MenuPage {
    let mut page = MenuPage::titled(format!("Lobby {location} · you are {me}"));
    let waiting = if lobby.seeking > 0 { format!(" ({} waiting)", lobby.seeking) } else { String::new() };
    page.keyword_choice("quick", format!("Quick match{waiting}"), Action::ChooseTerms(Opponent::QuickMatch));
    page.keyword_choice("open", "Open a seat for anyone", Action::ChooseTerms(Opponent::Anyone));
    page.keyword_choice("player", "Find a player, to see or challenge", Action::Profile(None));
    page.keyword_choice("leaderboard", "Leaderboard", Action::Leaderboard(Default::default()));
    page.keyword_choice("tournaments", "Tournaments", Action::Tournaments(Default::default()));
    page.keyword_choice("me", "Your profile", Action::Profile(Some(me.player)));
    page.keyword_choice("account", "Your name and your token", Action::Account(None));
    if !challenges.is_empty() {
        page.heading("Challenges to you");
    }
    for game in challenges {
        page.keyword_choice("accept", format!("Accept: {}", game_line(game)), Action::Join(game.game.room));
        page.keyword_choice("decline", "Decline it", Action::DeclineChallenge(game.game.room));
    }
    if let Some(game) = &lobby.featured {
        page.heading("Featured game");
        page.keyword_choice("featured", game_line(game), Action::ShowGame(game.game));
    }
    for (title, filter, list) in
        [("Open seats", GameFilter::Open, &lobby.open), ("Live games", GameFilter::Live, &lobby.live)]
    {
        let mut request = Games::default();
        request.filter = Some(filter);
        page.heading(title);
        add_games(&mut page, title, &request, list);
    }
    if !lobby.tournaments.is_empty() {
        page.heading("Tournaments");
        add_tournaments(&mut page, &lobby.tournaments);
    }
    if !lobby.bots.is_empty() {
        page.heading("Bots to challenge");
        lobby.bots.iter().for_each(|bot| page.keyword_choice(bot, text::label(bot), Action::Profile(Some(bot.player))));
    }
    page
}
