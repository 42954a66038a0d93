//! Counts the variants' game trees, and compares them with published totals. A wrong rule changes a count.

use std::collections::HashSet;

use oxo_rules::{Outcome, Position, Preset, Seat, Setup};

/// The number of ways to play `depth` more actions, known to chess programmers as perft.
fn sequences(position: &mut Position, depth: usize) -> usize {
    let actions = position.legal_actions();
    if depth == 1 {
        return actions.len();
    }
    let count = |action| {
        position.apply(action).unwrap();
        let count = sequences(position, depth - 1);
        position.take_back().unwrap();
        count
    };
    actions.into_iter().map(count).sum()
}

/// The number of different boards after 0 moves, after 1 move and so on, up to `depth` or the end of the longest game.
fn boards_by_depth(start: Position, depth: usize) -> Vec<usize> {
    let next_layer = |layer: &Vec<Position>| {
        let (mut seen, mut next) = (HashSet::new(), Vec::new());
        for mut position in layer.iter().cloned() {
            for action in position.legal_actions() {
                position.apply(action).unwrap();
                if !seen.contains(position.board()) {
                    seen.insert(position.board().clone());
                    next.push(position.clone());
                }
                position.take_back();
            }
        }
        Some(next).filter(|next| !next.is_empty() && next[0].moves().len() <= depth)
    };
    std::iter::successors(Some(vec![start]), next_layer).map(|layer| layer.len()).collect()
}

fn start_of(preset: Preset) -> Position {
    Position::new(preset.ruleset(), Seat::FIRST)
}

/// The totals are sequence A212693 of the On-Line Encyclopedia of Integer Sequences.
#[test]
fn gravity_on_seven_by_six_has_the_known_positions_after_each_move() {
    let published = [1, 7, 49, 238, 1120, 4263, 16_422, 54_859, 184_275];
    assert_eq!(boards_by_depth(start_of(Preset::Gravity), 8), published);
}

/// The total is from John Tromp's table of Connect Four positions.
#[test]
fn gravity_on_four_by_four_has_the_known_positions_in_all() {
    let mut setup = Setup::default();
    (setup.variant, setup.size, setup.rows) = (Some("gravity".into()), Some(4), Some(4));
    let boards = boards_by_depth(Position::new(setup.ruleset().unwrap(), Seat::FIRST), 16);
    assert_eq!(boards.iter().sum::<usize>(), 161_029);
}

/// These are the perft totals with which authors of Ultimate engines check their rules. The sixth is the first that
/// depends on a won board.
#[test]
fn ultimate_has_the_known_numbers_of_move_sequences() {
    let counts = [1, 2, 3, 4, 5, 6].map(|depth| sequences(&mut start_of(Preset::Ultimate), depth));
    assert_eq!(counts, [81, 720, 6336, 55_080, 473_256, 4_020_960]);
}

/// The games are those of tic-tac-toe, whose totals are well known, with each winner turned into the loser.
#[test]
fn misere_on_three_by_three_has_the_known_results() {
    fn count(position: &mut Position, results: &mut [usize; 3]) {
        match position.outcome() {
            Some(Outcome::Won(winner, _)) => results[winner.index()] += 1,
            Some(_) => results[2] += 1,
            None => position.legal_actions().into_iter().for_each(|action| {
                position.apply(action).unwrap();
                count(position, results);
                position.take_back();
            }),
        }
    }
    let (mut setup, mut results) = (Setup::default(), [0; 3]);
    setup.variant = Some("misere".into());
    count(&mut Position::new(setup.ruleset().unwrap(), Seat::FIRST), &mut results);
    assert_eq!(results, [77_904, 131_184, 46_080]);
}

#[test]
fn swap2_adds_three_choices_after_three_stones_and_two_after_five() {
    let mut setup = Setup::default();
    (setup.size, setup.opening_rule) = (Some(4), Some("swap2".into()));
    let mut position = Position::new(setup.ruleset().unwrap(), Seat::FIRST);
    let (three, five) = (16 * 15 * 14, 16 * 15 * 14 * 13 * 12);
    assert_eq!([4, 7].map(|depth| sequences(&mut position, depth)), [three * 3, five * (2 * 11 + 2)]);
}
