//! Tests of the commands that a manager sends.

use super::*;

/// Runs `script`, whose lines are separated by semicolons, and returns the answers.
fn answers(script: &str) -> Vec<String> {
    let mut brain = Brain::new(Level::Best, None, Some(1));
    assert_eq!(brain.answer("INFO timeout_turn 0"), None);
    script.split(';').filter_map(|line| brain.answer(&format!("{line}\r"))).collect()
}

#[test]
fn a_cell_is_column_first_and_k_is_the_size_on_a_small_board() {
    assert_eq!(answers("START 3;BOARD;0,0,1;0,1,2;1,0,1;1,1,2;DONE"), ["OK", "2,0"]);
    assert_eq!(answers("start 3; turn 0, 0 ;TURN 0,1"), ["OK", "1,1", "0,2"]);
}

#[test]
fn rule_1_asks_for_exactly_five() {
    let board = "BOARD;1,0,1;2,0,1;3,0,1;5,0,1;6,0,1;0,9,2;1,9,2;2,9,2;3,9,2;DONE";
    assert_eq!(answers(&format!("START 15;{board};INFO rule 1;{board}")), ["OK", "4,0", "4,9"]);
}

#[test]
fn a_board_in_any_order_may_hold_an_overline_that_has_not_won() {
    let board = "BOARD;0,0,2;1,0,2;2,0,2;3,0,2;4,0,2;5,0,2;0,9,1;1,9,1;2,9,1;3,9,1;DONE";
    assert_eq!(answers(&format!("INFO rule 1;START 15;{board}")), ["OK", "4,9"]);
}

#[test]
fn takeback_and_restart_free_their_cells() {
    let said = answers("START 3;TURN 0,0;TAKEBACK 1,1;TAKEBACK 0,0;TURN 0,0;RESTART;TURN 0,0");
    assert_eq!(said, ["OK", "1,1", "OK", "OK", "1,1", "OK", "1,1"]);
}

#[test]
fn the_move_that_ends_a_game_can_be_taken_back() {
    let said = answers("START 3;BOARD;0,0,2;1,1,1;1,0,2;DONE;TAKEBACK 2,0;TURN 2,0;TAKEBACK 2,0");
    assert_eq!(said, ["OK", "2,0", "OK", "ERROR the game is over", "OK"]);
}

#[test]
fn a_faulty_command_gets_an_error_and_changes_nothing() {
    let faults =
        "START 21;START x;TURN 0,0;TURN 3,0;TURN;TAKEBACK 2,2;BOARD;9,9,1;0,0,1;DONE;INFO time_left soon;TURN 0,1";
    let said = answers(&format!("BEGIN;START 3;TURN 0,0;{faults};INFO folder x;RECTSTART 3,4;TURN 0,1"));
    let words: Vec<_> = said.iter().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(words, [&["ERROR", "OK", "1,1"][..], &["ERROR"; 8], &["UNKNOWN", "0,2"]].concat());
}

/// A `BOARD` with these stones in turn, the last of them the opponent's.
fn board(stones: &str) -> String {
    let stones = Vec::from_iter(stones.split(' '));
    let lines = stones.iter().enumerate().map(|(number, at)| format!("{at},{};", 1 + (stones.len() - number) % 2));
    format!("BOARD;{}DONE", lines.collect::<String>())
}

#[test]
fn rule_4_is_renju_in_which_only_white_may_win_by_an_overline() {
    let black_to_move = "0,0 0,9 1,0 2,9 2,0 4,9 4,0 6,9 5,0 8,9";
    let white_to_move = "0,9 0,0 2,9 1,0 4,9 2,0 6,9 4,0 8,9 5,0 10,9";
    let said = answers(&format!("START 15;INFO rule 4;{};{}", board(black_to_move), board(white_to_move)));
    assert!(said[1] != "3,0" && !said[1].starts_with("ERROR") && said[2] == "3,0", "{said:?}");
}

#[test]
fn a_renju_board_that_cannot_have_arisen_is_refused_with_the_reason() {
    let double_three = board("5,7 0,0 6,7 0,2 7,5 0,4 7,6 0,6 7,7");
    let said = answers(&format!("INFO rule 4;START 15;{double_three};BOARD;1,1,2;2,2,2;DONE;START 20;BEGIN"));
    assert!(said[1].starts_with("ERROR 7,7 is illegal") && said[2].contains("order of play"), "{said:?}");
    assert!(said[3] == "OK" && said[4].starts_with("ERROR") && said[4].contains("15"), "{said:?}");
}

#[test]
fn info_is_never_answered_and_a_rule_that_is_not_served_fails_each_move() {
    let said = answers("START 15;INFO rule 8;BEGIN;BEGIN;INFO rule 0;BEGIN");
    assert!(
        said.len() == 4 && said[1] == said[2] && said[1].starts_with("ERROR rule 8") && !said[3].starts_with("ERROR"),
        "{said:?}"
    );
}

#[test]
fn swap2board_offers_three_stones_and_takes_the_colour_that_is_far_ahead() {
    let said = answers("START 15;SWAP2BOARD;DONE;SWAP2BOARD;7,7;0,0;7,8;DONE;SWAP2BOARD;0,0;7,7;14,14;DONE");
    assert_eq!((said[1].split(' ').count(), &*said[2], said[3].split(' ').count()), (3, "SWAP", 1), "{said:?}");
    assert_ne!(said[3], "SWAP");
    let said = answers("START 15;SWAP2BOARD;7,7;DONE;SWAP2BOARD;7,7;7,7;1,1;DONE");
    assert_eq!(said[1..], ["ERROR SWAP2BOARD takes 0, 3 or 5 stones", "ERROR 7,7 is occupied"]);
}

#[test]
fn after_taking_black_the_engine_plays_on_with_the_black_stones() {
    let said = answers("START 15;SWAP2BOARD;6,7;0,0;7,7;14,0;8,7;DONE;TURN 14,14");
    assert!(said[1] == "SWAP" && ["5,7", "9,7"].contains(&&*said[2]), "{said:?}");
}

#[test]
fn messages_report_a_deepening_search_and_end_with_the_move_that_is_played() {
    let (mut brain, mut messages) = (Brain::new(Level::Best, None, Some(1)), Vec::new());
    let script = "START 20;INFO timeout_turn 60000;INFO max_node 20000;TURN 9,9".split(';');
    let played =
        script.filter_map(|line| brain.answer_with_messages(line, &mut |it| messages.push(it))).last().unwrap();
    assert!(messages[0].starts_with("MESSAGE depth 1 | score ") && messages[3].starts_with("MESSAGE depth 4 |"));
    assert!(messages.last().unwrap().contains(&format!("| line {played} ")), "{messages:?}");
}
