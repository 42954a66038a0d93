//! The lobby's home page: its menu, challenges, quick matches, open seats, live games, tournaments, bots and the computer.

use oxo_protocol::{ComputerLevel, GameFilter, Games, Handle, Lobby};

use super::lists::{add_games, add_tournaments};
use super::matchmaking::add_seeks;
use super::solo::add_solo_play;
use crate::connection::Location;
use crate::lobby::action::{Action, Opponent};
use crate::lobby::challenge::Challenge;
use crate::lobby::menu_page::MenuPage;
use crate::text::{self, game_line};

pub(crate) fn lobby(
    lobby: &Lobby,
    challenges: &[Challenge],
    me: &Handle,
    location: &Location,
    levels: &[ComputerLevel],
) -> MenuPage {
    let mut page = MenuPage::titled(format!("Lobby {location} · you are {me}"));
    page.keyword_choice("quick", "Quick match", Action::ChooseTerms(Opponent::QuickMatch));
    page.keyword_choice("open", "Open a seat for anyone", Action::ChooseTerms(Opponent::Anyone));
    page.keyword_choice("player", "Find a player, to see or challenge", Action::Profile(None));
    page.keyword_choice("leaderboard", "Leaderboard", Action::Leaderboard(Default::default()));
    page.keyword_choice("tournaments", "Tournaments", Action::Tournaments(Default::default()));
    page.keyword_choice("me", "Your profile", Action::Profile(Some(me.player)));
    page.keyword_choice("account", "Your name, password and devices", Action::Account(None));
    if !challenges.is_empty() {
        page.heading("Challenges to you");
    }
    for Challenge { game, is_challenger_offline } in challenges {
        let accept = if *is_challenger_offline { "Accept, though they are offline" } else { "Accept" };
        page.keyword_choice("accept", format!("{accept}: {}", game_line(game)), Action::Join(game.game.room));
        page.keyword_choice("decline", "Decline it", Action::DeclineChallenge(game.game.room));
    }
    add_seeks(&mut page, "Waiting for a quick match", lobby, me, None);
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
    add_solo_play(&mut page, levels);
    page
}
