//! The score of whoever starts, which shows how much a game favours the first player.

use std::collections::HashSet;
use std::fmt;

use oxo_rules::{Action, Position};
use serde_json::{Value, json};

use crate::points::Points;

/// The results of the seat that places the first mark, whichever contestant holds it. Under an opening rule that is the
/// starter, who need not end up as Black.
#[derive(Default)]
pub struct FirstPlayerScore {
    points: Points,
    /// The actions of each different game. Engines that repeat a game make a score look more certain than it is.
    games: HashSet<Vec<Action>>,
}

impl FirstPlayerScore {
    pub(crate) fn add_pair(&mut self, points: [f64; 2], ends: [&Position; 2]) {
        self.points.add_pair(points);
        self.games.extend(ends.map(|end| end.history().map(|(_, action)| action).collect()));
    }

    /// Returns the result as JSON.
    pub fn json(&self) -> Value {
        let mut json = self.points.json();
        json["score_95"] = json!(self.points.confidence_interval().map(|score| (score * 100.0).round() / 100.0));
        json["different_games"] = json!(self.games.len());
        json
    }
}

impl fmt::Display for FirstPlayerScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { points, games }, [low, high]) = (self, self.points.confidence_interval());
        let (mean, different, all) = (points.mean(), games.len(), points.games());
        write!(f, "{}, score {mean:.2} (95%: {low:.2} to {high:.2}); {different} of {all} games differ", points.tally())
    }
}
