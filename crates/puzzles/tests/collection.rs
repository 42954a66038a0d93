//! The built-in collection, replayed against the rules.

use oxo_puzzles::{COLLECTION, Progress, Puzzle, Solution};
use oxo_rules::{Coord, Outcome};

/// Attempts every line of `solution`, which follows the solver's `moves`.
fn attempt_every_line(puzzle: &Puzzle, solution: &Solution, moves: &mut Vec<Coord>) {
    let (attempt, left) = (puzzle.attempt(moves), usize::from(puzzle.win_in()) - moves.len());
    let solver = puzzle.position().side();
    if left == 0 {
        assert_eq!((attempt.progress, attempt.rest), (Progress::Solved, vec![]), "{puzzle}");
        assert!(matches!(attempt.position.outcome(), Some(Outcome::Won(seat, _)) if seat == solver), "{puzzle}");
    } else {
        let expected = (Progress::Playing, Some(solver), 2 * left - 1);
        assert_eq!((attempt.progress, attempt.position.turn(), attempt.rest.len()), expected, "{puzzle}");
    }
    for winning in &solution.moves {
        moves.push(winning.at);
        attempt_every_line(puzzle, &winning.then, moves);
        moves.pop();
    }
}

#[test]
fn every_line_of_every_puzzle_wins_in_exactly_its_number_of_moves() {
    for puzzle in Puzzle::all() {
        attempt_every_line(puzzle, puzzle.solution(), &mut Vec::new());
    }
}

#[test]
fn every_game_has_short_and_long_puzzles_for_both_sides() {
    assert!(Puzzle::all().len() >= 1000);
    for &preset in Puzzle::PRESETS {
        for (win_in, side) in (1..=7).flat_map(|win_in| [(win_in, 0), (win_in, 1)]) {
            let of_length = Puzzle::all().iter().filter(|it| (it.preset(), it.win_in()) == (preset, win_in));
            assert!(of_length.filter(|it| it.position().side().index() == side).count() >= 5, "{preset:?} {win_in}");
        }
    }
}

#[test]
fn a_puzzle_is_found_by_its_id_in_either_case() {
    for puzzle in Puzzle::all() {
        assert!(puzzle.id().len() == 6 && puzzle.id().bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit()));
        assert_eq!(Puzzle::find(&puzzle.id().to_uppercase()), Some(puzzle));
    }
    assert_eq!(Puzzle::find(""), None);
}

#[test]
fn ratings_are_in_their_range() {
    assert!(Puzzle::all().iter().all(|puzzle| (600..=2400).contains(&puzzle.rating())));
}

#[test]
fn each_puzzle_is_written_as_it_was_read() {
    let lines = COLLECTION.lines().filter(|line| !line.starts_with('#'));
    assert!(Puzzle::all().iter().map(Puzzle::to_string).eq(lines));
}
