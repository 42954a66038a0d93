//! Tests the rules against the known totals of the 3×3 game tree, and against a naive scan of the board.

use std::collections::HashSet;

use oxo_rules::{Board, Coord, Game, MoveError, Outcome, Rules, RulesError, Seat};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seat(number: u8) -> Seat {
    number.try_into().unwrap()
}

fn play(game: &mut Game, Coord { row, col }: Coord) {
    game.play(game.check(game.turn().unwrap(), row.into(), col.into()).unwrap());
}

fn played(rules: Rules, cells: &[[u8; 2]]) -> Game {
    let mut game = Game::new(rules, Seat::FIRST);
    cells.iter().for_each(|&at| play(&mut game, at.into()));
    game
}

fn classic() -> Rules {
    Rules::new(3, 3, 2).unwrap()
}

/// Visits this position and every later one, once for each order of moves that reaches it.
fn walk(game: &mut Game, visit: &mut impl FnMut(&Game)) {
    visit(game);
    if game.outcome().is_none() {
        for at in game.board().empty_cells().collect::<Vec<_>>() {
            play(game, at);
            walk(game, visit);
            game.undo();
        }
    }
}

#[test]
fn the_three_by_three_tree_has_the_known_totals() {
    let (mut wins, mut draws, mut positions) = ([0, 0], 0, HashSet::new());
    walk(&mut played(classic(), &[]), &mut |game| {
        positions.insert(game.board().clone());
        match game.outcome() {
            Some(Outcome::Won(winner, _)) => wins[winner.index()] += 1,
            Some(_) => draws += 1,
            None => {}
        }
    });
    assert_eq!((wins, draws), ([131_184, 77_904], 46_080));
    assert_eq!(wins[0] + wins[1] + draws, 255_168);
    assert_eq!(positions.len(), 5_478);
}

#[test]
fn an_early_draw_comes_exactly_when_no_continuation_is_won() {
    let (mut seen, mut early) = (HashSet::new(), 0);
    walk(&mut played(classic().with_early_draw(true), &[]), &mut |game| {
        if matches!(game.outcome(), None | Some(Outcome::Blocked)) && seen.insert(game.board().clone()) {
            let cells: Vec<_> = game.moves().iter().map(|mark| mark.at().into()).collect();
            let mut can_be_won = false;
            walk(&mut played(classic(), &cells), &mut |end| {
                can_be_won |= matches!(end.outcome(), Some(Outcome::Won(..)));
            });
            assert_eq!(game.outcome().is_none(), can_be_won, "after {cells:?}");
            early += usize::from(!can_be_won);
        }
    });
    assert!(early > 0);
}

#[test]
fn settings_out_of_range_name_the_range() {
    assert_eq!(Rules::new(2, 2, 2), Err(RulesError::Size));
    assert_eq!(Rules::new(259, 3, 2).unwrap_err().to_string(), "The size must be from 3 to 20.");
    assert_eq!(Rules::new(5, 6, 2).unwrap_err().to_string(), "On a 5×5 board, k must be from 3 to 5.");
    assert_eq!(Rules::new(5, 3, 5).unwrap_err().to_string(), "On a 5×5 board, players must be from 2 to 4.");
    assert_eq!(Rules::new(20, 20, 19).unwrap().seats().len(), 19);
}

#[test]
fn a_refused_move_says_why() {
    let game = played(classic(), &[[1, 1]]);
    assert_eq!(game.check(seat(0), 0, 0), Err(MoveError::NotYourTurn));
    assert_eq!(game.check(seat(1), 1, 1), Err(MoveError::Occupied));
    for (row, col) in [(3, 0), (0, 3), (-1, 0), (0, 256), (i64::MIN, i64::MAX)] {
        assert_eq!(game.check(seat(1), row, col), Err(MoveError::OutOfBounds(3)));
    }
    let won = played(classic(), &[[0, 0], [1, 0], [0, 1], [1, 1], [0, 2]]);
    assert_eq!(won.check(seat(1), 2, 2), Err(MoveError::GameOver));
}

#[test]
fn a_longer_line_wins_unless_the_rules_say_exactly_k() {
    let rules = Rules::new(5, 3, 2).unwrap();
    let cells = [[0, 0], [2, 0], [0, 1], [2, 2], [0, 3], [4, 0], [0, 2]];
    let Some(Outcome::Won(_, line)) = played(rules, &cells).outcome() else { panic!("four in a row is a win") };
    assert_eq!(line.cells().map(<[u8; 2]>::from).collect::<Vec<_>>(), [[0, 0], [0, 1], [0, 2], [0, 3]]);
    assert_eq!(played(rules.with_exact(true), &cells).outcome(), None);
}

