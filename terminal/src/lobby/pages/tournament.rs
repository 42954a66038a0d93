//! The sheets of a tournament: its standings, its crosstable, and one entrant's games.

use oxo_client::ServerUrl;
use oxo_protocol::{
    Clock, EndReason, Entrant, GameId, Handle, Pairing, PlayerId, Points, RoomId, System, Tournament, TournamentStatus,
};

use crate::lobby::action::{Action, Chore, Order};
use crate::lobby::menu_page::{Sheet, padded};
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

/// Each with its index, and the player's side in it.
fn pairings_of(tournament: &Tournament, player: PlayerId) -> impl Iterator<Item = (usize, &Pairing, usize)> {
    let place = tournament.entrants.iter().position(|entrant| entrant.who.player == player);
    let side = move |pairing: &Pairing| pairing.entrants.iter().position(|&it| Some(it) == place);
    tournament.pairings.iter().enumerate().filter_map(move |(index, pairing)| Some((index, pairing, side(pairing)?)))
}

pub(crate) fn standings(tournament: &Tournament, me: &Handle, server: Option<&ServerUrl>) -> Sheet {
    let (summary, settings) = (&tournament.summary, &tournament.summary.settings);
    let mut sheet = Sheet::titled(format!("{} · {}", settings.title, status(summary.status)));
    (sheet.stage, sheet.outlasts_input) = (summary.tournament.to_string(), !summary.status.is_over());
    let is_swiss = settings.system == System::Swiss;
    let terms = [
        Some(if is_swiss { "Swiss" } else { "Round robin" }.into()),
        Some(text::board(settings.size, settings.k, false)),
        Some(text::clock(Clock::per_move(settings.move_ms.cast_signed()))),
        settings.opening.then(|| "random openings".into()),
        settings.rated.then(|| "rated".into()),
    ];
    sheet.text(terms.into_iter().flatten().collect::<Vec<String>>().join(" · "));
    if let Some(server) = server {
        sheet.text(format!("Link: {}", server.tournament(summary.tournament)));
        if summary.status == TournamentStatus::Open {
            sheet.text("People open it, or run: oxo play LINK");
            sheet.text("Bots: python bot.py LINK NAME, or oxo bot LINK --name NAME");
            server.is_this_machine().then(|| sheet.text("This link works only on this machine."));
        }
    }
    add_orders(&mut sheet, tournament, me);

    let scored = tournament.pairings.iter().flat_map(|it| &it.games).filter(|game| game.reason.is_some()).count();
    let round = tournament
        .pairings
        .last()
        .filter(|_| is_swiss)
        .map(|it| format!("round {} of {}, ", it.round, tournament.rounds));
    sheet.heading(match summary.status {
        TournamentStatus::Open => format!("Entrants ({})", summary.players),
        _ => format!("Standings ({}{scored} of {} games)", round.unwrap_or_default(), 2 * tournament.pairings.len()),
    });
    let buchholz = |text: String| if is_swiss { format!(" {text:>6}") } else { String::new() };
    if summary.status != TournamentStatus::Open {
        sheet.text(format!("Rank {:NAME_WIDTH$} Points{}     SB   W   D   L", "Name", buchholz("Buch".into())));
    }
    for entrant @ Entrant { rank, who, tally, .. } in &tournament.entrants {
        let (name, note) = (padded(&text::fitted(who, NAME_WIDTH), NAME_WIDTH), note(entrant, summary.status));
        let [points, first, second] =
            [entrant.points, entrant.buchholz, entrant.sonneborn_berger].map(|it| it.to_string());
        let figures =
            format!("{points:>6}{} {second:>6} {:3} {:3} {:3}", buchholz(first), tally.wins, tally.draws, tally.losses);
        let line = if summary.status == TournamentStatus::Open {
            format!("{name} {note}")
        } else {
            format!("{rank:4} {name} {figures} {note}")
        };
        sheet.command(who, line.trim_end(), Action::Entrant(who.player));
    }
    sheet.text("");
    sheet.text("Each pairing plays both sides. A win is 1 point, a draw 0.5.");
    if is_swiss {
        sheet.text("A bye is 2. Ties: Buchholz (Buch), Sonneborn-Berger (SB), wins.");
    } else {
        sheet.text("A bye is nothing. Ties: Sonneborn-Berger (SB), wins.");
    }
    sheet
}

fn note(entrant: &Entrant, status: TournamentStatus) -> String {
    let absence = match entrant {
        Entrant { out: true, .. } => return "out".into(),
        Entrant { away: true, .. } if !status.is_over() => Some("away"),
        // After the end it matters only to a replay of their forfeits.
        Entrant { online: false, forfeits, .. } if !status.is_over() || *forfeits > 0 => Some("offline"),
        _ => None,
    };
    let forfeits = (entrant.forfeits > 0).then(|| format!("{} forfeited", entrant.forfeits));
    Vec::from_iter(forfeits.into_iter().chain(absence.map(String::from))).join(", ")
}

