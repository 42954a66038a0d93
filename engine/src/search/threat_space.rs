//! Forced wins: lines in which each of the attacker's moves must be answered, so that there are few to try.

use super::Search;
use super::transposition::Bound;
use crate::pattern::Pattern;
use crate::position::{Cell, Cells, NO_CELL, Outlook};
use crate::shape::Threat;
use crate::verdict::{PROVED, WIN};

/// The most fours in a row that are tried.
const FOURS: i32 = 10;
/// The most threats in a row that are tried, before the fours at the end.
const THREES: i32 = 20;
/// Each look at threats may add this much to the nodes that the search has cost so far.
const SHARE_PERCENT: u64 = 6;
/// Keeps this search's entries in the table apart from the main search's.
const SALT: u64 = 0x5DEE_CE66_D1CE_4E5B;

impl Search<'_> {
    /// A win for the side to move by fours alone, as its score and its first move.
    pub(super) fn win_by_fours(&mut self) -> Option<(i32, Cell)> {
        self.fours(FOURS, None)
    }

    /// After the first, a four must use the one before it. Otherwise every order of the same fours would be tried.
    fn fours(&mut self, left: i32, previous: Option<Cell>) -> Option<(i32, Cell)> {
        let (mover, ply) = (self.position.mover(), self.position.ply() as i32);
        let cells: Cells = match self.position.outlook() {
            Outlook::Wins(plies, cell) => return Some((WIN - ply - plies, cell)),
            _ if left == 0 || self.position.count(mover, Threat::Four) == 0 => return None,
            Outlook::MustBlock(cell) if self.position.kind(cell, mover).has(Threat::Four) => {
                [cell].into_iter().collect()
            }
            Outlook::Free | Outlook::Threatened => self.position.cells(mover, Threat::Four),
            _ => return None,
        };
        for cell in cells.iter() {
            let kind = self.position.kind(cell, mover);
            let follows = previous.is_none_or(|previous| self.position.builds_on(cell, previous, Pattern::Three));
            if !(kind.has(Threat::Unstoppable) || kind.has(Threat::Fork) || follows && kind.has(Threat::FourAndMore)) {
                continue;
            }
            self.position.play_unvalued(cell);
            let score = match self.position.outlook() {
                _ if self.visit() => None,
                Outlook::Loses(_) => Some(WIN - ply - 3),
                Outlook::MustBlock(block) => {
                    self.position.play_unvalued(block);
                    let won = self.fours(left - 1, Some(cell));
                    self.position.take_back();
                    won.map(|(score, _)| score)
                }
                _ => None,
            };
            self.position.take_back();
            if let Some(score) = score {
                return Some((score, cell));
            }
        }
        None
    }

    /// Spends a share of what the search has cost so far on threes and fours. A win that it finds becomes the move,
    /// and its score is returned. If it finds one for the other side after the move, the main search is told.
    pub(super) fn look_at_threats(&mut self) -> Option<i32> {
        if let Some((score, cell)) = self.win_by_threats(self.root_moves) {
            self.best = cell;
            return Some(score);
        }
        self.position.play(self.best);
        self.win_by_threats(None);
        self.position.take_back();
        None
    }

    fn win_by_threats(&mut self, among: Option<Cells>) -> Option<(i32, Cell)> {
        self.node_limit = self.nodes + self.nodes * SHARE_PERCENT / 100;
        let threats = among.map(|cells| cells.combine(&self.position.cells(0, Threat::OpenThree), |a, b| a & b));
        let won = (1..=THREES).find_map(|threes| match threats {
            Some(cells) => cells.iter().find_map(|cell| self.threaten(cell, threes - 1, Some(cell))),
            None => self.attack(threes, None),
        });
        self.node_limit = u64::MAX;
        self.stopped = self.is_out_of_budget();
        won
    }

    pub(super) fn threat_hash(&self) -> u64 {
        self.position.hash() ^ SALT
    }

    /// A win for the side to move with at most `threes` threats that are not fours alone.
    fn attack(&mut self, threes: i32, previous: Option<Cell>) -> Option<(i32, Cell)> {
        let (mover, ply, hash) = (self.position.mover(), self.position.ply() as i32, self.position.hash());
        let cells = match self.position.outlook() {
            Outlook::Wins(plies, cell) => return Some((WIN - ply - plies, cell)),
            _ if self.visit() => return None,
            Outlook::Loses(_) | Outlook::Full => return None,
            Outlook::MustBlock(cell) => return self.threaten(cell, threes, previous),
            _ if threes == 0 => return self.win_by_fours(),
            Outlook::Threatened => {
                self.position.cells(mover, Threat::OpenThree).combine(&self.position.defences(), |a, b| a & b)
            }
            Outlook::Free => self.position.cells(mover, Threat::OpenThree),
        };
        let proved = self.table.get(hash).filter(|it| it.bound != Bound::AtMost && it.score(ply) >= PROVED);
        if let Some(entry) = proved.filter(|entry| entry.best != NO_CELL && self.position.empty().contains(entry.best))
        {
            return Some((entry.score(ply), entry.best));
        }
        if self.table.get(self.threat_hash()).is_some_and(|entry| i32::from(entry.depth) >= threes) {
            return None;
        }
        let follows = |&cell: &Cell| {
            self.position.kind(cell, mover).has(Threat::Fork)
                || previous.is_none_or(|it| self.position.builds_on(cell, it, Pattern::Two))
        };
        let mut list = self.list(cells.iter().filter(follows).collect());
        let (start, mut won) = (list.start, self.win_by_fours());
        while won.is_none()
            && let Some(next) = self.pick(&mut list)
        {
            won = self.threaten(next.cell, threes - 1, Some(next.cell));
        }
        self.moves.truncate(start);
        match won {
            Some((score, cell)) => self.table.put(hash, ply, (score, Bound::AtLeast), cell, 0),
            None if !self.stopped => self.table.put(self.threat_hash(), ply, (0, Bound::AtMost), NO_CELL, threes),
            None => {}
        }
        won
    }

    /// Plays `cell`, and wins only if that is a threat and every answer to it loses.
    fn threaten(&mut self, cell: Cell, threes: i32, previous: Option<Cell>) -> Option<(i32, Cell)> {
        self.position.play_unvalued(cell);
        let ply = self.position.ply() as i32;
        let answers = match self.position.outlook() {
            Outlook::Loses(_) => Some((Cells::default(), 2)),
            Outlook::MustBlock(block) => Some(([block].into_iter().collect(), 2)),
            Outlook::Threatened => Some((self.position.defences(), 4)),
            _ => None,
        };
        let score = answers.and_then(|(answers, at_once)| {
            answers.iter().try_fold(WIN - ply - at_once, |slowest: i32, answer| {
                self.position.play_unvalued(answer);
                let won = self.attack(threes, previous);
                self.position.take_back();
                Some(slowest.min(won?.0))
            })
        });
        self.position.take_back();
        Some((score?, cell))
    }
}
