//! Play under an opening rule such as Swap2, until the colours are settled.
//!
//! Whoever places the stones lets the opponent pick a side, so the last stone aims at an even position. The stones
//! before it are random, which varies the openings. Whoever chooses takes the side that a search prefers.

use oxo_rules::{Action, Choice, Coord, Position};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use crate::analysis::{Analysis, Request, SearchGoal, cell_of};
use crate::budget::Budget;
use crate::searcher::Searcher;
use crate::verdict::Verdict;

/// The chooser asks for more stones if neither side's expected score is more than this many points above 50%. Neither
/// colour is then worth having, and the opponent gets the chance to choose wrongly.
const EVEN_MARGIN: u8 = 1;
/// A random stone goes at most this many rows and columns from the one before it.
const STONE_DISTANCE: u8 = 2;
/// The number of cells that are compared for the last stone.
const CANDIDATES: usize = 32;
/// The nodes of a candidate's first search. It is short, so that even a small budget reaches every candidate. Each
/// further search of it has [`DEEPENING_FACTOR`] times as many.
const FIRST_SEARCH_NODES: u64 = 200;
const DEEPENING_FACTOR: u64 = 3;
/// The most searches of one candidate.
const MAX_SEARCHES: u32 = 8;
/// Each further search makes a candidate's evaluation more trusted, by this many percentage points.
const TRUST_PER_SEARCH: i32 = 2;
/// The size of the transposition table for the candidates' searches. It is small because each search clears it.
const TABLE_BYTES: usize = 512 << 10;

/// Finds the next stone or choice in a position whose colours are not settled.
pub(crate) fn analyse(
    searcher: &mut Searcher,
    position: &Position,
    budget: Budget<'_>,
    rng: &mut impl Rng,
) -> Analysis {
    if position.choices().is_empty() {
        place(searcher, position, budget, rng)
    } else {
        choose(searcher, position, budget, rng)
    }
}

fn choose(searcher: &mut Searcher, position: &Position, budget: Budget<'_>, rng: &mut impl Rng) -> Analysis {
    let outcomes = position.choices().iter().map(|&choice| (choice, after(position, Action::Choose(choice))));
    let (colours, deferrals): (Vec<_>, Vec<_>) = outcomes.partition(|(_, next)| next.are_sides_settled());
    let analysis = searcher.best_line(&colours[0].1, Request::new(SearchGoal::Verdict, rng.random(), budget));
    let to_move = analysis.verdict.expect("an opening rule is for two players");
    let is_even = matches!(to_move, Verdict::Estimate(percent) if percent.abs_diff(50) <= EVEN_MARGIN);
    if let Some((choice, next)) = deferrals.first().filter(|_| is_even) {
        return Analysis { choice: Some(*choice), line: vec![random_stone(next, rng)], ..analysis };
    }
    let verdict_of = |(choice, next): &(Choice, Position)| {
        (*choice, if next.turn() == position.turn() { to_move } else { to_move.for_opponent() })
    };
    let best = colours.iter().map(verdict_of).max_by_key(|(_, verdict)| verdict.percent());
    let (choice, verdict) = best.expect("a colour can be chosen");
    Analysis { choice: Some(choice), verdict: Some(verdict), ..analysis }
}

fn place(searcher: &mut Searcher, position: &Position, budget: Budget<'_>, rng: &mut impl Rng) -> Analysis {
    let at = random_stone(position, rng);
    if after(position, Action::Place(at)).choices().is_empty() {
        return Analysis { line: vec![at], choice: None, verdict: None, nodes: 0, depth: 0 };
    }
    searcher.with_own_table(TABLE_BYTES, |searcher| most_even_stone(searcher, position, budget, rng))
}

/// A cell for the last stone.
struct Candidate {
    at: Coord,
    /// How far the latest search puts the expected score from 50%, in percentage points.
    imbalance: u8,
    searches: u32,
}

/// Searches some random cells briefly, and then those that look most even ever more deeply.
fn most_even_stone(searcher: &mut Searcher, position: &Position, budget: Budget<'_>, rng: &mut impl Rng) -> Analysis {
    let mut cells = cells_of(position);
    cells.shuffle(rng);
    let mut candidates =
        Vec::from_iter(cells.into_iter().take(CANDIDATES).map(|at| Candidate { at, imbalance: 0, searches: 0 }));
    let (mut nodes, trust) = (0, |it: &Candidate| TRUST_PER_SEARCH * it.searches as i32);
    while nodes <= budget.min_nodes || !budget.is_exhausted(nodes) {
        let open = candidates.iter_mut().filter(|it| it.searches < MAX_SEARCHES);
        let Some(next) = open.min_by_key(|it| i32::from(it.imbalance) + trust(it)) else { break };
        let wanted = FIRST_SEARCH_NODES * DEEPENING_FACTOR.pow(next.searches);
        let limit = budget.nodes.map_or(wanted, |limit| wanted.min(limit.saturating_sub(nodes)));
        let settled = with_any_colour(after(position, Action::Place(next.at)));
        let share = Budget { min_nodes: FIRST_SEARCH_NODES, ..budget.within(Some(limit)) };
        let analysis = searcher.best_line(&settled, Request::new(SearchGoal::Verdict, rng.random(), share));
        nodes += analysis.nodes.max(1);
        // A search that was cut short may be shallower than the one before it.
        if next.searches == 0 || !budget.is_exhausted(nodes) {
            next.imbalance = analysis.verdict.map_or(0, |verdict| verdict.percent().abs_diff(50));
            next.searches += 1;
        }
    }
    let searched = candidates.iter().filter(|it| it.searches > 0);
    let best = searched.min_by_key(|it| i32::from(it.imbalance) - trust(it)).expect("one search is always made");
    // The opponent will take the better side.
    let verdict = Verdict::Estimate((50 - best.imbalance).max(1));
    Analysis { line: vec![best.at], choice: None, verdict: Some(verdict), nodes, depth: 1 }
}

/// A random legal cell: near the last stone, or away from the edges if it is the first.
fn random_stone(position: &Position, rng: &mut impl Rng) -> Coord {
    let (board, cells) = (position.board(), cells_of(position));
    let centre = Coord { row: board.rows() / 2, col: board.columns() / 2 };
    let (anchor, reach) =
        position.moves().last().map_or((centre, board.columns() / 3), |last| (last.at(), STONE_DISTANCE));
    let is_near = |at: &&Coord| at.row.abs_diff(anchor.row).max(at.col.abs_diff(anchor.col)) <= reach;
    let near = Vec::from_iter(cells.iter().filter(is_near).copied());
    *near.choose(rng).or_else(|| cells.choose(rng)).expect("a stone is due")
}

fn cells_of(position: &Position) -> Vec<Coord> {
    position.legal_actions().into_iter().filter_map(cell_of).collect()
}

/// Settles the colours of a position in which a choice is due. Who gets which does not change how even it is.
fn with_any_colour(position: Position) -> Position {
    let mut outcomes = position.choices().iter().map(|&choice| after(&position, Action::Choose(choice)));
    outcomes.find(Position::are_sides_settled).expect("a colour can be chosen")
}

fn after(position: &Position, action: Action) -> Position {
    let mut next = position.clone();
    next.apply(action).expect("a legal action can be made");
    next
}
