//! A match's result, and the Elo difference that it implies.

use std::fmt;

use serde_json::{Value, json};

/// The half-width of a 95% confidence interval, in standard errors.
const Z_95: f64 = 1.96;

/// Contestant A's points in each game, in order of play. Each consecutive pair of games shares an opening.
#[derive(Default)]
pub struct Score(Vec<f64>);

impl Score {
    pub(crate) fn add(&mut self, points: f64) {
        self.0.push(points);
    }

    /// Formats A's wins, draws and losses, as in `+12 =3 -5`.
    pub fn tally(&self) -> String {
        format!("+{} ={} -{}", self.count(1.0), self.count(0.5), self.count(0.0))
    }

    /// Returns the result as JSON. An infinite Elo difference, as after a clean sweep, is `null`.
    pub fn json(&self) -> Value {
        json!({
            "wins": self.count(1.0), "draws": self.count(0.5), "losses": self.count(0.0), "score": self.mean(),
            "elo": elo(self.mean()).round(), "elo_95": self.confidence_interval().map(|mean| elo(mean).round()),
        })
    }

    fn count(&self, points: f64) -> usize {
        self.0.iter().filter(|&&it| it == points).count()
    }

    /// A's average points per game, from 0 to 1.
    fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    /// Returns the 95% confidence interval of [`Self::mean`].
    ///
    /// The two games of an opening are not independent, so each pair counts as one sample. Two pseudo-samples, one won
    /// and one lost, keep a short or one-sided match from looking certain.
    fn confidence_interval(&self) -> [f64; 2] {
        let pairs: Vec<f64> = self.0.chunks(2).map(|pair| pair.iter().sum::<f64>() / 2.0).chain([0.0, 1.0]).collect();
        let (count, pair_mean) = (pairs.len() as f64, pairs.iter().sum::<f64>() / pairs.len() as f64);
        let standard_error =
            (pairs.iter().map(|pair| (pair - pair_mean).powi(2)).sum::<f64>() / (count - 1.0) / count).sqrt();
        [
            (pair_mean - Z_95 * standard_error).clamp(0.0, self.mean()),
            (pair_mean + Z_95 * standard_error).clamp(self.mean(), 1.0),
        ]
    }
}

/// Converts an average score to an Elo difference.
fn elo(mean: f64) -> f64 {
    400.0 * (mean / (1.0 - mean)).log10()
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mean, [low, high]) = (self.mean(), self.confidence_interval().map(elo));
        write!(f, "{}, score {mean:.2}, Elo {:+.0} (95%: {low:+.0} to {high:+.0})", self.tally(), elo(mean))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_points_in_four_are_191_elo_and_more_games_narrow_the_interval() {
        let score = |repeats| Score([1.0, 1.0, 1.0, 0.0].repeat(repeats)).to_string();
        assert_eq!(score(25), "+75 =0 -25, score 0.75, Elo +191 (95%: +120 to +256)");
        assert_eq!(score(250), "+750 =0 -250, score 0.75, Elo +191 (95%: +170 to +211)");
    }

    #[test]
    fn a_clean_sweep_still_has_a_lower_bound() {
        let json = Score(vec![1.0; 20]).json();
        assert!(json["elo"].is_null() && json["elo_95"][0].as_f64().is_some_and(|low| (100.0..300.0).contains(&low)));
    }
}
