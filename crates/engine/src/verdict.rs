//! The search's scores, and their public form as a proved result or an estimate.

/// The scale of evaluations: a score of this many points means winning odds of e to 1.
pub(crate) const POINTS_PER_LOGIT: i32 = 200;
/// A score of `WIN - n` is a win in n plies from the root, and its negative is a loss in n plies.
pub(crate) const WIN: i32 = 30_000;
/// Scores beyond this are proved wins or losses. A static evaluation never reaches it.
pub(crate) const PROVED: i32 = WIN - 1000;

/// A few points to add to an evaluation, which make games vary. They depend only on the position and the seed, so they
/// are consistent within a search.
#[inline]
pub(crate) fn noise(hash: u64, seed: u64) -> i32 {
    ((hash ^ seed).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 61) as i32 - 4
}

/// The evaluation of a position for one side.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Verdict {
    /// The side is proved to win within this many plies, whatever the opponent does.
    Win(u16),
    /// The side is proved to lose within this many plies, if the opponent plays correctly.
    Loss(u16),
    /// It is proved that neither side can force a win.
    Draw,
    /// Nothing is proved. This is the side's expected score in percent, where a win is 100 and a draw is 50.
    Estimate(u8),
}

impl Verdict {
    pub(crate) fn from_score(score: i32) -> Self {
        let plies = (WIN - score.abs()) as u16;
        match score {
            PROVED.. => Self::Win(plies),
            _ if score <= -PROVED => Self::Loss(plies),
            _ => Self::estimate(1.0 / (1.0 + (-f64::from(score) / f64::from(POINTS_PER_LOGIT)).exp())),
        }
    }

    /// The estimate for an expected score from 0 to 1. It is never 0% or 100%, which only a proof deserves.
    pub(crate) fn estimate(score: f64) -> Self {
        Self::Estimate((100.0 * score).round().clamp(1.0, 99.0) as u8)
    }

    /// The same evaluation for the other side.
    pub(crate) fn for_opponent(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies),
            Self::Loss(plies) => Self::Win(plies),
            Self::Draw => Self::Draw,
            Self::Estimate(percent) => Self::Estimate(100 - percent),
        }
    }

    /// The same evaluation for the side whose move led to this position.
    pub(crate) fn one_ply_earlier(self) -> Self {
        match self.for_opponent() {
            Self::Win(plies) => Self::Win(plies + 1),
            Self::Loss(plies) => Self::Loss(plies + 1),
            verdict => verdict,
        }
    }

    /// The expected score in percent.
    pub(crate) fn percent(self) -> u8 {
        match self {
            Self::Win(_) => 100,
            Self::Loss(_) => 0,
            Self::Draw => 50,
            Self::Estimate(percent) => percent,
        }
    }
}
