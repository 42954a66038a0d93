//! Tests that every level plays every variant and opening rule, and that reviews and hints follow their rules.

mod support;

use oxo_engine::{Budget, Engine, Fault, Level, Review, Verdict, has_winning_chances};
use oxo_rules::{Action, Choice, Outcome, Position, Preset, Ruleset, Seat};
use support::{after, random_game, rng, small_rulesets, winner};

const NODES: u64 = 3000;

fn finish(engine: &mut Engine, ruleset: &Ruleset, levels: &[Level], seed: u64, nodes: u64) -> Position {
    let mut position = Position::new(ruleset.clone(), Seat::FIRST);
    while let Some(seat) = position.turn() {
        let action = engine.choose_action(levels[seat.index() % levels.len()], &position, seed, Budget::nodes(nodes));
        position.apply(action.unwrap()).unwrap_or_else(|error| panic!("{ruleset}, {levels:?}: {error}"));
    }
    position
}

fn played(ruleset: Ruleset, cells: &str) -> Position {
    let start = ruleset.clone().with_start_named(cells).unwrap();
    start.start().iter().fold(Position::new(ruleset, Seat::FIRST), |position, &at| after(&position, Action::Place(at)))
}

fn review(position: Position) -> Vec<oxo_engine::Finding> {
    let (mut engine, mut review) = (Engine::new(0), Review::of(position));
    while review.steps_left() > 0 {
        review.step(&mut engine, Budget::nodes(NODES));
    }
    review.findings()
}

fn wins_at_once(position: &Position, action: Action) -> bool {
    winner(&after(position, action)) == position.turn()
}

fn loses_at_once(position: &Position, action: Action) -> bool {
    let next = after(position, action);
    winner(&next).is_some_and(|seat| Some(seat) != position.turn())
        || next.legal_actions().into_iter().any(|reply| wins_at_once(&next, reply))
}

#[test]
fn every_level_plays_legal_whole_games_under_every_variant_and_opening_rule() {
    let mut engine = Engine::new(0);
    for ruleset in small_rulesets() {
        for level in Level::all() {
            let end = finish(&mut engine, &ruleset, &[level], 1, NODES);
            assert_eq!(engine.choose_action(level, &end, 1, Budget::nodes(0)), None);
        }
    }
}

#[test]
fn a_seed_and_a_node_limit_repeat_a_game_and_other_seeds_vary_it() {
    let mut engine = Engine::new(0);
    for preset in Preset::all().filter(|preset| !preset.ruleset().is_plain()) {
        let games = [1, 1, 2].map(|seed| finish(&mut engine, &preset.ruleset(), &[Level::Best], seed, NODES));
        assert!(games[0] == games[1] && games[0] != games[2], "{preset:?}");
    }
}

#[test]
fn from_snail_up_a_win_is_taken_and_from_heuristic_up_an_immediate_loss_is_avoided() {
    let careful = Vec::from_iter(Level::all().skip_while(|&level| level != Level::Heuristic));
    let (mut engine, mut wins, mut threats) = (Engine::new(0), 0, 0);
    for ruleset in small_rulesets().into_iter().filter(|ruleset| ruleset.opening_rule().is_none()) {
        for position in (0..4).flat_map(|seed| random_game(&ruleset, &mut rng(seed)).into_iter().rev().take(4)) {
            let actions = position.legal_actions();
            let can_win = actions.iter().any(|&action| wins_at_once(&position, action));
            let losing = Vec::from_iter(actions.iter().filter(|&&action| !can_win && loses_at_once(&position, action)));
            let must_take_care = (1..actions.len()).contains(&losing.len());
            (wins, threats) = (wins + u32::from(can_win), threats + u32::from(must_take_care));
            for level in Level::all().skip(1) {
                let action = engine.choose_action(level, &position, 3, Budget::nodes(0)).unwrap();
                assert_eq!(wins_at_once(&position, action), can_win, "{level} in {position:?}");
                assert!(
                    !careful.contains(&level) || !must_take_care || !losing.contains(&&action),
                    "{level} in {position:?}"
                );
            }
        }
    }
    assert!(wins >= 20 && threats >= 10, "only {wins} wins and {threats} threats were tried");
}

#[test]
fn in_the_general_search_each_level_outscores_the_one_below() {
    let (mut engine, ruleset) = (Engine::new(0), Preset::Gravity.ruleset());
    for pair in Level::ALL.windows(2) {
        let points = |seed: u64| {
            let stronger = (seed % 2) as usize;
            let end = finish(&mut engine, &ruleset, &[pair[1 - stronger], pair[stronger]], seed, 150_000);
            winner(&end).map_or(0.5, |seat| f64::from(seat.index() == stronger))
        };
        assert!((0..12).map(points).sum::<f64>() > 6.0, "{pair:?}");
    }
}

