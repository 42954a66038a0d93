//! What a review reports about a move, and which move it names as the turning point.

use oxo_rules::{Move, Seat};

use super::threat::Threat;
use crate::verdict::Verdict;

/// A move is a mistake if it lowers the expected score by at least this many percentage points.
const MISTAKE_THRESHOLD: u8 = 30;
/// A move that keeps this expected score, in percent, is probably a slower win and is not reported as a missed one.
const AS_GOOD_AS_WON: u8 = 90;
/// With at most this expected score a game is as good as lost, and it teaches nothing that another move loses later.
pub(super) const AS_GOOD_AS_LOST: u8 = 10;
/// A player with at least this expected score is still in the game, which so has not turned yet.
const STILL_IN_THE_GAME: u8 = 35;
/// A smaller loss than this is within the error of an estimate, and is no turning point.
const SMALLEST_TURN: u8 = 3;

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
    /// The move left a threat standing that could be stopped, where the game was lost already or has three players.
    MissedBlock,
    /// The move lowered the expected score by less than a mistake does. It is reported only as the turning point.
    Inaccuracy,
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
    /// The threat that the move left standing, though it could have been stopped.
    pub threat: Option<Threat>,
    /// True for the one move, if there is one, at which the game turned against its loser.
    pub is_turning_point: bool,
}

impl Finding {
    fn seat(&self) -> Option<Seat> {
        self.better.first().map(|mark| mark.seat)
    }

    /// The percentage points that the move lost.
    fn cost(&self) -> u8 {
        self.before.percent().saturating_sub(self.after.map_or(0, Verdict::percent))
    }
}

pub(super) fn fault(before: Verdict, after: Verdict) -> Fault {
    match (before, after) {
        (Verdict::Win(_), _) if after.percent() < AS_GOOD_AS_WON => Fault::MissedWin,
        _ if before.percent() <= AS_GOOD_AS_LOST => Fault::Inaccuracy,
        (_, Verdict::Loss(_)) => Fault::LosingMove,
        _ if before.percent() >= after.percent() + MISTAKE_THRESHOLD => Fault::Mistake,
        _ => Fault::Inaccuracy,
    }
}

/// The index in `findings`, which are in the order of play, of the move at which the game turned against `losers`.
///
/// Of the moves since the loser was last in the game, it is the one that cost the most. In a game that was lost from the
/// start, it is the first block that was missed. With three or more players, it is the losers' last error.
pub(super) fn turning_point(findings: &[Finding], losers: &[Seat]) -> Option<usize> {
    let own = findings.iter().enumerate().filter(|(_, it)| it.seat().is_some_and(|seat| losers.contains(&seat)));
    if losers.len() > 1 {
        return own.map(|(index, _)| index).next_back();
    }
    let since = own.clone().rfind(|(_, it)| it.before.percent() >= STILL_IN_THE_GAME).map_or(0, |(index, _)| index);
    let mattered = |it: &Finding| it.before.percent() > AS_GOOD_AS_LOST && it.cost() >= SMALLEST_TURN;
    let costliest =
        own.clone().filter(|&(index, it)| index >= since && mattered(it)).rev().max_by_key(|(_, it)| it.cost());
    costliest.or_else(|| own.clone().find(|(_, it)| it.threat.is_some())).map(|(index, _)| index)
}
