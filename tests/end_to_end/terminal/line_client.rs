//! The line client (`oxo play --plain`), driven through pipes.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::assert_in_order;
use crate::support::{Client, Server, Signal, TempHome};

/// The input that starts a 3×3 game at one screen between Alice and Bob.
const NEW_GAME: &str = "1\n3\nhuman\nAlice\nBob\nX\nO\n";

fn game_id(output: &str) -> &str {
    &output.split_once("Game ID: ").unwrap().1[..8]
}

#[tokio::test]
async fn a_game_is_set_up_undone_paused_resumed_in_another_run_won_and_replayed() {
    let home = TempHome::new();
    let first = home.play(&["--plain"], &format!("{NEW_GAME}0 0\n1\n0 0\n2 2\n2\n1 0\n2\n3\n3\n7\n")).await;
    let id = game_id(&first);
    assert_in_order(
        &first,
        &[
            "1. Start a New Game\n2. Resume an Existing Game\n3. View Active Games\n4. Replay a Finished Game\n",
            "X |   |  \n---------\n  |   |  \n---------\n  |   |  \n1. Continue\n2. Undo Last Move\n3. Pause Game\n",
            "Invalid move! Cell is already occupied. Try again.\nBob (O), your turn",
            "The last move was undone.",
            "Bob placed 'O' at (1,0)",
            "Only one undo is allowed per turn.",
            &format!("To resume it, run: oxo play {id}\n"),
            &format!("{id}-1  paused     3×3    Alice vs Bob, Alice to move"),
        ],
    );

    let input = format!("2\n{}\n0,1\r\n\n (1, 1) \n0\t2\n3\n4\n{id}\n", id.to_uppercase());
    assert_in_order(
        &home.play(&[], &input).await,
        &[
            "X |   |  \n---------\nO |   |  \n",
            "Alice (X), your turn",
            "Alice wins the game!",
            &format!("{id}-1  completed  3×3    Alice vs Bob, Alice won"),
            "Move 1: Alice placed 'X' at (0,0)\nMove 2: Bob placed 'O' at (1,0)\n",
            "Move 5: Alice placed 'X' at (0,2)\nFinal board:\nX | X | X\n---------\nO | O |  \n",
        ],
    );
}

#[tokio::test]
async fn a_full_board_is_a_draw_and_a_rematch_follows() {
    let moves = "0 0\n0 1\n0 2\n1 1\n1 0\n1 2\n2 1\n2 0\n2 2\n";
    let output = TempHome::new().play(&[], &format!("{NEW_GAME}{moves}rematch\nresign\n")).await;
    let expected =
        ["The board is full! It's a draw.", "Game 2 begins. Bob (O) starts.", "Score: Alice 1, Bob 0, drawn 1."];
    assert_in_order(&output, &expected);
}

#[tokio::test]
async fn every_bad_answer_gets_a_reason_and_the_same_question() {
    let input = "\u{FEFF}9\n1\n99\n4\nrobot\n\n\x1b[2J\n\n\nx\nX\n🐱\n\nfoo\n4 0\n0 0\n";
    let output = TempHome::new().play(&[], input).await;
    assert_in_order(
        &output,
        &[
            "Invalid choice!",
            "The size must be from 3 to 20.\nEnter the grid size",
            "all but certain to be a draw",
            "Type human, AI or online",
            "control characters.\nEnter the name of player 1",
            "The symbol X is taken. Pick another.\nPlayer 2, choose your symbol",
            "Nothing was typed",
            "\"foo\" is neither",
            "Invalid move! Cell is out of bounds: rows and columns go from 0 to 3. Try again.\nPlayer 1 (X), your turn",
            "X  |    |    |   \n",
            "Your game is saved.",
        ],
    );
    assert!(!output.contains('\x1b'));
}

#[tokio::test]
async fn lines_piped_ahead_wait_for_the_computers_move() {
    let output = TempHome::new().play(&[], "1\n9 5\nai\nAlice\no\n4 4\nundo\n0 0\nresign\n").await;
    let expected = ["Alice placed 'O' at (4,4)", "placed 'X'", "last 2 moves were undone", "at (0,0)", "placed 'X'"];
    assert_in_order(&output, &[&expected[..], &["Alice resigned."]].concat());
}

