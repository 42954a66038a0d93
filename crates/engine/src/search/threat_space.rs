//! Threat-space search. It tries only attacking moves that force a reply, so it finds long forced wins in few nodes.
//!
//! Gomoku has two names for such wins: VCF (victory by continuous fours) and VCT (victory by continuous threats, which
//! may also be open threes). Each function returns the score and the first move of the win that it finds.

use super::Search;
use crate::pattern::Pattern;
use crate::position::{Cell, CellSet, NO_CELL, TacticalState};
use crate::shape::Threat;
use crate::transposition::Bound;
use crate::verdict::{PROVED, WIN};

/// The maximum number of fours in a VCF.
const MAX_FOURS: i32 = 13;
/// The maximum number of threats in a VCT, before the VCF that ends it.
const MAX_THREES: i32 = 20;
/// Each VCT search may use this percentage of the nodes that have been searched so far.
const NODE_BUDGET_PERCENT: u64 = 6;
/// XORed into the hash, to keep failed VCT searches apart from the main search's entries in the transposition table.
const THREAT_HASH_KEY: u64 = 0x5DEE_CE66_D1CE_4E5B;

impl Search<'_> {
    /// Looks for a win by continuous fours for the side to move.
    pub(super) fn find_vcf(&mut self) -> Option<(i32, Cell)> {
        self.vcf(MAX_FOURS, None)
    }

    /// Looks for a VCF of at most `left` fours. Each four must build on the `previous` one or make a second threat,
    /// because otherwise every order of the same fours would be searched.
    fn vcf(&mut self, left: i32, previous: Option<Cell>) -> Option<(i32, Cell)> {
        let (side_to_move, ply) = (self.position.side_to_move(), self.position.ply() as i32);
        let cells: CellSet = match self.position.tactical_state() {
            TacticalState::Wins(plies, cell) => return Some((WIN - ply - plies, cell)),
            _ if left == 0 || self.position.threat_count(side_to_move, Threat::Four) == 0 => return None,
            TacticalState::MustBlock(cell) if self.position.threats_at(cell, side_to_move).has(Threat::Four) => {
                [cell].into_iter().collect()
            }
            TacticalState::Quiet | TacticalState::Threatened => self.position.threat_cells(side_to_move, Threat::Four),
            _ => return None,
        };
        for cell in cells.iter() {
            let threats = self.position.threats_at(cell, side_to_move);
            let follows = previous.is_none_or(|previous| self.position.builds_on(cell, previous, Pattern::Three));
            if !(threats.has(Threat::Unstoppable)
                || threats.has(Threat::Fork)
                || follows && threats.has(Threat::FourAndMore))
                || !self.position.is_allowed(cell)
            {
                continue;
            }
            self.position.make_move(cell);
            let score = match self.position.tactical_state() {
                _ if self.control.count_node() => None,
                TacticalState::Loses(_) => Some(WIN - ply - 3),
                TacticalState::MustBlock(block) => {
                    self.position.make_move(block);
                    let won = self.vcf(left - 1, Some(cell));
                    self.position.unmake_move();
                    won.map(|(score, _)| score)
                }
                _ => None,
            };
            self.position.unmake_move();
            if let Some(score) = score {
                return Some((score, cell));
            }
        }
        None
    }

    /// Looks for a VCT at the root. If there is one, it becomes the best move and its score is returned. Otherwise this
    /// looks for the opponent's VCT after the best move, which the main search then finds in the transposition table.
    pub(super) fn run_threat_space_search(&mut self) -> Option<i32> {
        if let Some((score, cell)) = self.find_vct(self.control.root_moves) {
            self.control.best_move = cell;
            return Some(score);
        }
        self.position.make_move(self.control.best_move);
        self.find_vct(None);
        self.position.unmake_move();
        None
    }

    /// Looks for a VCT by iterative deepening, within its share of the nodes. `among` restricts the first move at the
    /// root.
    fn find_vct(&mut self, among: Option<CellSet>) -> Option<(i32, Cell)> {
        self.control.limit_to(self.control.nodes * NODE_BUDGET_PERCENT / 100);
        let threats = among.map(|cells| cells.combine(&self.position.threat_cells(0, Threat::OpenThree), |a, b| a & b));
        let won = (1..=MAX_THREES).find_map(|threes| match threats {
            Some(cells) => cells.iter().find_map(|cell| self.try_threat(cell, threes - 1, Some(cell))),
            None => self.vct(threes, None),
        });
        self.control.lift_limit();
        won
    }

    pub(super) fn threat_hash(&self) -> u64 {
        self.position.hash() ^ THREAT_HASH_KEY
    }

    /// Looks for a win for the side to move by at most `threes` threats, followed by a VCF.
    fn vct(&mut self, threes: i32, previous: Option<Cell>) -> Option<(i32, Cell)> {
        let side_to_move = self.position.side_to_move();
        let ply = self.position.ply() as i32;
        let hash = self.position.hash();
        let cells = match self.position.tactical_state() {
            TacticalState::Wins(plies, cell) => return Some((WIN - ply - plies, cell)),
            _ if self.control.count_node() => return None,
            TacticalState::Loses(_) | TacticalState::Full => return None,
            TacticalState::MustBlock(cell) => return self.try_threat(cell, threes, previous),
            _ if threes == 0 => return self.find_vcf(),
            TacticalState::Threatened => self
                .position
                .threat_cells(side_to_move, Threat::OpenThree)
                .combine(&self.position.defences(), |a, b| a & b),
            TacticalState::Quiet => self.position.threat_cells(side_to_move, Threat::OpenThree),
        };
        let proved = self.table.probe(hash).filter(|it| it.is_lower_bound() && it.score(ply) >= PROVED);
        if let Some(entry) =
            proved.filter(|entry| entry.best() != NO_CELL && self.position.empty().contains(entry.best()))
        {
            return Some((entry.score(ply), entry.best()));
        }
        if self.table.probe(self.threat_hash()).is_some_and(|entry| entry.depth() >= threes) {
            return None;
        }
        let follows = |&cell: &Cell| {
            self.position.threats_at(cell, side_to_move).has(Threat::Fork)
                || previous.is_none_or(|it| self.position.builds_on(cell, it, Pattern::Two))
        };
        let mut list = self.generate_moves(cells.iter().filter(follows).collect());
        let (start, mut won) = (list.start, self.find_vcf());
        while won.is_none()
            && let Some(next) = self.pick_best(&mut list)
        {
            won = self.try_threat(next.cell, threes - 1, Some(next.cell));
        }
        self.moves.truncate(start);
        match won {
            Some((score, cell)) => self.table.store(hash, ply, (score, Bound::Lower), cell, 0),
            None if !self.control.stopped => {
                self.table.store(self.threat_hash(), ply, (0, Bound::Upper), NO_CELL, threes)
            }
            None => {}
        }
        won
    }

    /// Plays `cell`, and returns a win only if it makes a threat against which every reply loses.
    fn try_threat(&mut self, cell: Cell, threes: i32, previous: Option<Cell>) -> Option<(i32, Cell)> {
        if !self.position.is_allowed(cell) {
            return None;
        }
        self.position.make_move(cell);
        let ply = self.position.ply() as i32;
        let replies = match self.position.tactical_state() {
            TacticalState::Loses(_) => Some((CellSet::default(), 2)),
            TacticalState::MustBlock(block) => Some(([block].into_iter().collect(), 2)),
            TacticalState::Threatened => Some((self.position.defences(), 4)),
            _ => None,
        };
        let score = replies.and_then(|(replies, plies_to_win)| {
            replies.iter().try_fold(WIN - ply - plies_to_win, |slowest: i32, reply| {
                if !self.position.is_allowed(reply) {
                    return Some(slowest);
                }
                self.position.make_move(reply);
                let won = self.vct(threes, previous);
                self.position.unmake_move();
                Some(slowest.min(won?.0))
            })
        });
        self.position.unmake_move();
        Some((score?, cell))
    }
}
