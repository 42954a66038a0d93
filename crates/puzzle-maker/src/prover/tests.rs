//! Holds the prover against a brute force that knows only `oxo_rules::Position`.

use std::ops::Range;

use oxo_puzzles::Puzzle;
use oxo_rules::{Action, Coord, Move, Outcome, Position, Preset, Seat};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::{Prover, after, legal_moves};

fn wins_by_brute_force(position: &mut Position, action: Action, moves: u8) -> bool {
    position.apply(action).unwrap();
    let wins = match position.outcome() {
        Some(outcome) => matches!(outcome, Outcome::Won(..)),
        None if moves == 1 => false,
        None => position.legal_actions().into_iter().all(|defence| {
            position.apply(defence).unwrap();
            let loses = position.legal_actions().into_iter().any(|next| wins_by_brute_force(position, next, moves - 1));
            position.take_back();
            loses
        }),
    };
    position.take_back();
    wins
}

/// Compares the answers for each length up to `limit`, and returns the shortest win.
fn compare(position: &Position, limit: u8) -> Option<u8> {
    let (mut prover, mut scratch, mut shortest) = (Prover::new(u64::MAX), position.clone(), None);
    for moves in 1..=limit {
        let wins = |&at: &Coord| wins_by_brute_force(&mut scratch, Action::Place(at), moves);
        let expected: Vec<_> = legal_moves(position).filter(wins).collect();
        assert_eq!(prover.wins_within(position, moves), Ok(!expected.is_empty()), "in {moves}: {position:?}");
        assert_eq!(prover.winning_moves(position, moves).as_ref(), Ok(&expected), "in {moves}: {position:?}");
        shortest = shortest.or((!expected.is_empty()).then_some(moves));
    }
    shortest
}

/// Compares these positions, which must include a win of each length from 2 to `limit`, and one with no win.
fn compare_all(positions: impl Iterator<Item = Position>, limit: u8) {
    let found: Vec<_> = positions.map(|position| compare(&position, limit)).collect();
    for shortest in (2..=limit).map(Some).chain([None]) {
        assert!(found.contains(&shortest), "no position has the shortest win {shortest:?}");
    }
}

fn can_win_at_once(position: &Position) -> bool {
    legal_moves(position).any(|at| wins_by_brute_force(&mut position.clone(), Action::Place(at), 1))
}

/// The position after `length` random moves that do not end the game, if there are so many.
fn random_game(preset: Preset, length: usize, seed: u64) -> Option<Position> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..length).try_fold(Position::new(preset.ruleset(), Seat::FIRST), |position, _| {
        legal_moves(&position).map(|at| after(&position, at)).filter(|next| next.outcome().is_none()).choose(rng)
    })
}

/// A 15×15 board with so few empty cells that brute force can look deep. They lie among random stones in one corner,
/// where nobody has a five point. The other cells hold a pattern with at most two in a row.
fn crowded_board(preset: Preset, empty_cells: usize, seed: u64) -> Position {
    const CORNER: u8 = 7;
    let (rng, seats) = (&mut Xoshiro256PlusPlus::seed_from_u64(seed), Vec::from_iter(Seat::all().take(2)));
    let board = Position::new(preset.ruleset(), Seat::FIRST).board().clone();
    let (mut corner, rest): (Vec<_>, Vec<_>) = board.coords().partition(|at| at.row.max(at.col) < CORNER);
    let stone = |side: usize, at: &Coord| Move { seat: seats[side], row: at.row, col: at.col };
    let (white_share, turn) = (rng.random_range(0.2..0.7), rng.random_range(0..2));
    corner.shuffle(rng);
    let mut stones: Vec<_> = rest.iter().map(|at| stone(usize::from((at.col / 2 + at.row) % 2), at)).collect();
    for at in &corner[empty_cells..] {
        let side = usize::from(rng.random_bool(white_share));
        stones.push(stone(if makes_four(&stones, stone(side, at)) { 1 - side } else { side }, at));
    }
    Position::set_up(preset.ruleset(), &stones, seats[turn])
        .ok()
        .filter(|position| legal_moves(position).next().is_some() && !can_win_at_once(position))
        .unwrap_or_else(|| crowded_board(preset, empty_cells, rng.random()))
}

