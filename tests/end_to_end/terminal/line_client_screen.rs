//! The line client on a terminal of 80×24, where a board must fit and the bell can ring.

use serde_json::json;

use super::invitation;
use super::pseudo_terminal::Terminal;
use crate::support::{Client, Server, TempHome};

#[tokio::test]
async fn a_large_board_stays_on_the_screen_after_a_move_and_at_the_end() {
    let home = TempHome::new();
    let is_whole = |screen: String| {
        let last_board = screen.rsplit_once("    0  1  2  3").expect(&screen).1;
        assert!(last_board.contains("(X)") && last_board.contains("a  b  c"), "{screen}");
    };
    for size in ["20", "15"] {
        let mut terminal = Terminal::open(&home, &["--plain", "--size", size]);
        terminal.press("human\rAl\rBo\rX\rh8\r").await;
        terminal.wait_for("or type the next move").await;
        is_whole(terminal.screen());
        if size == "15" {
            terminal.press("resign\r").await;
            terminal.wait_for("Choose an option:").await;
            is_whole(terminal.screen());
            terminal.press("\r3\r").await;
            terminal.wait_for("20×20").await;
        }
    }
}

#[tokio::test]
async fn the_bell_rings_when_the_turn_comes_unless_it_is_switched_off() {
    let (server, home) = (Server::start().await, TempHome::new());
    for (flags, bells) in [(&["--plain"][..], 1), (&["--plain", "--no-bell"], 0)] {
        let mut ada = Client::guest(&server, "Ada").await;
        let room = ada.request_ok(json!({"type": "create"})).await["room"].take();
        let mut bo = Terminal::open(&home, &[&[&*invitation(&server, &room)], flags].concat());
        bo.wait_for("Waiting for Ada").await;
        assert_eq!(bo.bells, 0);
        ada.request_ok(json!({"type": "move", "room": room, "seq": 4, "row": 1, "col": 1})).await;
        bo.wait_for("your turn").await;
        assert_eq!(bo.bells, bells);
    }
}
