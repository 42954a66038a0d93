//! A match's result, and the difference in strength that it suggests.

use std::fmt;

use serde_json::{Value, json};

/// Standard errors on each side of a 95% interval.
const Z_95: f64 = 1.96;

/// A's points in each game. Two in a row share an opening.
#[derive(Default)]
pub struct Score(Vec<f64>);

impl Score {
    pub(crate) fn add(&mut self, points: f64) {
        self.0.push(points);
    }

    /// "+12 =3 -5"
    pub fn tally(&self) -> String {
        format!("+{} ={} -{}", self.count(1.0), self.count(0.5), self.count(0.0))
    }

    /// An Elo figure that is infinite is `null`.
    pub fn json(&self) -> Value {
        json!({
            "wins": self.count(1.0), "draws": self.count(0.5), "losses": self.count(0.0), "score": self.mean(),
            "elo": elo(self.mean()).round(), "elo_95": self.confidence_interval().map(|mean| elo(mean).round()),
        })
    }

    fn count(&self, points: f64) -> usize {
        self.0.iter().filter(|&&it| it == points).count()
    }

    fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    /// The two games of an opening are not independent, so a pair is one sample. Two imagined pairs, one won and one
    /// lost, keep a short or one-sided match from looking certain.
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
