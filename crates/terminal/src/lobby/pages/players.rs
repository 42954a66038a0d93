//! The pages for the leaderboards and for a player's profile.

use oxo_protocol::{
    ComputerLevel, GamePage, Games, Handle, Leaderboard, LeaderboardQuery, Profile, RatingPoint, Tally,
};
use oxo_rules::{Preset, VariantSet};

use super::lists::add_games;
use crate::connection::Location;
use crate::lobby::action::{Action, Opponent};
use crate::lobby::menu_page::{MenuPage, padded};
use crate::text::{self, preset_title, tally};

const NAME_WIDTH: usize = 34;
/// The maximum width of a rating chart in columns, and its height in lines.
const CHART_SIZE: (usize, usize) = (60, 3);

/// `variants` are those that the server offers.
pub(crate) fn leaderboard(
    query: &LeaderboardQuery,
    board: &Leaderboard,
    location: &Location,
    variants: VariantSet,
) -> MenuPage {
    let (bots, is_offline) = (query.bots == Some(true), *location == Location::Offline);
    let by = query.preset.map_or("wins".into(), |preset| format!("rating on {}", preset_title(preset)));
    let whom = if bots { "Bots" } else { "People" };
    let mut page = MenuPage::titled(if is_offline { format!("Wins {location}") } else { format!("{whom} by {by}") });
    let rating = if query.preset.is_some() { "Rating" } else { "" };
    page.text(format!("Rank  {:NAME_WIDTH$}   Won  Lost Drawn {rating}", "Name").trim_end());
    for row in &board.players {
        let (Tally { wins, losses, draws }, name) =
            (row.tally, padded(&text::label_within(&row.who, NAME_WIDTH), NAME_WIDTH));
        let rating = row.rating.map(|rating| format!("  {rating}")).unwrap_or_default();
        let line = format!("{:4}  {name} {wins:5} {losses:5} {draws:5}{rating}", row.rank);
        if is_offline {
            page.text(line)
        } else {
            page.keyword_choice(&row.who, line, Action::Profile(Some(row.who.player)))
        }
    }
    if board.players.is_empty() {
        page.text("No game has counted here yet.");
    }
    let open_board = |preset, bots, cursor| {
        let mut other = LeaderboardQuery::default();
        (other.preset, other.bots, other.cursor) = (preset, Some(bots), cursor);
        Action::Leaderboard(other)
    };
    if board.next.is_some() {
        page.keyword_choice("more", "Further down…", open_board(query.preset, bots, board.next.clone()));
    }
    if !is_offline {
        page.heading("Other boards");
        page.keyword_choice("wins", "Most wins", open_board(None, bots, None));
        let offered =
            Preset::all().filter(|preset| variants.lacks(VariantSet::needed_for(&preset.ruleset())).is_none());
        let (plain, others): (Vec<_>, Vec<_>) = offered.partition(|preset| preset.ruleset().is_plain());
        let add_preset = |page: &mut MenuPage, preset: Preset| {
            let title = format!("Rating on {}", preset_title(preset));
            page.keyword_choice(preset.name(), title, open_board(Some(preset), bots, None));
        };
        plain.into_iter().for_each(|preset| add_preset(&mut page, preset));
        let whom = if bots { "people" } else { "bots" };
        page.keyword_choice(whom, if bots { "People" } else { "Bots" }, open_board(query.preset, !bots, None));
        // These come last, because scripts choose the rows above by their numbers.
        if !others.is_empty() {
            page.heading("Other games");
        }
        others.into_iter().for_each(|preset| add_preset(&mut page, preset));
    }
    page
}

pub(crate) fn profile(profile: &Profile, games: &GamePage, me: &Handle, levels: &[ComputerLevel]) -> MenuPage {
    let who = &profile.who;
    let mut page =
        MenuPage::titled(format!("{} · {}", text::label(who), if profile.online { "online" } else { "not online" }));
    page.text(format!("Games: {}. {}", profile.games, tally(profile.tally)));
    if profile.unranked.games() > 0 {
        page.text(format!(
            "Not counted for the leaderboard: {}. {}",
            profile.unranked.games(),
            tally(profile.unranked)
        ));
    }
    profile.against_you.inspect(|&against| page.text(format!("Against you: {}", tally(against))));
    if who.player != me.player {
        page.keyword_choice("challenge", "Challenge them", Action::ChooseTerms(Opponent::Player(who.clone())));
    }
    profile.puzzles.inspect(|&progress| page.text(text::puzzle_progress(progress)));
    if !profile.computer.is_empty() {
        page.heading("Against the computer");
    }
    profile.computer.iter().for_each(|record| page.text(text::computer_record(record, levels)));
    for rating in &profile.ratings {
        page.heading(format!("{}: {}", preset_title(rating.preset), rating.current));
        chart(&rating.history).into_iter().for_each(|line| page.text(line));
        page.text(format!("Rated games: {}", rating.games));
    }
    if !profile.rivals.is_empty() {
        page.heading("Head to head");
    }
    for rival in &profile.rivals {
        let name = padded(&text::label_within(&rival.who, NAME_WIDTH), NAME_WIDTH);
        page.keyword_choice(
            &rival.who,
            format!("{name} {}", tally(rival.tally)),
            Action::Profile(Some(rival.who.player)),
        );
    }
    let mut request = Games::default();
    request.player = Some(who.player.0.to_string());
    page.heading("Public games");
    add_games(&mut page, "Public games", &request, games);
    page
}

/// Draws a bar chart from the oldest rating to the newest, labelled on the left with the highest and the lowest. It is
/// empty if the rating never changed.
fn chart(history: &[RatingPoint]) -> Vec<String> {
    const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let ((columns, lines), ratings) = (CHART_SIZE, history.iter().map(|point| i64::from(point.rating)));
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
    fn a_profile_shows_the_games_that_the_leaderboard_leaves_out() {
        let me = Handle::nobody("Ada".parse().unwrap());
        let mut ada = Profile::new(me.clone(), 0, 0, Tally::default());
        ada.unranked = Tally { wins: 2, losses: 1, draws: 0 };
        let page = profile(&ada, &GamePage::default(), &me, &[]);
        assert_eq!(page.rows[1].text, "Not counted for the leaderboard: 3. Won 2, lost 1, drawn 0.");
    }

    #[test]
    fn a_chart_spans_the_lowest_to_the_highest_rating_and_ends_with_the_latest() {
        let chart_of =
            |ratings: &[i32]| chart(&Vec::from_iter(ratings.iter().map(|&rating| RatingPoint::new(0, rating))));
        assert_eq!(chart_of(&[1500, 1700, 1600]), ["1700     ████", "         ████▄▄▄▄", "1500 ▁▁▁▁████████"]);
        assert!(chart_of(&Vec::from_iter(1000..1200))[0].ends_with('█') && chart_of(&[1500]).is_empty());
    }
}
