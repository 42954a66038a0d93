//! Sets up the search of a line game.

use std::num::NonZeroUsize;

use oxo_rules::Position;

use super::Search;
use super::correction::Corrections;
use super::evaluation_cache::EvaluationCache;
use super::history::History;
use crate::analysis::{Request, SearchGoal, seeded_rng};
use crate::deepening::{Control, Plan, RootLine, deepen, search_on_threads};
use crate::heuristic;
use crate::network::Network;
use crate::position::{PatternBoard, splitmix64};
use crate::transposition::TranspositionTable;

/// The search depth of the `strong` level, in plies. Forced moves do not count.
const STRONG_DEPTH: i32 = 2;

/// The best lines, best first. The game must not be over. The marks of seats that have retired block both sides.
pub(crate) fn search(
    network: &Network,
    position: &Position,
    request: Request<'_>,
    table: &TranspositionTable,
    threads: NonZeroUsize,
) -> Vec<RootLine> {
    search_on_threads(threads, plan(position, request), request, |task| {
        let mut search = Search {
            position: PatternBoard::new(position, network),
            table,
            control: Control::new(task.budget),
            seed: splitmix64(task.seed),
            moves: Default::default(),
            history: History::new(),
            corrections: Corrections::new(),
            evaluations: EvaluationCache::new(task.budget),
        };
        deepen(&mut search, task)
    })
}

fn plan(position: &Position, request: Request<'_>) -> Plan {
    let plan = match position.turn() {
        // On an empty board the search would have too many moves to tell apart, so the heuristic picks.
        Some(seat) if position.moves().is_empty() && position.board().columns() > 4 => {
            let ranked = heuristic::ranked_moves(position, seat, &mut seeded_rng(position, request.seed));
            let best =
                Vec::from_iter(ranked.into_iter().filter(|&at| request.goal.includes(at)).take(request.lines.get()));
            Plan::new(position, request, |at| best.contains(&at))
        }
        _ => Plan::new(position, request, |_| true),
    };
    if request.goal == SearchGoal::Shallow { Plan { max_depth: Some(STRONG_DEPTH), ..plan } } else { plan }
}
