//! Tests of several best lines at once, of their reports, and of searches that are stopped or have several threads.

mod support;

use std::cell::Cell;
use std::collections::HashSet;
use std::num::NonZeroUsize;

use oxo_engine::{Analysis, Budget, Engine, Verdict};
use oxo_rules::{Action, Position, Preset, Ruleset, Seat, Setup};
use support::{after, is_true_of_move, random_game, rng, small_rulesets};

fn count(number: usize) -> NonZeroUsize {
    number.try_into().unwrap()
}

/// A game for each of the searches: with the network, with a bitboard, and the general one.
fn rulesets() -> Vec<Ruleset> {
    let mut misere = Setup::default();
    (misere.variant, misere.size, misere.k) = (Some("misere".into()), Some(6), Some(4));
    let presets = [Preset::Five, Preset::Renju, Preset::Gravity, Preset::Ultimate].map(Preset::ruleset);
    presets.into_iter().chain([misere.ruleset().unwrap()]).collect()
}

fn rank(analysis: &Analysis) -> i32 {
    match analysis.verdict.unwrap() {
        Verdict::Win(plies) => 1000 - i32::from(plies),
        Verdict::Loss(plies) => i32::from(plies) - 1000,
        Verdict::Draw => 50,
        Verdict::Estimate(percent) => percent.into(),
    }
}

/// Checks that the lines are legal, start differently, and are in order.
fn assert_well_formed(position: &Position, lines: &[Analysis]) {
    assert_eq!(lines.iter().map(|it| it.line[0]).collect::<HashSet<_>>().len(), lines.len(), "{lines:?}");
    assert!(!lines.is_empty() && lines.is_sorted_by_key(|it| -rank(it)), "{lines:?}");
    for Analysis { line, .. } in lines {
        line.iter().fold(position.clone(), |position, &at| after(&position, Action::Place(at)));
    }
}

#[test]
fn every_search_reports_its_lines_as_it_deepens_and_last_reports_its_result() {
    let mut engine = Engine::default();
    for ruleset in rulesets() {
        let (position, mut reports) = (&random_game(&ruleset, &mut rng(1))[2], Vec::new());
        let lines = engine.best_lines(position, count(3), Budget::nodes(60_000), |lines| reports.push(lines.to_vec()));
        reports.iter().for_each(|lines| assert_well_formed(position, lines));
        assert_eq!((lines.len(), reports.last()), (3, Some(&lines)), "{ruleset}");
        assert!(reports.len() > 3 && reports.is_sorted_by_key(|lines| lines[0].nodes), "{ruleset}");
        assert!(reports[0][0].depth < lines[0].depth, "{ruleset}");
    }
}

#[test]
fn the_first_move_of_a_game_has_several_lines_and_a_finished_game_has_none() {
    let mut engine = Engine::new(0);
    for ruleset in rulesets() {
        let start = Position::new(ruleset.clone(), Seat::FIRST);
        assert_eq!(engine.best_lines(&start, count(4), Budget::nodes(20_000), |_| {}).len(), 4, "{ruleset}");
    }
    let game = random_game(&Preset::Classic.ruleset(), &mut rng(1));
    let last = game.last().unwrap();
    let end = last.legal_actions().into_iter().map(|it| after(last, it)).find(|it| it.outcome().is_some()).unwrap();
    assert_eq!(engine.best_lines(&end, count(4), Budget::nodes(0), |_| {}), []);
}

#[test]
fn near_the_end_of_a_small_game_every_move_gets_a_true_verdict() {
    let (mut engine, mut verdicts) = (Engine::new(0), 0);
    for ruleset in small_rulesets().into_iter().filter(|it| it.rules().players() == 2) {
        let mut setup = ruleset.setup();
        (setup.size, setup.rows) = (Some(4), Some(4));
        let Ok(ruleset) = setup.ruleset() else { continue };
        let games = (0..10).flat_map(|seed| random_game(&ruleset, &mut rng(seed)));
        for position in games.filter(|it| it.board().empty_cells().count() == 7) {
            engine.set_threads(count(1 + verdicts % 3));
            let lines = engine.best_lines(&position, count(99), Budget::nodes(1_000_000), |_| {});
            assert_well_formed(&position, &lines);
            assert_eq!(lines.len(), position.legal_actions().len());
            for analysis in lines {
                assert_eq!(is_true_of_move(&position, &analysis), Some(true), "{analysis:?} in {position:?}");
                verdicts += 1;
            }
        }
    }
    assert!(verdicts > 150, "{verdicts}");
}

#[test]
fn a_search_that_is_stopped_at_any_moment_returns_sound_lines_at_once() {
    let (mut engine, mut proofs) = (Engine::new(0), 0);
    for ruleset in small_rulesets().into_iter().filter(|it| it.rules().players() == 2 && it.opening_rule().is_none()) {
        for (seed, polls) in (0..60).zip((0..20).cycle()) {
            let game = random_game(&ruleset, &mut rng(seed));
            let (position, polled) = (&game[game.len() * 2 / 3], Cell::new(0));
            let is_time_up = || polled.replace(polled.get() + 1) >= polls;
            engine.set_threads(count(1 + seed as usize % 2));
            let lines = engine.best_lines(position, count(3), Budget::until(&is_time_up), |_| {});
            assert!(polled.get() <= polls + 3, "{ruleset} went on for {} polls", polled.get() - polls);
            assert_well_formed(position, &lines);
            let most_plies = if position.legal_actions().len() > 30 { 3 } else { 5 };
            for analysis in &lines {
                if let Some(Verdict::Win(plies) | Verdict::Loss(plies)) = analysis.verdict
                    && plies <= most_plies
                {
                    assert_eq!(is_true_of_move(position, analysis), Some(true), "{analysis:?} in {position:?}");
                    proofs += 1;
                }
            }
        }
    }
    assert!(proofs > 100, "{proofs}");
}

#[test]
fn every_thread_searches_and_its_nodes_are_counted() {
    for preset in [Preset::Five, Preset::Ultimate] {
        let (mut engine, position) = (Engine::default(), &random_game(&preset.ruleset(), &mut rng(1))[2]);
        engine.set_threads(count(4));
        let nodes = engine.analyse_position(position, Budget::nodes(10_000)).unwrap().nodes;
        // A helper that gets no core before the search ends still searches the minimum of 2,000 nodes.
        assert!(nodes >= 16_000, "{nodes}");
    }
}
