//! The text of hints, best lines and game reviews. It always says whether a verdict is proved or only estimated.

use oxo_protocol::{Analysis, BestLine, Fault, Finding, Hint, State, Status, Threat, Verdict, printable};
use oxo_rules::{Choice, Coord, Move, Seat};

use super::events::move_played;
use super::game;
use super::opening::choice_label;
use super::players::{name, name_and_symbol, seats, symbol_of_move};
use crate::grid::Grid;

const NOTHING_FOUND: &str = "The review found no missed win, losing move or large mistake. \
                             A game can be lost by small steps, or from the start.";

const NO_MISSED_WIN: &str =
    "Nobody missed a win or a block in one move. With three or more players, a review looks for nothing else.";

/// The most moves that are shown of one of the engine's lines.
const SHOWN_MOVES: usize = 10;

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
        Fault::MissedBlock => "a missed block",
        Fault::Inaccuracy => "an inaccuracy",
        _ => "a mistake",
    }
}

/// Describes one finding of a review in a few lines: the mistake, the better moves, and any threat.
pub(crate) fn finding(state: &State, finding: &Finding) -> Vec<String> {
    if finding.index >= state.moves.len() {
        return Vec::new();
    }
    // After a missed block the verdicts say little, as the game was lost either way.
    let is_block = finding.fault == Fault::MissedBlock;
    let after =
        finding.after.filter(|_| !is_block).map(|it| format!(", which leaves {}", outlook(it))).unwrap_or_default();
    let step = |(index, mark): (usize, &Move)| {
        format!("{} {}", symbol_of_move(state, index, mark.seat), cell(state, mark.at()))
    };
    let (line, played) =
        (Vec::from_iter((finding.index..).zip(&finding.better).map(step)), move_by_name(state, finding.index));
    let better = if is_block { "The block".into() } else { format!("Better, for {}", outlook(finding.before)) };
    let lines = [
        Some(format!("Move {}: {played}: {}{after}.", finding.index + 1, fault(finding))),
        Some(format!("  {better}: {}", line.join(", "))),
        finding.threat.as_ref().map(|it| format!("  {}", threat(state, it))),
        finding.turning_point.then(|| "  The game turned here.".into()),
    ];
    lines.into_iter().flatten().collect()
}

/// Describes a move by its cell's name, as the engine's lines do.
pub(crate) fn move_by_name(state: &State, index: usize) -> String {
    let mark = state.moves[index];
    if !uses_names(state) {
        return move_played(state, index);
    }
    format!(
        "{} played {} at {}",
        name(state, mark.seat),
        symbol_of_move(state, index, mark.seat),
        cell(state, mark.at())
    )
}

/// Cells go by their names, except on a plain board under 5×5, which line mode draws without them.
fn uses_names(state: &State) -> bool {
    state.size >= 5 || game::has_special_rules(state)
}

fn cell(state: &State, at: Coord) -> String {
    if uses_names(state) { Grid::of(state).cell_name(at) } else { format!("({},{})", at.row, at.col) }
}

fn threat(state: &State, Threat { seat, at, wins_at_once, marks, .. }: &Threat) -> String {
    let name = name(state, *seat);
    let (at, marks) = (cell(state, *at), Vec::from_iter(marks.iter().map(|&at| cell(state, at))).join(" "));
    let with = if marks.is_empty() { marks } else { format!(", with {marks}") };
    match wins_at_once {
        true => format!("{name} could then win at {at}{with}."),
        false => format!("{name} could then play {at}{with}, and no one move would stop a win."),
    }
}

/// A record's comment on the position after this many moves, and the first moves of its variations from there.
pub(crate) fn notes_at(state: &State, position: usize) -> Vec<String> {
    let Some(notes) = &state.notes else { return Vec::new() };
    let comments = notes.comments.iter().filter(|it| it.at == position).flat_map(|it| it.text.lines()).map(printable);
    let others = notes.variations.iter().filter(|it| it.from == position);
    let others = Vec::from_iter(others.map(|it| cell(state, Coord { row: it.row, col: it.col })));
    comments.chain((!others.is_empty()).then(|| format!("The file also tries {}.", others.join(", ")))).collect()
}

/// Describes the best lines for the seat to move, one on each line, after a heading.
pub fn best_lines(state: &State, analysis: &Analysis) -> Vec<String> {
    let Some(seat) = state.turn else { return Vec::new() };
    let describe = |(number, line): (usize, &BestLine)| {
        let cells = line.moves.iter().take(SHOWN_MOVES).map(|&at| cell(state, at));
        let moves =
            Vec::from_iter(line.choice.map(|it| format!("{}, then", choice_label(it))).into_iter().chain(cells));
        let verdict = line.verdict.map(|it| format!(": {}", outlook(it))).unwrap_or_default();
        format!("  {number}. {}{verdict}", moves.join(" "))
    };
    let heading = format!("The best lines for {}:", name_and_symbol(state, seat));
    [heading].into_iter().chain((1..).zip(&analysis.lines).map(describe)).collect()
}

pub(crate) fn findings(state: &State, findings: &[Finding]) -> Vec<String> {
    if findings.is_empty() {
        vec![if state.seats.len() > 2 { NO_MISSED_WIN } else { NOTHING_FOUND }.into()]
    } else {
        findings.iter().flat_map(|it| finding(state, it)).collect()
    }
}

/// One line with a game's rules, players, length and result.
pub fn game_heading(state: &State) -> String {
    let players: Vec<_> = seats(state).map(|seat| name_and_symbol(state, seat)).collect();
    let result =
        if state.status == Status::Finished { game::result(state).join(" ") } else { "It is not over.".into() };
    let moves = if state.moves.len() == 1 { "1 move".into() } else { format!("{} moves", state.moves.len()) };
    format!("{}: {}, {moves}. {result}", game::rules(state), players.join(" vs "))
}

/// Formats a game's whole review: a heading with the result, and then each finding.
pub fn review_report(state: &State, found: &[Finding]) -> String {
    let has_review = state.moves.len() > game::start_length(state);
    [vec![game_heading(state)], if has_review { findings(state, found) } else { Vec::new() }].concat().join("\n")
}

#[cfg(test)]
#[test]
fn a_result_that_comes_with_either_players_move_is_described() {
    let verdicts = [Verdict::Loss { plies: 1 }, Verdict::Win { plies: 2 }, Verdict::Loss { plies: 3 }];
    let expected = ["a loss at once (proved)", "a win on the next move (proved)", "a loss within 2 moves (proved)"];
    assert_eq!(verdicts.map(outlook), expected);
}
