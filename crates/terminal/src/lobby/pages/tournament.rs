//! The pages of a tournament: its standings, its crosstable, and one entrant's games.

use oxo_client::ServerUrl;
use oxo_protocol::{
    Clock, EndReason, Entrant, GameId, Handle, HasRuleset, Pairing, PlayerId, Points, RoomId, System, Tournament,
    TournamentStatus,
};

use crate::lobby::action::{AccountAction, Action, TournamentAction};
use crate::lobby::menu_page::{MenuPage, padded};
use crate::text;

const NAME_WIDTH: usize = 28;

pub(crate) fn status(status: TournamentStatus) -> &'static str {
    match status {
        TournamentStatus::Open => "open for entries",
        TournamentStatus::Running => "running",
        TournamentStatus::Finished => "finished",
        TournamentStatus::Cancelled => "cancelled",
    }
}

pub(crate) fn running_game_of(tournament: &Tournament, player: PlayerId) -> Option<RoomId> {
    pairings_of(tournament, player).flat_map(|(_, pairing, _)| &pairing.games).find_map(|game| game.running())
}

/// The player's pairings, each with its index in the tournament and the player's side in it (0 or 1).
fn pairings_of(tournament: &Tournament, player: PlayerId) -> impl Iterator<Item = (usize, &Pairing, usize)> {
    let position = tournament.entrants.iter().position(|entrant| entrant.who.player == player);
    let side = move |pairing: &Pairing| pairing.entrants.iter().position(|&it| Some(it) == position);
    tournament.pairings.iter().enumerate().filter_map(move |(index, pairing)| Some((index, pairing, side(pairing)?)))
}

pub(crate) fn standings(tournament: &Tournament, me: &Handle, server: Option<&ServerUrl>) -> MenuPage {
    let (summary, settings) = (&tournament.summary, &tournament.summary.settings);
    let mut page = MenuPage::titled(format!("{} · {}", settings.title, status(summary.status)));
    (page.reprint_key, page.waits_after_eof) = (summary.tournament.to_string(), !summary.status.is_over());
    let is_ladder = settings.system == System::Ladder;
    let terms = [
        Some(match settings.system {
            System::Swiss => "Swiss".into(),
            System::Ladder => "Ladder".into(),
            _ => "Round robin".into(),
        }),
        Some(text::settings(&settings.setup())),
        Some(text::time_control(Clock::per_move(settings.move_ms.cast_signed()))),
        settings.opening.then(|| "random openings".into()),
        settings.rated.then(|| "rated".into()),
    ];
    page.text(terms.into_iter().flatten().collect::<Vec<String>>().join(" · "));
    if let Some(server) = server {
        page.text(format!("Link: {}", server.tournament(summary.tournament)));
        let is_open = summary.status == TournamentStatus::Open;
        is_open.then(|| page.text("People open it, or run: oxo play LINK"));
        if is_open || is_ladder && !summary.status.is_over() {
            page.text("Bots: oxo bot mybot.py LINK, or python bot.py LINK NAME");
            server.is_this_machine().then(|| page.text("This link works only on this machine."));
        }
    }
    add_actions(&mut page, tournament, me);
    if is_ladder {
        add_ladder_standings(&mut page, tournament);
    } else {
        add_standings(&mut page, tournament);
    }
    if let Some(ruleset) = settings.ruleset().ok().filter(|ruleset| !ruleset.is_plain()) {
        page.keyword_choice("rules", "How the game is played", Action::Rules(Some(ruleset)));
    }
    page
}

fn add_ladder_standings(page: &mut MenuPage, tournament: &Tournament) {
    page.heading(format!("Standings (round {})", tournament.rounds));
    page.text(format!("Rank {:NAME_WIDTH$} Rating Version     W     D     L", "Name"));
    for entrant @ Entrant { rank, who, tally, ladder, .. } in &tournament.entrants {
        let (name, note) = (
            padded(&text::label_within(who, NAME_WIDTH), NAME_WIDTH),
            entrant_note(entrant, tournament.summary.status),
        );
        let rating = ladder.as_ref().map(|it| it.rating.to_string()).unwrap_or_default();
        let version =
            ladder.as_ref().and_then(|it| it.versions.last()).map(|it| it.number.to_string()).unwrap_or_default();
        let line = format!(
            "{rank:4} {name} {rating:>6} {version:>7} {:5} {:5} {:5} {note}",
            tally.wins, tally.draws, tally.losses
        );
        page.keyword_choice(who, line.trim_end(), Action::Entrant(who.player));
    }
}

