//! Proves the puzzles of a collection again. It trusts nothing that the collection or the engine says.

use std::fmt;
use std::num::NonZeroUsize;

use oxo_puzzles::{Puzzle, Solution};
use oxo_rules::{CellName, Coord, Position};

use crate::prover::{OutOfNodes, Prover, after};
use crate::{Progress, parallel};

/// The nodes after which a puzzle is reported as unproved, so that a wrong one cannot run for ever. It is far more than
/// a puzzle may take when it is made.
const NODES_PER_PUZZLE: u64 = 500_000_000;

/// The result of proving a collection.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The number of puzzles that were proved.
    pub proved: usize,
    /// The lines that were not, in order. The collection is sound if there are none.
    pub failures: Vec<Failure>,
}

/// A line of a collection that is not a proved puzzle. `Display` gives all its fields in one line.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The line's number, from 1.
    pub line: usize,
    /// The puzzle's id, unless the line could not be read.
    pub id: Option<String>,
    /// The first fault that was found.
    pub cause: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.id {
            Some(id) => write!(f, "line {}, puzzle {id}: {}", self.line, self.cause),
            None => write!(f, "line {}: {}", self.line, self.cause),
        }
    }
}

/// Why a puzzle is wrong.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("the shortest win is in {shortest}, not in {claimed}")]
    ShorterWin { shortest: u8, claimed: u8 },
    #[error("there is no forced win in {0}")]
    NoWin(u8),
    #[error("the last move of {0} wins in time, but is not accepted")]
    MissingMove(String),
    #[error("the last move of {0} is accepted, but does not win in time")]
    ExtraMove(String),
    #[error("the last move of {0} is not a longest defence")]
    WeakDefence(String),
    #[error("the proof was given up after {NODES_PER_PUZZLE} nodes")]
    Unproved,
}

impl From<OutOfNodes> for Fault {
    fn from(_: OutOfNodes) -> Self {
        Self::Unproved
    }
}

/// Proves every puzzle in the text of a collection. A damaged line is a failure like any other, and so is a text with no
/// puzzle at all.
pub fn prove(collection: &str, threads: NonZeroUsize, mut on_progress: impl FnMut(Progress)) -> Report {
    let lines: Vec<_> = oxo_puzzles::read(collection).collect();
    if lines.is_empty() {
        return Report {
            proved: 0,
            failures: vec![Failure { line: 1, id: None, cause: "there are no puzzles".into() }],
        };
    }
    let failures = parallel::map(
        &lines,
        threads,
        |&(line, ref puzzle)| match puzzle {
            Ok(it) => check(it).err().map(|fault| Failure { line, id: Some(it.id().into()), cause: fault.to_string() }),
            Err(error) => Some(Failure { line, id: None, cause: error.to_string() }),
        },
        |done| on_progress(Progress { done, total: lines.len() }),
    );
    let failures: Vec<_> = failures.into_iter().flatten().collect();
    Report { proved: lines.len() - failures.len(), failures }
}

fn check(puzzle: &Puzzle) -> Result<(), Fault> {
    let (mut prover, position, claimed) = (Prover::new(NODES_PER_PUZZLE), puzzle.position(), puzzle.win_in());
    match prover.shortest_win(&position, claimed)? {
        None => Err(Fault::NoWin(claimed)),
        Some(shortest) if shortest < claimed => Err(Fault::ShorterWin { shortest, claimed }),
        Some(_) => {
            Checker { prover, moves_at_root: position.moves().len() }.check(&position, puzzle.solution(), claimed)
        }
    }
}

struct Checker {
    prover: Prover,
    moves_at_root: usize,
}

impl Checker {
    /// Checks the solution of a position whose shortest win takes exactly `win_in` moves.
    fn check(&mut self, position: &Position, solution: &Solution, win_in: u8) -> Result<(), Fault> {
        let winning = self.prover.winning_moves(position, win_in)?;
        let accepted: Vec<_> = solution.moves.iter().map(|it| it.at).collect();
        if let Some(&at) = accepted.iter().find(|at| !winning.contains(at)) {
            return Err(Fault::ExtraMove(self.line_to(position, at)));
        }
        if let Some(&at) = winning.iter().find(|at| !accepted.contains(at)) {
            return Err(Fault::MissingMove(self.line_to(position, at)));
        }
        for accepted in &solution.moves {
            let Some(defence) = accepted.defence else { continue };
            let attacked = after(position, accepted.at);
            let defended = after(&attacked, defence);
            // Every defence loses within `win_in - 1`, so one that does not lose sooner is a longest one.
            if self.prover.wins_within(&defended, win_in - 2)? {
                return Err(Fault::WeakDefence(self.line_to(&attacked, defence)));
            }
            self.check(&defended, &accepted.then, win_in - 1)?;
        }
        Ok(())
    }

    /// The moves from the puzzle's position to `position`, and then `last`, in quotes.
    fn line_to(&self, position: &Position, last: Coord) -> String {
        let cells = position.moves()[self.moves_at_root..].iter().map(|mark| mark.at()).chain([last]);
        let names: Vec<CellName> = cells.filter_map(|at| position.ruleset().cell_name(at)).collect();
        format!("\"{}\"", Vec::from_iter(names.iter().map(CellName::to_string)).join(" "))
    }
}
