//! Implements the server's `Analyst` trait with the engine, and converts the engine's results to the protocol's types.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use oxo_bot_client::{Pool, Thinker};
use oxo_engine::{Budget, Engine, Review};
use oxo_protocol::{Fault, Finding, Hint, PlayerId, Verdict};
use oxo_rules::{Game, Position};

/// How long the engine searches for a hint.
const HINT_TIME: Duration = Duration::from_millis(700);
/// The approximate time for a whole review on a server. It is divided equally among the moves.
const REVIEW_TIME: Duration = Duration::from_secs(4);
/// The longest that a server's review spends on one move, and the default of `oxo analyze`.
pub const REVIEW_MOVE_TIME: Duration = Duration::from_millis(200);

/// Computes hints and reviews on a pool of search threads.
#[derive(Clone)]
pub struct EngineAnalyst(pub Pool);

impl EngineAnalyst {
    /// Reviews the game that led to `position`, with this many threads for each search. It calls `on_progress` with the
    /// number of steps left after each one. Returns `None` if the engine panicked.
    ///
    /// Each move is a separate job for the pool, so that a long review does not delay the bots' moves.
    pub async fn review(
        self,
        position: Position,
        move_time: Duration,
        threads: NonZeroUsize,
        on_progress: impl Fn(usize),
    ) -> Option<Vec<Finding>> {
        let mut review = Review::of(position);
        while review.steps_left() > 0 {
            let step = move |engine: &mut Engine, budget: Budget<'_>| {
                engine.set_threads(threads);
                review.step(engine, budget);
                review
            };
            review = self.0.run_for(move_time, move_time + Thinker::USUAL_TIME, step).await?;
            on_progress(review.steps_left());
        }
        Some(review.findings().into_iter().map(to_protocol_finding).collect())
    }
}

impl oxo_server::Analyst for EngineAnalyst {
    fn hint(&self, game: Game) -> BoxFuture<'static, Option<Hint>> {
        self.hint_in(game.into())
    }

    fn review(&self, game: Game) -> BoxFuture<'static, Option<Vec<Finding>>> {
        self.review_of(game.into())
    }

    fn hint_in(&self, position: Position) -> BoxFuture<'static, Option<Hint>> {
        let pool = self.0.clone();
        async move {
            let analysis =
                pool.run(HINT_TIME, move |engine, budget| engine.analyse_position(&position, budget)).await??;
            let at = analysis.line.first()?;
            let mut hint = Hint::new(at.row, at.col, analysis.verdict.map(to_protocol_verdict));
            hint.choice = analysis.choice;
            Some(hint)
        }
        .boxed()
    }

    fn review_of(&self, position: Position) -> BoxFuture<'static, Option<Vec<Finding>>> {
        let moves = position.moves().len().saturating_sub(position.ruleset().start().len());
        let move_time = REVIEW_MOVE_TIME.min(REVIEW_TIME / moves.max(1) as u32);
        self.clone().review(position, move_time, NonZeroUsize::MIN, |_| {}).boxed()
    }

    fn for_player(&self, player: PlayerId) -> Option<Arc<dyn oxo_server::Analyst>> {
        Some(Arc::new(Self(self.0.for_player(player))))
    }
}

impl std::fmt::Debug for EngineAnalyst {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("EngineAnalyst")
    }
}

fn to_protocol_finding(found: oxo_engine::Finding) -> Finding {
    let fault = match found.fault {
        oxo_engine::Fault::MissedWin => Fault::MissedWin,
        oxo_engine::Fault::LosingMove => Fault::LosingMove,
        _ => Fault::Mistake,
    };
    let (before, after) = (to_protocol_verdict(found.before), found.after.map(to_protocol_verdict));
    Finding::new(found.index, fault, before, after, found.better)
}

fn to_protocol_verdict(verdict: oxo_engine::Verdict) -> Verdict {
    match verdict {
        oxo_engine::Verdict::Win(plies) => Verdict::Win { plies },
        oxo_engine::Verdict::Loss(plies) => Verdict::Loss { plies },
        oxo_engine::Verdict::Draw => Verdict::Draw,
        oxo_engine::Verdict::Estimate(percent) => Verdict::Estimate { percent },
    }
}
