//! The sequential probability ratio test (SPRT), which stops a match as soon as its result is clear.
//!
//! It decides between two hypotheses about A's lead in Elo. Each pair of games is one sample, because the two games of
//! an opening are not independent. The likelihoods use the normal approximation.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::score::Score;

/// The chance of accepting either hypothesis when the other is true.
const ERROR_RATE: f64 = 0.05;

/// The hypotheses H0 and H1: A's lead in Elo if a change is useless, and if it is worth having.
#[derive(Clone, Copy, Debug)]
pub struct Sprt([f64; 2]);

/// How a test stands.
pub struct SprtResult {
    test: Sprt,
    /// The log-likelihood ratio of H1 to H0.
    llr: f64,
}

impl FromStr for Sprt {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
        let bounds = text.split_once(',').and_then(|(low, high)| elo(low).zip(elo(high)));
        let (low, high) = bounds.context("give two Elo differences from -1000 to 1000, as in 0,20")?;
        ensure!(low < high, "the first Elo difference must be below the second");
        Ok(Self([low, high]))
    }
}

impl Sprt {
    /// Judges the pairs of games so far.
    pub fn judge(self, score: &Score) -> SprtResult {
        let [low, high] = self.0.map(|elo| 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)));
        let (mean, standard_error) = score.0.estimate();
        SprtResult { test: self, llr: (high - low) * (mean - (low + high) / 2.0) / standard_error.powi(2) }
    }
}

impl SprtResult {
    fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// Whether H1 is accepted, or `None` if more games are needed.
    pub fn has_passed(&self) -> Option<bool> {
        (self.llr.abs() >= Self::bound()).then_some(self.llr > 0.0)
    }

    /// The log-likelihood ratio beside its bounds, for a progress bar.
    pub fn brief(&self) -> String {
        format!("LLR {:+.2} of ±{:.2}", self.llr, Self::bound())
    }

    /// Returns the result as JSON.
    pub fn json(&self) -> Value {
        json!({"elo": self.test.0, "llr": (self.llr * 100.0).round() / 100.0, "passed": self.has_passed()})
    }
}

impl fmt::Display for SprtResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.test.0;
        match self.has_passed() {
            Some(true) => write!(f, "passed, as {high:+} Elo fits better than {low:+}"),
            Some(false) => write!(f, "failed, as {low:+} Elo fits better than {high:+}"),
            None => write!(f, "undecided between {low:+} and {high:+} Elo"),
        }?;
        write!(f, " ({})", self.brief())
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// How many of 1,000 simulated tests of `0,50` pass, if A wins each game with this chance.
    fn passes(chance: f64) -> usize {
        let (test, rng) = ("0, 50".parse::<Sprt>().unwrap(), &mut Xoshiro256PlusPlus::seed_from_u64(1));
        let mut run = || {
            let mut score = Score::default();
            loop {
                score.0.add_pair([(); 2].map(|()| f64::from(rng.random_bool(chance))));
                if let Some(has_passed) = test.judge(&score).has_passed() {
                    return has_passed;
                }
            }
        };
        (0..1000).filter(|_| run()).count()
    }

    #[test]
    fn each_hypothesis_is_wrongly_accepted_about_one_time_in_twenty() {
        let (false_passes, false_failures) = (passes(0.5), 1000 - passes(0.5715));
        assert!(
            (20..=70).contains(&false_passes) && (20..=70).contains(&false_failures),
            "{false_passes}, {false_failures}"
        );
    }

    #[test]
    fn faulty_hypotheses_are_refused() {
        assert!(["20", "20,0", "5,5", "a,b", "0,inf", "nan,1"].iter().all(|text| text.parse::<Sprt>().is_err()));
    }
}
