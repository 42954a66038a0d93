//! The sheets of the lobby and its lists.

use oxo_protocol::{
    GameFilter, GamePage, GameSummary, Games, Handle, Lobby, Status, TournamentPage, TournamentSummary, Tournaments,
};
use oxo_rules::{Preset, Seat};

use super::tournament;
use crate::connection::Place;
use crate::game::title_of;
use crate::lobby::action::{Action, Against, Wish};
use crate::lobby::menu_page::Sheet;
use crate::text;

/// The most columns for a name in a line that has several.
const NAME_WIDTH: usize = 26;

pub(crate) fn lobby(lobby: &Lobby, challenges: &[GameSummary], me: &Handle, place: &Place) -> Sheet {
    let mut sheet = Sheet::titled(format!("Lobby {place} · you are {me}"));
    let waiting = if lobby.seeking > 0 { format!(" ({} waiting)", lobby.seeking) } else { String::new() };
    sheet.command("quick", format!("Quick match{waiting}"), Action::Propose(Against::QuickMatch));
    sheet.command("open", "Open a seat for anyone", Action::Propose(Against::Anyone));
    sheet.command("player", "Find a player, to see or challenge", Action::Profile(None));
    sheet.command("leaderboard", "Leaderboard", Action::Leaderboard(Default::default()));
    sheet.command("tournaments", "Tournaments", Action::Tournaments(Default::default()));
    sheet.command("me", "Your profile", Action::Profile(Some(me.player)));
    sheet.command("account", "Your name and your token", Action::Account(None));
    if !challenges.is_empty() {
        sheet.heading("Challenges to you");
    }
    for game in challenges {
        sheet.command("accept", format!("Accept: {}", game_line(game)), Action::Sit(game.game.room));
        sheet.command("decline", "Decline it", Action::Refuse(game.game.room));
    }
    if let Some(game) = &lobby.featured {
        sheet.heading("Featured game");
        sheet.command("featured", game_line(game), Action::Show(game.game));
    }
    for (title, filter, page) in
        [("Open seats", GameFilter::Open, &lobby.open), ("Live games", GameFilter::Live, &lobby.live)]
    {
        let mut request = Games::default();
        request.filter = Some(filter);
        sheet.heading(title);
        add_games(&mut sheet, title, &request, page);
    }
    if !lobby.tournaments.is_empty() {
        sheet.heading("Tournaments");
        add_tournaments(&mut sheet, &lobby.tournaments);
    }
    if !lobby.bots.is_empty() {
        sheet.heading("Bots to challenge");
        lobby.bots.iter().for_each(|bot| sheet.command(bot, text::labelled(bot), Action::Profile(Some(bot.player))));
    }
    sheet
}

pub(crate) fn terms(wish: &Wish, me: &Handle) -> Sheet {
    let (mut sheet, opponent) = match &wish.against {
        Against::QuickMatch => (Sheet::titled("Quick match"), None),
        Against::Anyone => (Sheet::titled("Open a seat for anyone"), None),
        Against::Player(who) => (Sheet::titled(format!("Challenge {}", text::labelled(who))), Some(who)),
    };
    for &preset in Preset::ALL.iter().filter(|preset| opponent.is_none() || preset.rules().players() == 2) {
        sheet.command(preset.name(), format!("Play {}", title_of(preset)), Action::Begin(preset));
    }
    sheet.heading("Choose one of these to change it");
    sheet.command("clock", format!("Clock: {}", text::clock(wish.clock)), Action::NextClock);
    if opponent.is_none_or(|who| who.bot == me.bot) {
        sheet.command("rated", format!("Rated: {}", if wish.rated { "yes" } else { "no" }), Action::ToggleRated);
    }
    if wish.against == Against::QuickMatch && !wish.rated {
        sheet.command(
            "bots",
            format!("A bot will do: {}", if wish.takes_bots { "yes" } else { "no" }),
            Action::ToggleBots,
        );
    }
    sheet
}

