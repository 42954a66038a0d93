//! Finds the threats that a beginner is taught to see: a win on the next move, and a move that makes two such at once.
//! It asks only the rules, so what it reports is certain in every variant.

use std::collections::{BTreeMap, BTreeSet};

use oxo_rules::{Action, Coord, Line, Outcome, Position, Seat};

use crate::analysis::cell_of;
use crate::line_game::{is_line_game, line_rules};
use crate::tree_search::winning_actions;

/// In a variant, a double threat is looked for only among this few moves, since each is tried against every reply.
const MAX_MOVES_TRIED: usize = 20;

/// The win that an opponent was threatening, and that a move did not stop.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Threat {
    /// The seat that threatens.
    pub seat: Seat,
    /// The cell that it is about to play.
    pub at: Coord,
    /// If true, that move wins. If not, it wins on its next move whatever the reply.
    pub wins_at_once: bool,
    /// Its marks that are part of the threat, row by row.
    pub marks: Vec<Coord>,
}

/// The threat that stands after `played`, with a move that would have stopped it. That is `preferred` if it does.
pub(super) fn missed_block(position: &Position, played: Coord, preferred: Option<Coord>) -> Option<(Threat, Coord)> {
    let threatened = after(position, played)?;
    let threat = win_at_once(&threatened).or_else(|| double_threat(&threatened))?;
    let stops = |&block: &Coord| {
        after(position, block).is_some_and(|it| win_at_once(&it).is_none() && (threat.wins_at_once || !is_delay(&it)))
    };
    // In a line game only a cell of the threat's own lines can stop it.
    let others = if is_line_game(position) { cells_near(&threatened, &threat) } else { legal_cells(position) };
    let block = preferred.into_iter().chain([threat.at]).chain(others).find(stops)?;
    Some((threat, block))
}

/// Whether a double threat still stands, or is only put off because its maker must first answer a threat.
fn is_delay(position: &Position) -> bool {
    let forced = Vec::from_iter(legal_cells(position).into_iter().filter_map(|at| after(position, at)).take(2));
    let must_answer = is_line_game(position) && forced.iter().any(|it| win_at_once(it).is_some());
    must_answer && !double_threat_cells(position).is_empty() || double_threat(position).is_some()
}

fn after(position: &Position, at: Coord) -> Option<Position> {
    let mut position = position.clone();
    position.apply(Action::Place(at)).ok().map(|()| position)
}

fn legal_cells(position: &Position) -> Vec<Coord> {
    position.legal_actions().into_iter().filter_map(cell_of).collect()
}

/// The empty cells of the lines through the threat's marks that its maker can still complete.
fn cells_near(position: &Position, threat: &Threat) -> Vec<Coord> {
    let (rules, board) = (line_rules(position, threat.seat), position.board());
    let is_close = |line: &Line| line.marks_needed(rules, board, threat.seat).is_some_and(|needed| needed <= 2);
    let cells = Line::all(rules, board).filter(is_close).flat_map(Line::cells).filter(|&at| board.get(at).is_none());
    BTreeSet::from_iter(cells).into_iter().collect()
}

fn win_at_once(position: &Position) -> Option<Threat> {
    let (seat, at) = (position.turn()?, winning_actions(position).find_map(cell_of)?);
    let Outcome::Won(_, line) = position.check(seat, at.row.into(), at.col.into()).ok()?.outcome()? else {
        return None;
    };
    let marks = line.cells().filter(|&cell| position.board().get(cell) == Some(seat)).collect();
    Some(Threat { seat, at, wins_at_once: true, marks })
}

/// A move after which the seat to move wins at once, whatever the reply.
fn double_threat(position: &Position) -> Option<Threat> {
    let seat = position.turn().filter(|_| position.active().len() == 2)?;
    let candidates = match is_line_game(position) {
        true => double_threat_cells(position),
        false => Some(legal_cells(position)).filter(|cells| cells.len() <= MAX_MOVES_TRIED)?,
    };
    candidates.into_iter().find_map(|at| {
        let (made, mut marks) = (after(position, at).filter(|it| it.turn().is_some())?, BTreeSet::new());
        for reply in legal_cells(&made) {
            marks.extend(win_at_once(&after(&made, reply)?)?.marks);
        }
        marks.remove(&at);
        Some(Threat { seat, at, wins_at_once: false, marks: marks.into_iter().collect() })
    })
}

/// In a line game, the cells where the seat to move would leave itself two different cells to win on.
fn double_threat_cells(position: &Position) -> Vec<Coord> {
    let Some(seat) = position.turn() else { return Vec::new() };
    let (rules, board, mut wins) = (line_rules(position, seat), position.board(), BTreeMap::<_, BTreeSet<_>>::new());
    for line in Line::all(rules, board).filter(|line| line.marks_needed(rules, board, seat) == Some(2)) {
        if let [one, other] = Vec::from_iter(line.cells().filter(|&at| board.get(at).is_none()))[..] {
            wins.entry(one).or_default().insert(other);
            wins.entry(other).or_default().insert(one);
        }
    }
    wins.into_iter().filter(|(_, cells)| cells.len() >= 2).map(|(at, _)| at).collect()
}