#[test]
fn a_retired_seat_keeps_its_marks_and_loses_its_turns() {
    let mut game = played(Rules::new(5, 4, 3).unwrap(), &[[0, 0], [1, 1], [2, 2], [0, 1]]);
    game.retire(seat(1));
    assert_eq!(game.turn(), Some(seat(2)));
    assert_eq!(game.board().get([1, 1].into()), Some(seat(1)));
    play(&mut game, [3, 3].into());
    play(&mut game, [4, 4].into());
    assert_eq!(game.turn(), Some(seat(2)));
}

#[test]
fn a_new_move_forgets_the_undone_ones() {
    let mut game = played(classic(), &[[0, 0], [1, 1]]);
    game.undo();
    play(&mut game, [2, 2].into());
    assert_eq!(game.redo(), None);
}

/// Finds the winner naively, by measuring every run of marks on the board.
fn scan(rules: Rules, board: &Board) -> Option<Seat> {
    let mark = |row, col| board.coord(row, col).and_then(|at| board.get(at));
    board.coords().find_map(|at| {
        let (owner, row, col) = (board.get(at)?, i64::from(at.row), i64::from(at.col));
        let wins = [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(|(down, across)| {
            let length = (0..).take_while(|n| mark(row + n * down, col + n * across) == Some(owner)).count();
            let starts_here = mark(row - down, col - across) != Some(owner);
            starts_here && (length == usize::from(rules.k()) || !rules.exact() && length > rules.k().into())
        });
        wins.then_some(owner)
    })
}

/// Generates rules, and all cells of their board in random order. It favours a small K and two players, so that more
/// games are won.
fn games() -> impl Strategy<Value = (Rules, Vec<Coord>)> {
    (3..=20_i64)
        .prop_flat_map(|size| {
            (Just(size), prop_oneof![3..=size.min(5), 3..=size], prop_oneof![Just(2), 2..size], any::<bool>())
        })
        .prop_flat_map(|(size, k, players, exact)| {
            let rules = Rules::new(size, k, players).unwrap().with_exact(exact);
            (Just(rules), Just(played(rules, &[]).board().coords().collect::<Vec<_>>()).prop_shuffle())
        })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_win_check_agrees_with_a_scan_of_the_whole_board((rules, cells) in games()) {
        let mut game = played(rules, &[]);
        for at in cells {
            play(&mut game, at);
            if let Some(Outcome::Won(winner, line)) = game.outcome() {
                prop_assert_eq!(scan(rules, game.board()), Some(winner));
                prop_assert!(line.cells().count() >= rules.k().into() && line.cells().any(|cell| cell == at));
                prop_assert!(line.cells().all(|cell| game.board().get(cell) == Some(winner)));
                return Ok(());
            }
            prop_assert_eq!(scan(rules, game.board()), None);
        }
        prop_assert_eq!(game.outcome(), Some(Outcome::Full));
    }

    #[test]
    fn undoing_and_redoing_a_whole_game_restores_it((rules, cells) in games()) {
        let mut game = played(rules, &[]);
        for at in cells {
            if game.outcome().is_none() {
                play(&mut game, at);
            }
        }
        let finished = game.clone();
        while game.undo().is_some() {}
        prop_assert_eq!(game.board().empty_cells().count(), usize::from(rules.size()).pow(2));
        prop_assert_eq!(game.turn(), Some(Seat::FIRST));
        while game.redo().is_some() {}
        prop_assert_eq!(game, finished);
    }
}

#[test]
fn every_board_is_drawish_but_the_playable_ones() {
    let rows = include_str!("playable.txt").lines().skip(1);
    let playable = Vec::from_iter(rows.map(|row| Vec::from_iter(row.split(' ').map(|it| it.parse::<i64>().unwrap()))));
    for size in 3..=20 {
        for (k, players) in (3..=size).flat_map(|k| (2..size).map(move |players| (k, players))) {
            let is_playable = playable.iter().any(|row| row[..2] == [players, k] && size >= row[2]);
            assert_eq!(Rules::new(size, k, players).unwrap().is_drawish(), !is_playable, "{size} {k} {players}");
        }
    }
}
