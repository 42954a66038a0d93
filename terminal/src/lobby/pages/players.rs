//! The sheets of a profile and of the leaderboards.

use oxo_protocol::{GamePage, Games, Handle, Leaderboard, LeaderboardQuery, Profile, RatingPoint, Tally};
use oxo_rules::Preset;

use super::home::add_games;
use crate::connection::Place;
use crate::game::title_of;
use crate::lobby::action::{Action, Against};
use crate::lobby::menu_page::{Sheet, padded};
use crate::text;

const NAME_WIDTH: usize = 34;
/// A rating's chart, in columns and lines.
const CHART: (usize, usize) = (60, 3);

pub(crate) fn leaderboard(query: &LeaderboardQuery, board: &Leaderboard, place: &Place) -> Sheet {
    let (bots, is_offline) = (query.bots == Some(true), *place == Place::Offline);
    let by = query.preset.map_or("wins".into(), |preset| format!("rating on {}", title_of(preset)));
    let whom = if bots { "Bots" } else { "People" };
    let mut sheet = Sheet::titled(if is_offline { format!("Wins {place}") } else { format!("{whom} by {by}") });
    let rating = if query.preset.is_some() { "Rating" } else { "" };
    sheet.text(format!("Rank  {:NAME_WIDTH$}   Won  Lost Drawn {rating}", "Name").trim_end());
    for row in &board.players {
        let (Tally { wins, losses, draws }, name) =
            (row.tally, padded(&text::fitted(&row.who, NAME_WIDTH), NAME_WIDTH));
        let rating = row.rating.map(|rating| format!("  {rating}")).unwrap_or_default();
        let line = format!("{:4}  {name} {wins:5} {losses:5} {draws:5}{rating}", row.rank);
        if is_offline { sheet.text(line) } else { sheet.command(&row.who, line, Action::Profile(Some(row.who.player))) }
    }
    if board.players.is_empty() {
        sheet.text("No game has counted here yet.");
    }
    let other = |preset, bots, cursor| {
        let mut other = LeaderboardQuery::default();
        (other.preset, other.bots, other.cursor) = (preset, Some(bots), cursor);
        Action::Leaderboard(other)
    };
    if board.next.is_some() {
        sheet.command("more", "Further down…", other(query.preset, bots, board.next.clone()));
    }
    if !is_offline {
        sheet.heading("Other boards");
        sheet.command("wins", "Most wins", other(None, bots, None));
        for &preset in Preset::ALL {
            sheet.command(preset.name(), format!("Rating on {}", title_of(preset)), other(Some(preset), bots, None));
        }
        let whom = if bots { "people" } else { "bots" };
        sheet.command(whom, if bots { "People" } else { "Bots" }, other(query.preset, !bots, None));
    }
    sheet
}

pub(crate) fn profile(profile: &Profile, games: &GamePage, me: &Handle) -> Sheet {
    let who = &profile.who;
    let mut sheet =
        Sheet::titled(format!("{} · {}", text::labelled(who), if profile.online { "online" } else { "not online" }));
    sheet.text(format!("Games: {}. {}", profile.games, tally(profile.tally)));
    profile.against_you.inspect(|&against| sheet.text(format!("Against you: {}", tally(against))));
    if who.player != me.player {
        sheet.command("challenge", "Challenge them", Action::Propose(Against::Player(who.clone())));
    }
    for rating in &profile.ratings {
        sheet.heading(format!("{}: {}", title_of(rating.preset), rating.current));
        chart(&rating.history).into_iter().for_each(|line| sheet.text(line));
        sheet.text(format!("Rated games: {}", rating.games));
    }
    if !profile.rivals.is_empty() {
        sheet.heading("Head to head");
    }
    for rival in &profile.rivals {
        let name = padded(&text::fitted(&rival.who, NAME_WIDTH), NAME_WIDTH);
        sheet.command(&rival.who, format!("{name} {}", tally(rival.tally)), Action::Profile(Some(rival.who.player)));
    }
    let mut request = Games::default();
    request.player = Some(who.player.0.to_string());
    sheet.heading("Public games");
    add_games(&mut sheet, "Public games", &request, games);
    sheet
}

fn tally(Tally { wins, losses, draws }: Tally) -> String {
    format!("Won {wins}, lost {losses}, drawn {draws}.")
}

/// Bars from the oldest rating to the newest, with the highest and the lowest at their left.
fn chart(history: &[RatingPoint]) -> Vec<String> {
    const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let ((columns, lines), ratings) = (CHART, history.iter().map(|point| i64::from(point.rating)));
    let Some((low, high)) = ratings.clone().min().zip(ratings.max()).filter(|(low, high)| low < high) else {
        return Vec::new();
    };
    let columns = columns.min(4 * history.len());
    let height = |column: usize| {
        let rating = i64::from(history[((column + 1) * history.len() - 1) / columns].rating);
        1 + ((rating - low) * (8 * lines as i64 - 1) / (high - low)) as usize
    };
    let line = |line: usize| {
        let label = [(0, low), (lines - 1, high)].iter().find(|it| it.0 == line).map(|it| it.1.to_string());
        let bars = (0..columns).map(|column| EIGHTHS[height(column).saturating_sub(8 * line).min(8)]);
        format!("{:>4} {}", label.unwrap_or_default(), String::from_iter(bars)).trim_end().into()
    };
    (0..lines).rev().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_spans_the_lowest_to_the_highest_rating_and_ends_with_the_latest() {
        let chart_of =
            |ratings: &[i32]| chart(&Vec::from_iter(ratings.iter().map(|&rating| RatingPoint::new(0, rating))));
        assert_eq!(chart_of(&[1500, 1700, 1600]), ["1700     ████", "         ████▄▄▄▄", "1500 ▁▁▁▁████████"]);
        assert!(chart_of(&Vec::from_iter(1000..1200))[0].ends_with('█') && chart_of(&[1500]).is_empty());
    }
}
