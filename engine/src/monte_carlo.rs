//! The search for three or more players, where alpha-beta does not apply: one player's loss is not another's gain.
//!
//! It plays the game out many times from each of a few sensible moves, and gives more games to those that do well.

use oxo_rules::{Coord, Game, Line, Seat};
use rand::{Rng, RngExt};

use crate::Budget;
use crate::heuristic::ranked_cells;

const CANDIDATES: usize = 8;
/// In a playout, a player with nothing urgent to do takes the best of this many cells picked at random.
const GLANCES: usize = 16;
/// How strongly moves that have had few playouts are favoured.
const CURIOSITY: f64 = 0.5;
const DEAD: u8 = u8::MAX;

/// The best move for `seat`, and how many moves were played to find it.
pub(crate) fn search(game: &Game, seat: Seat, budget: Budget<'_>, dice: &mut impl Rng) -> Option<(Coord, u64)> {
    let mut cells = ranked_cells(game, seat, dice);
    cells.truncate(CANDIDATES);
    let geometry = Geometry::of(game);
    let start = Playout::of(game, seat, &geometry);
    // Each move's points and playouts.
    let (mut results, mut nodes) = (vec![(0.0, 0.0); cells.len()], 0);
    for round in (1..).take_while(|_| cells.len() > 1) {
        let promise =
            |&(points, games): &(f64, f64)| (points + 1.0) / games + CURIOSITY * (f64::from(round).ln() / games).sqrt();
        let untried = results.iter().position(|&(_, games)| games == 0.0);
        let chosen = untried.unwrap_or_else(|| best(results.iter().map(promise)));
        let mut playout = start.clone();
        results[chosen].0 += playout.finish(geometry.number(cells[chosen]), dice);
        results[chosen].1 += 1.0;
        nodes += (start.empty.len() - playout.empty.len()) as u64;
        if budget.is_spent(nodes) {
            break;
        }
    }
    Some((*cells.get(best(results.iter().map(|&(_, games)| games)))?, nodes))
}

/// The place of the first of the largest.
fn best(values: impl Iterator<Item = f64>) -> usize {
    values.enumerate().min_by(|a, b| b.1.total_cmp(&a.1)).map_or(0, |(place, _)| place)
}

/// The lines that could win, by number.
struct Geometry {
    size: usize,
    k: u8,
    cells_of: Vec<Vec<usize>>,
    lines_through: Vec<Vec<usize>>,
}

impl Geometry {
    fn of(game: &Game) -> Self {
        let (size, k) = (game.rules().size().into(), game.rules().k());
        let mut geometry = Self { size, k, cells_of: Vec::new(), lines_through: vec![Vec::new(); size * size] };
        for (number, line) in Line::all(game.rules(), game.board()).enumerate() {
            let cells: Vec<_> = line.cells().map(|at| geometry.number(at)).collect();
            cells.iter().for_each(|&cell| geometry.lines_through[cell].push(number));
            geometry.cells_of.push(cells);
        }
        geometry
    }

    fn number(&self, at: Coord) -> usize {
        usize::from(at.row) * self.size + usize::from(at.col)
    }
}

/// A game cut down to what a quick playout needs. Players are numbered in the order of their turns, the searcher first.
/// Under exactly K, it knows the lines that are too long already but not those that become so.
#[derive(Clone)]
struct Playout<'a> {
    geometry: &'a Geometry,
    players: u8,
    /// For each line: whose it is, or [`DEAD`], and how many marks it has.
    lines: Vec<(u8, u8)>,
    /// Lines that were one mark short when last looked at.
    threats: Vec<usize>,
    empty: Vec<usize>,
}

impl<'a> Playout<'a> {
    fn of(game: &Game, seat: Seat, geometry: &'a Geometry) -> Self {
        let (rules, board, active) = (game.rules(), game.board(), game.active());
        let holding = |line: Line| {
            let held = |(player, seat)| Some((player, rules.k() - line.marks_needed(rules, board, seat)? as u8));
            (0..).zip(active.round_from(seat)).find_map(held).unwrap_or((DEAD, 0))
        };
        let lines: Vec<_> = Line::all(rules, board).map(holding).collect();
        let threats = (0..lines.len()).filter(|&line| lines[line].1 == rules.k() - 1).collect();
        let empty = board.empty_cells().map(|at| geometry.number(at)).collect();
        Self { geometry, players: active.len() as u8, lines, threats, empty }
    }

    /// The searcher's points: 1 for a win, and an equal share for a draw.
    fn finish(&mut self, mut cell: usize, dice: &mut impl Rng) -> f64 {
        for player in (0..self.players).cycle() {
            if self.place(cell, player) {
                return f64::from(player == 0);
            } else if self.empty.is_empty() {
                break;
            }
            let next = (player + 1) % self.players;
            cell = self.urgent_cell(next).unwrap_or_else(|| self.likely_cell(next, dice));
        }
        1.0 / f64::from(self.players)
    }

    /// Returns whether the mark wins.
    fn place(&mut self, cell: usize, player: u8) -> bool {
        self.empty.iter().position(|&it| it == cell).map(|place| self.empty.swap_remove(place));
        self.geometry.lines_through[cell].iter().any(|&number| {
            let (owner, marks) = self.lines[number];
            self.lines[number] =
                if owner == player || owner != DEAD && marks == 0 { (player, marks + 1) } else { (DEAD, 0) };
            self.threats.extend((self.lines[number].1 == self.geometry.k - 1).then_some(number));
            self.lines[number].1 == self.geometry.k
        })
    }

    /// The player's own win, or else the block of whoever could win soonest.
    fn urgent_cell(&mut self, player: u8) -> Option<usize> {
        self.threats.retain(|&line| self.lines[line].0 != DEAD);
        let wait = |&&line: &&usize| (self.lines[line].0 + self.players - player) % self.players;
        let line = *self.threats.iter().min_by_key(wait)?;
        self.geometry.cells_of[line].iter().copied().find(|cell| self.empty.contains(cell))
    }

    fn likely_cell(&self, player: u8, dice: &mut impl Rng) -> usize {
        let worth = |&cell: &usize| {
            let lines = self.geometry.lines_through[cell].iter().map(|&line| self.lines[line]);
            lines
                .map(|(owner, marks)| u64::from(owner != DEAD) << (3 * marks + u8::from(owner == player && marks > 0)))
                .sum::<u64>()
        };
        let glances = (0..GLANCES).map(|_| self.empty[dice.random_range(0..self.empty.len())]);
        glances.max_by_key(worth).expect("there is at least one glance")
    }
}
