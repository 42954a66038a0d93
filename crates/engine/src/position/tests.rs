//! Tests of the network's incremental updates, and of its vector instructions.

use oxo_rules::{Action, Position, Preset, Rules, Ruleset, Seat};
use pulp::Arch;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::PatternBoard;
use crate::network::{Network, TRAINED};

/// The evaluation, and the score of every move.
fn numbers(board: &mut PatternBoard<'_>) -> (i32, Vec<i32>) {
    let mut scores = Vec::new();
    board.score_moves(board.empty(), |_, score| scores.push(score));
    (board.evaluate(), scores)
}

/// Makes and unmakes random moves on a board that uses `network`. Now and then it compares the board's numbers with
/// those of a new board that has the same position and uses the built-in network.
fn assert_same_as_a_new_board(network: &Network) {
    let plain = |size, k, exact| Ruleset::from(Rules::new(size, k, 2).unwrap().with_exact(exact));
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for ruleset in
        [plain(20, 5, false), plain(9, 5, true), Preset::Renju.ruleset(), plain(6, 4, false), plain(20, 19, true)]
    {
        let mut position = Position::new(ruleset, Seat::FIRST);
        let (mut board, mut evaluations) = (PatternBoard::new(&position, network), std::collections::HashSet::new());
        for _ in 0..600 {
            if position.turn().is_none() || board.ply() > 0 && rng.random_bool(0.3) {
                position.take_back();
                board.unmake_move();
            } else if let Some(&Action::Place(at)) = position.legal_actions().choose(rng) {
                position.apply(Action::Place(at)).unwrap();
                board.make_move(board.cell(at));
            }
            if position.turn().is_some() && rng.random_bool(0.3) {
                let expected = numbers(&mut PatternBoard::new(&position, &TRAINED));
                assert_eq!(numbers(&mut board), expected, "{:?} after {:?}", network.instructions, position.moves());
                evaluations.insert(expected);
            }
        }
        assert!(evaluations.len() > 30);
    }
}

#[test]
fn updating_the_network_move_by_move_gives_what_computing_it_anew_does() {
    assert_same_as_a_new_board(&TRAINED);
}

#[test]
fn the_portable_code_and_avx2_give_the_same_numbers_as_the_widest_instructions() {
    let narrower = [
        Some(Arch::Scalar),
        #[cfg(target_arch = "x86_64")]
        pulp::x86::V3::try_new().map(Arch::V3),
    ];
    for instructions in narrower.into_iter().flatten() {
        assert_same_as_a_new_board(&Network { weights: TRAINED.weights.clone(), instructions });
    }
}
