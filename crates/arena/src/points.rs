//! One side's points in the games of a match, with their average and its margin of error.

use serde_json::{Value, json};

/// The half-width of a 95% confidence interval, in standard errors.
const Z_95: f64 = 1.96;

/// How often each result occurred. A game is worth 1, 0.5 or 0 points, and each pair of games shares an opening.
#[derive(Default)]
pub(crate) struct Points {
    /// The games with 0, 0.5 and 1 point.
    games: [u32; 3],
    /// The pairs with 0, 0.5, 1, 1.5 and 2 points.
    pairs: [u32; 5],
}

impl Points {
    pub(crate) fn add_pair(&mut self, points: [f64; 2]) {
        let [first, second] = points.map(|points| (2.0 * points) as usize);
        self.games[first] += 1;
        self.games[second] += 1;
        self.pairs[first + second] += 1;
    }

    pub(crate) fn games(&self) -> u32 {
        self.games.iter().sum()
    }

    pub(crate) fn wins_draws_losses(&self) -> [u32; 3] {
        let [losses, draws, wins] = self.games;
        [wins, draws, losses]
    }

    /// Formats the wins, draws and losses, as in `+12 =3 -5`.
    pub(crate) fn tally(&self) -> String {
        let [losses, draws, wins] = self.games;
        format!("+{wins} ={draws} -{losses}")
    }

    /// The wins, draws, losses and average as a JSON object.
    pub(crate) fn json(&self) -> Value {
        let [losses, draws, wins] = self.games;
        json!({"wins": wins, "draws": draws, "losses": losses, "score": self.mean()})
    }

    /// The average points per game, from 0 to 1.
    pub(crate) fn mean(&self) -> f64 {
        (f64::from(self.games[2]) + f64::from(self.games[1]) / 2.0) / f64::from(self.games())
    }

    /// The estimate of the true average, and its standard error.
    ///
    /// The two games of an opening are not independent, so each pair counts as one sample. Two pseudo-samples, one won
    /// and one lost, keep a short or one-sided match from looking certain.
    pub(crate) fn estimate(&self) -> (f64, f64) {
        let samples = (0..).map(|halves| f64::from(halves) / 4.0).zip(self.pairs).chain([(0.0, 1), (1.0, 1)]);
        let total =
            |of: &dyn Fn(f64) -> f64| samples.clone().map(|(points, times)| of(points) * f64::from(times)).sum::<f64>();
        let count = total(&|_| 1.0);
        let mean = total(&|points| points) / count;
        (mean, (total(&|points| (points - mean).powi(2)) / (count - 1.0) / count).sqrt())
    }

    /// Returns the 95% confidence interval of [`Self::mean`]. There must have been a game.
    pub(crate) fn confidence_interval(&self) -> [f64; 2] {
        let (estimate, standard_error) = self.estimate();
        [
            (estimate - Z_95 * standard_error).clamp(0.0, self.mean()),
            (estimate + Z_95 * standard_error).clamp(self.mean(), 1.0),
        ]
    }
}
