//! `prove` on the built-in collection, and on puzzles that have been tampered with.

use std::num::NonZeroUsize;

use oxo_puzzle_maker::{Report, prove};
use oxo_puzzles::Puzzle;

/// A win in 2, by a three that is open at both ends.
const GRAVITY: &str = "jm6fsm gravity 2 790 b1f1c1c2 d1a1(e1)";
/// A win in 3 with two first moves.
const FIVE: &str = "bc3dhc five 3 1175 e8k10i8e11g8h8f7g9f10f11g6d9h7f5i7g7 i10h9(i9i11(i6)),i6i5(f9e10(j5),j5f9(k4))";

fn report(collection: &str) -> Report {
    prove(collection, NonZeroUsize::MIN, |_| {})
}

/// The cause for which `line` fails once `from` is replaced by `to`.
fn cause(line: &str, from: &str, to: &str) -> String {
    assert_eq!(report(line).failures, []);
    report(&line.replace(from, to)).failures.remove(0).cause
}

#[test]
fn a_sample_of_every_game_and_length_is_proved() {
    let groups = Puzzle::all().chunk_by(|a, b| (a.preset(), a.win_in()) == (b.preset(), b.win_in()));
    let sample: Vec<_> = groups.map(|group| group[0].to_string()).collect();
    let report = report(&sample.join("\n"));
    assert_eq!((report.failures, report.proved), (vec![], sample.len()));
}

#[test]
fn a_missing_winning_move_is_found_at_any_depth() {
    assert_eq!(cause(FIVE, "i10h9(i9i11(i6)),", ""), "the last move of \"i10\" wins in time, but is not accepted");
    assert_eq!(cause(FIVE, ",j5f9(k4)", ""), "the last move of \"i6 i5 j5\" wins in time, but is not accepted");
}

#[test]
fn an_accepted_move_that_does_not_force_the_win_is_found() {
    assert_eq!(
        cause(GRAVITY, "(e1)", "(e1),a1g1(d1)"),
        "the last move of \"a1\" is accepted, but does not win in time"
    );
}

#[test]
fn a_wrong_length_is_found() {
    assert_eq!(cause(FIVE, "five 3", "five 4"), "the shortest win is in 3, not in 4");
    assert_eq!(cause(FIVE, "five 3", "five 2"), "there is no forced win in 2");
}

#[test]
fn a_defence_that_loses_sooner_is_found() {
    let line = "26ytgu five 3 1085 f5f7i11j6e6g6e8g4e7e5c8g5g7h6e10e9i6f4d7b9i7 g3g2(d6c7(h2),h2d6(i1))";
    assert_eq!(cause(line, "g2(d6c7(h2),h2d6(i1))", "a1(g2)"), "the last move of \"g3 a1\" is not a longest defence");
}

#[test]
fn each_failure_names_its_line_and_the_other_puzzles_are_still_proved() {
    let collection = format!("# A comment\nnonsense\n{FIVE}\n{}\n", GRAVITY.replace("gravity 2", "gravity 1"));
    let mut progress = Vec::new();
    let report = prove(&collection, NonZeroUsize::new(2).unwrap(), |it| progress.push((it.done, it.total)));
    assert_eq!((report.proved, progress), (1, vec![(1, 3), (2, 3), (3, 3)]));
    assert_eq!(
        Vec::from_iter(report.failures.iter().map(ToString::to_string)),
        [
            "line 2: expected 6 fields (id, game, N, rating, moves, solution), found 1",
            "line 4, puzzle jm6fsm: there is no forced win in 1"
        ]
    );
}

#[test]
fn a_collection_with_no_puzzles_fails() {
    assert_eq!(report("# Nothing\n").failures[0].cause, "there are no puzzles");
}