/// Whether a new stone is the fourth of its side among five cells in a row that hold none of the other side's.
fn makes_four(stones: &[Move], new: Move) -> bool {
    let windows = [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().flat_map(|step| (-4..=0).map(move |from| (step, from)));
    windows.into_iter().any(|((down, across), from): ((i8, i8), i8)| {
        let cells = (from..from + 5).map(|it| (new.row as i8 + it * down, new.col as i8 + it * across));
        let inside = cells.filter_map(|cell| stones.iter().find(|it| (it.row as i8, it.col as i8) == cell));
        let seats: Vec<_> = inside.map(|it| it.seat).collect();
        seats.len() >= 3 && seats.iter().all(|&seat| seat == new.seat)
    })
}

fn compare_crowded(preset: Preset, empty_cells: usize, limit: u8, seeds: Range<u64>) {
    compare_all(seeds.map(|seed| crowded_board(preset, empty_cells, seed)), limit);
}

fn played(preset: Preset, moves: &str) -> Position {
    let cells = moves.split(' ').map(|name| preset.ruleset().cell(name.parse().unwrap()).unwrap());
    cells.fold(Position::new(preset.ruleset(), Seat::FIRST), |position, at| after(&position, at))
}

#[test]
fn gravity_agrees_with_brute_force() {
    compare_all((0..300).filter_map(|seed| random_game(Preset::Gravity, 8 + seed as usize % 34, seed)), 4);
}

#[test]
fn ultimate_agrees_with_brute_force() {
    compare_all((0..150).filter_map(|seed| random_game(Preset::Ultimate, 48 + seed as usize % 16, seed)), 4);
}

#[test]
fn five_in_a_row_agrees_with_brute_force() {
    compare_crowded(Preset::Five, 16, 3, 0..100);
}

#[test]
fn renju_agrees_with_brute_force() {
    compare_crowded(Preset::Renju, 16, 3, 0..100);
}

#[test]
fn short_puzzles_on_open_boards_agree_with_brute_force() {
    for puzzle in Puzzle::all().iter().filter(|puzzle| puzzle.win_in() == 2).step_by(8) {
        assert_eq!(compare(&puzzle.position(), 2), Some(2), "{puzzle}");
    }
}

#[test]
fn white_wins_by_forcing_black_onto_a_forbidden_point() {
    // White's four on d4 must be answered on h8, where Black would make two open threes.
    let moves = "f8 e5 g8 f6 h9 g7 h10 a15 c3 o15 i9";
    assert_eq!(compare(&played(Preset::Renju, moves), 2), Some(2));
    assert_eq!(compare(&played(Preset::Five, moves), 2), None);
}

#[test]
fn black_may_not_win_by_a_double_four() {
    let moves = "e8 d8 f8 h4 g8 a1 h5 a15 h6 o1 h7 o15";
    assert_eq!(compare(&played(Preset::Five, moves), 2), Some(2));
    assert_eq!(compare(&played(Preset::Renju, moves), 2), None);
}

#[test]
fn a_move_that_only_defends_can_be_the_one_that_wins() {
    // Black has a double three on e12 and another on m8, but must first split White's three, far from both.
    let ruleset = Preset::Five.ruleset();
    let cell = |name: &str| ruleset.cell(name.parse().unwrap()).unwrap();
    let stone = |seat, at: Coord| Move { seat, row: at.row, col: at.col };
    let sides = Seat::all().zip(["c12 d12 e13 e14 k8 l8 m9 m10 h1", "b1 d1 e1"]);
    let stones: Vec<_> =
        sides.flat_map(|(seat, names)| names.split(' ').map(move |it| stone(seat, cell(it)))).collect();
    let (position, mut prover) =
        (Position::set_up(ruleset.clone(), &stones, Seat::FIRST).unwrap(), Prover::new(u64::MAX));
    assert_eq!(prover.shortest_win(&position, 4), Ok(Some(4)));
    assert_eq!(prover.winning_moves(&position, 4), Ok(vec![cell("c1")]));
}

#[test]
fn a_search_that_runs_out_of_nodes_claims_nothing() {
    assert!(Prover::new(1000).wins_within(&played(Preset::Five, "h8 h9"), 5).is_err());
}

#[test]
#[ignore = "takes minutes"]
fn many_more_crowded_boards_agree_with_brute_force() {
    compare_crowded(Preset::Renju, 16, 3, 1000..11_000);
    for preset in [Preset::Five, Preset::Renju] {
        compare_crowded(preset, 16, 4, 100..400);
    }
}
