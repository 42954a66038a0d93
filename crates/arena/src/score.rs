//! A match's result, and the Elo difference that it implies.

use std::cmp::Ordering;
use std::fmt;

use serde_json::{Value, json};

use crate::points::Points;

/// The results of contestant A.
#[derive(Default)]
pub struct Score(pub(crate) Points);

impl Score {
    /// The number of games so far.
    pub fn games(&self) -> u32 {
        self.0.games()
    }

    /// Formats A's wins, draws and losses, as in `+12 =3 -5`.
    pub fn tally(&self) -> String {
        self.0.tally()
    }

    /// Says in plain words who won, how often, and how sure that is. `names` are those of A and B.
    pub fn verdict(&self, [a, b]: [&str; 2]) -> String {
        let ([wins, draws, losses], [low, high]) = (self.0.wins_draws_losses(), self.0.confidence_interval());
        let percent = |score: f64| (100.0 * score).round();
        let winner = match wins.cmp(&losses) {
            Ordering::Equal => "Nobody won the match".into(),
            lead => {
                let doubt = if (low..=high).contains(&0.5) { ", but that may be luck" } else { "" };
                format!("{} won the match{doubt}", if lead == Ordering::Greater { a } else { b })
            }
        };
        let (mean, low, high) = (percent(self.0.mean()), percent(low), percent(high));
        format!(
            "{a} won {wins}, drew {draws} and lost {losses}: {mean}% of the points (margin of error: {low}% to {high}%).\n{winner}."
        )
    }

    /// Returns the result as JSON. An infinite Elo difference, as after a clean sweep, is `null`.
    pub fn json(&self) -> Value {
        let mut json = self.0.json();
        json["elo"] = json!(elo(self.0.mean()).round());
        json["elo_95"] = json!(self.0.confidence_interval().map(|mean| elo(mean).round()));
        json
    }
}

/// Converts an average score to an Elo difference.
fn elo(mean: f64) -> f64 {
    400.0 * (mean / (1.0 - mean)).log10()
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mean, [low, high]) = (self.0.mean(), self.0.confidence_interval().map(elo));
        write!(f, "{}, score {mean:.2}, Elo {:+.0} (95%: {low:+.0} to {high:+.0})", self.tally(), elo(mean))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(pairs: &[[f64; 2]]) -> Score {
        let mut score = Score::default();
        pairs.iter().for_each(|&pair| score.0.add_pair(pair));
        score
    }

    #[test]
    fn three_points_in_four_are_191_elo_and_more_games_narrow_the_interval() {
        let score = |repeats| score(&[[1.0, 1.0], [1.0, 0.0]].repeat(repeats)).to_string();
        assert_eq!(score(25), "+75 =0 -25, score 0.75, Elo +191 (95%: +120 to +256)");
        assert_eq!(score(250), "+750 =0 -250, score 0.75, Elo +191 (95%: +170 to +211)");
    }

    #[test]
    fn the_verdict_names_the_winner_and_says_when_it_may_be_luck() {
        let verdict = |repeats| score(&[[0.0, 0.5], [1.0, 0.0]].repeat(repeats)).verdict(["Ada", "Bo"]);
        assert!(verdict(2).ends_with("\nBo won the match, but that may be luck."));
        let expected =
            "Ada won 25, drew 25 and lost 50: 38% of the points (margin of error: 34% to 42%).\nBo won the match.";
        assert_eq!(verdict(25), expected);
    }

    #[test]
    fn a_clean_sweep_still_has_a_lower_bound() {
        let json = score(&[[1.0; 2]; 10]).json();
        assert!(json["elo"].is_null() && json["elo_95"][0].as_f64().is_some_and(|low| (100.0..300.0).contains(&low)));
    }
}