fn add_standings(page: &mut MenuPage, tournament: &Tournament) {
    let (summary, is_swiss) = (&tournament.summary, tournament.summary.settings.system == System::Swiss);
    let scored = tournament.pairings.iter().flat_map(|it| &it.games).filter(|game| game.reason.is_some()).count();
    let round = tournament
        .pairings
        .last()
        .filter(|_| is_swiss)
        .map(|it| format!("round {} of {}, ", it.round, tournament.rounds));
    page.heading(match summary.status {
        TournamentStatus::Open => format!("Entrants ({})", summary.players),
        _ => format!("Standings ({}{scored} of {} games)", round.unwrap_or_default(), 2 * tournament.pairings.len()),
    });
    let buchholz_column = |text: String| if is_swiss { format!(" {text:>6}") } else { String::new() };
    if summary.status != TournamentStatus::Open {
        page.text(format!("Rank {:NAME_WIDTH$} Points{}     SB   W   D   L", "Name", buchholz_column("Buch".into())));
    }
    for entrant @ Entrant { rank, who, tally, .. } in &tournament.entrants {
        let (name, note) =
            (padded(&text::label_within(who, NAME_WIDTH), NAME_WIDTH), entrant_note(entrant, summary.status));
        let [points, buchholz_score, sonneborn_berger] =
            [entrant.points, entrant.buchholz, entrant.sonneborn_berger].map(|it| it.to_string());
        let figures = format!(
            "{points:>6}{} {sonneborn_berger:>6} {:3} {:3} {:3}",
            buchholz_column(buchholz_score),
            tally.wins,
            tally.draws,
            tally.losses
        );
        let line = if summary.status == TournamentStatus::Open {
            format!("{name} {note}")
        } else {
            format!("{rank:4} {name} {figures} {note}")
        };
        page.keyword_choice(who, line.trim_end(), Action::Entrant(who.player));
    }
    page.text("");
    page.text("Each pairing plays both sides. A win is 1 point, a draw 0.5.");
    if is_swiss {
        page.text("A bye is 2. Ties: Buchholz (Buch), Sonneborn-Berger (SB), wins.");
    } else {
        page.text("A bye is nothing. Ties: Sonneborn-Berger (SB), wins.");
    }
}

/// The remark at the end of an entrant's row, such as "2 forfeited, offline".
fn entrant_note(entrant: &Entrant, status: TournamentStatus) -> String {
    let absence = match entrant {
        Entrant { out: true, .. } => return "out".into(),
        Entrant { fault: Some(_), .. } => return "could not start".into(),
        Entrant { away: true, .. } if !status.is_over() => Some("away"),
        Entrant { busy: true, .. } if !status.is_over() => Some("in another game"),
        // After the tournament, being offline matters only if the entrant has forfeits that could be replayed.
        Entrant { online: false, forfeits, .. } if !status.is_over() || *forfeits > 0 => Some("offline"),
        _ => None,
    };
    let forfeits = (entrant.forfeits > 0).then(|| format!("{} forfeited", entrant.forfeits));
    let gifts = (entrant.forfeit_wins > 0).then(|| format!("{} won by forfeit", entrant.forfeit_wins));
    Vec::from_iter(gifts.into_iter().chain(forfeits).chain(absence.map(String::from))).join(", ")
}

/// Adds the actions that are open to the user, as the organiser, an entrant or a spectator.
fn add_actions(page: &mut MenuPage, tournament: &Tournament, me: &Handle) {
    let (status, is_organiser) = (tournament.summary.status, tournament.summary.organiser.player == me.player);
    let (is_open, own_entry) =
        (status == TournamentStatus::Open, tournament.entrants.iter().find(|it| it.who.player == me.player));
    let is_playing = own_entry.is_some_and(|it| !it.out) && !status.is_over();
    running_game_of(tournament, me.player)
        .inspect(|&room| page.keyword_choice("play", "Return to your game", Action::Join(room)));
    tournament.next_run.inspect(|&next| page.keyword_choice("next", "Go to its later run", Action::Tournament(next)));
    for (applies, word, text, action) in [
        (is_organiser && is_open, "start", "Start", Action::ForTournament(TournamentAction::Start)),
        (
            is_playing && own_entry.is_some_and(|it| it.away),
            "enter",
            "You are back: play on",
            Action::ForTournament(TournamentAction::Enter),
        ),
        (
            !is_open && tournament.summary.settings.system != System::Ladder,
            "crosstable",
            "Crosstable",
            Action::Crosstable,
        ),
        (is_open && own_entry.is_none(), "enter", "Enter it yourself", Action::ForTournament(TournamentAction::Enter)),
        (is_playing, "withdraw", "Withdraw", Action::ForTournament(TournamentAction::Withdraw)),
        (
            is_organiser && status.is_over() && tournament.next_run.is_none(),
            "again",
            "Again, with the same entrants",
            Action::ForTournament(TournamentAction::Repeat),
        ),
        (is_organiser, "browser", "Run it from the page", Action::Account(Some(AccountAction::PrivateLink))),
        (is_organiser && !status.is_over(), "cancel", "Cancel it", Action::ForTournament(TournamentAction::Cancel)),
    ] {
        applies.then(|| page.keyword_choice(word, text, action));
    }
}

