//! Monte Carlo search for three or more players. Alpha-beta does not apply there, because one player's loss is not
//! always another's gain.
//!
//! It takes the heuristic's best few moves and plays many quick games (playouts) from each. The UCB1 bandit rule gives
//! more playouts to the moves that do well. No tree is built below the root.

use oxo_rules::{Coord, Line, Position, Seat, SeatSet};
use rand::{Rng, RngExt};

use crate::analysis::Analysis;
use crate::budget::Budget;
use crate::heuristic::{ranked_moves, winning_cells};
use crate::line_game::is_line_game;
use crate::tree_search::play_out;
use crate::verdict::Verdict;

/// The number of moves that are compared.
const CANDIDATES: usize = 8;
/// In a playout, a player with no win or block to make plays the best of this many random cells.
const SAMPLED_CELLS: usize = 16;
/// The exploration constant of UCB1, which favours the moves that have had few playouts.
const EXPLORATION: f64 = 0.5;
/// The number of playouts after which the search first reports its progress.
const FIRST_REPORT: u32 = 256;
/// The most playouts for an estimate of the chances, whose standard error is then 2.5 points at most.
const MAX_PLAYOUTS: f64 = 400.0;
/// A move of such a playout takes about as long as this many nodes of the other searches.
const NODES_PER_PLAYOUT_MOVE: u64 = 3;
/// The owner of a line that nobody can complete.
const DEAD: u8 = u8::MAX;

/// The candidates, with the one that got the most playouts first. `on_progress` receives them too, each time that the
/// number of playouts has doubled.
pub(crate) fn search(
    position: &Position,
    seat: Seat,
    budget: Budget<'_>,
    rng: &mut impl Rng,
    on_progress: &mut dyn FnMut(Vec<Analysis>),
) -> Vec<Analysis> {
    let mut cells = ranked_moves(position, seat, rng);
    cells.truncate(CANDIDATES);
    let line_map = LineMap::of(position);
    let start = Playout::of(position, seat, &line_map);
    // `results` holds the total points and the number of playouts of each candidate.
    let (mut results, mut nodes) = (vec![(0.0, 0.0); cells.len()], 0);
    let wins = winning_cells(position, seat);
    let ranked = |results: &[(f64, f64)], nodes| {
        let mut order = Vec::from_iter(cells.iter().zip(results));
        order.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
        let line = |(&at, &(points, games)): (&Coord, &(f64, f64))| {
            let estimate = (games > 0.0).then(|| Verdict::estimate(points / games));
            let verdict = wins.contains(&at).then_some(Verdict::Win(1)).or(estimate);
            Analysis { line: vec![at], choice: None, verdict, nodes, depth: 1 }
        };
        order.into_iter().map(line).collect()
    };
    for round in (1_u32..).take_while(|_| cells.len() > 1) {
        let ucb = |&(points, games): &(f64, f64)| {
            (points + 1.0) / games + EXPLORATION * (f64::from(round).ln() / games).sqrt()
        };
        let untried = results.iter().position(|&(_, games)| games == 0.0);
        let chosen = untried.unwrap_or_else(|| argmax(results.iter().map(ucb)));
        let mut playout = start.clone();
        let winner = playout.play_out(line_map.cell_index(cells[chosen]), rng);
        results[chosen].0 += winner.map_or(1.0 / f64::from(start.players), |player| f64::from(player == 0));
        results[chosen].1 += 1.0;
        nodes += (start.empty.len() - playout.empty.len()) as u64;
        if budget.is_exhausted(nodes) {
            break;
        } else if round >= FIRST_REPORT && round.is_power_of_two() {
            on_progress(ranked(&results, nodes));
        }
    }
    ranked(&results, nodes)
}

/// Every seat's expected score in percent, from playouts. A draw is shared among those who have not retired.
pub(crate) fn chances(position: &Position, budget: Budget<'_>, rng: &mut impl Rng) -> Vec<u8> {
    let (active, line_map) = (position.active(), LineMap::of(position));
    let start =
        position.turn().filter(|_| is_line_game(position)).map(|seat| (seat, Playout::of(position, seat, &line_map)));
    let (mut points, mut games, mut nodes) = (vec![0.0; position.ruleset().rules().players().into()], 0.0, 0);
    while games == 0.0 || games < MAX_PLAYOUTS && !budget.is_exhausted(nodes) {
        let (winner, moves) = match start.clone() {
            Some((seat, mut playout)) => {
                let (empty, cell) = (playout.empty.len(), playout.win_or_block(0));
                let winner = playout.play_out(cell.unwrap_or_else(|| playout.sampled_move(0, rng)), rng);
                (
                    winner.and_then(|player| active.round_from(seat).nth(player.into())),
                    (empty - playout.empty.len()) as u64,
                )
            }
            None => play_out(&mut position.clone(), rng),
        };
        let sharers = winner.map_or(active, SeatSet::from);
        sharers.iter().for_each(|seat| points[seat.index()] += 1.0 / sharers.len() as f64);
        (games, nodes) = (games + 1.0, nodes + NODES_PER_PLAYOUT_MOVE * moves);
    }
    points.iter().map(|points| (100.0 * points / games).round() as u8).collect()
}

