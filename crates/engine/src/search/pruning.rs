//! Where the search stops short: at the horizon, and at nodes whose result is known or easy to guess.

use super::evaluation_cache::Leaf;
use super::{PLY, Search};
use crate::deepening::EXHAUSTIVE;
use crate::transposition::Entry;
use crate::verdict::noise;

/// Static evaluations are clamped to this, far below the scores of proved results.
pub(super) const MAX_EVAL: i32 = 3000;

/// Reverse futility pruning skips a node whose static evaluation is this far above beta for each ply of depth.
const REVERSE_FUTILITY_MARGIN: i32 = 88;
/// Added to that margin when the side to move is under threat.
const THREATENED_MARGIN: i32 = 130;
/// Razoring goes straight to quiescence if the static evaluation is this far below alpha for each ply of depth, plus one.
const RAZORING_MARGIN: i32 = 160;

/// What is to be done with a node.
pub(super) enum Treatment {
    /// It has this score.
    Settled(i32),
    /// Only a win by continuous fours could change this evaluation.
    Quiescence(i32),
    /// Its moves are to be searched.
    Open,
}

impl Search<'_> {
    /// Judges a node in which the side to move has no four to block. It needs no up-to-date threats, so most nodes are
    /// settled before their threats are worked out.
    pub(super) fn treatment(&mut self, alpha: i32, beta: i32, depth: i32, may_be_threatened: bool) -> Treatment {
        let ply = self.position.ply() as i32;
        let entry = (depth > 0).then(|| self.table.probe(self.position.hash())).flatten();
        if let Some(score) = entry.and_then(|entry| entry.cutoff(ply, alpha, beta, depth)) {
            return Treatment::Settled(score);
        }
        let may_guess = depth <= 0 || beta - alpha == 1 && depth != EXHAUSTIVE && alpha.abs() < MAX_EVAL;
        if !may_guess || self.position.empty_count() == 0 {
            return Treatment::Open;
        }
        let leaf = self.leaf();
        let evaluation = self.corrected(leaf);
        let guess = entry.map_or(evaluation, |entry| refined(evaluation, entry, ply));
        let margin = REVERSE_FUTILITY_MARGIN * depth / PLY + if may_be_threatened { THREATENED_MARGIN } else { 0 };
        if depth <= 0 && guess >= beta {
            Treatment::Settled(guess)
        } else if depth > 0 && guess - margin >= beta {
            // A search would probably have found less than the guess.
            Treatment::Settled(guess.midpoint(beta))
        } else if depth > 0 && guess + RAZORING_MARGIN * (depth + PLY) / PLY > alpha {
            Treatment::Open
        } else if leaf.has_no_vcf {
            Treatment::Settled(guess)
        } else {
            Treatment::Quiescence(guess)
        }
    }

    /// The score at the horizon: `evaluation`, unless the side to move wins by continuous fours.
    pub(super) fn quiescence(&mut self, evaluation: i32) -> i32 {
        if let Some((score, _)) = self.find_vcf() {
            return score;
        }
        let leaf = Leaf { has_no_vcf: true, ..self.leaf() };
        self.evaluations.set(self.position.hash(), leaf);
        evaluation
    }

    /// Learns from the `score` of a search between `alpha` and `beta`, unless it is a bound that the evaluation meets.
    pub(super) fn learn_correction(&mut self, score: i32, (alpha, beta): (i32, i32), depth: i32) {
        if depth == EXHAUSTIVE || score.abs() >= MAX_EVAL {
            return;
        }
        let leaf = self.leaf();
        let error = score - self.corrected(leaf);
        if error > 0 && score > alpha || error < 0 && score < beta {
            self.corrections.learn(&self.position, error, depth / PLY);
        }
    }

    fn corrected(&self, leaf: Leaf) -> i32 {
        (leaf.evaluation + self.corrections.of(&self.position)).clamp(-MAX_EVAL, MAX_EVAL)
    }

    fn leaf(&mut self) -> Leaf {
        let hash = self.position.hash();
        self.evaluations.get(hash).unwrap_or_else(|| {
            let evaluation = (self.position.evaluate() + noise(hash, self.seed)).clamp(-MAX_EVAL, MAX_EVAL);
            let leaf = Leaf { evaluation, has_no_vcf: false };
            self.evaluations.set(hash, leaf);
            leaf
        })
    }
}

/// The static evaluation, corrected by an earlier search of the position if that showed it to be too high or too low.
fn refined(evaluation: i32, entry: Entry, ply: i32) -> i32 {
    let score = entry.score(ply);
    let is_better = if score > evaluation { entry.is_lower_bound() } else { entry.is_upper_bound() };
    if is_better && score.abs() < MAX_EVAL { score } else { evaluation }
}
