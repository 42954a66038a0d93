//! Game review: finds the blunders of a game by comparing each move with the best alternative.
//!
//! It works backwards from the last move, because a result that is proved for one position helps to evaluate the
//! positions before it.

mod finding;
mod threat;

use oxo_rules::{Coord, Game, Move, Outcome, Position, Seat};

pub use finding::{Fault, Finding};
pub use threat::Threat;

use crate::analysis::{Analysis, Request, SearchGoal, cell_of, seeded_rng};
use crate::budget::Budget;
use crate::engine::Engine;
use crate::line_game::is_line_game;
use crate::tree_search::winning_actions;
use crate::verdict::Verdict;
use crate::{heuristic, monte_carlo};
use finding::AS_GOOD_AS_LOST;

/// The maximum number of moves shown of a variation that is not proved.
const MAX_ESTIMATED_LINE: usize = 6;
/// The nodes of a repeatable review: for the whole game, and at most for one move.
const GAME_NODES: u64 = 3_000_000;
const MOVE_NODES: u64 = 120_000;
/// The memory of its engine. It has one of its own, because a search depends on the size of the transposition table.
const REPEATABLE_MEMORY: usize = 6 << 20;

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
    /// The moves that had a better alternative, latest first.
    findings: Vec<Finding>,
    chances: Vec<Vec<u8>>,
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
        let first_reviewed = opening_stones.max(position.unplayed_moves());
        let chances = vec![Vec::new(); position.moves().len() + 1];
        Self { position, first_reviewed, after, suspected_miss: None, findings: Vec::new(), chances }
    }

    /// A lower bound on the remaining calls of [`Self::step`]. The review is complete when it is 0.
    pub fn steps_left(&self) -> usize {
        let moves = self.position.moves().len().saturating_sub(self.first_reviewed);
        moves
            + usize::from(moves > 0 && self.after.is_none() && self.is_for_two())
            + usize::from(self.suspected_miss.is_some())
    }

    fn is_for_two(&self) -> bool {
        self.position.ruleset().rules().players() == 2
    }

    /// Like [`Self::step`], with a number of nodes that depends only on the game, so that the same game always gets the
    /// same review. `budget` is still polled, and cannot end the search. That takes about a tenth of a second at most.
    pub fn step_repeatably(&mut self, budget: Budget<'_>) {
        let moves = (self.chances.len() - self.first_reviewed) as u64;
        let poll = || {
            (budget.is_time_up)();
            false
        };
        let budget = Budget::until(&poll).within(Some(MOVE_NODES.min(GAME_NODES / moves)));
        self.step(&mut Engine::new(REPEATABLE_MEMORY), budget);
    }

    /// Advances the review by at most one search, which usually settles one move.
    pub fn step(&mut self, engine: &mut Engine, budget: Budget<'_>) {
        if self.steps_left() == 0 {
            return;
        }
        if !self.is_for_two() {
            return self.step_among_many(budget);
        }
        let Some(after) = self.after else {
            self.after =
                engine.analyse_position(&self.position, budget).and_then(|it| it.verdict).map(Verdict::one_ply_earlier);
            return;
        };
        if let Some((played, other)) = self.suspected_miss.take() {
            let only = Request::new(SearchGoal::Only(played.at()), 0, budget);
            let own = engine.searcher.best_line(&self.position, only).verdict;
            let after = own.filter(|it| !matches!(it, Verdict::Estimate(_))).unwrap_or(after);
            return self.compare_with_alternative(played, after, other);
        }
        let Some(played) = self.position.undo() else { return };
        if self.record_missed_immediate_win(played, Some(after)) {
            return self.settle(played, Verdict::Win(1), after);
        }
        // No search is needed for a move that is proved to win, or that had no alternative.
        if matches!(after, Verdict::Win(_)) || self.position.legal_actions().len() == 1 {
            return self.settle(played, after, after);
        }
        let other =
            engine.searcher.best_line(&self.position, Request::new(SearchGoal::Alternative(played.at()), 0, budget));
        if matches!((other.verdict, after), (Some(Verdict::Win(_)), Verdict::Estimate(_))) {
            self.suspected_miss = Some((played, other));
        } else {
            self.compare_with_alternative(played, after, other);
        }
    }

    /// With three or more players only a missed win or block can be proved, and the chances come from playouts.
    fn step_among_many(&mut self, budget: Budget<'_>) {
        let chances = |position: &Position| monte_carlo::chances(position, budget, &mut seeded_rng(position, 0));
        let count = self.position.moves().len();
        self.chances[count] = chances(&self.position);
        let Some(played) = self.position.undo() else { return };
        if count - 1 == self.first_reviewed {
            self.chances[count - 1] = chances(&self.position);
        }
        // Undoing the move of a seat that has since retired gives the turn to another.
        if !self.record_missed_immediate_win(played, None)
            && self.position.turn() == Some(played.seat)
            && let Some((threat, block)) = threat::missed_block(&self.position, played.at(), None)
        {
            let before = Verdict::Estimate(self.chances[count][played.seat.index()].clamp(1, 99));
            self.record(Fault::MissedBlock, before, None, &[block], Some(threat));
        }
    }

    /// Compares the evaluation of the played move with the best alternative, and records a finding if it is worse.
    fn compare_with_alternative(&mut self, played: Move, after: Verdict, other: Analysis) {
        let before = better_of(after, other.verdict.unwrap_or(after));
        let length = if matches!(before, Verdict::Estimate(_)) { MAX_ESTIMATED_LINE } else { usize::MAX };
        let (line, fault) = (&other.line[..length.min(other.line.len())], finding::fault(before, after));
        let missed = (after.percent() <= AS_GOOD_AS_LOST)
            .then(|| threat::missed_block(&self.position, played.at(), line.first().copied()))
            .flatten();
        match missed {
            Some((threat, block)) if fault == Fault::Inaccuracy => {
                self.record(Fault::MissedBlock, before, Some(after), &[block], Some(threat));
            }
            _ if before.percent() > after.percent() => {
                self.record(fault, before, Some(after), line, missed.map(|(threat, _)| threat));
            }
            _ => {}
        }
        self.settle(played, before, after);
    }

    /// Records the chances before and after a move, for the player who made it, and goes on to the move before.
    fn settle(&mut self, played: Move, before: Verdict, after: Verdict) {
        let by_seat = |it: Verdict| {
            let percents = vec![it.percent(), 100 - it.percent()];
            if played.seat == Seat::FIRST { percents } else { percents.into_iter().rev().collect() }
        };
        let index = self.position.moves().len();
        (self.chances[index], self.chances[index + 1]) = (by_seat(before), by_seat(after));
        self.after = Some(before.one_ply_earlier());
    }

    fn record(
        &mut self,
        fault: Fault,
        before: Verdict,
        after: Option<Verdict>,
        line: &[Coord],
        threat: Option<Threat>,
    ) {
        let (index, better) = (self.position.moves().len(), moves_of(&self.position, line.iter().copied()));
        self.findings.push(Finding { index, fault, before, after, better, threat, is_turning_point: false });
    }

    /// For the empty board and after each move, every seat's expected score in percent. An entry is empty until its
    /// position has been reviewed.
    pub fn chances(&self) -> &[Vec<u8>] {
        &self.chances
    }

    /// The findings so far, in the order of play.
    pub fn findings(mut self) -> Vec<Finding> {
        self.findings.reverse();
        let last = Seat::all().zip(self.chances.last().into_iter().flatten());
        let losers = Vec::from_iter(last.filter(|(_, percent)| **percent <= AS_GOOD_AS_LOST).map(|(seat, _)| seat));
        if let Some(index) = finding::turning_point(&self.findings, &losers) {
            self.findings[index].is_turning_point = true;
        }
        self.findings.retain(|it| it.fault != Fault::Inaccuracy || it.is_turning_point);
        self.findings
    }

    /// Records a finding if `played` missed an immediate win, even if it still wins later. Returns whether it did.
    fn record_missed_immediate_win(&mut self, played: Move, after: Option<Verdict>) -> bool {
        let wins = if is_line_game(&self.position) {
            heuristic::winning_cells(&self.position, played.seat)
        } else {
            let is_own_turn = self.position.turn() == Some(played.seat);
            winning_actions(&self.position).filter_map(cell_of).filter(|_| is_own_turn).collect()
        };
        let Some(&Coord { row, col }) = wins.first().filter(|_| !wins.contains(&played.at())) else { return false };
        let (index, better) = (self.position.moves().len(), vec![Move { row, col, ..played }]);
        let (fault, before) = (Fault::MissedWin, Verdict::Win(1));
        self.findings.push(Finding { index, fault, before, after, better, threat: None, is_turning_point: false });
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
