//! Tests that each level plays as its documentation says.

use oxo_engine::{Budget, Engine, Level};
use oxo_rules::{Coord, Game, Outcome, Rules, Seat};

fn played(rules: Rules, cells: &[[u8; 2]]) -> Game {
    let mut game = Game::new(rules, Seat::FIRST);
    cells.iter().for_each(|&at| play(&mut game, at.into()));
    game
}

fn play(game: &mut Game, at: Coord) {
    game.play(game.check(game.turn().unwrap(), at.row.into(), at.col.into()).expect("a level's move is legal"));
}

fn choose(level: Level, game: &Game, seed: u64) -> Option<Coord> {
    thread_local!(static ENGINE: std::cell::RefCell<Engine> = Engine::new(0).into());
    ENGINE.with_borrow_mut(|engine| engine.choose(level, game, seed, Budget::nodes(10_000)))
}

fn finish(rules: Rules, levels: &[Level], seed: u64) -> Game {
    let mut game = played(rules, &[]);
    while let Some(seat) = game.turn() {
        let at = choose(levels[seat.index() % levels.len()], &game, seed).unwrap();
        play(&mut game, at);
    }
    game
}

#[test]
fn random_is_uniform_over_the_empty_cells() {
    let game = played(Rules::new(3, 3, 2).unwrap(), &[[1, 1]]);
    let mut counts = [[0; 3]; 3];
    for seed in 0..8000 {
        let at = choose(Level::Random, &game, seed).unwrap();
        counts[usize::from(at.row)][usize::from(at.col)] += 1;
    }
    assert_eq!(counts[1][1], 0);
    // One standard deviation is 30.
    assert_eq!(counts.as_flattened().iter().filter(|count| (880..1120).contains(*count)).count(), 8, "{counts:?}");
}

#[test]
fn a_seed_repeats_its_game_and_another_seed_does_not() {
    let game = |seed| finish(Rules::new(9, 5, 2).unwrap(), &[Level::Random, Level::Heuristic], seed);
    assert_eq!(game(7), game(7));
    assert_ne!(game(7), game(8));
}

#[test]
fn heuristic_wins_rather_than_blocks_and_blocks_rather_than_builds() {
    let rules = Rules::new(3, 3, 2).unwrap();
    let choice = |cells| choose(Level::Heuristic, &played(rules, cells), 0);
    assert_eq!(choice(&[[0, 0], [1, 0], [0, 1], [1, 1]]), Some([0, 2].into()));
    assert_eq!(choice(&[[0, 0], [1, 1], [1, 0]]), Some([2, 0].into()));
}

#[test]
fn heuristic_blocks_the_next_player_first() {
    let game = played(Rules::new(6, 3, 3).unwrap(), &[[0, 5], [0, 0], [3, 2], [5, 0], [0, 1], [3, 3]]);
    assert_eq!(choose(Level::Heuristic, &game, 0), Some([0, 2].into()));
}

#[test]
fn heuristic_closes_an_open_three() {
    let game = played(Rules::new(15, 5, 2).unwrap(), &[[7, 6], [0, 0], [7, 7], [0, 14], [7, 8]]);
    assert!([[7, 5], [7, 9]].map(Coord::from).contains(&choose(Level::Heuristic, &game, 0).unwrap()));
}

#[test]
fn heuristic_beats_random_from_the_second_seat() {
    for seed in 0..20 {
        let outcome = finish(Rules::new(15, 5, 2).unwrap(), &[Level::Random, Level::Heuristic], seed).outcome();
        assert!(matches!(outcome, Some(Outcome::Won(winner, _)) if winner.index() == 1), "seed {seed}");
    }
}

#[test]
fn every_level_finishes_a_game_on_any_board_with_any_number_of_players() {
    for (size, k, players) in [(3, 3, 2), (4, 3, 3), (10, 10, 2), (12, 4, 5), (20, 20, 19)] {
        for exact in [false, true] {
            let game = finish(Rules::new(size, k, players).unwrap().with_exact(exact), Level::ALL, 1);
            assert!(game.outcome().is_some() && Level::ALL.iter().all(|level| choose(*level, &game, 1).is_none()));
        }
    }
}

#[test]
fn each_level_scores_seven_in_ten_against_the_one_below() {
    for pair in Level::ALL.windows(2) {
        let points = |seed: u64| {
            let stronger = (seed % 2) as usize;
            let levels = if stronger == 0 { [pair[1], pair[0]] } else { [pair[0], pair[1]] };
            match finish(Rules::new(15, 5, 2).unwrap(), &levels, seed).outcome() {
                Some(Outcome::Won(seat, _)) => f64::from(seat.index() == stronger),
                _ => 0.5,
            }
        };
        assert!((0..30).map(points).sum::<f64>() >= 21.0, "{pair:?}");
    }
}

#[test]
fn easy_always_takes_a_win_and_only_sometimes_blocks() {
    let rules = Rules::new(9, 4, 2).unwrap();
    let cells = [[0, 0], [7, 7], [0, 1], [5, 6], [0, 2], [8, 4]];
    let count = |cells| {
        (0..100).filter(|&seed| choose(Level::Easy, &played(rules, cells), seed) == Some([0, 3].into())).count()
    };
    assert_eq!(count(&cells), 100);
    assert!((40..80).contains(&count(&cells[..5])));
}

#[test]
fn best_repeats_a_game_for_a_seed_and_a_node_limit_and_varies_with_the_seed() {
    let game = |seed| finish(Rules::new(9, 5, 2).unwrap(), &[Level::Best], seed);
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));
}

#[test]
fn among_three_every_searching_level_blocks_the_next_player_first() {
    let game = played(Rules::new(6, 3, 3).unwrap(), &[[0, 5], [0, 0], [3, 2], [5, 0], [0, 1], [3, 3]]);
    assert_eq!([Level::Strong, Level::Best].map(|level| choose(level, &game, 0)), [Some([0, 2].into()); 2]);
}

#[test]
fn among_three_best_wins_more_than_the_two_heuristic_players_together() {
    let (mut engine, mut wins) = (Engine::new(0), [0, 0]);
    for seed in 0..45 {
        let (mut game, own) = (played(Rules::new(8, 4, 3).unwrap(), &[]), seed as usize % 3);
        while let Some(seat) = game.turn() {
            let level = if seat.index() == own { Level::Best } else { Level::Heuristic };
            let at = engine.choose(level, &game, seed, Budget::nodes(30_000)).unwrap();
            play(&mut game, at);
        }
        if let Some(Outcome::Won(seat, _)) = game.outcome() {
            wins[usize::from(seat.index() != own)] += 1;
        }
    }
    assert!(wins[0] > wins[1], "{wins:?}");
}
