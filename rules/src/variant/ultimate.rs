//! Ultimate tic-tac-toe: nine small boards, where each move decides the board of the next.
//!
//! A small board is named by its top left cell. Nine cells, or nine boards, are numbered row by row from 0 to 8.

use super::definition::{BoardShape, Definition, Layout, MoveRules, Region};
use super::turn::Turn;
use crate::action::Outcome;
use crate::board::{Board, Coord};
use crate::line::Line;
use crate::seat::Seat;

pub(super) const DEFINITION: Definition = Definition {
    name: "ultimate",
    title: "Ultimate",
    summary: "Three in a row wins a small board, and three small boards in a row win the game. Your move's place in its \
        small board sends your opponent to the board in that place. If that one is won or full, they may pick any.",
    example: "b9 d9 c9 g9 a9 f5",
    board: BoardShape::Fixed { size: SIDE * SIDE, k: SIDE },
    layout: Layout::SmallBoards(SIDE),
    is_for_two: true,
    has_colours: false,
    rules: &Ultimate,
};

/// The number of cells along a small board, and of small boards along the whole one.
const SIDE: u8 = 3;
/// The lines of a 3×3 grid.
const LINES: [[usize; 3]; 8] = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// Who holds each cell of a small board, or each small board of the whole one.
type Grid = [Option<Seat>; 9];

struct Ultimate;

impl MoveRules for Ultimate {
    fn check(&self, turn: Turn<'_>, at: Coord) -> Result<(), &'static str> {
        match required_board(turn) {
            Some(required) if required == board_of(at) => Ok(()),
            _ if is_closed(&grid(turn.board, board_of(at))) => {
                Err("In Ultimate, a small board that is won takes no more marks.")
            }
            Some(_) => Err("In Ultimate, you must play on the small board that the last move sent you to."),
            None => Ok(()),
        }
    }

    fn outcome(&self, turn: Turn<'_>, at: Coord) -> Option<Outcome> {
        let mut own = grid(turn.board, board_of(at));
        own[usize::from(at.row % SIDE * SIDE + at.col % SIDE)] = Some(turn.side);
        if !is_closed(&own) {
            return None;
        }
        let grids = boards().map(|corner| if corner == board_of(at) { own } else { grid(turn.board, corner) });
        match winning_line(&grids.map(|grid| winner(&grid))) {
            Some(line) => Some(Outcome::Won(turn.side, through_centres(line))),
            None => grids.iter().all(is_closed).then_some(Outcome::Full),
        }
    }

    fn confined_to(&self, turn: Turn<'_>) -> Option<Vec<Coord>> {
        let open = match required_board(turn) {
            Some(corner) => vec![corner],
            None => boards().into_iter().filter(|&corner| !is_closed(&grid(turn.board, corner))).collect(),
        };
        let mut legal: Vec<_> = open.into_iter().flat_map(cells).filter(|&at| turn.board.get(at).is_none()).collect();
        legal.sort_unstable();
        Some(legal)
    }

    fn regions(&self, turn: Turn<'_>) -> Vec<Region> {
        let region = |corner: Coord| {
            let grid = Some(grid(turn.board, corner)).filter(is_closed)?;
            let moves = turn.moves.iter().rposition(|mark| board_of(mark.at()) == corner)? + 1;
            Some(Region { row: corner.row, col: corner.col, size: SIDE, winner: winner(&grid), moves })
        };
        boards().into_iter().filter_map(region).collect()
    }
}

/// The board that the last move names, unless it is closed.
fn required_board(turn: Turn<'_>) -> Option<Coord> {
    let last = turn.moves.last()?;
    Some(Coord { row: last.row % SIDE * SIDE, col: last.col % SIDE * SIDE })
        .filter(|&corner| !is_closed(&grid(turn.board, corner)))
}

fn board_of(at: Coord) -> Coord {
    Coord { row: at.row / SIDE * SIDE, col: at.col / SIDE * SIDE }
}

fn boards() -> [Coord; 9] {
    cells(Coord { row: 0, col: 0 }).map(|at| Coord { row: at.row * SIDE, col: at.col * SIDE })
}

fn cells(corner: Coord) -> [Coord; 9] {
    std::array::from_fn(|n| Coord { row: corner.row + n as u8 / SIDE, col: corner.col + n as u8 % SIDE })
}

fn grid(board: &Board, corner: Coord) -> Grid {
    cells(corner).map(|at| board.get(at))
}

fn winning_line(grid: &Grid) -> Option<[usize; 3]> {
    LINES.into_iter().find(|&[a, b, c]| grid[a].is_some() && grid[a] == grid[b] && grid[b] == grid[c])
}

fn winner(grid: &Grid) -> Option<Seat> {
    grid[winning_line(grid)?[0]]
}

fn is_closed(grid: &Grid) -> bool {
    winning_line(grid).is_some() || grid.iter().all(Option::is_some)
}

/// The line through the centre cells of three small boards.
fn through_centres([first, second, _]: [usize; 3]) -> Line {
    let [from, to] = [first, second].map(|board| cells(boards()[board])[4]);
    let difference = |to: u8, from: u8| to.cast_signed() - from.cast_signed();
    Line::new(from, (difference(to.row, from.row), difference(to.col, from.col)), SIDE)
}
