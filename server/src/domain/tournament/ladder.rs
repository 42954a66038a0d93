//! A ladder's records of its entrants: their ratings over time, their results and their versions.
//!
//! A ladder runs for months, so nothing in it grows with its rounds. A new round drops the pairings of the last, whose
//! results are already in the records here, and a rating's history is thinned out.

use std::collections::BTreeMap;

use oxo_protocol::limits::{LADDER_POINTS, LADDER_VERSIONS};
use oxo_protocol::{BotVersion, LadderRating, PlayerId, VersionLabel};
use serde::{Deserialize, Serialize};

use super::results::Results;
use crate::domain::rating::Strength;
use crate::domain::room::{Ending, Score};

/// How many of a history's latest points are never thinned out.
const RECENT_POINTS: usize = 20;

/// A ladder's state beyond that of any tournament. It is stored in a checkpoint, so its serde names are fixed.
#[derive(Clone, PartialEq, Default, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ladder {
    /// The number of rounds that have begun.
    pub round: u32,
    /// When the latest one began, as Unix time.
    pub round_began_ms: Option<i64>,
    records: BTreeMap<PlayerId, Record>,
}

/// How one entrant has done in all rounds so far.
#[derive(Clone, PartialEq, Default, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Record {
    pub strength: Strength,
    pub results: Results,
    /// The rating after some of the rounds, each with the time at which its round began.
    history: Vec<[i64; 2]>,
    versions: Vec<Version>,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Version {
    number: u32,
    label: VersionLabel,
    at_ms: i64,
}

impl Ladder {
    pub(super) fn record(&self, player: PlayerId) -> &Record {
        static NEW: std::sync::LazyLock<Record> = std::sync::LazyLock::new(Record::default);
        self.records.get(&player).unwrap_or(&NEW)
    }

    /// Starts a round, and forgets every entrant who no longer `stays`.
    pub(super) fn begin_round(&mut self, at_ms: i64, stays: impl Fn(PlayerId) -> bool) {
        (self.round, self.round_began_ms) = (self.round + 1, Some(at_ms));
        self.records.retain(|&player, _| stays(player));
    }

    /// Adds a game with these two scores. One that never began, or that somebody did not come to, changes no rating.
    pub(super) fn add_game(&mut self, scores: [(PlayerId, Score); 2], why: Ending, has_begun: bool) {
        let before = scores.map(|(player, _)| self.record(player).strength);
        for ((player, score), opponent) in scores.into_iter().zip([before[1], before[0]]) {
            let record = self.records.entry(player).or_default();
            record.results.add(score, why);
            if has_begun && !matches!(why, Ending::NoShow | Ending::Removed) {
                record.strength = record.strength.after_game([(opponent, score)], 0.0);
                record.add_point(self.round_began_ms.unwrap_or_default());
            }
        }
    }

    pub(super) fn add_version(&mut self, player: PlayerId, label: VersionLabel, at_ms: i64) {
        let Record { strength, versions, .. } = self.records.entry(player).or_default();
        *strength = strength.after_new_version();
        versions.push(Version { number: versions.last().map_or(1, |last| last.number + 1), label, at_ms });
        versions.drain(..versions.len().saturating_sub(LADDER_VERSIONS));
    }
}

impl Record {
    pub(super) fn version(&self) -> Option<&VersionLabel> {
        self.versions.last().map(|version| &version.label)
    }

    pub(super) fn to_wire(&self) -> LadderRating {
        let versions = self.versions.iter().map(|it| BotVersion::new(it.number, it.label.clone(), it.at_ms));
        LadderRating::new(self.strength.to_wire(), self.history.clone(), versions.collect())
    }

    /// Notes the rating for the round that began at `at_ms`. If the history is full, the point goes whose neighbours are
    /// closest together, so that the rest stay evenly spread.
    fn add_point(&mut self, at_ms: i64) {
        let history = &mut self.history;
        history.pop_if(|[time, _]| *time == at_ms);
        history.push([at_ms, self.strength.to_wire().rating.into()]);
        if history.len() > LADDER_POINTS {
            let gap = |&index: &usize| history[index + 1][0] - history[index - 1][0];
            history.remove((1..LADDER_POINTS - RECENT_POINTS).min_by_key(gap).expect("the range is not empty"));
        }
    }
}
