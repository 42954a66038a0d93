//! Tests reading and writing: round trips, files as people and editors save them, and damaged files.

use oxo_protocol::{EndReason, Handle, Occupant, Reply, State, Status, Symbol};
use oxo_records::{Assumed, Format, MAX_BYTES, read, write};
use oxo_rules::{Game, Outcome, Rules, Seat};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const SAMPLES: [&str; 7] = [
    "Zoë\nAda\n7,7,0\n8,8,120\n0,9,5\n0\n",
    "[Black \"Zoë\"]\n[GameType \"61,15\"]\n\n1. h8 i7\n2. a6 1-0\n",
    "<?xml version=\"1.0\"?>\n<database><game black=\"1\">\n<move>h8 i7\na6</move></game>\n<player id=\"1\" name=\"Zoë\"/></database>\n",
    "{\"size\": 15, \"seats\": [{\"name\": \"Zoë\"}, null],\n\"moves\": [[7, 7],\n[8, 8],\n{\"row\": 9, \"col\": 0}]}\n",
    "(;GM[4]CA[UTF-8]PB[Zoë]\n;B[hh]\n;W[ii]\n;B[aj])\n",
    "Piskvorky 15x15, 8:8, 0\n8,8,0\n9,9,120\n1,10,5\nZoë\nAda\n-1\n1,Freestyle\n",
    "h8\ni9\na10\n",
];
const CELLS: [[u8; 2]; 3] = [[7, 7], [8, 8], [9, 0]];

fn game(file: impl AsRef<[u8]>) -> State {
    let file = file.as_ref();
    read(file, Assumed::default()).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(file)))
}

fn cells(file: impl AsRef<[u8]>) -> Vec<[u8; 2]> {
    game(file).moves.iter().map(|mark| mark.at().into()).collect()
}

