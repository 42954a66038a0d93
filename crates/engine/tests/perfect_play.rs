//! Tests the search and the review, mostly against a brute-force solver that uses only the rules.

use std::collections::{HashMap, HashSet};

use oxo_engine::{Budget, Engine, Fault, Level, Review, Verdict, time_for_move};
use oxo_rules::{Board, Coord, Game, Outcome, Rules, Seat};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

const UNLIMITED: u64 = u64::MAX;

fn after(game: &Game, at: Coord) -> Game {
    let mut next = game.clone();
    next.play(game.check(game.turn().unwrap(), at.row.into(), at.col.into()).unwrap());
    next
}

fn played(size: i64, k: i64, cells: &[[u8; 2]]) -> Game {
    cells.iter().fold(Game::new(Rules::new(size, k, 2).unwrap(), Seat::FIRST), |game, &at| after(&game, at.into()))
}

/// A memoised minimax solver. A value is for the seat to move: 100 − n for a win in n plies, the negative of that for a
/// loss, and 0 for a draw.
#[derive(Default)]
struct Solver(HashMap<Board, i32>);

impl Solver {
    fn position_value(&mut self, game: &Game) -> i32 {
        if let Some(&value) = self.0.get(game.board()) {
            return value;
        }
        let wins = |at: Coord| matches!(after(game, at).outcome(), Some(Outcome::Won(..)));
        let cells = || game.board().empty_cells();
        let value = if cells().any(wins) { 99 } else { cells().map(|at| self.move_value(game, at)).max().unwrap() };
        self.0.insert(game.board().clone(), value);
        value
    }

    fn move_value(&mut self, game: &Game, at: Coord) -> i32 {
        let next = after(game, at);
        let theirs = match next.outcome() {
            Some(Outcome::Won(..)) => -100,
            Some(_) => 0,
            None => self.position_value(&next),
        };
        theirs.signum() - theirs
    }
}

fn verdict(value: i32) -> Verdict {
    match value {
        0 => Verdict::Draw,
        1.. => Verdict::Win((100 - value) as u16),
        _ => Verdict::Loss((100 + value) as u16),
    }
}

#[test]
fn on_three_by_three_best_takes_the_shortest_win_and_the_longest_defence_everywhere_even_with_no_time() {
    let (mut engine, mut solver, mut seen) = (Engine::new(0), Solver::default(), HashSet::new());
    let mut open = vec![played(3, 3, &[])];
    while let Some(game) = open.pop() {
        if game.outcome().is_none() && seen.insert(game.board().clone()) {
            let at = engine.choose(Level::Best, &game, seen.len() as u64, Budget::nodes(0)).unwrap();
            assert_eq!(solver.move_value(&game, at), solver.position_value(&game), "{at:?} after {:?}", game.moves());
            open.extend(game.board().empty_cells().map(|at| after(&game, at)));
        }
    }
    assert_eq!(seen.len(), 4520);
}

#[test]
fn on_four_by_four_best_plays_perfectly_and_knows_it() {
    let (mut engine, mut rng) = (Engine::default(), Xoshiro256PlusPlus::seed_from_u64(1));
    for (k, exact, from) in [(3, false, 2), (3, true, 4), (4, false, 5)] {
        let mut solver = Solver::default();
        for _ in 0..12 {
            let mut game = Game::new(Rules::new(4, k, 2).unwrap().with_exact(exact), Seat::FIRST);
            while game.outcome().is_none() {
                if game.moves().len() >= from {
                    let (budget, value) = (Budget::until(&|| false), solver.position_value(&game));
                    let at = engine.choose(Level::Best, &game, 0, budget).unwrap();
                    assert_eq!(solver.move_value(&game, at), value, "{at:?} after {:?}", game.moves());
                    assert_eq!(
                        engine.analyse(&game, budget).unwrap().verdict,
                        Some(verdict(value)),
                        "{:?}",
                        game.moves()
                    );
                }
                game = after(&game, game.board().empty_cells().choose(&mut rng).unwrap());
            }
        }
    }
    let mut empty = |k| engine.analyse(&played(4, k, &[]), Budget::nodes(UNLIMITED)).unwrap().verdict;
    assert_eq!([empty(3), empty(4)], [Some(Verdict::Win(5)), Some(Verdict::Draw)]);
}

/// Whether the seat to move can force a win within `plies`, by brute force.
fn wins_within(game: &Game, plies: u16) -> bool {
    game.board().empty_cells().map(|at| after(game, at)).any(|next| match next.outcome() {
        Some(outcome) => matches!(outcome, Outcome::Won(..)),
        None => plies > 1 && loses_within(&next, plies - 1),
    })
}

fn loses_within(game: &Game, plies: u16) -> bool {
    let mut replies = game.board().empty_cells().map(|at| after(game, at));
    replies.all(|next| next.outcome().is_none() && (1..plies).step_by(2).any(|left| wins_within(&next, left)))
}

