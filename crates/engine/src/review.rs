//! Game review: finds the blunders of a game by comparing each move with the best alternative.
//!
//! It works backwards from the last move, because a result that is proved for one position helps to evaluate the
//! positions before it.

use oxo_rules::{Coord, Game, Move, Outcome, Position};

use crate::analysis::{Analysis, Request, SearchGoal, cell_of};
use crate::budget::Budget;
use crate::engine::Engine;
use crate::heuristic;
use crate::line_game::is_line_game;
use crate::tree_search::winning_actions;
use crate::verdict::Verdict;

/// A move is a mistake if it lowers the expected score by at least this many percentage points.
const MISTAKE_THRESHOLD: u8 = 30;
/// A move that keeps this expected score, in percent, is probably a slower win and is not reported as a missed one.
const AS_GOOD_AS_WON: u8 = 90;
/// The maximum number of moves shown of a variation that is not proved.
const MAX_ESTIMATED_LINE: usize = 6;

/// The kind of error that a review found in a move.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Fault {
    /// The player missed an immediate win, or had a forced win and the search found none after the move.
    MissedWin,
    /// The move is proved to lose, and there was an alternative that is not proved to lose.
    LosingMove,
    /// The move lowered the player's expected score sharply.
    Mistake,
}

/// A move that had a better alternative.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The index of the move in the game, counted from 0.
    pub index: usize,
    /// The kind of error that the move was.
    pub fault: Fault,
    /// The evaluation for the player who moved, had they played `better`.
    pub before: Verdict,
    /// The evaluation for that player after the move that they played. It is `None` with three or more players.
    pub after: Option<Verdict>,
    /// The recommended move, followed by the expected continuation.
    pub better: Vec<Move>,
}

/// A review in progress. It advances one search at a time, so that it can share a thread with other work.
pub struct Review {
    /// The game, with the moves that have already been reviewed undone.
    position: Position,
    /// The index of the earliest move to review.
    first_reviewed: usize,
    /// The evaluation of `position` for the side that moved last, once it is known.
    after: Option<Verdict>,
    /// A move and its winning alternative. The move gets a search of its own before it is reported, as it may win too.
    suspected_miss: Option<(Move, Analysis)>,
    findings: Vec<Finding>,
}

impl Review {
    /// Starts a review of all moves of `game`.
    pub fn new(game: Game) -> Self {
        Self::of(game.into())
    }

    /// Starts a review under any ruleset. It leaves out the starting moves, which nobody made, and the stones of an
    /// opening rule, which are not meant to be strong.
    pub fn of(position: Position) -> Self {
        let last_mover = position.moves().last().map(|mark| mark.seat);
        let after = position.outcome().map(|outcome| match outcome {
            Outcome::Won(winner, _) if Some(winner) == last_mover => Verdict::Win(1),
            Outcome::Won(..) => Verdict::Loss(1),
            _ => Verdict::Draw,
        });
        let opening_stones = match position.chosen().last() {
            _ if !position.are_sides_settled() => position.moves().len(),
            last_choice => last_choice.map_or(0, |chosen| chosen.moves),
        };
        let first_reviewed = opening_stones.max(position.ruleset().start().len());
        Self { position, first_reviewed, after, suspected_miss: None, findings: Vec::new() }
    }

    /// A lower bound on the remaining calls of [`Self::step`]. The review is complete when it is 0.
    pub fn steps_left(&self) -> usize {
        let moves = self.position.moves().len().saturating_sub(self.first_reviewed);
        moves
            + usize::from(moves > 0 && self.after.is_none() && self.position.ruleset().rules().players() == 2)
            + usize::from(self.suspected_miss.is_some())
    }

