//! The engine's internals that the crate `oxo-trainer` needs. This module is not part of the stable API.

use oxo_rules::{Coord, Position, Ruleset, Seat};

pub use crate::network::{
    CHANNELS, Features, MAX_FEATURE, MoveInput, Pooled, features, head, line_input, round, weights,
};
pub use crate::opening::random_opening;

use crate::analysis::{Request, SearchGoal};
use crate::budget::Budget;
use crate::engine::Engine;
use crate::line_bits::PADDING;
use crate::network::line_input::{WINDOW_REACH, WINDOWS};
use crate::network::weights::{Game, Weights};
use crate::network::{MOVE_POINTS_PER_LOGIT, Network, TRAINED};
use crate::pattern::PatternTable;
use crate::position::{CellSet, PatternBoard, TacticalState};
use crate::search;
use crate::searcher::Searcher;
use crate::verdict::POINTS_PER_LOGIT;

/// The weights that are built into the engine.
pub fn built_in_weights() -> Weights {
    TRAINED.weights.clone()
}

/// Makes `engine` use these weights in place of the built-in ones.
pub fn with_weights(mut engine: Engine, weights: Weights) -> Engine {
    engine.searcher.network = Some(Box::new(Network::new(weights)));
    engine
}

/// Returns the best move and its score in log-odds. The game must be one that the network plays, and not be over.
///
/// Unlike other searches with a node limit, it keeps the transposition table, and may be very short.
pub fn search(engine: &mut Engine, position: &Position, seed: u64, nodes: u64) -> (Coord, f32) {
    let Searcher { table, network, threads } = &mut engine.searcher;
    let request = Request::new(SearchGoal::Move, seed, Budget { min_nodes: 0, ..Budget::nodes(nodes) });
    let network = network.as_deref().unwrap_or(&TRAINED);
    let best = search::search(network, position, request, table.begin_search(None), *threads).swap_remove(0);
    (best.line[0], best.score as f32 / POINTS_PER_LOGIT as f32)
}

/// The moves that a search would consider, each with the network's log-odds that it is best. There are none if the
/// position is decided or its next move is forced.
pub fn likely_moves(engine: &Engine, position: &Position) -> Vec<(Coord, f32)> {
    let mut board = PatternBoard::new(position, engine.searcher.network.as_deref().unwrap_or(&TRAINED));
    let mut moves = Vec::new();
    board.score_moves(candidates(&board).unwrap_or_default(), |cell, score| moves.push((cell, score)));
    moves.retain(|&(cell, _)| board.is_allowed(cell));
    moves.into_iter().map(|(cell, score)| (board.coord(cell), score as f32 / MOVE_POINTS_PER_LOGIT as f32)).collect()
}

/// For each window of five in a row, the input that the same line has as a pair of patterns.
pub fn patterns_of_windows() -> Vec<u16> {
    let (table, mut patterns) = (PatternTable::new(5, [false; 2]), vec![None; WINDOWS]);
    for bits in 0..1_u64 << 16 {
        let line = (bits & 255 | bits >> 8 << 10) << (2 * (PADDING - WINDOW_REACH));
        patterns[usize::from(line_input::window(line, PADDING, 0))]
            .get_or_insert_with(|| table.at(line, PADDING).into());
    }
    patterns.into_iter().flatten().collect()
}

/// What the network sees of one position.
pub struct PositionInput {
    /// The weights that apply.
    pub game: Game,
    /// Every empty cell. The moves that a search would consider come first.
    pub cells: Vec<MoveInput>,
    /// Where those moves are.
    pub moves: Vec<Coord>,
}

/// The network's input before each of `moves`, which must be legal. It is `None` where the position is decided or its
/// next move is forced, because the search never evaluates those.
pub fn inputs(ruleset: &Ruleset, moves: impl Iterator<Item = Coord>) -> Vec<Option<PositionInput>> {
    let mut board = PatternBoard::new(&Position::new(ruleset.clone(), Seat::FIRST), &TRAINED);
    let read_and_play = |at| {
        let input = candidates(&board).map(|moves| {
            let (game, cells) = board.move_inputs(moves.iter().chain(board.empty().without(&moves).iter()));
            PositionInput { game, cells, moves: moves.iter().map(|it| board.coord(it)).collect() }
        });
        board.make_move(board.cell(at));
        input
    };
    moves.map(read_and_play).collect()
}

fn candidates(board: &PatternBoard<'_>) -> Option<CellSet> {
    match board.tactical_state() {
        TacticalState::Quiet => Some(board.candidate_cells()),
        TacticalState::Threatened => Some(board.defences()),
        _ => None,
    }
}
