//! Files from other programs and sites: their results, their lists of games, and what is said about anything left out.

use oxo_protocol::{EndReason, State, Status};
use oxo_records::{Assumed, Format, ReadGame, RecordFile, write};
use oxo_rules::Variant;

fn games_as(text: &str, assumed: Assumed) -> Vec<Result<ReadGame, String>> {
    let file = RecordFile::open(text.as_bytes(), assumed).unwrap_or_else(|error| panic!("{error}"));
    file.games().map(|game| game.map_err(|error| error.to_string())).collect()
}

fn games(text: &str) -> Vec<Result<ReadGame, String>> {
    games_as(text, Assumed::default())
}

fn game(text: &str) -> ReadGame {
    games(text).remove(0).unwrap()
}

/// The names in seat order, the cells, and the winner's name or else the status.
fn outline(state: &State) -> String {
    let names = Vec::from_iter(state.seats.iter().flatten().map(|it| it.who.name.as_str()));
    let result = state.winner.map_or(format!("{:?}", state.status), |seat| names[seat.index()].into());
    format!("{} {} {result}", names.join("/"), write(state, Format::Pos).unwrap().trim())
}

fn psq(moves: &str, closing: &str) -> String {
    format!("Piskvorky 15x15, 11:11, 0\n{}\nAda\nBo\n-1\n{closing}\n", moves.replace(' ', ",0\n") + ",0")
}

#[test]
fn gomocups_closing_digit_is_a_draw_or_a_win_for_the_last_mover() {
    for (closing, result) in [("0,Renju", "Finished"), ("1,Renju", "Bo"), ("2,Freestyle", "Bo"), ("", "Playing")] {
        assert_eq!(outline(&game(&psq("8,8 9,9", closing)).state), format!("Ada/Bo h8i7 {result}"));
    }
}

#[test]
fn an_illegal_last_move_loses_where_the_file_may_have_one() {
    let overline = "(;RU[Renju]PB[Ada]PW[Bo];B[hh];W[aa];B[ih];W[ca];B[jh];W[ea];B[lh];W[ga];B[mh];W[ia]\n;B[kh])";
    for (file, line) in [
        (psq("8,8 9,9 9,9", "1,Renju").as_str(), "Line 4: move 3"),
        (&overline.replace("Renju", "RIF"), "Line 2: move 11"),
        (overline, "Line 2: move 11"),
    ] {
        let ReadGame { state, warnings, .. } = game(file);
        assert!(outline(&state).ends_with(" Bo") && state.reason == Some(EndReason::Illegal));
        assert!(warnings[0].starts_with(line) && write(&state, Format::Sgf).unwrap().contains("RU[Renju]"));
    }
    assert!(games(&psq("8,8 9,9 9,9", ""))[0].is_err() && games(&psq("8,8 8,8 9,9", "1,Renju"))[0].is_err());
}

#[test]
fn playoks_players_keep_their_names_through_a_swap() {
    let file =
        |moves| format!("[Date \"2026.6.2\"]\n[Black \"ada\"]\n[White \"bo\"]\n[Result \"1-0\"]\n\n{moves} 1-0\n");
    assert_eq!(outline(&game(&file("1. h8 i9 2. g9 white 3. -- i7")).state), "ada/bo h8i9g9i7 ada");
    let swapped = game(&file("1. h8 i9 2. g9 black 3. i7")).state;
    assert_eq!(
        (outline(&swapped).as_str(), swapped.notes.unwrap().date.as_str()),
        ("bo/ada h8i9g9i7 ada", "2026-06-02")
    );
    assert_eq!(
        games(&file("1. h8 oops"))[0].as_ref().unwrap_err(),
        "Line 6: expected a move such as h8, but found `oops`."
    );
}

const RIF: &str = r#"<?xml version="1.0"?>
<database><rules><rule id="1" name="RIF" category="1"/><rule id="7" name="Swap2" category="2"/></rules>
<games><game id="1" tournament="3" rule="1" black="1" white="2" bresult="0.5"><move>h8 h9</move><info>Q &amp; A</info></game>
<game id="2" rule="7" black="2" white="1" bresult="1"><move>h8
h8</move></game>
<game id="3" rule="7" black="2" white="1" bresult="1"><move>a1</move></game></games>
<players><player id="1" name="Ada" surname="O&apos;Hara"/><player id="2" name="Bo"/></players>
<tournaments><tournament id="3" name="Open" start="1999-08-01"/></tournaments></database>"#;

#[test]
fn renjunets_games_get_their_players_event_and_rule() {
    let [first, broken, last] = games(RIF).try_into().unwrap();
    let (first, last) = (first.unwrap().state, last.unwrap().state);
    assert_eq!([outline(&first), outline(&last)], ["Ada O'Hara/Bo h8h9 Finished", "Bo/Ada O'Hara a1 Bo"]);
    assert!(
        write(&first, Format::Sgf)
            .unwrap()
            .contains("RU[Renju]PB[Ada O'Hara]PW[Bo]RE[0]DT[1999-08-01]EV[Open]C[Q & A]")
    );
    assert!(last.exact && broken.unwrap_err().starts_with("Line 5: move 2"));
    let cut = RecordFile::open(&RIF.as_bytes()[..RIF.find("<players").unwrap()], Assumed::default());
    assert!(cut.err().unwrap().to_string().contains("cut short"));
}