pub(crate) fn seeking(wish: &Wish, preset: Preset, computer: Option<&str>) -> Sheet {
    let mut sheet = Sheet::titled("Looking for an opponent…");
    sheet.text(format!("{}, {}{}", title_of(preset), text::clock(wish.clock), if wish.rated { ", rated" } else { "" }));
    sheet.command("stop", "Stop looking", Action::Back);
    if let Some(level) = computer {
        sheet.text("Nobody has come yet.");
        sheet.command("computer", format!("Play the computer ({level}) instead, unrated"), Action::PlayComputer);
    }
    (sheet.outlasts_input, sheet.stage) = (computer.is_none(), computer.unwrap_or_default().into());
    sheet
}

pub(crate) fn games(title: &'static str, request: &Games, page: &GamePage) -> Sheet {
    let mut sheet = Sheet::titled(title);
    add_games(&mut sheet, title, request, page);
    sheet
}

pub(crate) fn add_games(sheet: &mut Sheet, title: &'static str, request: &Games, page: &GamePage) {
    if page.games.is_empty() {
        sheet.text("None.");
    }
    for game in &page.games {
        let action = if game.status == Status::Waiting { Action::Sit(game.game.room) } else { Action::Show(game.game) };
        sheet.item(game_line(game), action);
    }
    if page.next.is_some() {
        let mut request = request.clone();
        request.cursor.clone_from(&page.next);
        sheet.command("more", "Older ones…", Action::Games(title, request));
    }
}

/// "Ada 1620 vs Bo#k7m2 1500? · 15×15, 5 in a row · 3+2 · rated"
pub(crate) fn game_line(game: &GameSummary) -> String {
    let player = |seat: Seat| {
        let name = text::fitted(&text::plainly(game.seats.get(seat.index())?.as_ref()?, false), NAME_WIDTH);
        let rating = game.ratings.get(seat.index()).copied().flatten().map(|rating| format!(" {rating}"));
        Some(format!("{name}{}{}", rating.unwrap_or_default(), if game.winner == Some(seat) { " (won)" } else { "" }))
    };
    let free = game.seats.iter().filter(|seat| seat.is_none()).count();
    let parts = [
        Some(Seat::all().filter_map(player).collect::<Vec<_>>().join(" vs ")),
        Some(text::board(game.size, game.k, game.exact)),
        game.clock.map(text::clock),
        (!game.ratings.is_empty()).then(|| "rated".into()),
        (free > 0 && game.seats.len() > 2).then(|| format!("{free} of {} seats free", game.seats.len())),
        (game.status == Status::Finished && game.winner.is_none()).then(|| "drawn".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub(crate) fn tournaments(request: &Tournaments, page: &TournamentPage) -> Sheet {
    let (mut other, is_mine) = (Tournaments::default(), request.mine == Some(true));
    let mut sheet = Sheet::titled(if is_mine { "Your tournaments" } else { "Listed tournaments" });
    add_tournaments(&mut sheet, &page.tournaments);
    if page.tournaments.is_empty() {
        sheet.text("None. To open one, run oxo tournament --server with this server's address.");
    }
    if page.next.is_some() {
        let mut request = request.clone();
        request.cursor.clone_from(&page.next);
        sheet.command("more", "Older ones…", Action::Tournaments(request));
    }
    other.mine = Some(!is_mine);
    sheet.command("switch", if is_mine { "Show the listed ones" } else { "Show your own" }, Action::Tournaments(other));
    sheet
}

fn add_tournaments(sheet: &mut Sheet, tournaments: &[TournamentSummary]) {
    for it in tournaments {
        let (status, organiser) = (tournament::status(it.status), text::fitted(&it.organiser, NAME_WIDTH));
        let line = format!("{} · by {organiser} · {} entered · {status}", it.settings.title, it.players);
        sheet.item(line, Action::Tournament(it.tournament));
    }
}
