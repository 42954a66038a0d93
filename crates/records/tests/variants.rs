//! Tests the files of variants, opening rules and starts: what is written, what people type, and what is refused.

use oxo_protocol::{HasRuleset, State, Status};
use oxo_records::{Assumed, Format, read, write};
use oxo_rules::{Seat, Variant};

/// Bo starts, and Ada takes Black. Then Bo resigns.
const SWAPPED: &str = r#"{
  "version": 2,
  "size": 15,
  "k": 5,
  "options": {"exact": true, "early_draw": false},
  "opening_rule": "swap2",
  "start": [[7, 7]],
  "seats": [
    {"name": "Bo", "symbol": "X"},
    {"name": "Ada", "symbol": "O"}
  ],
  "moves": [
    {"seat": 0, "row": 7, "col": 7},
    {"seat": 0, "row": 8, "col": 8},
    {"seat": 0, "row": 9, "col": 0},
    {"seat": 0, "row": 1, "col": 2},
    {"seat": 1, "row": 3, "col": 4}
  ],
  "chosen": [
    {"seat": 1, "choice": "black", "moves": 3}
  ],
  "black": 1,
  "result": {"winner": 1, "reason": "resigned"}
}
"#;

/// Black's last move makes two open threes.
const DOUBLE_THREE: &str = "h8 a1 i8 a3 j9 a5 j10 a7 j8";

fn game(file: &str) -> State {
    read(file.as_bytes(), Assumed::default()).unwrap_or_else(|error| panic!("{error}\n{file}"))
}

fn rules(file: &str) -> String {
    game(file).ruleset().unwrap().to_string()
}

fn convert(file: &str, format: Format) -> String {
    write(&game(file), format).unwrap()
}

#[test]
fn after_a_swap_black_is_the_player_who_took_the_black_stones() {
    assert_eq!(convert(SWAPPED, Format::Json), SWAPPED);
    assert_eq!(
        convert(SWAPPED, Format::Sgf),
        "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[k 5, exact]OXO[swap2, chosen black, start 1]PB[Ada]PW[Bo]RE[B+R]\n\
         ;B[hh];W[ii];B[aj];W[cb];B[ed])\n"
    );
    let settings = "oxo2, size 15, k 5, exact, swap2, chosen black, start 1";
    assert_eq!(
        convert(SWAPPED, Format::Moves),
        format!("{settings}\nh8 i9 a10 c2 e4\nBlack wins by resignation\n# Black (O): Ada\n# White (X): Bo\n")
    );
    assert!(
        convert(SWAPPED, Format::Psq).ends_with(&format!("Ada\nBo\n-1\n# {settings}\n# Black wins by resignation\n"))
    );
}

#[test]
fn in_renju_black_is_whoever_started() {
    let state = r#"{"variant": "renju", "seats": [{"name": "Ada"}, {"name": "Bo"}], "black": 1, "moves": [[7, 7]]}"#;
    assert!(convert(state, Format::Sgf).ends_with("RU[Renju]OXO[player 2 starts]PB[Bo]PW[Ada]\n;B[hh])\n"));
}

