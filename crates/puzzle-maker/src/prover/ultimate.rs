//! Ultimate tic-tac-toe as bit masks. A cell's number is nine times its small board's, plus its place in that board.

use oxo_rules::Position;

use super::full_width::Game;
use super::memory::KEYS;

const LINES: [[usize; 3]; 8] = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
const LINE_MASKS: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const ALL_NINE: u16 = 0o777;
/// The marks needed for a small board that can no longer be won. It is more than a game has moves.
const NEVER: u8 = 82;
/// The index in [`KEYS`] of the first key for the boards that may be played.
const FIRST_BOARD_KEY: usize = 81;

#[derive(Clone, Copy)]
pub(super) struct Ultimate {
    /// For each side and small board, its marks.
    marks: [[u16; 9]; 2],
    /// For each side and small board, the fewest further marks that would win it.
    needed: [[u8; 9]; 2],
    /// The small boards that are neither won nor full.
    open: u16,
    /// The small board that the last move names, unless it is closed.
    required: Option<u8>,
    side: usize,
    marks_key: u128,
}

impl Ultimate {
    pub(super) fn of(position: &Position) -> Self {
        let cells = position.moves().iter().map(|it| (it.row / 3 * 3 + it.col / 3) * 9 + it.row % 3 * 3 + it.col % 3);
        let empty =
            Self { marks: [[0; 9]; 2], needed: [[3; 9]; 2], open: ALL_NINE, required: None, side: 0, marks_key: 0 };
        cells.fold(empty, |game, cell| game.after(cell.into()))
    }

    fn playable_boards(&self) -> impl Iterator<Item = usize> {
        let boards = self.required.map_or(0..9, |board| board.into()..usize::from(board) + 1);
        boards.filter(|board| self.open >> board & 1 == 1)
    }
}

impl Game for Ultimate {
    fn side(&self) -> usize {
        self.side
    }

    fn key(&self) -> u128 {
        self.marks_key ^ KEYS[0][FIRST_BOARD_KEY + self.required.map_or(9, usize::from)]
    }

    fn moves(&self) -> u128 {
        let empty = |board: usize| u128::from(ALL_NINE ^ self.marks[0][board] ^ self.marks[1][board]) << (9 * board);
        self.playable_boards().map(empty).sum()
    }

    fn after(&self, cell: usize) -> Self {
        let (mut next, board, place, side) = (*self, cell / 9, cell % 9, self.side);
        next.marks[side][board] |= 1 << place;
        let (own, other) = (next.marks[side][board], next.marks[1 - side][board]);
        next.needed[side][board] = marks_needed(own, other);
        let is_won = next.needed[side][board] == 0;
        next.needed[1 - side][board] = if is_won { NEVER } else { marks_needed(other, own) };
        if is_won || own | other == ALL_NINE {
            next.open ^= 1 << board;
        }
        next.required = (next.open >> place & 1 == 1).then_some(place as u8);
        next.side = 1 - side;
        next.marks_key ^= KEYS[side][cell];
        next
    }

    fn can_win_at_once(&self) -> bool {
        let needed = &self.needed[self.side];
        let completes_line = |board| {
            LINES.iter().any(|line @ &[a, b, c]| needed[a] + needed[b] + needed[c] == 1 && line.contains(&board))
        };
        self.playable_boards().any(|board| needed[board] == 1 && completes_line(board))
    }

    /// A win takes three small boards in a line, and a move adds one mark to one of them.
    fn moves_needed(&self, side: usize) -> u8 {
        let needed = &self.needed[side];
        LINES.iter().fold(NEVER, |fewest, &[a, b, c]| fewest.min(needed[a] + needed[b] + needed[c]))
    }
}

fn marks_needed(own: u16, other: u16) -> u8 {
    let needed = |line: u16| if line & other == 0 { (line & !own).count_ones() as u8 } else { NEVER };
    LINE_MASKS.into_iter().map(needed).fold(NEVER, u8::min)
}
