//! What is known of a position.

use crate::network::POINTS_PER_LOGIT;

/// A score of `WIN - n` is a win in n plies from the root, and its negative a loss.
pub(crate) const WIN: i32 = 30_000;
/// Scores beyond this are proofs. The evaluation never gets there.
pub(crate) const PROVED: i32 = WIN - 1000;

/// A position's worth to one side.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Verdict {
    /// Proved: it wins within this many plies, whatever the other side does.
    Win(u16),
    /// Proved: it loses within this many plies.
    Loss(u16),
    /// Proved: neither side can force a win.
    Draw,
    /// Estimated: the share of the points, in percent, that it can expect.
    Estimate(u8),
}

impl Verdict {
    pub(crate) fn from_score(score: i32) -> Self {
        let plies = (WIN - score.abs()) as u16;
        match score {
            PROVED.. => Self::Win(plies),
            _ if score <= -PROVED => Self::Loss(plies),
            _ => {
                let percent = 100.0 / (1.0 + (-f64::from(score) / f64::from(POINTS_PER_LOGIT)).exp());
                Self::Estimate(percent.round().clamp(1.0, 99.0) as u8)
            }
        }
    }

    /// For the side whose move led to the position.
    pub(crate) fn one_ply_earlier(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Loss(plies) => Self::Win(plies + 1),
            Self::Draw => Self::Draw,
            Self::Estimate(percent) => Self::Estimate(100 - percent),
        }
    }

    /// As a share of the points, in percent.
    pub(crate) fn percent(self) -> u8 {
        match self {
            Self::Win(_) => 100,
            Self::Loss(_) => 0,
            Self::Draw => 50,
            Self::Estimate(percent) => percent,
        }
    }
}