#[tokio::test]
async fn two_terminals_with_two_names_play_while_a_third_watches_and_the_server_crashes() {
    let (mut server, home) = (Server::start().await, TempHome::new());
    let mut ada = home.start(&["play", "--plain", "--server", &server.address, "--name", "Ada"]);
    ada.write("1\n3\nonline\nO\n").await;
    let link = ada.expect("Invitation: ").await;
    ada.expect("works only on this machine").await;
    let mut bo = home.start(&["play", &link, "--name", "Bo", "--symbol", "o"]);
    bo.expect("The symbol O is taken.").await;
    bo.write("\n1 0\n1 1\n").await;
    assert!(ada.expect("Bo#").await.ends_with(" joined as X."));
    let mut cy = home.start(&["play", &link[link.len() - 8..], "--name", "Cy"]);
    cy.expect("Every seat is taken, so you are watching.").await;
    cy.expect("Waiting for Ada").await;

    ada.write("0 0\n").await;
    ada.expect("Bo placed 'X' at (1,0)").await;
    server.process.kill().await;
    ada.expect("Connection lost.").await;
    ada.write("0 1\n0 2\n").await;
    server.restart().await;
    for terminal in [&mut ada, &mut bo, &mut cy] {
        terminal.expect("O | O | O").await;
        terminal.expect("Ada wins the game!").await;
        assert!(terminal.finish().await.status.success());
    }
    let config = if cfg!(target_os = "macos") { "Library/Application Support/oxo" } else { ".config/oxo" };
    assert_eq!(home.path().join(config).join("tokens.jsonl").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn commands_work_on_the_opponents_turn_and_ctrl_c_says_how_to_come_back() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = Client::guest(&server, "Ada").await;
    let room = ada.request_ok(json!({"type": "create"})).await["room"].take();
    let link = format!("http://{}/r/{}", server.address, room.as_str().unwrap());
    let mut bo = home.start(&["play", &link, "--name", "Bo B"]);
    bo.expect("Waiting for Ada (X) to move").await;
    bo.write("say good luck\ndraw\n").await;
    ada.wait_for(json!({"type": "chat", "text": "good luck"})).await;
    ada.wait_for(json!({"type": "offered", "what": "draw"})).await;
    bo.signal(Signal::INT);
    assert_eq!(bo.expect("To resume it, run: oxo play ").await, format!("{link} --name='Bo B'"));

    ada.request_ok(json!({"type": "move", "room": room, "seq": 4, "row": 1, "col": 1})).await;
    assert_in_order(&home.play(&[&link, "--name=Bo B"], "").await, &["  | X |  ", "Bo B (O), your turn"]);
}

#[tokio::test]
async fn offline_play_goes_on_in_a_second_terminal_when_the_first_exits_beside_a_running_server() {
    let home = TempHome::new();
    let mut server = home.start(&["serve", "--listen", "0"]);
    server.expect("listening").await;
    let mut first = home.start(&["play"]);
    first.expect("Choose an option").await;
    let mut second = home.start(&["play"]);
    second.write("1\n3\nai\n\n\n1 1\n").await;
    second.expect(") placed 'O'").await;

    assert!(first.finish().await.status.success());
    second.expect("Connected again.").await;
    second.write("undo\n").await;
    second.expect("The last 2 moves were undone.").await;
}

#[tokio::test]
async fn the_error_names_a_missing_game_or_an_unreachable_server() {
    let (mut server, home) = (Server::start().await, TempHome::new());
    let finished = home.start(&["play", "zzzzzzzz"]).finish().await;
    assert!(finished.status.code() == Some(1) && finished.stderr.contains("no game zzzzzzzz"), "{}", finished.stderr);
    server.process.kill().await;
    let finished = home.start(&["play", "--server", &server.address]).finish().await;
    assert_eq!(finished.stderr, format!("error: cannot reach http://{}: no server is running there\n", server.address));
}

#[tokio::test]
async fn the_computers_win_is_printed_before_the_next_line_is_read() {
    let output = TempHome::new().play(&[], "1\n5 3\nheuristic\nAl\nX\n0 0\n4 4\n0 4\nquit\n").await;
    assert!(output.contains("(heuristic) wins the game!") && !output.contains("Waiting") && !output.contains("saved"));
}

#[tokio::test]
async fn a_timed_offline_game_is_paused_when_it_is_left() {
    let home = TempHome::new();
    home.play(&[], "1\n3 clock=5\nhuman\nA\nB\nX\nO\n").await;
    home.play(&[], "1\n3 clock=5\nai\nA\nX\n1 1\nmenu\n").await;
    assert_eq!(home.play(&[], "3\n").await.matches("-1  paused").count(), 2);
}

#[tokio::test]
async fn with_the_server_down_one_can_still_quit_and_is_told_the_name_to_come_back_under() {
    let (mut server, home) = (Server::start().await, TempHome::new());
    let mut al = home.start(&["play", "--server", &server.address]);
    al.write("1\n3\nonline\nAl\nX\n").await;
    let link = al.expect("Invitation: ").await;
    Client::guest(&server, "Bo").await.join(&link[link.len() - 8..].into()).await;
    al.expect("your turn").await;
    server.process.kill().await;
    al.write("0 0\n").await;
    al.expect("Waiting for the server.").await;
    al.write("quit\n").await;
    assert_eq!(al.expect("To resume it, run: oxo play ").await, format!("{link} --name=Al"));
}

#[tokio::test]
async fn a_rematch_offered_to_somebody_who_has_gone_leaves_the_menu_open() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = Client::guest(&server, "Ada").await;
    let room = ada.request_ok(json!({"type": "create"})).await["room"].take();
    let mut bo = home.start(&["play", "--server", &server.address, room.as_str().unwrap()]);
    ada.wait_for(json!({"type": "started"})).await;
    ada.request_ok(json!({"type": "resign", "room": room, "seq": 4})).await;
    drop(ada);
    bo.expect("Ada has disconnected.").await;
    bo.write("rematch\n3\n").await;
    bo.expect("not everyone is here").await;
    bo.expect("-1  completed").await;
}

#[tokio::test]
async fn watching_ones_own_paused_game_leaves_it_paused() {
    let home = TempHome::new();
    let first = home.play(&[], &format!("{NEW_GAME}pause\n")).await;
    assert_in_order(&home.play(&[game_id(&first), "--watch"], "menu\n3\n").await, &["is paused", "-1  paused"]);
}
