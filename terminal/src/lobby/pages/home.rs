//! The sheets of the lobby and its lists.

use oxo_protocol::{
    GameFilter, GamePage, GameSummary, Games, Handle, Lobby, Status, TournamentPage, TournamentSummary, Tournaments,
};
use oxo_rules::{Preset, Seat};

use super::tournament;
use crate::connection::Location;
use crate::game::preset_title;
use crate::lobby::action::{Action, GameTerms, Opponent};
use crate::lobby::menu_page::MenuPage;
use crate::text;

/// The most columns for a name in a line that has several.
const NAME_WIDTH: usize = 26;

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

pub(crate) fn games(title: &'static str, request: &Games, list: &GamePage) -> MenuPage {
    let mut page = MenuPage::titled(title);
    add_games(&mut page, title, request, list);
    page
}

pub(crate) fn add_games(page: &mut MenuPage, title: &'static str, request: &Games, list: &GamePage) {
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

/// "Ada 1620 vs Bo#k7m2 1500? · 15×15, 5 in a row · 3+2 · rated"
pub(crate) fn game_line(game: &GameSummary) -> String {
    let player = |seat: Seat| {
        let name =
            text::label_within(&text::display_handle(game.seats.get(seat.index())?.as_ref()?, false), NAME_WIDTH);
        let rating = game.ratings.get(seat.index()).copied().flatten().map(|rating| format!(" {rating}"));
        Some(format!("{name}{}{}", rating.unwrap_or_default(), if game.winner == Some(seat) { " (won)" } else { "" }))
    };
    let free = game.seats.iter().filter(|seat| seat.is_none()).count();
    let parts = [
        Some(Seat::all().filter_map(player).collect::<Vec<_>>().join(" vs ")),
        Some(text::board(game.size, game.k, game.exact)),
        game.clock.map(text::time_control),
        (!game.ratings.is_empty()).then(|| "rated".into()),
        (free > 0 && game.seats.len() > 2).then(|| format!("{free} of {} seats free", game.seats.len())),
        (game.status == Status::Finished && game.winner.is_none()).then(|| "drawn".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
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

fn add_tournaments(page: &mut MenuPage, tournaments: &[TournamentSummary]) {
    for it in tournaments {
        let (status, organiser) = (tournament::status(it.status), text::label_within(&it.organiser, NAME_WIDTH));
        let line = format!("{} · by {organiser} · {} entered · {status}", it.settings.title, it.players);
        page.choice(line, Action::Tournament(it.tournament));
    }
}