#[test]
fn a_game_that_gomoku_programs_would_misread_does_not_pass_for_gomoku() {
    let file = "oxo2, size 7x6, Gravity, k 4\nd6 d5\n";
    assert_eq!(convert(file, Format::Moves), file);
    assert!(convert(file, Format::Sgf).starts_with("(;FF[4]GM[1004]CA[UTF-8]SZ[7:6]RU[Gravity, k 4]"));
    assert!(convert(file, Format::Json).contains(r#""version": 2"#));
    assert_eq!(
        write(&game(file), Format::Psq).unwrap_err().to_string(),
        "The psq format holds only Gomoku and Renju, and this game is Gravity; JSON can hold it."
    );
}

#[test]
fn a_variant_is_known_by_its_name_or_its_title_as_people_type_them() {
    for variant in Variant::ALL {
        for name in [variant.name().to_uppercase(), variant.title().into()] {
            for file in [format!("OXO2 {name}"), format!("\"oxo2\",\"{name}\",,"), format!("(;RU[{name}])")] {
                assert_eq!(game(&file).ruleset().unwrap().variant(), Some(*variant), "{file}");
            }
        }
    }
    for (file, expected) in [
        ("# gravity\nd6", "Gravity, 7×6, 4 in a row"),
        ("Gravity, 8×7, exactly 5 in a row\nd7", "Gravity, 8×7, exactly 5 in a row"),
        ("# variant: gravity; size 5; 8 rows\nd8", "Gravity, 5×8, 4 in a row"),
        (r#"{"Variant": "Gravity ", "rows": 4, "moves": [[3, 0]]}"#, "Gravity, 7×4, 4 in a row"),
        ("# Opening rule: Swap 2, chosen: White\nh8 i9 j10", "15×15, 5 in a row, Swap2"),
        (
            r#"{"opening_rule": "swap2", "chosen": ["more"], "moves": [[0, 0], [1, 1], [2, 2]]}"#,
            "15×15, 5 in a row, Swap2",
        ),
    ] {
        assert_eq!(rules(file), expected, "{file}");
    }
}

#[test]
fn a_terminals_colour_codes_hide_neither_the_settings_nor_the_result() {
    let file = convert(SWAPPED, Format::Moves);
    let coloured = String::from_iter(file.lines().map(|line| format!("\x1B[1;32m{line}\x1B[0m\n")));
    assert_eq!(game(&coloured), game(&file));
}

#[test]
fn a_file_that_says_renju_is_renju_unless_it_goes_on_against_those_rules() {
    for file in ["(;RU[Renju];B[hh])", "(;RU[4];B[hh])", "Piskvorky 15x15\n8,8,0\nA\nB\n-1\n2,Renju", "Renju\nh8"] {
        assert_eq!(rules(file), "Renju", "{file}");
    }
    assert_eq!(rules(&format!("# renju\n{DOUBLE_THREE} a9")), "15×15, 5 in a row");
    assert_eq!(rules("(;SZ[19]RU[Renju];B[hh])"), "19×19, 5 in a row");
    assert_eq!(game("(;RU[Renju];W[hh])").moves[0].seat.index(), 1);
}

#[test]
fn what_only_resembles_a_variants_setting_leaves_a_game_plain() {
    for file in [
        "# the ultimate game, start 10, 7x6, rows 3, chosen white\nh8",
        "(;RU[Swap2];B[hh];W[ii];B[jj];W[kk])",
        r#"{"variant": "freestyle", "start": "10:30", "black": "Ada", "rows": 3, "moves": [[7, 7]]}"#,
    ] {
        assert_eq!(rules(file), "15×15, 5 in a row", "{file}");
    }
    assert_eq!(rules("(;AB[hh]AW[ii])"), "15×15, 5 in a row");
}

#[test]
fn the_users_board_applies_only_where_the_variant_has_a_choice() {
    let rules = |file: &str| read(file.as_bytes(), Assumed::new(Some(8), Some(5))).unwrap().ruleset().unwrap();
    assert_eq!(rules("# gravity\nh6").to_string(), "Gravity, 8×6, 5 in a row");
    assert_eq!(rules("# ultimate\ni9").to_string(), "Ultimate");
}

#[test]
fn a_game_that_has_not_begun_is_saved_with_its_start_on_the_board() {
    let begun = game("oxo2, swap2, chosen more, start 4\nh8 i9 j10 k11");
    let mut waiting = begun.clone();
    (waiting.status, waiting.turn, waiting.moves, waiting.playable.chosen) = (Status::Waiting, None, vec![], vec![]);
    for &format in Format::ALL {
        assert_eq!(game(&write(&waiting, format).unwrap()), begun, "{format}");
    }
}

#[test]
fn a_game_by_unknown_rules_is_written_only_as_json() {
    let mut later = game("h8");
    later.variant.variant = Some("pente".into());
    let out_of_turn =
        game(r#"{"retired": [1], "moves": [{"seat": 0, "row": 0, "col": 0}, {"seat": 0, "row": 1, "col": 1}]}"#);
    assert_eq!(out_of_turn.winner, Some(Seat::FIRST));
    assert!(write(&later, Format::Json).unwrap().contains(r#""variant": "pente""#));
    for format in [Format::Sgf, Format::Psq, Format::Moves] {
        for state in [&later, &out_of_turn] {
            assert!(write(state, format).unwrap_err().to_string().contains("JSON can"));
        }
    }
}

#[test]
fn an_error_names_the_line_the_move_and_the_rule() {
    let gravity = "is illegal. With gravity, a disc falls to the lowest empty cell of its column";
    for (file, start) in [
        ("# gravity\nd6\nd3", &*format!("Line 3: move 2, `d3`, {gravity}.")),
        ("# gravity\nd1", &format!("Line 2: move 1, `d1`, {gravity}. In this format, rows count from the top.")),
        ("oxo2, gravity, start 2\nd6\nd3", &format!("Line 3: move 2, `d3`, {gravity}.")),
        ("oxo2, gravity, size 7x6\nd7", "Line 2: move 1, `d7`, is off the 7×6 board."),
        ("(;RU[Ultimate];B[ee]\n;W[aa])", "Line 2: move 2, `W[aa]`, is illegal. In Ultimate, you must play"),
        (&format!("oxo2, renju\n{DOUBLE_THREE}"), "Line 2: move 9, `j8`, is illegal. In Renju"),
        ("\noxo2, ultimate, size 10", "Line 2: Ultimate is played on 9×9, not on 10×10."),
        ("oxo2, gravty\nd6", "Line 1: the setting `gravty` is misspelt"),
        ("oxo3, pente\nd6", "Line 1: the record has version 3"),
        ("(;\nGM[1004];B[aa])", "Line 2: the game type is that of a variant"),
        ("(;GM[1004]\nRU[Pente];B[aa])", "Line 2: the setting `Pente`"),
        ("(;\nSZ[7:6];B[aa])", "Line 2: the board is 7×6"),
        ("{\"moves\": [],\n\"variant\": \"Pente\"}", "Line 2: there is no variant `Pente`"),
        ("oxo2, swap2\nh8 i9 j10\nk11", "Line 3: move 4, `k11`, comes when the opening rule asks for a choice"),
        (
            "oxo2, swap2, chosen white\nh8 i9",
            "Line 1: the choice `white` is not one that an opening rule offers after 2",
        ),
        ("oxo2, swap2, chosen more more\na1 b2 c3 d4 e5", "Line 1: the choice `more` is not one"),
        ("(;OXO[swap2];B[aa]\n;B[bb])", "Line 2: move 2, `B[bb]`, is out of turn."),
        ("oxo2, start 3\nh8", "Line 1: the start is said to have 3 moves, and the game has only 1."),
        (
            "{\"start\": [[7, 7]],\n\"moves\": [[8, 8]]}",
            "Line 2: move 1, `[8, 8]`, differs from the starting position.",
        ),
        ("{\"moves\": [],\n\"start\": [[7, 7], [7, 7]]}", "Line 2: Move 2 of the start"),
        (&SWAPPED.replace(r#""black": 1"#, r#""black": 0"#), "Line 22: seat 0 is said to hold Black"),
        (&SWAPPED.replace(r#""black", "moves""#, r#""white", "moves""#), "Line 16: move 4, "),
    ] {
        let error = read(file.as_bytes(), Assumed::default()).expect_err(file).to_string();
        assert!(error.starts_with(start), "{file}: {error}");
    }
}
