//! Reading one puzzle's line, and attempts at it.

use oxo_puzzles::{Progress, Puzzle, read};
use oxo_rules::Coord;

/// A win in 3 with two first moves, after 16 moves of five in a row.
const LINE: &str = "bc3dhc five 3 1175 e8k10i8e11g8h8f7g9f10f11g6d9h7f5i7g7 i10h9(i9i11(i6)),i6i5(f9e10(j5),j5f9(k4))";

fn puzzle() -> Puzzle {
    read(LINE).next().unwrap().1.unwrap()
}

/// The progress, the moves that were added to the board, and the rest of the main line.
fn attempt(moves: &str) -> (Progress, String, String) {
    let ruleset = puzzle().preset().ruleset();
    let moves: Vec<_> = moves.split_whitespace().map(|name| ruleset.cell(name.parse().unwrap()).unwrap()).collect();
    let attempt = puzzle().attempt(&moves);
    let names = |cells: &[Coord]| Vec::from_iter(cells.iter().map(|&at| ruleset.cell_name(at).unwrap().to_string()));
    let played: Vec<_> = attempt.position.moves()[16..].iter().map(|mark| mark.at()).collect();
    (attempt.progress, names(&played).join(" "), names(&attempt.rest).join(" "))
}

#[test]
fn any_winning_move_is_accepted_and_answered() {
    assert_eq!(attempt(""), (Progress::Playing, "".into(), "i10 h9 i9 i11 i6".into()));
    assert_eq!(attempt("i6"), (Progress::Playing, "i6 i5".into(), "f9 e10 j5".into()));
    assert_eq!(attempt("i6 j5 k4"), (Progress::Solved, "i6 i5 j5 f9 k4".into(), "".into()));
}

#[test]
fn a_wrong_move_leaves_the_position_before_it() {
    assert_eq!(attempt("i6 a1 f9"), (Progress::Wrong, "i6 i5".into(), "f9 e10 j5".into()));
    assert_eq!(attempt("i6 j5 k4 a1"), (Progress::Wrong, "i6 i5 j5 f9 k4".into(), "".into()));
    assert_eq!(puzzle().attempt(&[Coord { row: 200, col: 200 }]).progress, Progress::Wrong);
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_read_the_same() {
    assert_eq!(Vec::from_iter(read(&format!("\u{feff}{LINE}\r\n"))), [(1, Ok(puzzle()))]);
    assert_eq!(Vec::from_iter(read(&format!("\u{feff}# A comment\r\n\r\n{LINE}\r\n"))), [(3, Ok(puzzle()))]);
}

#[test]
fn a_damaged_line_is_refused_with_its_cause() {
    let damage = [
        (" 1175", "", "expected 6 fields (id, game, N, rating, moves, solution), found 5"),
        ("five", "party", "expected a game (five, renju, gravity, ultimate), found \"party\""),
        (" 3 ", " 0 ", "expected N from 1 to 255, found \"0\""),
        ("1175", "hard", "expected a whole number as the rating, found \"hard\""),
        ("bc3dhc", "aaaaaa", "expected this position's id, bc3dhc, found \"aaaaaa\""),
        ("e8k10", "e8z10", "in the moves, z10 is outside the board"),
        ("e8k10", "e8e8", "in the moves, e8 is illegal: Cell is already occupied."),
        ("i7g7", "i7é7", "in the moves, expected a cell, found \"é7\""),
        ("(k4))", "(k4)", "in the solution, expected \")\", found nothing"),
        ("(k4))", "(k4)))", "expected the end of the solution, found \")\""),
        ("(k4)", "(k4,k4)", "in the solution, k4 is listed twice for one turn"),
        ("(k4)", "(a1)", "in the solution, expected a defence after a move that does not win the game, found \"))\""),
    ];
    for (from, to, cause) in damage {
        assert_eq!(read(&LINE.replace(from, to)).next().unwrap().1.unwrap_err().to_string(), cause);
    }
}

#[test]
fn a_repeated_puzzle_is_refused() {
    let (line, repeated) = read(&format!("{LINE}\n{LINE}")).last().unwrap();
    assert_eq!((line, repeated.unwrap_err().to_string()), (2, "line 1 has the same id".into()));
}
