//! The search of K in a row and Renju for two players: alpha-beta with a neural network and a transposition table.
//!
//! `setup` starts a search on a `PatternBoard`, and `deepening` drives it. `alpha_beta` searches the nodes that
//! `pruning` does not settle, in the order that `move_picker` gives. `history` and `correction` learn from the nodes
//! searched so far. `threat_space` looks for forced wins, at the leaves and between iterations. This file has the state
//! that they share.
//!
//! A score beyond [`PROVED`](crate::verdict::PROVED) is a proof. A node whose moves are pruned never has
//! the score of a proved loss, so the search never reports one while a defence is untried.

mod alpha_beta;
mod correction;
mod evaluation_cache;
mod history;
mod move_picker;
mod principal_variation;
mod pruning;
mod setup;
mod threat_space;

use oxo_rules::Coord;

pub(crate) use setup::search;

use crate::deepening::{AlphaBeta, Control, EXHAUSTIVE, Outlook};
use crate::position::{Cell, PatternBoard, TacticalState};
use crate::transposition::TranspositionTable;
use correction::Corrections;
use evaluation_cache::EvaluationCache;
use history::History;
use move_picker::MoveStack;
use pruning::Treatment;

/// One ply of depth. Depth is counted in sixteenths of a ply, so that reductions can be fractional.
const PLY: i32 = 16;
/// With at most this many empty cells, as on 4×4, the search tries to solve the position exhaustively.
const MAX_SOLVABLE_CELLS: u16 = 16;
/// A threat-space search follows every iteration whose depth is a multiple of this.
const THREAT_SEARCH_INTERVAL: i32 = 3;

/// The state of one thread's search.
struct Search<'a> {
    position: PatternBoard<'a>,
    table: &'a TranspositionTable,
    control: Control<'a>,
    seed: u64,
    moves: MoveStack,
    history: History,
    corrections: Corrections,
    evaluations: EvaluationCache,
}

impl<'a> AlphaBeta<'a> for Search<'a> {
    fn control(&mut self) -> &mut Control<'a> {
        &mut self.control
    }

    fn outlook(&self) -> Outlook {
        Outlook {
            is_forced: matches!(self.position.tactical_state(), TacticalState::MustBlock(_) | TacticalState::Loses(_)),
            plies_left: self.position.empty_count().into(),
            solve_after: (self.position.empty_count() <= MAX_SOLVABLE_CELLS).then_some(2),
        }
    }

    fn search_root(&mut self, alpha: i32, beta: i32, depth: i32) -> i32 {
        self.search(alpha, beta, if depth == EXHAUSTIVE { depth } else { depth * PLY }, Treatment::Open)
    }

    fn look_for_win(&mut self, depth: i32) -> Option<i32> {
        (depth % THREAT_SEARCH_INTERVAL == 0).then(|| self.run_threat_space_search())?
    }

    fn best_line(&mut self) -> (Cell, Vec<Coord>) {
        let line = self.principal_variation(self.control.best_move);
        (self.position.cell(line[0]), line)
    }
}
