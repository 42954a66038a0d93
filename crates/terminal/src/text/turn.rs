//! The text for what a variant asks of the player to move. It puts the server's `legal`, `forbidden` and `regions`
//! into words, for those who cannot see the board.

use oxo_protocol::{State, Status};
use oxo_rules::{Coord, Region, Seat};

use super::opening;
use super::players::name;
use crate::grid::Grid;

/// What the player to move has to do, as a phrase to follow their name: "to move", in all but an opening.
pub(crate) fn task(state: &State) -> String {
    match opening::next_stone(state) {
        Some(stone) => format!("to place {stone}"),
        None if opening::is_choice_due(state) => "to pick a colour".into(),
        None => "to move".into(),
    }
}

/// Says what is special about this turn, in a sentence for each rule that bears on it. It is empty in a plain game.
pub(crate) fn turn_guide(state: &State) -> Vec<String> {
    let Some(seat) = state.turn.filter(|_| state.status == Status::Playing) else { return Vec::new() };
    let (grid, player) = (Grid::of(state), name(state, seat));
    let confined = state.playable.legal.as_deref().zip(grid.small_board_side()).map(|(legal, side)| {
        let Some(corner @ Coord { row, col }) = grid.only_small_board(legal) else {
            return format!("{player} may play in any open board.");
        };
        let [from, to] = [(row + side - 1, col), (row, col + side - 1)].map(|(row, col)| Coord { row, col });
        let range = format!("{} to {}", grid.cell_name(from), grid.cell_name(to));
        format!("{player} must play in {}, {range}.", small_board(grid, corner))
    });
    let forbidden = state.playable.forbidden.as_ref().filter(|cells| !cells.is_empty()).map(|cells| {
        format!("Forbidden to {player} (×): {}.", Vec::from_iter(cells.iter().map(|&at| grid.cell_name(at))).join(", "))
    });
    let opening = opening::is_unsettled(state).then(|| opening::guide(state, seat));
    [opening, confined, forbidden].into_iter().flatten().collect()
}

/// Says where a move at `at` would confine `next`, given the cells that would then be legal.
pub(crate) fn move_preview(state: &State, at: Coord, next: Seat, legal: &[Coord]) -> String {
    let grid = Grid::of(state);
    let (cell, next) = (grid.cell_name(at), name(state, next));
    match grid.only_small_board(legal) {
        Some(corner) => format!("{cell} sends {next} to {}.", small_board(grid, corner)),
        None => format!("{cell} lets {next} play in any open board."),
    }
}

/// Describes the small boards that the move with this index has decided.
pub(crate) fn regions_decided(state: &State, index: usize) -> impl Iterator<Item = String> {
    let decided = state.playable.regions.iter().filter(move |region| region.moves == index + 1);
    decided.map(|&Region { row, col, winner, .. }| {
        let board = small_board(Grid::of(state), Coord { row, col });
        match winner {
            Some(seat) => format!("{} wins {board}.", name(state, seat)),
            None => format!("Nobody wins {board}, which is full."),
        }
    })
}

/// Names the small board whose top left cell is `corner`, such as "the top left board".
fn small_board(grid: Grid, corner: Coord) -> String {
    let side = grid.small_board_side().unwrap_or(1);
    let place = |first: u8, count: u8| usize::from(first > 0) + usize::from(first + side >= count);
    match (place(corner.row, grid.rows), place(corner.col, grid.columns)) {
        (1, 1) => "the centre board".into(),
        (row, col) => format!("the {} {} board", ["top", "middle", "bottom"][row], ["left", "middle", "right"][col]),
    }
}