#[test]
fn the_chooser_takes_the_colour_that_is_far_ahead() {
    let mut engine = Engine::new(0);
    for (stones, choice) in [("h8 a1 h9", Choice::Black), ("a1 h8 o15", Choice::White)] {
        let position = played(Preset::Gomoku.ruleset(), stones);
        let hint = engine.analyse_position(&position, Budget::nodes(20_000)).unwrap();
        assert_eq!(hint.choice, Some(choice));
        assert!(matches!(hint.verdict, Some(Verdict::Estimate(60..) | Verdict::Win(_))), "{hint:?}");
        assert!(after(&position, Action::Choose(choice)).legal_actions().contains(&Action::Place(hint.line[0])));
        assert_eq!(engine.choose_action(Level::Strong, &position, 1, Budget::nodes(0)), Some(Action::Choose(choice)));
    }
}

#[test]
fn the_starter_offers_varied_openings_that_are_nearly_even_on_a_small_budget() {
    let (mut engine, mut offered, mut imbalance) = (Engine::new(0), Vec::new(), 0);
    for seed in 0..40 {
        let mut position = Position::new(Preset::Gomoku.ruleset(), Seat::FIRST);
        while position.choices().is_empty() {
            position =
                after(&position, engine.choose_action(Level::Best, &position, seed, Budget::nodes(20_000)).unwrap());
        }
        let verdict = engine.analyse_position(&position, Budget::nodes(20_000)).unwrap().verdict;
        let Some(Verdict::Estimate(percent)) = verdict else { panic!("{verdict:?} after {:?}", position.moves()) };
        imbalance += u32::from(percent.abs_diff(50));
        assert!(!offered.contains(&position));
        offered.push(position);
    }
    assert!(imbalance <= 40 * 8, "the chooser is {imbalance} points ahead over 40 openings");
}

#[test]
fn a_review_finds_a_missed_win_with_gravity_but_not_among_the_starting_moves() {
    // The first player could complete the a-file at move 7, and the second the b-file at move 8.
    let cells = "a1 b1 a2 b2 a3 b3 g1 g2";
    let missed = |position| {
        let findings = review(position).into_iter().filter(|it| it.before == Verdict::Win(1));
        Vec::from_iter(findings.map(|it| (it.index, it.fault, it.better[0].col)))
    };
    let whole = played(Preset::Gravity.ruleset(), cells);
    assert_eq!(missed(whole.clone()), [(6, Fault::MissedWin, 0), (7, Fault::MissedWin, 1)]);
    let start = Preset::Gravity.ruleset().with_start_named("a1 b1 a2 b2 a3 b3 g1").unwrap();
    let from_start = after(&Position::new(start, Seat::FIRST), Action::Place(whole.moves()[7].at()));
    assert_eq!(missed(from_start), [(7, Fault::MissedWin, 1)]);
}

#[test]
fn a_review_blames_nobody_for_an_opening_rules_stones_and_suggests_only_legal_moves() {
    let mut found = 0;
    for ruleset in small_rulesets() {
        let end = finish(&mut Engine::new(0), &ruleset, &[Level::Easy], 2, 0);
        for finding in review(end.clone()) {
            assert!(finding.index >= end.chosen().last().map_or(0, |chosen| chosen.moves), "{ruleset}");
            let moves = [&end.moves()[..finding.index], &finding.better].concat();
            assert!(Position::replay(ruleset.clone(), &moves, end.chosen(), None).is_ok(), "{ruleset}: {finding:?}");
            found += 1;
        }
    }
    assert!(found >= 10);
    assert_eq!(Review::of(played(Preset::Gomoku.ruleset(), "h8 a1 h9")).steps_left(), 0);
}

#[test]
fn a_player_has_winning_chances_at_the_start_and_none_just_before_a_full_board() {
    for ruleset in small_rulesets() {
        assert!(has_winning_chances(&Position::new(ruleset, Seat::FIRST), Seat::FIRST));
    }
    let mut games = (0..).map(|seed| random_game(&Preset::Ultimate.ruleset(), &mut rng(seed)).pop().unwrap());
    let is_drawn = |position: &Position| {
        position.legal_actions().into_iter().all(|action| after(position, action).outcome() == Some(Outcome::Full))
    };
    let last = games.find(is_drawn).unwrap();
    assert!(!has_winning_chances(&last, last.turn().unwrap()));
}

#[test]
fn a_review_does_not_take_the_luck_of_a_few_playouts_for_mistakes() {
    let mut setup = oxo_rules::Setup::default();
    (setup.variant, setup.size, setup.k) = (Some("misere".into()), Some(9), Some(5));
    let mut position = Position::new(setup.ruleset().unwrap(), Seat::FIRST);
    for cell in [[0, 0], [8, 8], [0, 8], [8, 0], [0, 4], [8, 4], [4, 0], [4, 8]] {
        position.apply(Action::Place(cell.into())).unwrap();
    }
    assert_eq!(review(position), []);
}
