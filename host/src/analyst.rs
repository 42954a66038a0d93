//! Implements the server's `Analyst` trait with the engine, and converts the engine's results to the protocol's types.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use oxo_bot_client::{Pool, Thinker};
use oxo_engine::{Budget, Engine, Review};
use oxo_protocol::{Analysis, BestLine, Fault, Finding, Hint, PlayerId, Reviewed, Threat, Verdict};
use oxo_rules::{Game, Position};

/// How long the engine searches for a hint.
const HINT_TIME: Duration = Duration::from_millis(700);
/// The time by which a step of a repeatable review should have run. Later deadlines cut no other job short.
const REVIEW_STEP_TIME: Duration = Duration::from_millis(200);

/// Computes hints, analyses and reviews on a pool of search threads.
#[derive(Clone)]
pub struct EngineAnalyst(pub Pool);

/// How a review searches each move.
#[derive(Clone, Copy)]
pub enum ReviewEffort {
    /// For a number of positions that depends only on the game, so that the same game gets the same review.
    Repeatable,
    /// For this long, on this many threads.
    Timed(Duration, NonZeroUsize),
}

impl EngineAnalyst {
    /// Reviews the game that led to `position`. It calls `on_progress` with the number of steps left after each one.
    /// Returns `None` if the engine panicked.
    ///
    /// Each move is a separate job for the pool, so that a long review does not delay the bots' moves.
    pub async fn review(
        self,
        position: Position,
        effort: ReviewEffort,
        on_progress: impl Fn(usize),
    ) -> Option<Reviewed> {
        let mut review = Review::of(position);
        let time = if let ReviewEffort::Timed(time, _) = effort { time } else { REVIEW_STEP_TIME };
        while review.steps_left() > 0 {
            let step = move |engine: &mut Engine, budget: Budget<'_>| {
                match effort {
                    ReviewEffort::Repeatable => review.step_repeatably(budget),
                    ReviewEffort::Timed(_, threads) => {
                        engine.set_threads(threads);
                        review.step(engine, budget);
                    }
                }
                review
            };
            review = self.0.run_for(time, time + Thinker::USUAL_TIME, step).await?;
            on_progress(review.steps_left());
        }
        let chances = review.chances().to_vec();
        let mut reviewed = Reviewed::new(review.findings().into_iter().map(to_protocol_finding).collect());
        reviewed.chances = chances;
        Some(reviewed)
    }

    /// Finds the best `count` lines within `time`, or returns `None` if the engine panicked.
    pub async fn search(
        self,
        position: Position,
        count: NonZeroUsize,
        time: Duration,
        threads: NonZeroUsize,
        on_progress: impl Fn(Analysis) + Send + 'static,
    ) -> Option<Analysis> {
        let search = move |engine: &mut Engine, budget: Budget<'_>| {
            engine.set_threads(threads);
            to_protocol_analysis(
                &engine.best_lines(&position, count, budget, |it| on_progress(to_protocol_analysis(it))),
            )
        };
        self.0.run(time, search).await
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
        self.review_with_chances(position).map(|reviewed| Some(reviewed?.findings)).boxed()
    }

    fn review_with_chances(&self, position: Position) -> BoxFuture<'static, Option<Reviewed>> {
        self.clone().review(position, ReviewEffort::Repeatable, |_| {}).boxed()
    }

    fn best_lines(
        &self,
        position: Position,
        count: NonZeroUsize,
        time: Duration,
        on_progress: Box<dyn Fn(Analysis) + Send>,
    ) -> BoxFuture<'static, Option<Analysis>> {
        self.clone().search(position, count, time, NonZeroUsize::MIN, on_progress).boxed()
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
        oxo_engine::Fault::MissedBlock => Fault::MissedBlock,
        oxo_engine::Fault::Inaccuracy => Fault::Inaccuracy,
        _ => Fault::Mistake,
    };
    let (before, after) = (to_protocol_verdict(found.before), found.after.map(to_protocol_verdict));
    let mut finding = Finding::new(found.index, fault, before, after, found.better);
    finding.threat = found.threat.map(|it| Threat::new(it.seat, it.at, it.wins_at_once, it.marks));
    finding.turning_point = found.is_turning_point;
    finding
}

fn to_protocol_analysis(lines: &[oxo_engine::Analysis]) -> Analysis {
    let line =
        |it: &oxo_engine::Analysis| BestLine::new(it.line.clone(), it.verdict.map(to_protocol_verdict), it.choice);
    Analysis::new(lines.iter().map(line).collect(), lines.first().map_or(0, |it| it.depth))
}

fn to_protocol_verdict(verdict: oxo_engine::Verdict) -> Verdict {
    match verdict {
        oxo_engine::Verdict::Win(plies) => Verdict::Win { plies },
        oxo_engine::Verdict::Loss(plies) => Verdict::Loss { plies },
        oxo_engine::Verdict::Draw => Verdict::Draw,
        oxo_engine::Verdict::Estimate(percent) => Verdict::Estimate { percent },
    }
}
