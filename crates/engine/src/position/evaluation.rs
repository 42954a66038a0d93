//! Feeds a position to the network.
//!
//! The pooled features are updated lazily. Most moves of a search are forced or belong to a threat-space search, and
//! the positions after them are never evaluated. Each side sees its own marks as "mine", so each has its own sum.

use oxo_rules::Coord;
use pulp::{Simd, WithSimd};

use super::{Cell, CellSet, MAX_CELLS, NO_CELL, PatternBoard};
use crate::line_bits::LineBits;
use crate::network::line_input::{self, CellInput, OCCUPIED, WINDOW_REACH};
use crate::network::weights::Game;
use crate::network::{self, CHANNELS, InputChange, MoveInput, MoveScorer, Pooled};
use crate::pattern::PatternTable;

/// More than the cells whose input one move can change.
const MAX_CHANGES: usize = 128;

/// The proximity class of a cell, indexed by its distance in rows and in columns from an earlier move. Classes 1 to 4
/// are that far away on a shared line, 5 is a knight's move away, and 0 is anywhere else.
const PROXIMITY_BY_DISTANCE: [[u8; 5]; 5] =
    [[0, 1, 2, 3, 4], [1, 1, 5, 0, 0], [2, 5, 2, 0, 0], [3, 0, 0, 3, 0], [4, 0, 0, 0, 4]];
/// The same classes by the difference of two [`grid_index`]es, modulo the table's length.
static PROXIMITY: [u8; 4096] = {
    let (mut table, mut index) = ([0; 4096], 0);
    while index < 81 {
        let (down, across): (isize, isize) = (index / 9 - 4, index % 9 - 4);
        table[(64 * down + across) as usize % 4096] = PROXIMITY_BY_DISTANCE[down.unsigned_abs()][across.unsigned_abs()];
        index += 1;
    }
    table
};
/// Where a move that has not been made counts as being: far from every cell.
const NOWHERE: Coord = Coord { row: 40, col: 40 };

/// The position as the network sees it for one side. It may be some plies behind the search.
pub(super) struct View {
    game: Game,
    inputs: [CellInput; MAX_CELLS],
    /// For each ply from the root on, the pooled features, and where that ply's entries in `changes` end.
    plies: Vec<(Pooled, usize)>,
    /// The changes of `inputs` since the root, by which they are undone. Entries beyond the last ply's are left over.
    changes: Vec<InputChange>,
}

impl View {
    pub(super) fn new(game: Game) -> Self {
        Self { game, inputs: [OCCUPIED; MAX_CELLS], plies: Vec::new(), changes: Vec::new() }
    }

    /// Undoes the move after `ply`, if the view has seen it.
    #[inline(always)]
    pub(super) fn go_back_to(&mut self, ply: usize) {
        if let Some(&[(_, start), (_, end)]) = self.plies.get(ply..) {
            self.changes[start..end].iter().for_each(|change| self.inputs[usize::from(change.cell)] = change.old);
            self.plies.pop();
        }
    }

    #[inline(always)]
    fn pooled(&self) -> &Pooled {
        &self.plies.last().expect("the view is up to date").0
    }
}

