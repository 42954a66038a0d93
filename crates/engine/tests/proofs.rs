//! Tests that what the engine calls proved in a variant is true, against a brute-force search that uses only the rules.

mod support;

use oxo_engine::{Budget, Engine, Level, Verdict};
use oxo_rules::{Action, Coord, Outcome, Position, Preset, Seat};
use rand::RngExt;
use rand::seq::IndexedRandom;
use support::{after, random_game, rng, small_rulesets, winner};

/// Whether `seat` can force a win within this many plies.
fn can_force_win(position: &mut Position, seat: Seat, plies: u16) -> bool {
    let Some(mover) = position.turn().filter(|_| plies > 0) else { return winner(position) == Some(seat) };
    let mut actions = position.legal_actions().into_iter();
    let wins = |action| {
        position.apply(action).unwrap();
        let wins = can_force_win(position, seat, plies - 1);
        position.take_back();
        wins
    };
    if mover == seat { actions.any(wins) } else { actions.all(wins) }
}

fn opponent(position: &Position) -> Seat {
    position.active().after(position.turn().unwrap()).unwrap()
}

#[test]
fn near_the_end_of_every_two_player_ruleset_the_proofs_agree_with_brute_force() {
    let (mut engine, mut counts) = (Engine::new(0), [0; 3]);
    for ruleset in small_rulesets() {
        let mut setup = ruleset.setup();
        (setup.size, setup.rows) = (Some(4), Some(4));
        // On a fixed board, only the last moves of a game are within reach of brute force.
        let ruleset = setup.ruleset().unwrap_or(ruleset);
        let positions = (0..30).flat_map(|seed| random_game(&ruleset, &mut rng(seed)));
        let is_small = |position: &Position| {
            let is_closed = |at: &Coord| {
                let covers = |first: u8, size: u8, index: u8| (first..first + size).contains(&index);
                position.regions().iter().any(|it| covers(it.row, it.size, at.row) && covers(it.col, it.size, at.col))
            };
            position.active().len() == 2 && position.board().empty_cells().filter(|at| !is_closed(at)).nth(7).is_none()
        };
        for mut position in positions.filter(is_small) {
            let (me, other) = (position.turn().unwrap(), opponent(&position));
            let analysis = engine.analyse_position(&position, Budget::nodes(u64::MAX)).unwrap();
            let mut next = after(&position, Action::Place(analysis.line[0]));
            let (kind, is_true) = match analysis.verdict.unwrap() {
                Verdict::Win(plies) => (0, can_force_win(&mut next, me, plies - 1)),
                Verdict::Loss(plies) => (1, can_force_win(&mut position, other, plies)),
                Verdict::Draw => (2, !can_force_win(&mut position, me, 99) && !can_force_win(&mut next, other, 99)),
                Verdict::Estimate(_) => panic!("an unlimited search proved nothing in {position:?}"),
            };
            assert!(is_true, "{analysis:?} in {position:?}");
            counts[kind] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count >= 20), "too few wins, losses or draws were tried: {counts:?}");
}

#[test]
fn in_the_middle_of_a_gravity_game_the_proofs_agree_with_brute_force() {
    let (mut engine, mut proofs) = (Engine::new(0), 0);
    for mut position in (0..40).flat_map(|seed| random_game(&Preset::Gravity.ruleset(), &mut rng(seed))) {
        let (me, other) = (position.turn().unwrap(), opponent(&position));
        let (seat, plies) = match engine.analyse_position(&position, Budget::nodes(5000)).unwrap().verdict {
            Some(Verdict::Win(plies @ 3..=7)) => (me, plies),
            Some(Verdict::Loss(plies @ 3..=7)) => (other, plies),
            _ => continue,
        };
        assert!(can_force_win(&mut position, seat, plies), "{position:?}");
        proofs += 1;
    }
    assert!(proofs >= 30, "{proofs}");
}

fn renju(cells: &str) -> Position {
    Position::new(Preset::Renju.ruleset().with_start_named(cells).unwrap(), Seat::FIRST)
}

fn cell(position: &Position, name: &str) -> Coord {
    position.ruleset().cell(name.parse().unwrap()).unwrap()
}

