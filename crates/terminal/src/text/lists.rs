//! How a game is described in one row of a list.

use oxo_protocol::{EndReason, GameSummary, HasRuleset, Status};
use oxo_rules::Seat;

use super::game::time_control;
use super::players::{display_handle, label, label_within};
use super::rulesets::{brief_settings, settings};

/// The maximum width of a name in a row, in terminal columns.
pub(crate) const NAME_WIDTH: usize = 26;

/// Formats one row of a list of games, such as "k7m2xq9d-1  ongoing    3×3    Alice vs Bob, Bob to move".
pub(crate) fn game_summary(game: &GameSummary) -> String {
    let name =
        |seat: Seat| game.seats.get(seat.index()).and_then(Option::as_ref).map_or("?", |it| it.who.name.as_str());
    let (status, detail) = match (game.status, game.turn, game.winner) {
        (Status::Waiting, ..) => ("waiting", "a seat is free".into()),
        (Status::Finished, _, Some(winner)) => ("completed", format!("{} won", name(winner))),
        (Status::Finished, ..) => ("completed", outcome_without_winner(game.reason).into()),
        (_, None, _) => ("ongoing", "under way".into()),
        (Status::Paused, Some(turn), _) => ("paused", format!("{} to move", name(turn))),
        (Status::Playing, Some(turn), _) => ("ongoing", format!("{} to move", name(turn))),
    };
    let taken = Seat::all()
        .zip(&game.seats)
        .filter_map(|(seat, it)| Some(display_handle(it.as_ref()?, game.you.contains(&seat))));
    let players: Vec<_> = taken.map(|who| label(&who)).collect();
    format!("{}  {status:9}  {:5}  {}, {detail}", game.game, brief_settings(&game.setup()), players.join(" vs "))
}

/// Formats a game as one row, such as "Ada 1620 vs Bo#k7m2 1500? · 15×15, 5 in a row · 3+2 · rated".
pub(crate) fn game_line(game: &GameSummary) -> String {
    let player = |seat: Seat| {
        let name = label_within(&display_handle(game.seats.get(seat.index())?.as_ref()?, false), NAME_WIDTH);
        let rating = game.ratings.get(seat.index()).copied().flatten().map(|rating| format!(" {rating}"));
        Some(format!("{name}{}{}", rating.unwrap_or_default(), if game.winner == Some(seat) { " (won)" } else { "" }))
    };
    let free = game.seats.iter().filter(|seat| seat.is_none()).count();
    let parts = [
        Some(Seat::all().filter_map(player).collect::<Vec<_>>().join(" vs ")),
        Some(settings(&game.setup())),
        game.clock.map(time_control),
        (!game.ratings.is_empty()).then(|| "rated".into()),
        (free > 0 && game.seats.len() > 2).then(|| format!("{free} of {} seats free", game.seats.len())),
        (game.status == Status::Finished && game.winner.is_none()).then(|| outcome_without_winner(game.reason).into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// How a game that nobody won has ended, in a word or two.
fn outcome_without_winner(reason: Option<EndReason>) -> &'static str {
    match reason {
        None | Some(EndReason::Full | EndReason::Blocked | EndReason::Agreed) => "drawn",
        Some(EndReason::NoShow) => "nobody came",
        Some(_) => "called off",
    }
}
