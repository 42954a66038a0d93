//! Runs one search of a position: a fast one if the game has one, and otherwise the general one. It holds the tables
//! that are kept between searches.

use std::num::NonZeroUsize;

use oxo_rules::{Position, Variant};

use crate::analysis::{Analysis, Request, SearchGoal};
use crate::bitboard::{self, Gravity, Ultimate};
use crate::deepening::{RootLine, analyses};
use crate::line_game::is_line_game;
use crate::network::{Network, TRAINED};
use crate::search;
use crate::transposition::TranspositionTable;
use crate::tree_search::TreeSearch;

/// The part of an engine's fixed memory that the general search's tree may use, besides the transposition table's.
const MIN_TREE_BYTES: usize = 1 << 20;

/// The memory that searches work in.
pub(crate) struct Searcher {
    pub table: TranspositionTable,
    /// The weights to use in place of the built-in ones.
    pub network: Option<Box<Network>>,
    pub threads: NonZeroUsize,
}

/// Whether a full search of `position` is an alpha-beta search. The others use playouts, and need far more nodes.
pub(crate) fn has_alpha_beta_search(position: &Position) -> bool {
    match position.ruleset().variant() {
        _ if is_line_game(position) => position.active().len() <= 2,
        Some(Variant::Gravity) => Gravity::of(position).is_some(),
        variant => variant == Some(Variant::Ultimate),
    }
}

impl Searcher {
    pub(crate) fn new(table_bytes: usize) -> Self {
        let table = TranspositionTable::new(table_bytes);
        Self { table, network: None, threads: NonZeroUsize::MIN }
    }

    /// The best lines, best first, of which there is at least one. A line game must have two players. The game must not
    /// be over, and its colours must be settled.
    pub(crate) fn best_lines(&mut self, position: &Position, request: Request<'_>) -> Vec<Analysis> {
        let lines = match self.fast_search(position, request) {
            Some(lines) => analyses(&lines),
            // The tree takes the place of the transposition table, so that the engine stays within its memory limit.
            None => TreeSearch::new(position, request, MIN_TREE_BYTES + self.table.release()).run(request),
        };
        (request.on_progress)(&lines);
        lines
    }

    /// The first of [`Self::best_lines`].
    pub(crate) fn best_line(&mut self, position: &Position, request: Request<'_>) -> Analysis {
        self.best_lines(position, request).swap_remove(0)
    }

    /// Runs the alpha-beta search for this game, if it has one.
    fn fast_search(&mut self, position: &Position, request: Request<'_>) -> Option<Vec<RootLine>> {
        let (table, threads, nodes) = (&mut self.table, self.threads, request.budget.nodes);
        Some(match position.ruleset().variant() {
            _ if is_line_game(position) => search::search(
                self.network.as_deref().unwrap_or_else(|| &TRAINED),
                position,
                request,
                table.begin_search(nodes),
                threads,
            ),
            // Even a short search of these games would be too strong for the levels up to `strong`.
            _ if request.goal == SearchGoal::Shallow => return None,
            Some(Variant::Gravity) => {
                bitboard::search(Gravity::of(position)?, position, request, table.begin_search(nodes), threads)
            }
            Some(Variant::Ultimate) => {
                bitboard::search(Ultimate::of(position), position, request, table.begin_search(nodes), threads)
            }
            _ => return None,
        })
    }

    /// Runs `work` on one thread with an empty transposition table of this size, and leaves the usual one as it is.
    pub(crate) fn with_own_table<T>(&mut self, bytes: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let main_table = std::mem::replace(&mut self.table, TranspositionTable::new(bytes));
        let threads = std::mem::replace(&mut self.threads, NonZeroUsize::MIN);
        let result = work(self);
        (self.table, self.threads) = (main_table, threads);
        result
    }
}
