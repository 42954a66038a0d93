//! The full-screen client, on a pseudo-terminal.

use serde_json::json;

use super::pseudo_terminal::Terminal;
use super::{invitation, room_of};
use crate::support::{Client, Server, TempHome, terminate, with_timeout};

#[tokio::test]
async fn a_game_is_played_with_keys_and_the_mouse_and_a_signal_restores_the_terminal() {
    let home = TempHome::new();
    let mut terminal = Terminal::open(&home, &[]);
    terminal.wait_for("New game at this screen").await;
    terminal.press("\r\r").await;
    terminal.wait_for("Player 1 (X) to move.").await;
    // Three moves are typed faster than the server answers. The escape sequences click the centre and the top right.
    terminal.press("kh\rj\rkl\r\x1b[<0;16;9M\x1b[<0;24;5M").await;
    terminal.wait_for("Player 1 wins the game!").await;
    terminal.press("r").await;
    terminal.wait_for("Player 2 (O) to move.").await;
    assert!(!terminal.is_restored());

    terminate(&terminal.child);
    terminal.wait_for("To resume it, run: oxo play").await;
    assert!(terminal.is_restored() && with_timeout("the exit", terminal.child.wait()).await.unwrap().success());
}

#[tokio::test]
async fn an_error_is_shown_on_a_restored_terminal() {
    let home = TempHome::new();
    let mut terminal = Terminal::open(&home, &["zzzzzzzz"]);
    terminal.wait_for("error: There is no game zzzzzzzz").await;
    assert!(terminal.is_restored());
}

#[tokio::test]
async fn a_player_in_the_replay_still_sees_the_rooms_status_and_a_latecomer_is_told_that_it_is_full() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = Terminal::open(&home, &["--server", &server.address, "--name", "Ada"]);
    ada.wait_for("New game online").await;
    ada.press("jj\r\r").await;
    ada.wait_for("Waiting for the other seats").await;
    let link = ada.word_starting_with("http://");
    let mut bo = Terminal::open(&home, &[&link, "--name", "Bo"]);
    ada.wait_for("Your turn").await;
    ada.press("\r").await;
    ada.wait_for("Bo (O) to move.").await;
    ada.press("v").await;
    ada.wait_for("Move 1 of 1.").await;
    bo.wait_for("Your turn").await;
    bo.press("h\r").await;
    ada.wait_for("In the room: Your turn, Ada (X).").await;
    ada.press("q").await;
    ada.wait_for("(O)").await;

    Terminal::open(&home, &[&link, "--name", "Cy"]).wait_for("Every seat is taken").await;
}

#[tokio::test]
async fn a_replay_leads_back_to_its_list_and_an_empty_id_is_asked_for_again() {
    let home = TempHome::new();
    let mut terminal = Terminal::open(&home, &[]);
    terminal.wait_for("New game at this screen").await;
    terminal.press("\r\r").await;
    terminal.wait_for("Player 1 (X) to move.").await;
    terminal.press("Ry").await;
    terminal.wait_for("Player 2 wins the game!").await;
    terminal.press("qkkkkkk\r").await;
    terminal.wait_for("completed").await;
    terminal.press("\r").await;
    terminal.wait_for("Move 0 of 0.").await;
    terminal.press("q").await;
    terminal.wait_for("completed").await;
    terminal.press("j\r\r").await;
    terminal.wait_for("Type the game's id").await;
}

#[tokio::test]
async fn flags_start_a_game_against_the_computer_in_which_cells_are_typed_either_way() {
    let home = TempHome::new();
    let mut terminal = Terminal::open(&home, &["--size", "15", "--level", "random", "--name", "Ada"]);
    terminal.wait_for("Your turn, Ada (X).").await;
    terminal.press("i9\r").await;
    terminal.wait_for_bells(1).await;
    terminal.press("u").await;
    terminal.wait_for("moves were").await;
    terminal.wait_for("cursor: i9 (6,8)").await;
    terminal.press("0 14\r").await;
    terminal.wait_for_bells(2).await;
    terminal.press("vgl").await;
    terminal.wait_for("Move 1 of 2.").await;
    terminal.wait_for("(X) o15").await;
}

#[tokio::test]
async fn a_spectator_takes_a_seat_withdraws_an_offer_and_is_warned_on_leaving() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = Client::guest(&server, "Ada").await;
    let room = ada.request_ok(json!({"type": "create"})).await["room"].take();
    let mut bo = Terminal::open(&home, &[&invitation(&server, &room), "--watch", "--name", "Bo"]);
    bo.wait_for("s take a seat").await;
    bo.press("s").await;
    bo.wait_for("Ada (X) to move.").await;
    bo.press("d").await;
    bo.wait_for("w withdraw").await;
    bo.press("w").await;
    bo.wait_for("Bo withdraws the draw offer.").await;
    bo.press("q").await;
    bo.wait_for("If you stay away on your turn").await;
}

/// Creates an online game with a clock of one minute, and returns its room.
async fn create_timed_game(terminal: &mut Terminal) -> serde_json::Value {
    terminal.wait_for("New game online").await;
    terminal.press("jj\r\t\t\t\t\t\t\tl\r").await;
    terminal.wait_for("Waiting for the other seats").await;
    room_of(&terminal.word_starting_with("http://"))
}

#[tokio::test]
async fn a_game_that_starts_while_its_player_is_at_the_menu_is_announced_and_one_key_opens_it() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = Terminal::open(&home, &["--server", &server.address, "--name", "Ada"]);
    let (room, mut bo) = (create_timed_game(&mut ada).await, Client::guest(&server, "Bo").await);
    bo.watch(&room).await;
    ada.press("q").await;
    bo.wait_for(json!({"type": "presence", "connected": []})).await;
    bo.join(&room).await;
    ada.wait_for("against Bo has started. To open it, press g at a menu.").await;
    assert_eq!(ada.bells, 1);
    ada.press("g").await;
    ada.wait_for("Your turn, Ada (X).").await;
}

#[tokio::test]
async fn the_clock_waits_for_a_player_who_is_in_another_window_when_their_match_is_found() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = Terminal::open(&home, &["--server", &server.address, "--name", "Ada"]);
    ada.wait_for("New game online").await;
    ada.press("kkkk\r\r").await;
    ada.wait_for("Play 3×3 classic").await;
    // The escape sequences report that the window has lost the focus, and later that it has it again.
    ada.press("\r\x1b[O").await;
    ada.wait_for("Looking for an opponent").await;
    let mut bo = Client::guest(&server, "Bo").await;
    bo.request_ok(json!({"type": "seek"})).await;
    let room = bo.wait_for(json!({"type": "matched"})).await["room"].take();
    let state = bo.join(&room).await;
    if state["you"][0] == state["turn"] {
        bo.request_ok(json!({"type": "move", "room": room, "seq": state["seq"], "row": 0, "col": 0})).await;
    }
    ada.wait_for("held  3:00").await;
    ada.wait_for("Your turn").await;
    assert!(ada.bells > 0 && bo.join(&room).await["clock_waits_ms"].is_u64());
    ada.press("\x1b[I").await;
    assert_eq!(bo.wait_for(json!({"type": "state"})).await.get("clock_waits_ms"), None);
}