#[test]
fn in_renju_black_claims_no_win_by_a_forbidden_point() {
    let mut engine = Engine::new(0);
    // With plain rules, h8 would win by a double three, a double four and an overline.
    for cells in
        ["f8 a1 g8 a15 h6 o1 h7 o15", "e8 d8 f8 h4 g8 a1 h5 a15 h6 o1 h7 o15", "e8 d8 f8 k8 g8 a1 i8 a15 j8 o1"]
    {
        let position = renju(cells);
        let forbidden = cell(&position, "h8");
        assert!(position.forbidden().unwrap().contains(&forbidden));
        for &level in Level::ALL {
            assert_ne!(engine.choose_action(level, &position, 0, Budget::nodes(5000)), Some(Action::Place(forbidden)));
        }
        let verdict = engine.analyse_position(&position, Budget::nodes(5000)).unwrap().verdict;
        assert!(!matches!(verdict, Some(Verdict::Win(..=5))), "{verdict:?} after {cells}");
    }
}

#[test]
fn in_renju_white_wins_by_a_four_whose_block_is_forbidden() {
    // White's k11 makes a four along the diagonal, which Black could block only by a double three at h8.
    let (mut engine, position) = (Engine::new(0), renju("f8 i9 g8 j10 h6 l12 h7 a1 m13"));
    let analysis = engine.analyse_position(&position, Budget::nodes(5000)).unwrap();
    assert_eq!((analysis.line[0], analysis.verdict), (cell(&position, "k11"), Some(Verdict::Win(3))));
    let lost = after(&position, Action::Place(analysis.line[0]));
    assert_eq!(engine.analyse_position(&lost, Budget::nodes(0)).unwrap().verdict, Some(Verdict::Loss(2)));
    for &level in Level::ALL {
        after(&lost, engine.choose_action(level, &lost, 0, Budget::nodes(0)).unwrap());
    }
}

/// A Renju position with Black's stones crowded together, so that it has many forbidden points.
fn crowded_renju(seed: u64) -> Position {
    let (mut position, rng) = (Position::new(Preset::Renju.ruleset(), Seat::FIRST), &mut rng(seed));
    for _ in 0..rng.random_range(16..40) {
        let reach = if position.turn() == position.black() { 3 } else { 5 };
        let [row, col] = [(); 2].map(|()| 7 + rng.random_range(-reach..=reach));
        let legal = position.check(position.turn().unwrap(), row, col).ok().filter(|it| it.outcome().is_none());
        legal.into_iter().for_each(|legal| position.play(legal));
    }
    position
}

#[test]
fn in_crowded_renju_positions_each_proved_win_is_won_against_the_engines_defence() {
    let (mut attacker, mut defender, mut wins) = (Engine::new(0), Engine::new(0), [0; 2]);
    for seed in 0..400 {
        let mut position = crowded_renju(seed);
        let (seat, rng) = (position.turn().unwrap(), &mut rng(seed));
        let Some(Verdict::Win(plies @ 3..)) =
            attacker.analyse_position(&position, Budget::nodes(3000)).unwrap().verdict
        else {
            continue;
        };
        wins[seat.index()] += 1;
        if plies == 3 {
            let first = attacker.choose_action(Level::Best, &position, 0, Budget::nodes(3000)).unwrap();
            assert!(can_force_win(&mut after(&position, first), seat, 2), "seed {seed}");
        }
        while let Some(mover) = position.turn() {
            let action = if mover == seat {
                let analysis = attacker.analyse_position(&position, Budget::nodes(200_000)).unwrap();
                assert!(matches!(analysis.verdict, Some(Verdict::Win(_))), "seed {seed}: {analysis:?}");
                Action::Place(analysis.line[0])
            } else if rng.random_bool(0.1) {
                *position.legal_actions().choose(rng).unwrap()
            } else {
                defender.choose_action(Level::Best, &position, seed, Budget::nodes(20_000)).unwrap()
            };
            position = after(&position, action);
        }
        assert!(matches!(position.outcome(), Some(Outcome::Won(winner, _)) if winner == seat), "seed {seed}");
    }
    assert!(wins[0] >= 30 && wins[1] >= 5, "too few wins of Black or White were tried: {wins:?}");
}
