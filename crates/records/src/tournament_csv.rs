//! Exports a tournament's results as CSV for spreadsheets.

use csv::{Terminator, WriterBuilder};
use oxo_protocol::{Detail, Entrant, Leg, Points, System, Tournament};

/// Further columns, at the end of each row: their names, and the cells for one row.
#[doc(hidden)]
pub struct Columns<'a, Row>(pub &'a [&'a str], pub &'a dyn Fn(&Row) -> Vec<String>);

/// The standings as CSV, with one row for each entrant, best first.
pub fn standings_csv(tournament: &Tournament) -> String {
    standings_csv_with(tournament, Columns(&[], &|_| Vec::new()))
}

/// The games as CSV, with one row for each game that has a result, ordered by round.
pub fn games_csv(tournament: &Tournament) -> String {
    games_csv_with(tournament, Columns(&[], &|_| Vec::new()))
}

/// Whether the files have the columns about bots' faults. Other tournaments keep exactly the columns of the first release.
fn has_bot_columns(tournament: &Tournament) -> bool {
    tournament.entrants.iter().any(|it| it.hosted) || tournament.summary.settings.system == System::Ladder
}

/// The further cells may be users' text.
#[doc(hidden)]
pub fn standings_csv_with(tournament: &Tournament, Columns(names, cells): Columns<'_, Entrant>) -> String {
    let (has_bots, is_ladder) = (has_bot_columns(tournament), tournament.summary.settings.system == System::Ladder);
    let mut header =
        vec!["rank,name,tag,bot,points,buchholz,sonneborn_berger,wins,draws,losses,forfeits,byes,out,player"];
    header.extend(
        has_bots.then_some("wins_by_play,wins_by_forfeit,detail").into_iter().chain(is_ladder.then_some("rating")),
    );
    let row = |entrant: &Entrant| {
        let Entrant { who, tally, .. } = entrant;
        let mut row = vec![
            entrant.rank.to_string(),
            escape_for_spreadsheet(who.name.as_str()),
            who.tag.as_ref().map(|tag| format!("#{tag}")).unwrap_or_default(),
            who.bot.to_string(),
            entrant.points.to_string(),
            entrant.buchholz.to_string(),
            entrant.sonneborn_berger.to_string(),
            tally.wins.to_string(),
            tally.draws.to_string(),
            tally.losses.to_string(),
            entrant.forfeits.to_string(),
            entrant.byes.len().to_string(),
            entrant.out.to_string(),
            who.player.0.to_string(),
        ];
        if has_bots {
            let by_play = tally.wins.saturating_sub(entrant.forfeit_wins.into());
            row.extend([
                by_play.to_string(),
                entrant.forfeit_wins.to_string(),
                escape_for_spreadsheet(&start_fault(entrant)),
            ]);
        }
        row.extend(
            is_ladder.then(|| entrant.ladder.as_ref().map(|it| it.rating.rating.to_string()).unwrap_or_default()),
        );
        row.extend(cells(entrant).iter().map(|cell| escape_for_spreadsheet(cell)));
        row
    };
    write_csv(&[&header, names].concat(), tournament.entrants.iter().map(row))
}

/// Why an entrant could not start, or nothing.
fn start_fault(entrant: &Entrant) -> String {
    entrant.fault.as_ref().map(|fault| format!("could not start: {}", fault.detail)).unwrap_or_default()
}

/// The further cells are written as they are, so they must not be users' text.
#[doc(hidden)]
pub fn games_csv_with(tournament: &Tournament, Columns(names, cells): Columns<'_, Leg>) -> String {
    let entrant = |index: usize| tournament.entrants.get(index);
    let name = |index| entrant(index).map(|it| escape_for_spreadsheet(&it.who.to_string())).unwrap_or_default();
    let has_bots = has_bot_columns(tournament);
    let legs = tournament.pairings.iter().flat_map(|pairing| (0..2).map(move |first| (pairing, first)));
    let rows = legs.filter_map(|(pairing, first)| {
        let (game, second) = (&pairing.games[first], 1 - first);
        let points: [Points; 2] = game.points?;
        let mut row = vec![
            pairing.round.to_string(),
            name(pairing.entrants[first]),
            name(pairing.entrants[second]),
            points[first].to_string(),
            points[second].to_string(),
            serde_json::to_value(game.reason?).ok()?.as_str()?.into(),
            game.room.map(|room| format!("{room}-1")).unwrap_or_default(),
        ];
        let unstarted = [first, second].into_iter().filter_map(|side| entrant(pairing.entrants[side]));
        let unstarted = unstarted.filter(|it| game.room.is_none() && it.fault.is_some());
        let details = unstarted.map(|it| format!("{} {}", it.who, start_fault(it)));
        let details = Vec::from_iter(details.chain(game.detail.as_ref().map(Detail::to_string)));
        row.extend(has_bots.then(|| escape_for_spreadsheet(&details.join(". "))));
        Some([row, cells(game)].concat())
    });
    let header =
        ["round,first,second,first_points,second_points,reason,game"].into_iter().chain(has_bots.then_some("detail"));
    write_csv(&Vec::from_iter(header.chain(names.iter().copied())), rows)
}

/// The output starts with a byte order mark, without which Excel would not read it as UTF-8.
fn write_csv(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let start = Vec::from(format!("\u{FEFF}{}\r\n", header.join(",")));
    let mut csv = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(start);
    rows.for_each(|row| csv.write_record(row).expect("the rows are equally long, and memory takes any write"));
    String::from_utf8(csv.into_inner().expect("memory takes any write")).expect("every cell is text")
}

/// Prevents CSV injection, by putting an apostrophe before text that a spreadsheet would read as a formula or a number.
/// A formula after a semicolon is escaped too, because some locales split cells there.
fn escape_for_spreadsheet(text: &str) -> String {
    let escape = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        let is_number = part == text && part.chars().all(|c| c.is_ascii_digit() || " .,:/%-eE".contains(c));
        format!("{}{part}", if is_formula || is_number && part.contains(char::is_numeric) { "'" } else { "" })
    };
    text.split(';').map(escape).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::escape_for_spreadsheet;

    #[test]
    fn a_name_stays_text_in_a_spreadsheet() {
        for name in ["=1+1", "+1", "-Ada", "@SUM(A1)", "＝1", "007", "1e5", "3-4"] {
            assert_eq!(escape_for_spreadsheet(name), format!("'{name}"));
        }
        assert_eq!(escape_for_spreadsheet("Ada; =1+1"), "Ada;' =1+1");
        for name in ["Ada", "Jo-Ann", "R2D2", "李雷", "Ee"] {
            assert_eq!(escape_for_spreadsheet(name), name);
        }
    }
}