fn error(file: &str) -> String {
    read(file.as_bytes(), Assumed::default()).expect_err(file).to_string()
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_game() {
    for text in SAMPLES {
        assert_eq!(cells(text), CELLS);
        assert_eq!(cells(text.to_uppercase()), CELLS);
        assert_eq!(cells(text.to_lowercase()), CELLS);
        let mut files: Vec<Vec<u8>> = ["\r\n", "\r", " \t\n", "\n\n"].map(|end| text.replace('\n', end).into()).into();
        files.push(text.chars().map(|latin| latin as u8).collect());
        for text in [format!("\n{text}"), format!("\u{FEFF}{text}")] {
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
            files.push(text.into());
        }
        files.iter().for_each(|file| assert_eq!(game(file), game(text)));
    }
}

#[test]
fn a_name_too_short_to_guess_its_encoding_from_is_read_correctly() {
    let name = |file: &[u8]| game(file).occupant(Seat::FIRST).unwrap().who.name.to_string();
    assert_eq!(name(b"(;PB[Ana\xEFs])"), "Anaïs");
    assert_eq!(name(b"(;CA[windows-1250]PB[Dvo\xF8\xE1k])"), "Dvořák");
    assert_eq!(name(b"(;CA[Shift_JIS]PB[\x92\x86\x91\xBA])"), "中村");
    assert_eq!(name("(;CA[Shift_JIS]PB[中村])".as_bytes()), "中村");
}

#[test]
fn what_surrounds_the_moves_does_not_change_them() {
    for text in [
        "h8i9a10",
        "My game\n```json\n{\"moves\": [[7, 7], [8, 8], [9, 0]]}\n```\n",
        "h8, i9, a10.",
        "1. h8 i9 2.a10 1-0",
        "1) h8 2) i9 3) a10 *",
        "1 h8\n2 i9\n3 a10",
        "Club night\n# not b2\nh8 i9 // nor c3\na10\nBlack wins with a10\nThanks for the game",
        r"From Ada (;-) (;C[a \] (;B[aa\]) \\];B[hh](;W[ii](;B[aj])(;B[bb]))(;W[cc]))(;B[dd]) Bye",
        "(;GaMe[4]AddBlack[hh][aj]AW[ii])",
        "(;AB[hh]AW[ii];B[aj];W[])",
        "Piskvorky 20x20, 11:11, 0\n8,8\n9, 9, 0\n1;10;0",
    ] {
        assert_eq!(cells(text), CELLS, "{text}");
    }
}

#[test]
fn the_file_outranks_the_user_who_outranks_the_defaults() {
    let rules = |text: &str, size, k| read(text.as_bytes(), Assumed::new(size, k)).map(|s| (s.size, s.k)).unwrap();
    assert_eq!(rules("o15", None, None), (15, 5));
    assert_eq!(rules("p1", None, None), (20, 5));
    assert_eq!(rules("a1", Some(3), None), (3, 3));
    assert_eq!(rules("(;B[aa])", Some(9), Some(4)), (9, 4));
    assert_eq!(rules("# size 6, k 4\na1", Some(9), Some(3)), (6, 4));
}

#[test]
fn a_stated_result_counts_only_where_the_board_does_not_decide() {
    let result = |text| Some(game(text)).map(|s| (s.status, s.winner.map(Seat::index), s.reason)).unwrap();
    assert_eq!(result("(;RE[W+Resign];B[hh])"), (Status::Finished, Some(1), Some(EndReason::Resigned)));
    assert_eq!(result("(;RE[?];B[hh])"), (Status::Playing, None, None));
    assert_eq!(result("h8 1/2-1/2"), (Status::Finished, None, Some(EndReason::Agreed)));
    assert_eq!(result("# size 3\na1 a2 b1 b2 c1 0-1"), (Status::Finished, Some(0), Some(EndReason::Line)));
}

#[test]
fn setup_stones_that_hold_a_line_are_ordered_to_end_with_it() {
    assert_eq!(game("(;SZ[4]RU[k 3]AB[aa:ca][dd]AW[ab][bb][ad])").line.len(), 3);
}

#[test]
fn names_and_symbols_are_made_safe() {
    let state =
        game(r#"{"seats": [{"name": "A\u001b\nb", "symbol": "O"}, {"name": " ", "symbol": "O"}], "moves": []}"#);
    let seats: Vec<_> =
        state.seats.iter().flatten().map(|seat| (seat.who.name.as_str(), seat.symbol.as_str())).collect();
    assert_eq!(seats, [("A\u{FFFD} b", "O"), ("Player 2", "X")]);
    assert_eq!(game(b"(;CA[GB2312]PB[\xC0\xEE])").occupant(Seat::FIRST).unwrap().who.name.as_str(), "李");
}

#[test]
fn an_error_names_the_line_and_the_cause() {
    for (text, start) in [
        ("h8\r\ni9\r\nh8", "Line 3: move 3, `h8`, is on an occupied cell."),
        ("h8\nz1", "Line 2: move 2, `z1`, is off the 20×20 board."),
        ("# size 3\na1 a2 b1 b2 c1\nc2", "Line 3: move 6, `c2`, comes after the game was won."),
        ("h8\noops\nj10", "Line 2: expected a move such as h8, but found `oops`."),
        ("h8 i9\njj10", "Line 2: expected a move"),
        ("hh8\ni9", "Line 1: expected a move"),
        ("h8 9 j10", "Line 1: expected a move"),
        ("h8i9jk11", "Line 1: expected a move"),
        ("h8 1-0\ni9", "Line 1: expected a move"),
        ("\nDear Ada", "Line 2: this is not oxo's JSON"),
        ("size: 9\nmoves: none", "Line 1: this is not oxo's JSON"),
        ("// mine\n{\"moves\"\n[]}", "Line 3: the JSON is not a game record"),
        (" \n", "Cannot read the game: the file is empty."),
        ("(;\nGM[1])", "Line 2: the record is of Go (GM[1])"),
        ("(;B[hh]\n;B[ii])", "Line 2: move 2, `B[ii]`, is out of turn."),
        ("(;B[pp])", "Line 1: move 1, `B[pp]`, is off the 15×15 board; if the board is larger, give the size."),
        ("(;B[hh]\n;W[ii]\n", "Line 2: the game's ( is never closed"),
        ("(;B[hh])\n;W[ii])", "Line 2: expected no more of the game"),
        ("(;\nAB[aa][bb][aa])", "Line 2: the setup stone `[aa]` cannot be there. Cell is already occupied."),
        ("(;\nSZ[25])", "Line 2: the size must be from 3 to 20."),
        ("Piskvorky 20x15, 11:11, 0", "Line 1: the board is 20×15"),
        ("Piskvorky 20x20\n1,1,0\noops\n2,2,0\n-1", "Line 3: expected a move"),
        ("Piskvorky 20x20\n1,1,0\n2,x,0\n-1", "Line 3: expected a move"),
        ("Piskvorky 20x20\n1,,7\n", "Line 2: expected a move"),
        ("Piskvorky 20x20\n0,1,0", "Line 2: move 1, `0,1,0`, is off the 20×20 board."),
        ("{\"moves\": [[1, 1],\n[1, 1]]}", "Line 2: move 2, `[1, 1]`, is on an occupied cell."),
        ("{\"moves\": [\n{\"row\": 1}]}", "Line 2: expected a move"),
        ("{\"moves\": [],\n\"turn\": 2}", "Line 2: a game of 2 players has no seat 2."),
        ("{\n\"moves\" []}", "Line 2: the JSON is not a game record"),
        ("{\"version\": 3}", "Line 1: the record has version 3"),
    ] {
        assert!(error(text).starts_with(start), "{text}: {}", error(text));
    }
}

#[test]
fn a_file_past_the_limit_that_the_manual_states_is_refused() {
    let padded = |length| format!("h8{}", " ".repeat(length - 2));
    assert_eq!(cells(padded(MAX_BYTES)).len(), 1);
    let limit = format!("{} KiB", MAX_BYTES / 1024);
    assert!(error(&padded(MAX_BYTES + 1)).contains(&limit));
    assert!(include_str!("../../../docs/records.md").contains(&limit));
}

#[test]
fn the_deepest_and_longest_files_are_read_to_an_end() {
    assert_eq!(cells(format!("(;B[hh]{}{})", "(;".repeat(80_000), ")".repeat(80_000))).len(), 1);
    for (start, unit) in [("{\"moves\":", "["), ("", "(;"), ("(;AB", "[aa:tt]"), ("", "a1"), ("", "1. "), ("#", "k 4,")]
    {
        assert!(error(&format!("{start}{}", unit.repeat(250_000 / unit.len()))).len() < 200);
    }
}

#[test]
fn a_format_is_known_by_its_name_or_extension() {
    for format in Format::all() {
        assert_eq!(format.to_string().parse(), Ok(format));
        assert_eq!(format.extension().to_uppercase().parse(), Ok(format));
    }
    assert_eq!(
        "pgn".parse::<Format>().unwrap_err().to_string(),
        "The format must be one of json, sgf, psq, moves, pos, svg."
    );
}

/// Generates games whose players' names need escaping. With three or more players, one may retire along the way.
fn states() -> impl Strategy<Value = State> {
    let rules =
        (prop_oneof![3..7_i64, Just(15), Just(20)], 3..7_i64, select(&[2, 2, 2, 3, 4_i64][..]), any::<[bool; 2]>());
    let endings = [EndReason::Resigned, EndReason::Timeout, EndReason::Abandoned, EndReason::Agreed];
    let ending = prop::option::of(select(endings.to_vec()));
    (rules, any::<[Index; 2]>(), prop::collection::vec(any::<Index>(), 0..40), 0..40_usize, ending).prop_map(
        |((size, k, players, [exact, early]), [first, chosen], picks, retires_at, ending)| {
            let rules = Rules::new(size, k.min(size), players.min(size - 1)).unwrap();
            let rules = rules.with_exact(exact).with_early_draw(early && rules.players() == 2);
            let seats: Vec<_> = rules.seats().iter().collect();
            let mut game = Game::new(rules, *first.get(&seats));
            for (number, pick) in picks.iter().enumerate() {
                if number == retires_at && seats.len() > 2 {
                    game.retire(*chosen.get(&seats));
                }
                let Some(turn) = game.turn() else { break };
                let at = *pick.get(&game.board().empty_cells().collect::<Vec<_>>());
                game.play(game.check(turn, at.row.into(), at.col.into()).unwrap());
            }
            state_of(&game, ending.filter(|_| !picks.is_empty()), *chosen.get(&seats))
        },
    )
}

fn state_of(game: &Game, ending: Option<EndReason>, winner: Seat) -> State {
    let mut state = State::empty("imported".parse().unwrap(), game.rules());
    let names = [r#"Zoë "Z" [x]\"#, "(;B[aa]) 李雷", "C", "D"];
    for ((seat, name), symbol) in
        state.seats.iter_mut().zip(names).zip(["O", ")", "]", "🐱"].map(|it| it.parse::<Symbol>().unwrap()))
    {
        *seat = Some(Occupant::new(Handle::nobody(name.parse().unwrap()), symbol));
    }
    state.moves = game.moves().to_vec();
    state.retired = (game.rules().seats() - game.active()).iter().collect();
    (state.winner, state.reason) = match game.outcome() {
        Some(Outcome::Won(winner, line)) => {
            state.line = line.cells().collect();
            (Some(winner), Some(EndReason::Line))
        }
        Some(Outcome::Full) => (None, Some(EndReason::Full)),
        Some(Outcome::Blocked) => (None, Some(EndReason::Blocked)),
        None => (ending.filter(|&reason| reason != EndReason::Agreed).map(|_| winner), ending),
    };
    (state.status, state.turn) = state.reason.map_or((Status::Playing, game.turn()), |_| (Status::Finished, None));
    state.draws = (state.reason.is_some() && state.winner.is_none()).into();
    state.winner.iter().for_each(|winner| state.score[winner.index()] = 1);
    state
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_game_comes_back_from_every_format_that_can_hold_it(state in states()) {
        for &format in Format::ALL {
            if format != Format::Json && state.seats.len() > 2 {
                prop_assert!(write(&state, format).unwrap_err().to_string().contains("JSON can"));
                continue;
            }
            let back = game(write(&state, format).unwrap());
            prop_assert_eq!(&back, &state, "{}", format);
        }
    }

    #[test]
    fn the_protocols_record_is_read_as_it_is_sent(state in states()) {
        prop_assert_eq!(game(serde_json::to_vec(&Reply::Record(state.clone().into())).unwrap()), state);
    }

    #[test]
    fn arbitrary_bytes_never_panic(bytes in any::<Vec<u8>>(), size in any::<Option<u8>>(), k in any::<Option<u8>>()) {
        let _ = read(&bytes, Assumed::new(size, k));
    }

    #[test]
    fn a_damaged_file_never_panics(state in states(), edits in any::<[(Index, u8); 8]>()) {
        for file in Format::ALL.iter().filter_map(|&format| write(&state, format).ok()) {
            for (at, byte) in edits {
                let mut bytes = file.clone().into_bytes();
                let at = at.index(bytes.len());
                bytes[at] = byte;
                let _ = read(&bytes, Assumed::default());
                let _ = read(&bytes[..at], Assumed::default());
            }
        }
    }
}

#[test]
fn a_game_that_ended_before_its_first_move_keeps_its_result() {
    let state = game("(;GM[4]SZ[15]RE[W+R])");
    for format in [Format::Json, Format::Sgf, Format::Moves] {
        let again = game(write(&state, format).unwrap());
        assert_eq!((again.moves.len(), again.winner, again.reason), (0, state.winner, Some(EndReason::Resigned)));
    }
}
