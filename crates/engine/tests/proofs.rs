//! Tests that what the engine calls proved in a variant is true, against a brute-force search that uses only the rules.

mod support;

use oxo_engine::{Budget, Engine, Level, Verdict};
use oxo_rules::{Action, Coord, Outcome, Position, Preset, Seat};
use rand::RngExt;
use rand::seq::IndexedRandom;
use support::{after, can_force_win, is_true_of_move, random_game, rng, small_rulesets};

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

/// Checks each proof of from 3 to `most_plies` plies by brute force, and returns how many wins and losses there were.
fn check_short_proofs(positions: impl Iterator<Item = Position>, most_plies: u16) -> [u32; 2] {
    let (mut engine, mut proofs) = (Engine::new(0), [0; 2]);
    for mut position in positions {
        let analysis = engine.analyse_position(&position, Budget::nodes(5000)).unwrap();
        let (kind, is_true) = match analysis.verdict {
            Some(Verdict::Win(plies @ 3..)) if plies <= most_plies => {
                (0, is_true_of_move(&position, &analysis).unwrap())
            }
            Some(Verdict::Loss(plies @ 3..)) if plies <= most_plies => {
                let other = opponent(&position);
                (1, can_force_win(&mut position, other, plies))
            }
            _ => continue,
        };
        assert!(is_true, "{analysis:?} in {position:?}");
        proofs[kind] += 1;
    }
    proofs
}

#[test]
fn in_the_middle_of_a_game_with_gravity_or_of_ultimate_the_proofs_agree_with_brute_force() {
    for preset in [Preset::Gravity, Preset::Ultimate] {
        let proofs = check_short_proofs((0..40).flat_map(|seed| random_game(&preset.ruleset(), &mut rng(seed))), 7);
        assert!(proofs.iter().all(|&count| count >= 10), "{preset:?}: {proofs:?}");
    }
}

/// Renju on a small board: all but 7×7 cells in the middle are filled, with never more than two stones in a row.
fn small_renju() -> Position {
    let mut position = Position::new(Preset::Renju.ruleset(), Seat::FIRST);
    let outside = Vec::from_iter(position.board().coords().filter(|at| at.row.abs_diff(7).max(at.col.abs_diff(7)) > 3));
    loop {
        let own = outside.iter().filter(|at| usize::from(at.row + at.col / 2) % 2 == position.moves().len() % 2);
        let mut legal =
            own.filter_map(|at| position.check(position.turn().unwrap(), at.row.into(), at.col.into()).ok());
        let Some(legal) = legal.next() else { return position };
        position.play(legal);
    }
}

#[test]
fn on_a_small_renju_board_with_forbidden_points_the_proofs_agree_with_brute_force() {
    let start = small_renju();
    assert!(start.board().empty_cells().count() < 55);
    let position = |seed| {
        let (mut position, rng) = (start.clone(), &mut rng(seed));
        for _ in 0..rng.random_range(10..17) {
            position =
                Some(after(&position, *position.legal_actions().choose(rng)?)).filter(|it| it.turn().is_some())?;
        }
        let next = after(&position, position.legal_actions()[0]);
        [&position, &next].iter().any(|it| it.forbidden().is_some_and(|cells| !cells.is_empty())).then_some(position)
    };
    let proofs = check_short_proofs((0..1500).filter_map(position), 5);
    assert!(proofs[0] >= 50 && proofs[1] >= 5, "{proofs:?}");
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
        for level in Level::all() {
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
    for level in Level::all() {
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