impl PatternBoard<'_> {
    /// The network's evaluation for the side to move.
    pub(crate) fn evaluate(&mut self) -> i32 {
        self.update_view(self.side_to_move(), self.ply());
        self.network.instructions.dispatch(Evaluate(self))
    }

    /// Passes each of `cells` to `on_move`, with the network's score of it.
    pub(crate) fn score_moves(&mut self, cells: CellSet, on_move: impl FnMut(Cell, i32)) {
        self.update_view(self.side_to_move(), self.ply());
        self.network.instructions.dispatch(ScoreMoves { board: self, cells, on_move });
    }

    /// The weights that apply to the side to move, and the network's input for a move on each of `cells`.
    pub(crate) fn move_inputs(&mut self, cells: impl Iterator<Item = Cell>) -> (Game, Vec<MoveInput>) {
        self.update_view(self.side_to_move(), self.ply());
        let (last_moves, mut inputs) = (self.last_places(), Vec::with_capacity(self.empty_count().into()));
        inputs.extend(cells.map(|cell| self.move_input(&self.views[self.side_to_move()], cell, last_moves)));
        (self.views[self.side_to_move()].game, inputs)
    }

    /// The [`grid_index`] of the last move of the side to move, and then of the opponent's.
    #[inline(always)]
    fn last_places(&self) -> [usize; 2] {
        let place = |cell| grid_index(if cell == NO_CELL { NOWHERE } else { self.coord(cell) });
        [place(self.last_moves()[1]), place(self.last_moves()[0])]
    }

    #[inline(always)]
    fn move_input(&self, view: &View, cell: Cell, [ours, theirs]: [usize; 2]) -> MoveInput {
        let here = grid_index(self.coord(cell));
        let proximity = |last: usize| PROXIMITY[here.wrapping_sub(last) % PROXIMITY.len()];
        MoveInput { cell: view.inputs[usize::from(cell)], proximities: [proximity(ours), proximity(theirs)] }
    }

    /// Brings the view of `side` up to `ply`. The line bitboards must be those of that ply.
    fn update_view(&mut self, side: usize, ply: usize) {
        let plies_seen = self.views[side].plies.len();
        if plies_seen < ply + 1 && ply == 0 {
            self.start_view(side);
        } else if plies_seen < ply + 1 {
            let (cell, mover) = (self.path()[ply - 1], (ply - 1) & 1);
            if plies_seen < ply {
                self.lines.toggle(cell, 1 << mover);
                self.update_view(side, ply - 1);
                self.lines.toggle(cell, 1 << mover);
            }
            network::vectorised(
                self.network.instructions,
                #[inline(always)]
                || self.add_to_view(side, cell),
            );
        }
    }

    #[cold]
    fn start_view(&mut self, side: usize) {
        let mut changes = Vec::new();
        for cell in Vec::from_iter(self.empty.iter().chain(self.path().iter().copied())) {
            let mut new = OCCUPIED;
            for (direction, slot) in self.lines.slots(cell).into_iter().enumerate() {
                let (game, line) = (self.views[side].game, self.lines.of(slot));
                new = new.with(direction, line_input(game, &self.patterns, line, slot.index.into(), side));
            }
            self.views[side].inputs[usize::from(cell)] = new;
            changes.push(InputChange { cell, old: OCCUPIED, new });
        }
        let view = &mut self.views[side];
        view.plies.push((network::update(&self.network.of(view.game).lines, &[0; CHANNELS], &changes), 0));
    }

    /// Adds the last move to the view of `side`, which has seen all moves before it.
    #[inline(always)]
    fn add_to_view(&mut self, side: usize, cell: Cell) {
        let (view, patterns) = (&mut self.views[side], &self.patterns);
        let start = view.plies.last().expect("the view has begun").1;
        view.changes.resize(view.changes.len().max(start + MAX_CHANGES), InputChange::default());
        let changes: &mut [_; MAX_CHANGES] = view.changes[start..].first_chunk_mut().expect("it was just resized");
        let old = std::mem::replace(&mut view.inputs[usize::from(cell)], OCCUPIED);
        changes[0] = InputChange { cell, old, new: OCCUPIED };
        let (mut count, reach) = (1, if view.game == Game::OtherK { patterns.reach() } else { WINDOW_REACH });
        for (direction, slot) in self.lines.slots(cell).into_iter().enumerate() {
            let line = self.lines.of(slot);
            for (cell, index) in slot.empty_cells(cell, line, reach) {
                let input = &mut view.inputs[usize::from(cell)];
                let (old, new) = (*input, input.with(direction, line_input(view.game, patterns, line, index, side)));
                // The entry is always written and only sometimes counted, which avoids a branch.
                (*input, changes[count % MAX_CHANGES]) = (new, InputChange { cell, old, new });
                count += usize::from(new != old);
            }
        }
        let pooled =
            network::update(&self.network.of(view.game).lines, view.pooled(), &view.changes[start..start + count]);
        view.plies.push((pooled, start + count));
    }
}

#[inline(always)]
fn line_input(game: Game, patterns: &PatternTable, line: LineBits, index: u32, side: usize) -> u16 {
    match game {
        Game::OtherK => line_input::pattern_pair(patterns.at(line, index), side),
        _ => line_input::window(line, index, side),
    }
}

/// The index of a cell in a grid that is so wide that each difference of indices stands for only one offset.
#[inline(always)]
fn grid_index(at: Coord) -> usize {
    64 * usize::from(at.row) + usize::from(at.col)
}

/// [`PatternBoard::evaluate`], in the form that `pulp` compiles for each set of vector instructions.
struct Evaluate<'a>(&'a PatternBoard<'a>);

impl WithSimd for Evaluate<'_> {
    type Output = i32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> i32 {
        let view = &self.0.views[self.0.side_to_move()];
        network::evaluate(simd, &self.0.network.of(view.game).head.0, view.pooled())
    }
}

/// The same for [`PatternBoard::score_moves`].
struct ScoreMoves<'a, F> {
    board: &'a PatternBoard<'a>,
    cells: CellSet,
    on_move: F,
}

impl<F: FnMut(Cell, i32)> WithSimd for ScoreMoves<'_, F> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { board, cells, mut on_move } = self;
        let (view, last_moves) = (&board.views[board.side_to_move()], board.last_places());
        let scorer = MoveScorer::new(simd, board.network.of(view.game), view.pooled());
        for cell in cells.iter() {
            on_move(cell, scorer.score(simd, board.move_input(view, cell, last_moves)));
        }
    }
}
