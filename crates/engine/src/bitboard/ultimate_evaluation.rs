//! The evaluation of Ultimate positions.
//!
//! A table gives each side's chance of winning each small board. The product of three such chances is the side's chance
//! of a line of boards, and the evaluation compares the two sides' sums over the eight lines.

use std::sync::LazyLock;

use crate::verdict::POINTS_PER_LOGIT;

/// For each side, a set of nine places.
pub(super) type Grid = [u16; 2];
/// The set of all nine.
pub(super) const ALL: u16 = 0x1FF;

const LINES: [[usize; 3]; 8] = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// How often a side that moves in a small board gets to take its best place there. Where a move sends the opponent
/// usually matters more, so otherwise every place is taken to be as likely.
const BEST_PLACE_SHARE: f32 = 0.4;
/// What a chance is multiplied by for each move that it still needs, because the game may end first.
const DISCOUNT: f32 = 0.9;
/// How much it counts that the side to move can move in a small board now: if it must, and if it may pick any.
const FORCED_BOARD_SHARE: f32 = 0.5;
const FREE_CHOICE_SHARE: f32 = 0.25;
/// The weight of a draw beside the two sides' chances of a line. It keeps small chances from looking decisive.
const DRAW_WEIGHT: f32 = 0.3;
/// The log-odds of winning for a side that has all the chances.
const MAX_LOGIT: f32 = 3.0;

/// For each set of places, the places that would complete a line with it.
static COMPLETING_PLACES: [u16; 512] = {
    let (mut table, mut index) = ([0; 512], 0);
    while index < 512 * LINES.len() {
        let (places, [a, b, c]) = (index / LINES.len(), LINES[index % LINES.len()]);
        let missing = (1 << a | 1 << b | 1 << c) & !places as u16;
        table[places] |= if missing.is_power_of_two() { missing } else { 0 };
        index += 1;
    }
    table
};

/// Each set of places, read as a number in base 3.
static BASE_THREE: [u16; 512] = {
    let (mut table, mut places) = ([0; 512], 1);
    while places < 512 {
        table[places] = 3 * table[places / 2] + places as u16 % 2;
        places += 1;
    }
    table
};

/// For each small board, each side's chance of winning it: first in general, and then if side 0 or side 1 moves there now.
static CHANCES: LazyLock<Vec<[[f32; 2]; 3]>> = LazyLock::new(|| {
    let mut table = vec![[[0.0; 2]; 3]; 3_usize.pow(9)];
    // A mark makes a set's number larger, so every board comes after those that can follow it.
    for first in (0..=ALL).rev() {
        for second in (0..=ALL).rev().filter(|second| first & second == 0) {
            table[index([first, second])] = chances(&table, [first, second]);
        }
    }
    table
});

pub(super) fn completing_places(places: u16) -> u16 {
    COMPLETING_PLACES[usize::from(places & ALL)]
}

fn index([first, second]: Grid) -> usize {
    usize::from(BASE_THREE[usize::from(first & ALL)] + 2 * BASE_THREE[usize::from(second & ALL)])
}

fn chances(table: &[[[f32; 2]; 3]], grid: Grid) -> [[f32; 2]; 3] {
    let has_line = grid.map(|places| LINES.iter().any(|line| line.iter().all(|place| places >> place & 1 == 1)));
    let empty = ALL & !(grid[0] | grid[1]);
    if has_line != [false; 2] || empty == 0 {
        return [has_line.map(f32::from); 3];
    }
    let [first, second] = [0, 1].map(|side| {
        let next = (0..9).filter(|place| empty >> place & 1 == 1).map(|place| {
            let mut next = grid;
            next[side] |= 1 << place;
            table[index(next)][0]
        });
        let best = next
            .clone()
            .max_by(|a, b| (a[side] - a[1 - side]).total_cmp(&(b[side] - b[1 - side])))
            .expect("a place is empty");
        [0, 1].map(|winner| {
            let average = next.clone().map(|it| it[winner]).sum::<f32>() / empty.count_ones() as f32;
            BEST_PLACE_SHARE * best[winner] + (1.0 - BEST_PLACE_SHARE) * average
        })
    });
    [[0, 1].map(|winner| (first[winner] + second[winner]) / 2.0 * DISCOUNT), first, second]
}

/// The score for `side`, which is to move in one of the `playable` boards.
pub(super) fn evaluate(grids: &[Grid; 9], playable: u16, side: usize) -> i32 {
    let (table, mut chances) = (&*CHANCES, [[0.0; 2]; 9]);
    let share = if playable.is_power_of_two() { FORCED_BOARD_SHARE } else { FREE_CHOICE_SHARE };
    for (board, chances) in chances.iter_mut().enumerate() {
        let all = &table[index(grids[board])];
        let share = share * f32::from(playable >> board & 1);
        *chances = [0, 1].map(|it| all[0][it] + share * (all[1 + side][it] - all[0][it]));
    }
    let mut sums = [0.0; 2];
    for [a, b, c] in LINES {
        (0..2).for_each(|it| sums[it] += chances[a][it] * chances[b][it] * chances[c][it]);
    }
    let (own, other) = (sums[side & 1], sums[!side & 1]);
    ((own - other) / (own + other + DRAW_WEIGHT) * MAX_LOGIT * POINTS_PER_LOGIT as f32) as i32
}
