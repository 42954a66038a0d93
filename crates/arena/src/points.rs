//! One side's points in the games of a match, with their average and its margin of error.

use serde_json::{Value, json};

/// The half-width of a 95% confidence interval, in standard errors.
const Z_95: f64 = 1.96;

/// The points in each game, in order of play. Each consecutive pair of games shares an opening.
#[derive(Default)]
pub(crate) struct Points(pub Vec<f64>);

impl Points {
    /// Formats the wins, draws and losses, as in `+12 =3 -5`.
    pub(crate) fn tally(&self) -> String {
        format!("+{} ={} -{}", self.count(1.0), self.count(0.5), self.count(0.0))
    }

    /// The wins, draws, losses and average as a JSON object.
    pub(crate) fn json(&self) -> Value {
        json!({"wins": self.count(1.0), "draws": self.count(0.5), "losses": self.count(0.0), "score": self.mean()})
    }

    fn count(&self, points: f64) -> usize {
        self.0.iter().filter(|&&it| it == points).count()
    }

    /// The average points per game, from 0 to 1.
    pub(crate) fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    /// Returns the 95% confidence interval of [`Self::mean`].
    ///
    /// The two games of an opening are not independent, so each pair counts as one sample. Two pseudo-samples, one won
    /// and one lost, keep a short or one-sided match from looking certain.
    pub(crate) fn confidence_interval(&self) -> [f64; 2] {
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
