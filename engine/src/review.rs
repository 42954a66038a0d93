//! Finds the moves at which a game turned.
//!
//! It works from the last move back, because what is proved about a position helps with the ones before it.

use oxo_rules::{Coord, Game, Move, Outcome};

use crate::budget::Budget;
use crate::engine::{Analysis, Engine, SearchGoal};
use crate::heuristic;
use crate::verdict::Verdict;

/// An estimated loss of this many points in a hundred is worth a remark.
const MISTAKE_THRESHOLD: u8 = 30;
/// A move that is estimated at this or more is more likely a longer win than a missed one.
const AS_GOOD_AS_WON: u8 = 90;
/// The most moves shown of a line that is only expected.
const MAX_ESTIMATED_LINE: usize = 6;

/// What was wrong with a move.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Fault {
    /// There was a win at once, or a proved win and none was found after the move.
    MissedWin,
    /// The move provably loses, and another was not shown to.
    LosingMove,
    /// The estimate fell sharply.
    Mistake,
}

/// A move that had a better alternative.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// How many moves came before it.
    pub index: usize,
    /// What was wrong.
    pub fault: Fault,
    /// The mover's prospects with the better line.
    pub before: Verdict,
    /// The mover's prospects after the move, unless the game has three or more players.
    pub after: Option<Verdict>,
    /// What to play instead, and how the game would go on.
    pub better: Vec<Move>,
}

/// A review under way. It goes in steps, so that it can take turns with other work.
pub struct Review {
    /// The game, with the moves that have been judged taken back.
    game: Game,
    /// That position's worth to the side that moved last, once it is known.
    after: Option<Verdict>,
    /// A move that had a winning alternative, and that gets a search of its own before it is blamed.
    suspected_miss: Option<(Move, Analysis)>,
    findings: Vec<Finding>,
}

impl Review {
    /// A review of all of `game`'s moves.
    pub fn new(game: Game) -> Self {
        let after =
            game.outcome().map(|it| if matches!(it, Outcome::Won(..)) { Verdict::Win(1) } else { Verdict::Draw });
        Self { game, after, suspected_miss: None, findings: Vec::new() }
    }

    /// How many more calls of [`Self::step`] it takes at least.
    pub fn steps_left(&self) -> usize {
        let moves = self.game.moves().len();
        moves
            + usize::from(moves > 0 && self.after.is_none() && self.game.rules().players() == 2)
            + usize::from(self.suspected_miss.is_some())
    }

    /// Judges one more move.
    pub fn step(&mut self, engine: &mut Engine, budget: Budget<'_>) {
        if self.game.rules().players() > 2 {
            // Among three or more, nothing else is certain.
            self.game.undo().map(|played| self.record_missed_immediate_win(played, None));
            return;
        }
        let Some(after) = self.after else {
            self.after = engine.analyse(&self.game, budget).and_then(|it| it.verdict).map(Verdict::one_ply_earlier);
            return;
        };
        if let Some((played, other)) = self.suspected_miss.take() {
            let own = engine.analysis(&self.game, played.seat, budget, SearchGoal::Only(played.at())).verdict;
            return self.compare_with_alternative(
                own.filter(|it| !matches!(it, Verdict::Estimate(_))).unwrap_or(after),
                other,
            );
        }
        let Some(played) = self.game.undo() else { return };
        if self.record_missed_immediate_win(played, Some(after)) {
            self.after = Some(Verdict::Win(1).one_ply_earlier());
            return;
        }
        // A move that provably wins needs no search, and nor does the only move.
        if matches!(after, Verdict::Win(_)) || self.game.board().empty_cells().nth(1).is_none() {
            self.after = Some(after.one_ply_earlier());
            return;
        }
        let other = engine.analysis(&self.game, played.seat, budget, SearchGoal::Alternative(played.at()));
        if matches!((other.verdict, after), (Some(Verdict::Win(_)), Verdict::Estimate(_))) {
            self.suspected_miss = Some((played, other));
        } else {
            self.compare_with_alternative(after, other);
        }
    }

    /// Compares the move that was played in this position with the best of the others.
    fn compare_with_alternative(&mut self, after: Verdict, other: Analysis) {
        let before = better_of(after, other.verdict.unwrap_or(after));
        self.findings.extend(fault(before, after).map(|fault| {
            let length = if matches!(before, Verdict::Estimate(_)) { MAX_ESTIMATED_LINE } else { usize::MAX };
            let better = moves_of(&self.game, other.line.into_iter().take(length));
            Finding { index: self.game.moves().len(), fault, before, after: Some(after), better }
        }));
        self.after = Some(before.one_ply_earlier());
    }

    /// What has been found, in the order of play.
    pub fn findings(mut self) -> Vec<Finding> {
        self.findings.reverse();
        self.findings
    }

    /// That is worth a remark even if the move wins too, later. Returns whether there was one.
    fn record_missed_immediate_win(&mut self, played: Move, after: Option<Verdict>) -> bool {
        let wins = heuristic::winning_cells(&self.game, played.seat);
        let Some(&Coord { row, col }) = wins.first().filter(|_| !wins.contains(&played.at())) else { return false };
        let (index, better) = (self.game.moves().len(), vec![Move { row, col, ..played }]);
        self.findings.push(Finding { index, fault: Fault::MissedWin, before: Verdict::Win(1), after, better });
        true
    }
}

/// The worth of having the choice of two moves.
fn better_of(played: Verdict, other: Verdict) -> Verdict {
    use Verdict::{Draw, Estimate, Loss};
    match (played, other) {
        (Loss(a), Loss(b)) => Loss(a.max(b)),
        // The draw is certain, but not that it is the most to be had.
        (Draw, Estimate(percent)) | (Estimate(percent), Draw) => Estimate(percent.max(50)),
        _ if other.percent() > played.percent() => other,
        _ => played,
    }
}

fn fault(before: Verdict, after: Verdict) -> Option<Fault> {
    match (before, after) {
        (Verdict::Loss(_), _) => None,
        (Verdict::Win(_), _) => (after.percent() < AS_GOOD_AS_WON).then_some(Fault::MissedWin),
        (_, Verdict::Loss(_)) => Some(Fault::LosingMove),
        _ => (before.percent() >= after.percent() + MISTAKE_THRESHOLD).then_some(Fault::Mistake),
    }
}

fn moves_of(game: &Game, cells: impl Iterator<Item = Coord>) -> Vec<Move> {
    let mut game = game.clone();
    let play = |at: Coord| {
        let legal = game.check(game.turn()?, at.row.into(), at.col.into()).ok()?;
        game.play(legal);
        Some(legal.mark())
    };
    cells.map_while(play).collect()
}