#[test]
fn every_game_of_a_file_is_read_and_a_broken_one_costs_only_itself() {
    let json = |cells: &str| format!(r#"{{"moves": [{cells}]}}"#);
    let objects = ["[7, 7]", "[7, 7], [7, 7]", "[0, 0], [1, 1]"].map(json);
    for file in [
        "(;C[)(;];B[hh])\n(;B[hh];W[hh])\nand then\n(;B[aa];W[bb])".into(),
        "(;GM[4];B[hh])\n(;GM[4];B[hh]\n(;GM[4];B[aa];W[bb])".into(),
        objects.join("\n"),
        format!("[\n{}]", objects.join(",")),
        format!(r#"{{"type": "export", "records": [{}]}}"#, objects.join(",")),
        ["8,8", "8,8 8,8", "1,1 2,2"].map(|moves| psq(moves, "")).concat(),
        ["h8", "h8 h8", "a15 b14"].map(|moves| format!("[Black \"a\"]\n[White \"b\"]\n1. {moves}\n")).concat(),
    ] {
        let lengths = Vec::from_iter(games(&file).into_iter().map(|game| game.ok().map(|it| it.state.moves.len())));
        assert_eq!(lengths, [Some(1), None, Some(2)], "{file}");
    }
}

#[test]
fn the_line_of_an_error_counts_from_the_start_of_a_long_file() {
    let all = games(&"(;B[hh]\n;W[hh])\n".repeat(20_000));
    assert!(all.len() == 20_000 && all[19_999].as_ref().unwrap_err().starts_with("Line 40000: move 2"));
}

#[test]
fn what_the_user_asks_for_is_assumed() {
    let (mut pos, mut go) = (Assumed::default(), Assumed::default());
    (pos.is_pos, go.as_gomoku) = (true, true);
    let cells = |text, assumed| {
        games_as(text, assumed).remove(0).map(|it| Vec::from_iter(it.state.moves.iter().map(|m| [m.row, m.col])))
    };
    assert_eq!(cells("h8i9c2\n", pos), Ok(vec![[7, 7], [6, 8], [13, 2]]));
    assert!(cells("(;GM[1];B[ab])", pos).unwrap_err().contains("--as-gomoku"));
    assert_eq!(cells("(;GM[1];B[ab])", go), Ok(vec![[1, 0]]));
    assert_eq!(["h8i9c2\nj8j9\n", "h8\ni9\n"].map(|text| games_as(text, pos).len()), [2, 1]);
    assert!(games_as("h8i9p2", pos).remove(0).unwrap().warnings[0].contains("20×20"));
    pos.variant = Some(Variant::Gravity);
    assert_eq!(cells("d1d2", pos), Ok(vec![[5, 3], [4, 3]]));
}

#[test]
fn what_is_left_out_is_named_with_its_line() {
    for (file, warning) in [
        ("(;B[hh]\nLB[aa:A]TR[bb])", "Line 2: oxo does not keep the SGF properties LB, TR."),
        (
            "(;B[hh](;W[ii])\n(;W[hh]))",
            "Line 2: the variation with `W[hh]` is left out from there. Cell is already occupied.",
        ),
        ("(;B[hh]\nRU[Caro])", "Line 2: the rule `Caro` is not one that oxo knows"),
        ("(;B[hh]\nRE[黑胜])", "Line 2: the result `黑胜` is not one that oxo knows"),
        ("# size 3\na1 a2 b1 b2 c1 0-1", "Note: the file states another result"),
        ("(;B[hh](;W[ii])\n(;AB[aa]))", "Line 2: the variation with `AB[aa]` is left out"),
        ("(;SZ[19]\nRU[Renju];B[hh])", "Line 2: Renju is played on 15×15, not on 19×19. So the game is read as five"),
        ("{\"moves\": [], \"result\": {\"winner\": 0,\n\"reason\": \"bored\"}}", "Line 2: there is no reason `bored`"),
    ] {
        let warnings = game(file).warnings;
        assert!(matches!(&warnings[..], [only] if only.starts_with(warning)), "{warnings:?}");
    }
    let spaced = game(r#"{"moves": [], "result": {"winner": 0, "reason": " No show "}}"#);
    assert_eq!(
        (spaced.state.reason, spaced.state.status, spaced.warnings.len()),
        (Some(EndReason::NoShow), Status::Finished, 0)
    );
}

#[test]
fn a_picture_has_every_stone_and_keeps_names_as_text() {
    let picture = write(&game("(;PB[<script>]PW[A & B];B[hh];W[ii];B[aa])").state, Format::Svg).unwrap();
    assert_eq!((picture.matches("<circle").count(), picture.matches("&lt;script&gt; – A &amp; B").count()), (3, 2));
}
