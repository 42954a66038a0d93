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

/// For each set of the nine places, as a bit mask, whether it includes one of [`LINES`]. A search asks this millions of
/// times a second.
static HAS_LINE: [bool; 1 << 9] = {
    let (mut table, mut index) = ([false; 1 << 9], 0);
    while index < table.len() * LINES.len() {
        let (places, [a, b, c]) = (index / LINES.len(), LINES[index % LINES.len()]);
        table[places] |= places >> a & places >> b & places >> c & 1 == 1;
        index += 1;
    }
    table
};

/// For each seat, a bit mask of the cells that it holds in a small board, or of the small boards that it has won.
#[derive(Clone, Copy)]
struct Grid([u16; 2]);

impl Grid {
    /// The grid with these owners. It is built without branches, which the marks of a game would make unpredictable.
    #[inline]
    fn of(owners: [Option<Seat>; 9]) -> Self {
        let (mut taken, mut second) = (0, 0);
        for (place, owner) in owners.into_iter().enumerate() {
            taken |= u16::from(owner.is_some()) << place;
            second |= (owner.map_or(0, Seat::index) as u16) << place;
        }
        Self([taken ^ second, second])
    }

    fn with(self, place: u8, seat: Seat) -> Self {
        let bit = |index| u16::from(seat.index() == index) << place;
        Self([self.0[0] | bit(0), self.0[1] | bit(1)])
    }

    fn winner(self) -> Option<Seat> {
        Seat::all().zip(self.0).find(|&(_, places)| HAS_LINE[usize::from(places)]).map(|(seat, _)| seat)
    }

    fn winning_line(self) -> Option<[usize; 3]> {
        let places = self.0[self.winner()?.index()];
        LINES.into_iter().find(|line| line.iter().all(|place| places >> place & 1 == 1))
    }

    fn is_closed(self) -> bool {
        self.winner().is_some() || (self.0[0] | self.0[1]).count_ones() == 9
    }
}

struct Ultimate;

impl MoveRules for Ultimate {
    fn check_setup_stone(&self, _: Turn<'_>, _: Coord) -> Result<(), &'static str> {
        Err("In Ultimate the order of the moves matters, so a position must be reached by playing them.")
    }

    fn check(&self, turn: Turn<'_>, at: Coord) -> Result<(), &'static str> {
        match required_board(turn) {
            Some(required) if required == board_of(at) => Ok(()),
            _ if grid(turn.board, board_of(at)).is_closed() => {
                Err("In Ultimate, a small board that is won takes no more marks.")
            }
            Some(_) => Err("In Ultimate, you must play on the small board that the last move sent you to."),
            None => Ok(()),
        }
    }

    fn outcome(&self, turn: Turn<'_>, at: Coord) -> Option<Outcome> {
        let own = grid(turn.board, board_of(at)).with(at.row % SIDE * SIDE + at.col % SIDE, turn.side);
        if !own.is_closed() {
            return None;
        }
        let grids = boards().map(|corner| if corner == board_of(at) { own } else { grid(turn.board, corner) });
        match Grid::of(grids.map(Grid::winner)).winning_line() {
            Some(line) => Some(Outcome::Won(turn.side, through_centres(line))),
            None => grids.into_iter().all(Grid::is_closed).then_some(Outcome::Full),
        }
    }

    fn confined_to(&self, turn: Turn<'_>) -> Option<Vec<Coord>> {
        let mut legal = Vec::with_capacity(9);
        let mut add = |corner| legal.extend(cells(corner).into_iter().filter(|&at| turn.board.get(at).is_none()));
        match required_board(turn) {
            Some(corner) => add(corner),
            None => boards().into_iter().filter(|&corner| !grid(turn.board, corner).is_closed()).for_each(add),
        }
        legal.sort_unstable();
        Some(legal)
    }

    fn regions(&self, turn: Turn<'_>) -> Vec<Region> {
        let region = |corner: Coord| {
            let grid = Some(grid(turn.board, corner)).filter(|grid| grid.is_closed())?;
            let moves = turn.moves.iter().rposition(|mark| board_of(mark.at()) == corner)? + 1;
            Some(Region { row: corner.row, col: corner.col, size: SIDE, winner: grid.winner(), moves })
        };
        boards().into_iter().filter_map(region).collect()
    }
}

/// The board that the last move names, unless it is closed.
fn required_board(turn: Turn<'_>) -> Option<Coord> {
    let last = turn.moves.last()?;
    Some(Coord { row: last.row % SIDE * SIDE, col: last.col % SIDE * SIDE })
        .filter(|&corner| !grid(turn.board, corner).is_closed())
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
    let row = |down| &board.row(corner.row + down)[corner.col.into()..][..SIDE.into()];
    let [a, b, c] = [row(0), row(1), row(2)];
    Grid::of([a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]])
}

/// The line through the centre cells of three small boards.
fn through_centres([first, second, _]: [usize; 3]) -> Line {
    let [from, to] = [first, second].map(|board| cells(boards()[board])[4]);
    let difference = |to: u8, from: u8| to.cast_signed() - from.cast_signed();
    Line::new(from, (difference(to.row, from.row), difference(to.col, from.col)), SIDE)
}
