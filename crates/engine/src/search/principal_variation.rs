//! Reads the expected line of play out of the transposition table.

use oxo_rules::Coord;

use super::Search;
use crate::budget::Budget;
use crate::deepening::Control;
use crate::position::{Cell, NO_CELL, TacticalState};
use crate::shape::Threat;

impl Search<'_> {
    /// `first`, followed by the best play for as long as it is forced or is in the transposition table. Its nodes are
    /// not counted, so that a search with a node limit does not depend on how often it reports.
    pub(super) fn principal_variation(&mut self, first: Cell) -> Vec<Coord> {
        let control = std::mem::replace(&mut self.control, Control::new(Budget::nodes(u64::MAX)));
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(cell) = next.and_then(|cell| self.allowed_in_place_of(cell)) {
            line.push(self.position.coord(cell));
            if self.position.threats_at(cell, self.position.side_to_move()).has(Threat::Five) {
                break;
            }
            self.position.make_move(cell);
            next = self.expected_move();
        }
        while self.position.ply() > 0 {
            self.position.unmake_move();
        }
        self.control = control;
        line
    }

    /// `cell`, or else the allowed cell that is nearest to it. A lost position's move may be a forbidden block.
    fn allowed_in_place_of(&self, cell: Cell) -> Option<Cell> {
        if self.position.is_allowed(cell) {
            return Some(cell);
        }
        let wanted = self.position.coord(cell);
        let distance = |at: Coord| at.row.abs_diff(wanted.row) + at.col.abs_diff(wanted.col);
        let allowed = self.position.empty().iter().filter(|&cell| self.position.is_allowed(cell));
        allowed.min_by_key(|&cell| distance(self.position.coord(cell)))
    }

    /// The next move of the principal variation, if one is known.
    fn expected_move(&mut self) -> Option<Cell> {
        let tactical_state = self.position.tactical_state();
        if let TacticalState::Wins(_, cell) | TacticalState::Loses(cell) | TacticalState::MustBlock(cell) =
            tactical_state
        {
            return Some(cell);
        }
        let table_move =
            [self.position.hash(), self.threat_hash()].into_iter().filter_map(|hash| self.table.probe(hash));
        let table_move =
            table_move.map(|entry| entry.best()).find(|&it| it != NO_CELL && self.position.empty().contains(it));
        self.find_vcf().map(|(_, cell)| cell).or(table_move).or_else(|| self.position.unstoppable_cell())
    }
}