fn add_orders(sheet: &mut Sheet, tournament: &Tournament, me: &Handle) {
    let (status, runs_it) = (tournament.summary.status, tournament.summary.organiser.player == me.player);
    let (is_open, mine) =
        (status == TournamentStatus::Open, tournament.entrants.iter().find(|it| it.who.player == me.player));
    let is_in = mine.is_some_and(|it| !it.out) && !status.is_over();
    running_game_of(tournament, me.player)
        .inspect(|&room| sheet.command("play", "Return to your game", Action::Sit(room)));
    tournament.next_run.inspect(|&next| sheet.command("next", "Go to its later run", Action::Tournament(next)));
    for (applies, word, text, action) in [
        (runs_it && is_open, "start", "Start", Action::Order(Order::Start)),
        (is_in && mine.is_some_and(|it| it.away), "enter", "You are back: play on", Action::Order(Order::Enter)),
        (!is_open, "crosstable", "Crosstable", Action::Crosstable),
        (is_open && mine.is_none(), "enter", "Enter it yourself", Action::Order(Order::Enter)),
        (is_in, "withdraw", "Withdraw", Action::Order(Order::Withdraw)),
        (
            runs_it && status.is_over() && tournament.next_run.is_none(),
            "again",
            "Again, with the same entrants",
            Action::Order(Order::Repeat),
        ),
        (runs_it, "browser", "Run it from the page", Action::Account(Some(Chore::PrivateLink))),
        (runs_it && !status.is_over(), "cancel", "Cancel it", Action::Order(Order::Cancel)),
    ] {
        applies.then(|| sheet.command(word, text, action));
    }
}

pub(crate) fn crosstable(tournament: &Tournament) -> Sheet {
    let mut sheet = Sheet::titled(format!("{} · crosstable", tournament.summary.settings.title));
    let is_swiss = tournament.summary.settings.system == System::Swiss;
    let (columns, width) = if is_swiss { (tournament.rounds as usize, 8) } else { (tournament.entrants.len(), 3) };
    sheet.text(if is_swiss {
        "By round: the opponent's row, and both games."
    } else {
        "Both games against each row's player."
    });
    sheet.text("1 won, ½ drawn, 0 lost, + - forfeits, * running. A row leads to its games.");
    sheet.text(format!(
        "{:4}{:NAME_WIDTH$}{}",
        "",
        "",
        String::from_iter((1..=columns).map(|it| format!("{it:>width$}")))
    ));
    for (place, entrant) in tournament.entrants.iter().enumerate() {
        let mut cells = vec![String::new(); columns];
        for (_, pairing, side) in pairings_of(tournament, entrant.who.player) {
            let (other, marks) =
                (pairing.entrants[1 - side], String::from_iter((0..2).map(|leg| mark(pairing, leg, side))));
            let (column, text) =
                if is_swiss { (pairing.round as usize - 1, format!("{}:{marks}", other + 1)) } else { (other, marks) };
            cells.get_mut(column).into_iter().for_each(|cell| cell.clone_from(&text));
        }
        for &round in entrant.byes.iter().filter(|_| is_swiss) {
            cells.get_mut(round as usize - 1).into_iter().for_each(|cell| *cell = "bye".into());
        }
        let (name, cells) = (
            padded(&text::fitted(&entrant.who, NAME_WIDTH), NAME_WIDTH),
            cells.iter().map(|it| format!("{it:>width$}")),
        );
        sheet.command(
            &entrant.who,
            format!("{:3} {name}{}", place + 1, String::from_iter(cells)),
            Action::Entrant(entrant.who.player),
        );
    }
    sheet
}

fn mark(pairing: &Pairing, leg: usize, side: usize) -> char {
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

pub(crate) fn entrant(tournament: &Tournament, player: PlayerId, me: &Handle) -> Sheet {
    let Some(entrant) = tournament.entrants.iter().find(|it| it.who.player == player) else {
        return Sheet::titled("That player has left the tournament");
    };
    let runs_it = tournament.summary.organiser.player == me.player;
    let mut sheet = Sheet::titled(format!("{} in {}", text::labelled(&entrant.who), tournament.summary.settings.title));
    sheet.command("profile", "Profile", Action::Profile(Some(player)));
    if runs_it && !entrant.out {
        sheet.command("remove", "Remove them from the tournament", Action::Order(Order::Remove(player)));
    }
    for (index, pairing, side) in pairings_of(tournament, player) {
        let Some(opponent) = tournament.entrants.get(pairing.entrants[1 - side]) else { continue };
        sheet.heading(format!("Round {}, against {}", pairing.round, text::labelled(&opponent.who)));
        for (leg, game) in pairing.games.iter().enumerate() {
            let outcome = match mark(pairing, leg, side) {
                '*' => "being played",
                '.' => "not played",
                '½' => "drawn",
                '1' | '+' => "won",
                _ => "lost",
            };
            let how = game.reason.and_then(text::loss).map(|how| format!(" (the loser {how})")).unwrap_or_default();
            let line = format!("Moving {}: {outcome}{how}", if leg == side { "first" } else { "second" });
            match game.room {
                Some(room) => sheet.item(line, Action::Show(GameId { room, number: Some(1) })),
                None => sheet.text(line),
            }
        }
        if runs_it
            && !entrant.out
            && !opponent.out
            && pairing.games.iter().any(|it| it.reason.is_some_and(EndReason::is_forfeit))
        {
            sheet.command(
                format!("replay {}", pairing.round),
                "Play what was forfeited again",
                Action::Order(Order::Replay(index)),
            );
        }
    }
    sheet
}
