//! Writes a puzzle as a line of a collection.

use std::fmt;

use oxo_rules::{Coord, Ruleset};

use crate::puzzle::Puzzle;
use crate::solution::Solution;

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ruleset = self.preset().ruleset();
        write!(f, "{} {} {} {} ", self.id(), self.preset().name(), self.win_in(), self.rating())?;
        self.moves.iter().try_for_each(|&at| write_cell(f, &ruleset, at))?;
        f.write_str(" ")?;
        write_solution(f, &ruleset, self.solution())
    }
}

fn write_solution(f: &mut fmt::Formatter<'_>, ruleset: &Ruleset, solution: &Solution) -> fmt::Result {
    for (index, winning) in solution.moves.iter().enumerate() {
        if index > 0 {
            f.write_str(",")?;
        }
        winning.cells().try_for_each(|at| write_cell(f, ruleset, at))?;
        if winning.defence.is_some() {
            f.write_str("(")?;
            write_solution(f, ruleset, &winning.then)?;
            f.write_str(")")?;
        }
    }
    Ok(())
}

fn write_cell(f: &mut fmt::Formatter<'_>, ruleset: &Ruleset, at: Coord) -> fmt::Result {
    write!(f, "{}", ruleset.cell_name(at).ok_or(fmt::Error)?)
}