#[test]
fn what_the_selective_search_calls_proved_is_true() {
    let (mut engine, mut rng, mut proofs) = (Engine::new(0), Xoshiro256PlusPlus::seed_from_u64(2), 0);
    while proofs < 60 {
        let rules = Rules::new(6, rng.random_range(4..=5), 2).unwrap().with_exact(rng.random());
        let mut game = Game::new(rules, Seat::FIRST);
        while game.outcome().is_none() && game.moves().len() < 19 {
            match engine.analyse(&game, Budget::nodes(0)).unwrap().verdict.filter(|_| game.moves().len() > 14) {
                Some(Verdict::Win(plies @ 3..=5)) => assert!(wins_within(&game, plies), "{:?}", game.moves()),
                Some(Verdict::Loss(plies @ 4..=6)) => assert!(loses_within(&game, plies), "{:?}", game.moves()),
                _ => proofs -= 1,
            }
            proofs += 1;
            game = after(&game, game.board().empty_cells().choose(&mut rng).unwrap());
        }
    }
}

#[test]
fn a_proved_win_is_won_against_a_deeper_search() {
    let (mut engine, mut proofs) = (Engine::new(0), 0);
    for seed in 0..8 {
        let mut game =
            oxo_engine::even_opening(&mut engine, Rules::new(15, 5, 2).unwrap().with_exact(seed % 2 == 1), seed);
        let mut winner = None;
        while let Some(seat) = game.turn() {
            let nodes = if winner.is_some() { 40_000 } else { 4000 };
            let analysis = engine.analyse(&game, Budget::nodes(nodes)).unwrap();
            winner = winner.or(matches!(analysis.verdict, Some(Verdict::Win(_))).then_some(seat));
            game = after(&game, analysis.line[0]);
        }
        proofs += usize::from(winner.is_some());
        assert!(winner.is_none() || matches!(game.outcome(), Some(Outcome::Won(seat, _)) if Some(seat) == winner));
    }
    assert!(proofs >= 4);
}

fn review(game: Game) -> Vec<oxo_engine::Finding> {
    let (mut review, mut engine) = (Review::new(game), Engine::new(0));
    while review.steps_left() > 0 {
        review.step(&mut engine, Budget::nodes(20_000));
    }
    review.findings()
}

#[test]
fn a_review_marks_where_the_game_was_lost_and_where_the_win_was_missed() {
    let game = played(3, 3, &[[0, 0], [1, 0], [0, 1], [1, 1], [2, 2]]);
    let found: Vec<_> = review(game).into_iter().map(|it| (it.index, it.fault, it.before, it.better[0].at())).collect();
    let expected = [
        (1, Fault::LosingMove, Verdict::Draw, [1, 1].into()),
        (3, Fault::MissedBlock, Verdict::Loss(4), [0, 2].into()),
        (4, Fault::MissedWin, Verdict::Win(1), [0, 2].into()),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_review_marks_an_overlooked_win_at_once_though_the_game_is_still_won() {
    let found = review(played(9, 4, &[[4, 3], [0, 0], [4, 4], [0, 8], [4, 5], [8, 0], [8, 8]]));
    let last = found.last().unwrap();
    assert_eq!((last.index, last.fault, last.after), (6, Fault::MissedWin, Some(Verdict::Win(3))));
}

#[test]
fn on_a_large_board_a_review_does_not_pass_an_estimate_for_a_proof() {
    let found = review(played(
        15,
        5,
        &[[7, 7], [7, 8], [8, 8], [6, 6], [9, 9], [0, 0], [8, 7], [0, 14], [9, 7], [14, 0], [10, 7]],
    ));
    let [first, .., last] = &found[..] else { panic!("{found:?}") };
    assert!(matches!((first.before, first.after), (Verdict::Estimate(_), Some(Verdict::Estimate(_)))), "{first:?}");
    assert!(matches!(last.after, Some(Verdict::Loss(_))), "{last:?}");
}

#[test]
fn more_nodes_never_lose_a_proof_and_a_review_does_not_blame_a_proved_win() {
    let (mut engine, mut proofs) = (Engine::new(0), 0);
    for seed in 0..10 {
        let mut game = oxo_engine::even_opening(&mut engine, Rules::new(15, 5, 2).unwrap(), seed);
        let mut analyse = |game: &Game, nodes| engine.analyse(game, Budget::nodes(nodes));
        while let Some(analysis) = analyse(&game, 5000) {
            let (is_won, next) = (matches!(analysis.verdict, Some(Verdict::Win(_))), after(&game, analysis.line[0]));
            if is_won {
                proofs += 1;
                assert!(matches!(analyse(&game, 50_000).unwrap().verdict, Some(Verdict::Win(_))));
                assert!(review(next).iter().all(|it| it.index != game.moves().len()), "{:?}", game.moves());
                break;
            }
            game = next;
        }
    }
    assert!(proofs >= 5);
}

#[test]
fn a_clock_outlasts_the_longest_game() {
    use std::time::Duration;
    let (overhead, mut left) = (Duration::from_millis(1), Duration::from_secs(1));
    for _ in 0..200 {
        left = left.checked_sub(time_for_move(Duration::MAX, left, Duration::ZERO) + overhead).expect("time is left");
    }
}
