//! The text of hints and game reviews. It always says whether a verdict is proved or only estimated.

use oxo_protocol::{Fault, Finding, Hint, State, Status, Verdict};
use oxo_rules::{Choice, Coord, Move, Seat};

use super::events::move_played;
use super::game;
use super::opening::choice_label;
use super::players::{name, name_and_symbol, seats, symbol_of_move};
use crate::grid::Grid;

const NOTHING_FOUND: &str = "The review found no missed win, losing move or large mistake. \
                             A game can be lost by small steps, or from the start.";

const NO_MISSED_WIN: &str =
    "Nobody missed a win in one move. With three or more players, a review looks for nothing else.";

pub(crate) fn hint(Hint { row, col, verdict, choice, .. }: Hint, grid: Grid) -> String {
    let outlook = verdict.map(|it| format!(", for {}", outlook(it))).unwrap_or_default();
    match choice {
        Some(choice) => format!("Hint: {}{outlook}.", choice_label(choice)),
        None => format!("Hint: ({row},{col}){outlook}. That is {}.", grid.cell_name(Coord { row, col })),
    }
}

/// Describes a hint that another player was given, in a room where everyone is shown them.
pub(crate) fn hint_given(state: &State, seat: Seat, at: Coord, choice: Option<Choice>) -> String {
    let advice = choice.map_or_else(|| Grid::of(state).cell(at), |choice| choice_label(choice).into());
    format!("{} was given a hint: {advice}.", name(state, seat))
}

/// Describes a verdict from the side of the player to move, such as "a win within 3 moves (proved)".
fn outlook(verdict: Verdict) -> String {
    match verdict {
        Verdict::Win { plies } => format!("a win {} (proved)", how_soon(plies)),
        Verdict::Loss { plies } => format!("a loss {} (proved)", how_soon(plies)),
        Verdict::Draw => "a draw (proved)".into(),
        Verdict::Estimate { percent } => format!("chances of {percent}% (estimated)"),
        _ => "unclear".into(),
    }
}

/// When a result comes, counted in the player's own moves. Either player's move can bring either result, as in misère.
fn how_soon(plies: u16) -> String {
    match plies {
        ..=1 => "at once".into(),
        2 => "on the next move".into(),
        _ => format!("within {} moves", plies.div_ceil(2)),
    }
}

pub(crate) fn fault(finding: &Finding) -> &'static str {
    match finding.fault {
        Fault::MissedWin => "a missed win",
        Fault::LosingMove => "a losing move",
        _ => "a mistake",
    }
}

/// Describes one finding of a review in two lines: the mistake, and the better moves.
pub(crate) fn finding(state: &State, finding: &Finding) -> Vec<String> {
    if finding.index >= state.moves.len() {
        return Vec::new();
    }
    let after = finding.after.map(|after| format!(", which leaves {}", outlook(after))).unwrap_or_default();
    let step = |(index, mark): (usize, &Move)| {
        let symbol = symbol_of_move(state, index, mark.seat);
        match game::has_special_rules(state) {
            true => format!("{symbol} {}", Grid::of(state).cell_name(mark.at())),
            false => format!("{symbol} ({},{})", mark.row, mark.col),
        }
    };
    let (line, played) =
        (Vec::from_iter((finding.index..).zip(&finding.better).map(step)), move_played(state, finding.index));
    vec![
        format!("Move {}: {played}: {}{after}.", finding.index + 1, fault(finding)),
        format!("  Better, for {}: {}", outlook(finding.before), line.join(", ")),
    ]
}

pub(crate) fn findings(state: &State, findings: &[Finding]) -> Vec<String> {
    if findings.is_empty() {
        vec![if state.seats.len() > 2 { NO_MISSED_WIN } else { NOTHING_FOUND }.into()]
    } else {
        findings.iter().flat_map(|it| finding(state, it)).collect()
    }
}

/// Formats a game's whole review: a heading with the result, and then each finding.
pub fn review_report(state: &State, found: &[Finding]) -> String {
    let players: Vec<_> = seats(state).map(|seat| name_and_symbol(state, seat)).collect();
    let result =
        if state.status == Status::Finished { game::result(state).join(" ") } else { "It is not over.".into() };
    let moves = if state.moves.len() == 1 { "1 move".into() } else { format!("{} moves", state.moves.len()) };
    let heading = format!("{}: {}, {moves}. {result}", game::rules(state), players.join(" vs "));
    [vec![heading], findings(state, found)].concat().join("\n")
}

#[cfg(test)]
#[test]
fn a_result_that_comes_with_either_players_move_is_described() {
    let verdicts = [Verdict::Loss { plies: 1 }, Verdict::Win { plies: 2 }, Verdict::Loss { plies: 3 }];
    let expected = ["a loss at once (proved)", "a win on the next move (proved)", "a loss within 2 moves (proved)"];
    assert_eq!(verdicts.map(outlook), expected);
}
