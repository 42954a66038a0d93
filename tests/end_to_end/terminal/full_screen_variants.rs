//! A whole game of each variant in the full-screen client, on a pseudo-terminal.

use super::ULTIMATE_GAME;
use super::pseudo_terminal::Terminal;
use crate::support::{Server, TempHome};

/// Starts a game at one screen, with the game that is this many steps along the form's list.
async fn at_one_screen(home: &TempHome, steps: usize) -> Terminal {
    let mut terminal = Terminal::open(home, &[]);
    terminal.wait_for("New game at this screen").await;
    terminal.press(&format!("\r{}\r", "l".repeat(steps))).await;
    terminal.wait_for("Tab rules").await;
    terminal
}

/// Types each of these cells, with Enter after it.
async fn play(terminal: &mut Terminal, cells: &str) {
    terminal.press(&(cells.replace(' ', "\r") + "\r")).await;
}

#[tokio::test]
async fn a_game_of_swap2_is_played_after_a_swap() {
    let home = TempHome::new();
    let mut terminal = at_one_screen(&home, 4).await;
    play(&mut terminal, "h8 a1 i8").await;
    terminal.wait_for("Player 2 to pick a colour.").await;
    terminal.press("b").await;
    terminal.wait_for("Player 1 (White ○) to move.").await;
    play(&mut terminal, "a2 j8 a3 k8 a4 l8").await;
    terminal.wait_for("Player 2 wins the game!").await;
}

#[tokio::test]
async fn a_game_of_renju_is_played_past_a_forbidden_point() {
    let home = TempHome::new();
    let mut terminal = at_one_screen(&home, 5).await;
    play(&mut terminal, "f8 g9 g8 i10 h9 g7 h10 i7 h8").await;
    terminal.wait_for("Black may not make a double three").await;
    terminal.wait_for("[×]").await;
    play(&mut terminal, "e8 a1 d8 a2 h8").await;
    terminal.wait_for("Player 1 wins the game!").await;
}

#[tokio::test]
async fn a_game_of_ultimate_is_played_after_a_look_at_its_rules() {
    let home = TempHome::new();
    let mut terminal = at_one_screen(&home, 6).await;
    terminal.press("\t").await;
    terminal.wait_for("has won the small").await;
    terminal.press("\t").await;
    terminal.wait_for("e5 sends Player 2").await;
    play(&mut terminal, ULTIMATE_GAME).await;
    terminal.wait_for("Player 1 wins the game!").await;
}

#[tokio::test]
async fn a_game_of_gravity_is_played_with_keys_and_clicks() {
    let home = TempHome::new();
    let mut terminal = at_one_screen(&home, 7).await;
    // The escape sequences click the top of column d, and the grid line in the middle of it.
    terminal.press("\re\r\x1b[<0;18;4M4\r\x1b[<0;18;9Ml\rd\r").await;
    terminal.wait_for("Player 1 wins the game!").await;
}

#[tokio::test]
async fn a_starting_position_is_shown_while_waiting_and_rings_the_bell_once() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = Terminal::open(&home, &["--server", &server.address, "--name", "Ada", "--start", "h8i9h9i8h7"]);
    ada.wait_for("New game online").await;
    ada.press("jj\r\r").await;
    ada.wait_for("Starting position: h8 i9 h9 i8 h7.").await;
    let mut bo = Terminal::open(&home, &[&ada.word_starting_with("http://"), "--name", "Bo"]);
    bo.wait_for("Your turn, Bo (O).").await;
    ada.wait_for("Bo (O) to move.").await;
    assert_eq!(ada.bells, 1);
}