    /// Advances the review by at most one search, which usually settles one move.
    pub fn step(&mut self, engine: &mut Engine, budget: Budget<'_>) {
        if self.steps_left() == 0 {
            return;
        }
        if self.position.ruleset().rules().players() > 2 {
            // With three or more players, a missed immediate win is the only error that can be proved.
            self.position.undo().map(|played| self.record_missed_immediate_win(played, None));
            return;
        }
        let Some(after) = self.after else {
            self.after =
                engine.analyse_position(&self.position, budget).and_then(|it| it.verdict).map(Verdict::one_ply_earlier);
            return;
        };
        if let Some((played, other)) = self.suspected_miss.take() {
            let own = engine
                .searcher
                .best_line(&self.position, Request::new(SearchGoal::Only(played.at()), 0, budget))
                .verdict;
            return self.compare_with_alternative(
                own.filter(|it| !matches!(it, Verdict::Estimate(_))).unwrap_or(after),
                other,
            );
        }
        let Some(played) = self.position.undo() else { return };
        if self.record_missed_immediate_win(played, Some(after)) {
            self.after = Some(Verdict::Win(1).one_ply_earlier());
            return;
        }
        // No search is needed for a move that is proved to win, or that had no alternative.
        if matches!(after, Verdict::Win(_)) || self.position.legal_actions().len() == 1 {
            self.after = Some(after.one_ply_earlier());
            return;
        }
        let other =
            engine.searcher.best_line(&self.position, Request::new(SearchGoal::Alternative(played.at()), 0, budget));
        if matches!((other.verdict, after), (Some(Verdict::Win(_)), Verdict::Estimate(_))) {
            self.suspected_miss = Some((played, other));
        } else {
            self.compare_with_alternative(after, other);
        }
    }

    /// Compares the evaluation of the played move with the best alternative, and records a finding if it is worse.
    fn compare_with_alternative(&mut self, after: Verdict, other: Analysis) {
        let before = better_of(after, other.verdict.unwrap_or(after));
        self.findings.extend(fault(before, after).map(|fault| {
            let length = if matches!(before, Verdict::Estimate(_)) { MAX_ESTIMATED_LINE } else { usize::MAX };
            let better = moves_of(&self.position, other.line.into_iter().take(length));
            Finding { index: self.position.moves().len(), fault, before, after: Some(after), better }
        }));
        self.after = Some(before.one_ply_earlier());
    }

    /// The findings so far, in the order of play.
    pub fn findings(mut self) -> Vec<Finding> {
        self.findings.reverse();
        self.findings
    }

    /// Records a finding if `played` missed an immediate win, even if it still wins later. Returns whether it did.
    fn record_missed_immediate_win(&mut self, played: Move, after: Option<Verdict>) -> bool {
        let wins = if is_line_game(&self.position) {
            heuristic::winning_cells(&self.position, played.seat)
        } else {
            // Undoing the move of a seat that has since retired gives the turn to another.
            let is_own_turn = self.position.turn() == Some(played.seat);
            winning_actions(&self.position).filter_map(cell_of).filter(|_| is_own_turn).collect()
        };
        let Some(&Coord { row, col }) = wins.first().filter(|_| !wins.contains(&played.at())) else { return false };
        let (index, better) = (self.position.moves().len(), vec![Move { row, col, ..played }]);
        self.findings.push(Finding { index, fault: Fault::MissedWin, before: Verdict::Win(1), after, better });
        true
    }
}

/// The evaluation of a position in which the player can choose between two moves with these evaluations.
fn better_of(played: Verdict, other: Verdict) -> Verdict {
    use Verdict::{Draw, Estimate, Loss};
    match (played, other) {
        (Loss(a), Loss(b)) => Loss(a.max(b)),
        // The draw is proved, but the other move might be better, so the result is only an estimate.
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

/// Turns a variation into moves with their seats, by playing it from `position`.
fn moves_of(position: &Position, cells: impl Iterator<Item = Coord>) -> Vec<Move> {
    let mut position = position.clone();
    let play = |at: Coord| {
        let legal = position.check(position.turn()?, at.row.into(), at.col.into()).ok()?;
        position.play(legal);
        Some(legal.mark())
    };
    cells.map_while(play).collect()
}
