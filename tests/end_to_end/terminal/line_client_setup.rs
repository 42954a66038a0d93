//! Starting, finding and playing offline games in the line client, as a newcomer would try to.

use super::assert_in_order;
use crate::support::TempHome;

#[tokio::test]
async fn the_second_player_gets_the_other_symbol_if_the_first_move_comes_instead() {
    let home = TempHome::new();
    let output = home.play(&[], "1\n3\n1\nAlice\nBob\nX\n0 0\n1 1\n").await;
    assert_in_order(&output, &["Alice (X) vs Bob (O)", "Alice placed 'X' at (0,0)", "Bob placed 'O' at (1,1)"]);
    let output = home.play(&[], "1\n3\n1\nAlice\nBob\no\nb2\n").await;
    assert_in_order(&output, &["Alice (O) vs Bob (X)", "Alice placed 'O' at (1,1)"]);
    assert!(home.play(&[], "1\n3\n1\nAlice\nBob\nX\n").await.contains("Alice (X) vs Bob (O)"));
}

#[tokio::test]
async fn the_second_player_can_still_choose_a_symbol_even_one_that_is_a_command() {
    let output = TempHome::new().play(&[], "1\n3\n1\nAlice\nBob\nX\nBobby\nq\n0 0\n1 1\n").await;
    assert_eq!(output.matches("Bob, choose your symbol [O]:").count(), 2);
    assert!(output.contains("Bob placed 'q' at (1,1)"), "{output}");
}

#[tokio::test]
async fn a_cell_is_typed_by_its_name_or_by_its_row_and_column() {
    let output = TempHome::new().play(&[], "1\n15 5\n1\nAlice\nBob\nX\nO\nh8\nI9\np1\n0 14\na1\n").await;
    let off_board = "There is no p1: cells go from a1 at the bottom left to o15.";
    assert_in_order(&output, &["'X' at (7,7)", "'O' at (6,8)", off_board, "'X' at (0,14)", "'O' at (14,0)"]);
}

#[tokio::test]
async fn a_game_is_resumed_or_replayed_by_its_number_in_the_list() {
    let home = TempHome::new();
    home.play(&[], "1\n3\n1\nAlice\nBob\nX\nO\npause\n1\n3\n1\nCy\nDi\nX\nO\npause\n").await;
    let expected = ["Cy to move  [1]\n", "Alice to move  [2]\n", "The list goes from 1 to 2.", "Alice (X), your turn"];
    assert_in_order(&home.play(&[], "3\n2\n9\n2\n").await, &expected);
    let output = home.play(&[], "resume 1\nresign\nreplay 1\n").await;
    assert_in_order(&output, &["Your unfinished games", "Di wins the game!", "Your finished games", "Final board:"]);
}

#[tokio::test]
async fn a_pause_at_one_screen_is_attributed_to_nobody() {
    let output = TempHome::new().play(&[], "1\n3\n1\nAlice\nBob\nX\nO\n0 0\n3\nresume 1\n").await;
    assert_in_order(&output, &["The game is paused, with Bob (O) to move.", "The game is resumed."]);
    assert!(!output.contains("Bob paused") && !output.contains("Bob resumed"), "{output}");
}

#[tokio::test]
async fn flags_choose_the_board_and_the_computers_level() {
    let home = TempHome::new();
    let output = home.play(&["--size", "15", "--level", "random"], "h8\n").await;
    assert_in_order(&output, &["15×15, 5 in a row: ada (X)", "ada placed 'X' at (7,7)", "(random) placed 'O'"]);
    assert!(!output.contains('\x07'), "a pipe gets no bell");
    let output = home.play(&["--size", "6", "--k", "4"], "human\nAl\nBo\nX\nO\n").await;
    assert!(output.contains("6×6, 4 in a row: Al (X) vs Bo (O)"), "{output}");
    let refused = home.start(&["play", "--size", "21"]).finish().await;
    assert_eq!((refused.status.code(), &*refused.stderr), (Some(2), "error: The size must be from 3 to 20.\n"));
}
