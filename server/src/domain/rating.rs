//! Player ratings by the Glicko-2 system, with each game as a rating period of its own.
//!
//! To stop two players from farming rating points off each other, a game counts for less the more rated games the same
//! pair has played lately. That number is called `repeats`.

use std::time::Duration;

use oxo_protocol::Rating;
use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2_rating_period};

use crate::domain::room::Score;

/// A rating whose deviation is above this is too uncertain to trust, and is shown as provisional.
const PROVISIONAL_DEVIATION: f64 = 110.0;
/// The least deviation with which a new version of a bot starts on a ladder.
const NEW_VERSION_DEVIATION: f64 = 200.0;
/// A rating's deviation grows once for each period of this length in which the player does not play.
const IDLE_PERIOD: Duration = Duration::from_secs(5 * 24 * 60 * 60);
/// The weight of a game relative to the previous one between the same two players. The weights are a geometric series,
/// so any number of games in a row counts for less than 1 / (1 − this) games. Every game is a repeat, whoever wins it,
/// because a loss or a draw can be arranged too.
const REPEAT_WEIGHT: f64 = 0.8;
/// The time after which a pair's count of repeats has decayed to half.
const REPEAT_HALF_LIFE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// A pair's count of repeats after they have not played each other for `idle`.
pub(crate) fn decayed_repeats(repeats: f64, idle: Duration) -> f64 {
    repeats * 0.5_f64.powf(idle.div_duration_f64(REPEAT_HALF_LIFE))
}

/// A player's full Glicko-2 state: rating, deviation and volatility. Clients see the rounded [`Rating`].
#[derive(Clone, Copy, PartialEq, Default, Debug, Serialize, Deserialize)]
#[serde(from = "[f64; 3]", into = "[f64; 3]")]
pub(crate) struct Strength(pub Glicko2Rating);

impl From<[f64; 3]> for Strength {
    fn from([rating, deviation, volatility]: [f64; 3]) -> Self {
        Self(Glicko2Rating { rating, deviation, volatility })
    }
}

impl From<Strength> for [f64; 3] {
    fn from(Strength(Glicko2Rating { rating, deviation, volatility }): Strength) -> Self {
        [rating, deviation, volatility]
    }
}

impl Strength {
    /// The strength of a bot whose program has changed. It is less certain, and so moves faster.
    pub(crate) fn after_new_version(self) -> Self {
        Self(Glicko2Rating { deviation: self.0.deviation.max(NEW_VERSION_DEVIATION), ..self.0 })
    }

    pub(crate) fn after_idling(self, idle: Duration) -> Self {
        let periods = idle.as_secs() / IDLE_PERIOD.as_secs();
        Self((0..periods).fold(self.0, |rating, _| decay_deviation(&rating)))
    }

    /// The strength after one game, given each opponent's strength and this player's score against them. `repeats` is
    /// the highest count of repeats of any pair in the game.
    pub(crate) fn after_game(self, pairwise_scores: impl IntoIterator<Item = (Self, Score)>, repeats: f64) -> Self {
        let outcome = |score| match score {
            Score::Win => Outcomes::WIN,
            Score::Draw => Outcomes::DRAW,
            Score::Loss => Outcomes::LOSS,
        };
        let results: Vec<_> =
            pairwise_scores.into_iter().map(|(opponent, score)| (opponent.0, outcome(score))).collect();
        let (old, new) = (self.0, glicko2_rating_period(&self.0, &results, &Glicko2Config::new()));
        let interpolate = |old: f64, new: f64| old + (new - old) * REPEAT_WEIGHT.powf(repeats);
        Self(Glicko2Rating {
            rating: interpolate(old.rating, new.rating),
            deviation: interpolate(old.deviation, new.deviation),
            volatility: interpolate(old.volatility, new.volatility),
        })
    }

    pub(crate) fn to_wire(self) -> Rating {
        let Glicko2Rating { rating, deviation, .. } = self.0;
        Rating::new(rating.round() as i32, deviation.round() as u32, deviation > PROVISIONAL_DEVIATION)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(rating: f64, deviation: f64) -> Strength {
        Strength(Glicko2Rating { rating, deviation, volatility: 0.06 })
    }

    /// The figures are from Glickman's "Example of the Glicko-2 system". The paper rounds intermediate values, which
    /// moves its rating by 0.01.
    #[test]
    fn ratings_match_the_papers_worked_example() {
        let pairwise_scores =
            [(at(1400.0, 30.0), Score::Win), (at(1550.0, 100.0), Score::Loss), (at(1700.0, 300.0), Score::Loss)];
        let Glicko2Rating { rating, deviation, volatility } = at(1500.0, 200.0).after_game(pairwise_scores, 0.0).0;
        assert!((rating - 1464.06).abs() < 0.01, "{rating}");
        assert!((deviation - 151.52).abs() < 0.005, "{deviation}");
        assert!((volatility - 0.05999).abs() < 0.00001, "{volatility}");
    }

    #[test]
    fn beating_one_opponent_again_and_again_earns_less_and_less_and_stays_provisional() {
        let (mut winner, mut loser, mut gains) = (Strength::default(), Strength::default(), Vec::new());
        for repeats in (0..100).map(f64::from) {
            let before = winner;
            (winner, loser) =
                (winner.after_game([(loser, Score::Win)], repeats), loser.after_game([(winner, Score::Loss)], repeats));
            gains.push(winner.0.rating - before.0.rating);
        }
        assert!(gains.is_sorted_by(|earlier, later| earlier > later), "{gains:?}");
        assert!(gains[10..].iter().sum::<f64>() < 15.0);
        assert!(winner.to_wire().provisional);
    }

    #[test]
    fn arranged_draws_settle_no_rating_and_a_break_makes_a_pair_count_again() {
        let drawn =
            (0..100).fold(Strength::default(), |it, repeats| it.after_game([(it, Score::Draw)], repeats.into()));
        assert!(drawn.to_wire().provisional);
        assert_eq!(decayed_repeats(8.0, 2 * REPEAT_HALF_LIFE), 2.0);
    }

    #[test]
    fn a_rating_that_is_not_used_grows_uncertain_and_keeps_its_value() {
        let after = |days: u64| at(1800.0, 60.0).after_idling(Duration::from_secs(days * 86_400)).to_wire();
        assert_eq!(after(4), Rating::new(1800, 60, false));
        assert_eq!(after(500), Rating::new(1800, 120, true));
    }
}
