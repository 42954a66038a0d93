//! Computes the standings: points, tie-breaks and ranks.

use std::cmp::Reverse;

use oxo_protocol::{Points, Tally};

use super::event::PairingSystem;
use super::{GameOutcome, Pairing, Tournament};
use crate::domain::room::{Ending, Score};

/// One entrant's row in the standings. Points and tie-breaks are counted in quarter points.
#[derive(Clone, Copy, PartialEq, Default, Debug)]
pub(super) struct StandingsRow {
    /// An index into the tournament's entrants.
    pub entrant: usize,
    pub rank: usize,
    pub points: u32,
    /// The Buchholz tie-break: the sum of the opponents' points.
    pub buchholz: u32,
    /// The Sonneborn–Berger tie-break: the sum of the opponents' points, each weighted by the score against them.
    pub sonneborn_berger: u32,
    pub tally: Tally,
    pub forfeits: u32,
}

impl Tournament {
    /// The standings, best first. Entrants who share a rank stay in seeding order.
    pub(super) fn standings(&self) -> Vec<StandingsRow> {
        let is_swiss = self.settings.system != PairingSystem::RoundRobin;
        let mut rows: Vec<_> =
            (0..self.entrants.len()).map(|entrant| StandingsRow { entrant, ..StandingsRow::default() }).collect();
        // A bye scores as two wins in a Swiss tournament. In a round robin everyone gets one, so it scores nothing.
        let scoring_byes = self.byes.iter().flatten().filter(|_| is_swiss);
        for &entrant in scoring_byes.clone() {
            rows[entrant].points += 2 * Points::WIN.quarters;
        }
        for (pairing, side) in self.pairing_sides() {
            let row = &mut rows[pairing.sides[side]];
            for (score, why) in pairing.scores(side) {
                score.add_to(&mut row.tally);
                row.points += points(score).quarters;
                row.forfeits += u32::from(score == Score::Loss && why.is_forfeit());
            }
        }
        for (pairing, side) in self.pairing_sides().filter(|&(pairing, side)| pairing.scores(side).next().is_some()) {
            let theirs = rows[pairing.sides[1 - side]].points;
            let scored: u32 = pairing.scores(side).map(|(score, _)| points(score).quarters).sum();
            rows[pairing.sides[side]].buchholz += theirs;
            rows[pairing.sides[side]].sonneborn_berger += scored * theirs / Points::WIN.quarters;
        }
        // As in chess, a bye counts as a win against an opponent who ends with the entrant's own points.
        for &entrant in scoring_byes.filter(|_| self.byes_break_ties) {
            rows[entrant].buchholz += rows[entrant].points;
            rows[entrant].sonneborn_berger += 2 * rows[entrant].points;
        }
        let sort_key =
            |row: &StandingsRow| (row.points, is_swiss.then_some(row.buchholz), row.sonneborn_berger, row.tally.wins);
        rows.sort_by_key(|row| Reverse(sort_key(row)));
        let rank = |row: &StandingsRow| 1 + rows.partition_point(|other| sort_key(other) > sort_key(row));
        rows.iter().map(|row| StandingsRow { rank: rank(row), ..*row }).collect()
    }

    fn pairing_sides(&self) -> impl Iterator<Item = (&Pairing, usize)> {
        self.pairings.iter().flat_map(|pairing| [(pairing, 0), (pairing, 1)])
    }
}

impl Pairing {
    /// The score of `side` in one of the two games. It is `None` if the game has no outcome, or was cancelled.
    pub(super) fn score(&self, game: usize, side: usize) -> Option<Score> {
        let GameOutcome { winner, why } = self.games[game].outcome.filter(|outcome| !outcome.why.is_void())?;
        Some(match winner {
            Some(winner) if winner == side => Score::Win,
            None if !why.is_forfeit() => Score::Draw,
            _ => Score::Loss,
        })
    }

    fn scores(&self, side: usize) -> impl Iterator<Item = (Score, Ending)> {
        (0..2).filter_map(move |game| Some((self.score(game, side)?, self.games[game].outcome?.why)))
    }
}

pub(super) fn points(score: Score) -> Points {
    match score {
        Score::Win => Points::WIN,
        Score::Draw => Points::DRAW,
        Score::Loss => Points::default(),
    }
}
