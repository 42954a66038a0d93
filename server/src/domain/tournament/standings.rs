//! Computes the standings: points, tie-breaks and ranks.

use std::cmp::Reverse;

use oxo_protocol::Points;

use super::event::PairingSystem;
use super::ladder::Ladder;
use super::results::Results;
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
    pub results: Results,
}

impl Tournament {
    /// The standings, best first. Entrants who share a rank stay in seeding order.
    pub(super) fn standings(&self) -> Vec<StandingsRow> {
        if let Some(ladder) = &self.ladder {
            return self.ladder_standings(ladder);
        }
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
                row.results.add(score, why);
                row.points += points(score).quarters;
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
        ranked(rows, |row| (row.points, is_swiss.then_some(row.buchholz), row.sonneborn_berger, row.results.tally.wins))
    }

    /// A ladder is ranked by rating. Those who have left or have not played yet come last.
    fn ladder_standings(&self, ladder: &Ladder) -> Vec<StandingsRow> {
        let record = |entrant: usize| ladder.record(self.entrants[entrant].player);
        let row = |entrant| {
            let results @ Results { tally, .. } = record(entrant).results;
            let points = tally.wins as u32 * Points::WIN.quarters + tally.draws as u32 * Points::DRAW.quarters;
            StandingsRow { entrant, points, results, ..StandingsRow::default() }
        };
        ranked((0..self.entrants.len()).map(row).collect(), |row| {
            let is_ranked = !self.entrants[row.entrant].is_out && row.results.tally.games() > 0;
            (is_ranked, record(row.entrant).strength.to_wire().rating)
        })
    }

    fn pairing_sides(&self) -> impl Iterator<Item = (&Pairing, usize)> {
        self.pairings.iter().flat_map(|pairing| [(pairing, 0), (pairing, 1)])
    }
}

/// Sorts the rows with the greatest key first, and gives the same rank to those whose keys are equal.
fn ranked<Key: Ord>(mut rows: Vec<StandingsRow>, key: impl Fn(&StandingsRow) -> Key) -> Vec<StandingsRow> {
    rows.sort_by_key(|row| Reverse(key(row)));
    let rank = |row: &StandingsRow| 1 + rows.partition_point(|other| key(other) > key(row));
    rows.iter().map(|row| StandingsRow { rank: rank(row), ..*row }).collect()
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
