//! Tests Renju's forbidden points and endings, on small diagrams.

use oxo_rules::{Action, Coord, Outcome, Position, Preset, Seat};

/// The position of a diagram in the top left corner, with Black to move, and the cell that is marked `*`. `X` is a black
/// stone and `O` a white one. The side with fewer stones gets more, far away.
fn position(diagram: &str) -> (Position, Coord) {
    let cells = |wanted| {
        let rows = (0..).zip(diagram.split_whitespace());
        let all = rows.flat_map(|(row, text)| (0..).zip(text.chars()).map(move |(col, it)| (Coord { row, col }, it)));
        Vec::from_iter(all.filter(|&(_, it)| it == wanted).map(|(at, _)| at))
    };
    let (black, white) = (cells('X'), cells('O'));
    let mut far_away = [14, 11].into_iter().flat_map(|row| (0..15).step_by(2).map(move |col| Coord { row, col }));
    let mut stone = |stones: &[Coord], n: usize| stones.get(n).copied().or_else(|| far_away.next()).unwrap();
    let start = Vec::from_iter((0..black.len().max(white.len())).flat_map(|n| [stone(&black, n), stone(&white, n)]));
    (Position::new(Preset::Renju.ruleset().with_start(&start).unwrap(), Seat::FIRST), cells('*')[0])
}

/// The reason why Black may not play the marked cell, or "allowed".
fn verdict(diagram: &str) -> String {
    let (mut position, at) = position(diagram);
    let is_listed = position.forbidden().unwrap().contains(&at);
    let outcome = position.apply(Action::Place(at));
    assert_eq!(is_listed, outcome.is_err());
    outcome.map_or_else(|error| error.to_string(), |()| "allowed".into())
}

#[test]
fn each_forbidden_shape_is_refused_with_its_name() {
    for (diagram, expected) in [
        ("....... ....... ..*XX.. ..X.... ..X....", "double three"),
        ("....... ....... ..*.XX. ..X.... ....... ..X....", "double three"),
        ("*XXX. X.... X.... X....", "double four"),
        ("X.X*X.X", "double four"),
        ("XX.*X.XX", "double four"),
        ("XXX.*.XXX", "double four"),
        ("XXX*XX", "overline"),
    ] {
        assert!(verdict(diagram).contains(expected), "{diagram}: {}", verdict(diagram));
    }
}

#[test]
fn shapes_that_only_look_forbidden_are_allowed() {
    for (what, diagram) in [
        ("an open four is one four", ".X*XX."),
        ("a four with a three", "....... ....... ..*XXX. ..X.... ..X...."),
        ("a three that White has closed", "....... ....... ..*XXO. ..X.... ..X...."),
        ("a three with no room for an open four", "....... ....... O.*XX.O ..X.... ..X...."),
        ("a three that the edge closes", "..... ..... *XX.. X.... X...."),
        ("a four that would make six", "*XXX.X X..... X..... X....."),
        ("a three whose open four would make six", "......... ......... X..*XX..X ...X..... ...X....."),
    ] {
        assert_eq!(verdict(diagram), "allowed", "{what}");
    }
}

#[test]
fn a_three_does_not_count_if_the_point_that_extends_it_is_forbidden() {
    let diagram = |last: &str| format!("....X.. ....X.. ....X.. ..*X.X. ..X.X.. ..X.{last}..");
    // The gap in the row's three lies in a column where Black would make six, or else five, and so no open four.
    assert_eq!(verdict(&diagram("X")), "allowed");
    assert_eq!(verdict(&diagram(".")), "allowed");
    assert!(verdict("....... ....... ....... ..*X.X. ..X.... ..X....").contains("double three"));
}

#[test]
fn exactly_five_wins_even_on_a_forbidden_point() {
    let (mut position, at) = position("XXX*XX ...X.. ...X.. ...X.. ...X..");
    position.apply(Action::Place(at)).unwrap();
    assert!(matches!(position.outcome(), Some(Outcome::Won(Seat::FIRST, line)) if line.cells().count() == 5));
}

#[test]
fn white_has_no_forbidden_points_and_wins_with_six() {
    let (mut position, at) = position("OOO*OO");
    position.apply(Action::Place(Coord { row: 7, col: 7 })).unwrap();
    assert_eq!(position.forbidden(), Some(Vec::new()));
    position.apply(Action::Place(at)).unwrap();
    assert!(
        matches!(position.outcome(), Some(Outcome::Won(seat, line)) if seat.index() == 1 && line.cells().count() == 6)
    );
}

#[test]
fn the_game_is_drawn_when_black_has_no_legal_move() {
    // Pairs of stones, shifted in each row, make no line. Only the gap in Black's six along the top is left empty.
    let top = "XXX.XXOOXOOXOOO".as_bytes();
    let is_black =
        |at: Coord| if at.row == 0 { top[usize::from(at.col)] == b'X' } else { (at.col / 2 + at.row) % 2 == 1 };
    let mut position = Position::new(Preset::Renju.ruleset(), Seat::FIRST);
    let gap = Coord { row: 0, col: 3 };
    let (mut black, mut white): (Vec<_>, Vec<_>) =
        position.board().coords().filter(|&at| at != gap).partition(|&at| is_black(at));
    assert_eq!((black.len(), white.len()), (112, 112));
    while position.outcome().is_none() {
        let stones = if position.turn() == Some(Seat::FIRST) { &mut black } else { &mut white };
        let playable = stones.iter().position(|&at| position.apply(Action::Place(at)).is_ok()).unwrap();
        stones.remove(playable);
    }
    assert_eq!((position.outcome(), Vec::from_iter(position.board().empty_cells())), (Some(Outcome::Full), vec![gap]));
}
