//! Tests that each bitboard plays by the same rules as `oxo-rules`.

use std::collections::{BTreeSet, HashMap};

use oxo_rules::{Action, Coord, Outcome, Position, Preset, Ruleset, Seat};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::game::{Bitboard, Standing};
use super::{Gravity, Ultimate};
use crate::analysis::cell_of;
use crate::position::cell_at;
use crate::tree_search::winning_actions;

fn moves(board: &impl Bitboard, all: bool) -> BTreeSet<Coord> {
    let mut cells = BTreeSet::new();
    board.moves(all, |cell, _| assert!(cells.insert(board.coord(cell))));
    cells
}

fn after(position: &Position, at: Coord) -> Position {
    let mut next = position.clone();
    next.apply(Action::Place(at)).unwrap();
    next
}

/// Plays random games on both boards, and compares them at every move.
fn assert_follows_the_rules<Board: Bitboard>(ruleset: &Ruleset, of: impl Fn(&Position) -> Board) {
    let (rng, mut moves_by_hash, mut left_out) = (&mut Xoshiro256PlusPlus::seed_from_u64(1), HashMap::new(), 0);
    for _ in 0..300 {
        let mut position = Position::new(ruleset.clone(), Seat::FIRST);
        let mut board = of(&position);
        while position.turn().is_some() {
            let legal = Vec::from_iter(position.legal_actions().into_iter().filter_map(cell_of));
            let wins = Vec::from_iter(winning_actions(&position).filter_map(cell_of));
            assert_eq!(
                (moves(&board, true), moves(&of(&position), true)),
                (legal.iter().copied().collect(), moves(&board, true))
            );
            assert_eq!((board.evaluate(), board.plies_left()), (of(&position).evaluate(), of(&position).plies_left()));
            assert_eq!(*moves_by_hash.entry(board.hash()).or_insert(legal.clone()), legal);
            match board.standing() {
                Standing::Wins(cell) => assert!(wins.contains(&board.coord(cell))),
                standing => {
                    assert_eq!((standing, wins), (Standing::Open, Vec::new()));
                    for &at in moves(&board, true).difference(&moves(&board, false)) {
                        assert!(winning_actions(&after(&position, at)).next().is_some(), "{at:?} in {position:?}");
                        left_out += 1;
                    }
                }
            }
            let at = *legal.choose(rng).unwrap();
            (position, board) = (after(&position, at), board.after(cell_at(at, position.board().columns())));
        }
        let is_won = matches!(position.outcome(), Some(Outcome::Won(..)));
        assert_eq!(board.standing(), if is_won { Standing::Lost } else { Standing::Drawn });
    }
    assert!(left_out > 20, "{ruleset}: {left_out}");
}

fn gravity(columns: i64, rows: i64, k: i64) -> Ruleset {
    let mut setup = Preset::Gravity.ruleset().setup();
    (setup.size, setup.rows, setup.k) = (Some(columns), Some(rows), Some(k));
    setup.ruleset().unwrap()
}

#[test]
fn gravity_follows_the_rules_on_the_widest_and_tallest_boards_that_fit() {
    for (columns, rows) in [(7, 6), (8, 7), (4, 4), (4, 15), (16, 3)] {
        assert_follows_the_rules(&gravity(columns, rows, 4), |position| Gravity::of(position).unwrap());
    }
}

#[test]
fn other_games_with_gravity_have_no_bitboard() {
    for ruleset in [gravity(8, 8, 4), gravity(7, 6, 5), gravity(7, 6, 3)] {
        assert!(Gravity::of(&Position::new(ruleset, Seat::FIRST)).is_none());
    }
}

#[test]
fn ultimate_follows_the_rules() {
    assert_follows_the_rules(&Preset::Ultimate.ruleset(), Ultimate::of);
}