/// The index of the largest value, or of the first one if several are equal.
fn argmax(values: impl Iterator<Item = f64>) -> usize {
    values.enumerate().min_by(|a, b| b.1.total_cmp(&a.1)).map_or(0, |(index, _)| index)
}

/// Numbers every line of K cells on the board, and maps between those lines and their cells.
struct LineMap {
    size: usize,
    k: u8,
    cells_of: Vec<Vec<usize>>,
    lines_through: Vec<Vec<usize>>,
}

impl LineMap {
    fn of(position: &Position) -> Self {
        let (size, k) = (position.ruleset().rules().size().into(), position.ruleset().rules().k());
        let mut line_map = Self { size, k, cells_of: Vec::new(), lines_through: vec![Vec::new(); size * size] };
        for (number, line) in Line::all(position.ruleset().rules(), position.board()).enumerate() {
            let cells: Vec<_> = line.cells().map(|at| line_map.cell_index(at)).collect();
            cells.iter().for_each(|&cell| line_map.lines_through[cell].push(number));
            line_map.cells_of.push(cells);
        }
        line_map
    }

    fn cell_index(&self, at: Coord) -> usize {
        usize::from(at.row) * self.size + usize::from(at.col)
    }
}

/// A minimal game state for fast playouts. Players are numbered in turn order, and the searching player is 0.
///
/// Under the exact-K rule it excludes the lines that would be overlines at the start, but not those that become so.
#[derive(Clone)]
struct Playout<'a> {
    line_map: &'a LineMap,
    players: u8,
    /// The owner of each line, or [`DEAD`], and the number of marks in it.
    lines: Vec<(u8, u8)>,
    /// The lines that are one mark short of a win. It may still list lines that have since been blocked.
    threats: Vec<usize>,
    empty: Vec<usize>,
}

impl<'a> Playout<'a> {
    fn of(position: &Position, seat: Seat, line_map: &'a LineMap) -> Self {
        let (rules, board, active) = (position.ruleset().rules(), position.board(), position.active());
        let line_state = |line: Line| {
            let held = |(player, seat)| Some((player, rules.k() - line.marks_needed(rules, board, seat)? as u8));
            (0..).zip(active.round_from(seat)).find_map(held).unwrap_or((DEAD, 0))
        };
        let lines: Vec<_> = Line::all(rules, board).map(line_state).collect();
        let threats = (0..lines.len()).filter(|&line| lines[line].1 == rules.k() - 1).collect();
        let empty = board.empty_cells().map(|at| line_map.cell_index(at)).collect();
        Self { line_map, players: active.len() as u8, lines, threats, empty }
    }

    /// Plays `cell` and then the rest of the game. Returns the player who wins.
    fn play_out(&mut self, mut cell: usize, rng: &mut impl Rng) -> Option<u8> {
        for player in (0..self.players).cycle() {
            if self.place(cell, player) {
                return Some(player);
            } else if self.empty.is_empty() {
                break;
            }
            let next = (player + 1) % self.players;
            cell = self.win_or_block(next).unwrap_or_else(|| self.sampled_move(next, rng));
        }
        None
    }

    /// Places the player's mark, and returns whether it wins.
    fn place(&mut self, cell: usize, player: u8) -> bool {
        self.empty.iter().position(|&it| it == cell).map(|index| self.empty.swap_remove(index));
        self.line_map.lines_through[cell].iter().any(|&number| {
            let (owner, marks) = self.lines[number];
            self.lines[number] =
                if owner == player || owner != DEAD && marks == 0 { (player, marks + 1) } else { (DEAD, 0) };
            self.threats.extend((self.lines[number].1 == self.line_map.k - 1).then_some(number));
            self.lines[number].1 == self.line_map.k
        })
    }

    /// The cell where `player` wins, or else the one that blocks the next player who could win.
    fn win_or_block(&mut self, player: u8) -> Option<usize> {
        self.threats.retain(|&line| self.lines[line].0 != DEAD);
        let turns_until_owner = |&&line: &&usize| (self.lines[line].0 + self.players - player) % self.players;
        let line = *self.threats.iter().min_by_key(turns_until_owner)?;
        self.line_map.cells_of[line].iter().copied().find(|cell| self.empty.contains(cell))
    }

    /// The best of a few random empty cells, scored by the marks in the live lines through each.
    fn sampled_move(&self, player: u8, rng: &mut impl Rng) -> usize {
        let score = |&cell: &usize| {
            let lines = self.line_map.lines_through[cell].iter().map(|&line| self.lines[line]);
            lines
                .map(|(owner, marks)| u64::from(owner != DEAD) << (3 * marks + u8::from(owner == player && marks > 0)))
                .sum::<u64>()
        };
        let samples = (0..SAMPLED_CELLS).map(|_| self.empty[rng.random_range(0..self.empty.len())]);
        samples.max_by_key(score).expect("there is at least one sample")
    }
}