pub(crate) fn crosstable(tournament: &Tournament) -> MenuPage {
    let mut page = MenuPage::titled(format!("{} · crosstable", tournament.summary.settings.title));
    let is_swiss = tournament.summary.settings.system == System::Swiss;
    let (columns, width) = if is_swiss { (tournament.rounds as usize, 8) } else { (tournament.entrants.len(), 3) };
    page.text(if is_swiss {
        "By round: the opponent's row, and both games."
    } else {
        "Both games against each row's player."
    });
    page.text("1 won, ½ drawn, 0 lost, + - forfeits, * running. A row leads to its games.");
    page.text(format!(
        "{:4}{:NAME_WIDTH$}{}",
        "",
        "",
        String::from_iter((1..=columns).map(|it| format!("{it:>width$}")))
    ));
    for (position, entrant) in tournament.entrants.iter().enumerate() {
        let mut cells = vec![String::new(); columns];
        for (_, pairing, side) in pairings_of(tournament, entrant.who.player) {
            let (other, marks) =
                (pairing.entrants[1 - side], String::from_iter((0..2).map(|leg| result_mark(pairing, leg, side))));
            let (column, text) =
                if is_swiss { (pairing.round as usize - 1, format!("{}:{marks}", other + 1)) } else { (other, marks) };
            cells.get_mut(column).into_iter().for_each(|cell| cell.clone_from(&text));
        }
        for &round in entrant.byes.iter().filter(|_| is_swiss) {
            cells.get_mut(round as usize - 1).into_iter().for_each(|cell| *cell = "bye".into());
        }
        let (name, cells) = (
            padded(&text::label_within(&entrant.who, NAME_WIDTH), NAME_WIDTH),
            cells.iter().map(|it| format!("{it:>width$}")),
        );
        page.keyword_choice(
            &entrant.who,
            format!("{:3} {name}{}", position + 1, String::from_iter(cells)),
            Action::Entrant(entrant.who.player),
        );
    }
    page
}

/// The crosstable's character for one side's result in the first or second game (`leg`) of a pairing.
fn result_mark(pairing: &Pairing, leg: usize, side: usize) -> char {
    let game = &pairing.games[leg];
    match (game.points.map(|points| points[side]), game.reason.is_some_and(EndReason::is_forfeit)) {
        (None, _) if game.running().is_some() => '*',
        (None, _) => '.',
        (Some(Points::DRAW), _) => '½',
        (Some(Points::WIN), true) => '+',
        (Some(Points::WIN), false) => '1',
        (Some(_), true) => '-',
        (Some(_), false) => '0',
    }
}

pub(crate) fn entrant(tournament: &Tournament, player: PlayerId, me: &Handle) -> MenuPage {
    let Some(entrant) = tournament.entrants.iter().find(|it| it.who.player == player) else {
        return MenuPage::titled("That player has left the tournament");
    };
    let is_organiser = tournament.summary.organiser.player == me.player;
    let mut page = MenuPage::titled(format!("{} in {}", text::label(&entrant.who), tournament.summary.settings.title));
    entrant.fault.iter().for_each(|fault| page.text(format!("It could not start: {}", fault.detail)));
    page.keyword_choice("profile", "Profile", Action::Profile(Some(player)));
    if is_organiser && !entrant.out {
        page.keyword_choice(
            "remove",
            "Remove them from the tournament",
            Action::ForTournament(TournamentAction::Remove(player)),
        );
    }
    for (index, pairing, side) in pairings_of(tournament, player) {
        let Some(opponent) = tournament.entrants.get(pairing.entrants[1 - side]) else { continue };
        page.heading(format!("Round {}, against {}", pairing.round, text::label(&opponent.who)));
        for (leg, game) in pairing.games.iter().enumerate() {
            let outcome = match result_mark(pairing, leg, side) {
                '*' => "being played",
                '.' => "not played",
                '½' => "drawn",
                '1' | '+' => "won",
                _ => "lost",
            };
            let how = match game.reason.and_then(text::loss_reason) {
                Some(_) if game.points == Some([Points::default(); 2]) => " (by both players)".into(),
                Some(how) if let Some(detail) = &game.detail => format!(" (the loser {how}: {detail})"),
                Some(how) => format!(" (the loser {how})"),
                None => String::new(),
            };
            let line = format!("Moving {}: {outcome}{how}", if leg == side { "first" } else { "second" });
            match game.room {
                Some(room) => page.choice(line, Action::ShowGame(GameId { room, number: Some(1) })),
                None => page.text(line),
            }
        }
        if is_organiser
            && entrant.ladder.is_none()
            && !entrant.out
            && !opponent.out
            && pairing.games.iter().any(|it| it.reason.is_some_and(EndReason::is_forfeit))
        {
            page.keyword_choice(
                format!("replay {}", pairing.round),
                "Play what was forfeited again",
                Action::ForTournament(TournamentAction::Replay(index)),
            );
        }
    }
    page
}
