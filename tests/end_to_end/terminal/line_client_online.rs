//! The line client in a room with other people: seats, offers, hints and held clocks.

use serde_json::{Value, json};

use super::{invitation, room_of};
use crate::support::{Client, Process, Server, TempHome, assert_has};

/// Ada creates a room over a socket, and Bo joins it in a terminal. It is Ada's turn, at `seq` 4.
async fn ada_against_bo(server: &Server, home: &TempHome) -> (Client, Process, Value) {
    let mut ada = Client::guest(server, "Ada").await;
    let room = ada.request_ok(json!({"type": "create"})).await["room"].take();
    let mut bo = home.start(&["play", &invitation(server, &room), "--name", "Bo"]);
    bo.expect("Waiting for Ada (X) to move").await;
    (ada, bo, room)
}

#[tokio::test]
async fn a_spectator_takes_a_free_seat() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = Client::guest(&server, "Ada").await;
    let room = ada.request_ok(json!({"type": "create", "first": "opponent"})).await["room"].take();
    let mut bo = home.start(&["play", &invitation(&server, &room), "--watch", "--name", "Bo"]);
    bo.expect("To take one, type join.").await;
    bo.write("join X\n").await;
    bo.expect("The symbol X is taken.").await;
    bo.write("join Z\n").await;
    bo.expect("You have joined as Z.").await;
    bo.expect("Bo (Z), your turn").await;
    bo.write("b2\n").await;
    ada.wait_for(json!({"type": "moved", "seat": 1, "row": 1, "col": 1})).await;
}

#[tokio::test]
async fn an_offer_is_withdrawn_by_either_side_and_reported_as_that() {
    let (server, home) = (Server::start().await, TempHome::new());
    let (mut ada, mut bo, room) = ada_against_bo(&server, &home).await;
    bo.write("withdraw\ndraw\n").await;
    bo.expect("You have no offer to withdraw.").await;
    bo.expect("To take the offer back, type withdraw.").await;
    bo.write("withdraw\n").await;
    bo.expect("Bo withdraws the draw offer.").await;
    let seq = ada.wait_for(json!({"type": "declined", "withdrawn": true})).await["seq"].take();
    let seq = ada.request_ok(json!({"type": "offer", "room": room, "seq": seq, "what": "draw"})).await["seq"].take();
    ada.request_ok(json!({"type": "withdraw", "room": room, "seq": seq, "what": "draw"})).await;
    bo.expect("Ada withdraws the draw offer.").await;
}

#[tokio::test]
async fn leaving_withdraws_a_rematch() {
    let (server, home) = (Server::start().await, TempHome::new());
    let (mut ada, mut bo, _) = ada_against_bo(&server, &home).await;
    bo.write("resign\nrematch\n").await;
    bo.expect("To take the offer back").await;
    bo.write("menu\n").await;
    ada.wait_for(json!({"type": "declined", "what": "rematch", "withdrawn": true})).await;
}

#[tokio::test]
async fn a_declined_rematch_is_not_suggested_again() {
    let (server, home) = (Server::start().await, TempHome::new());
    let (mut ada, mut bo, room) = ada_against_bo(&server, &home).await;
    bo.write("resign\nrematch\n").await;
    let seq = ada.wait_for(json!({"type": "offered"})).await["seq"].take();
    ada.request_ok(json!({"type": "decline", "room": room, "seq": seq, "what": "rematch"})).await;
    bo.expect("Ada declines the rematch.").await;
    let output = bo.finish().await.stdout;
    assert_eq!(
        (output.matches("Choose an option:").count(), output.matches("type rematch").count()),
        (2, 1),
        "{output}"
    );
}

#[tokio::test]
async fn hints_between_people_are_refused_unless_the_creator_allows_them_and_are_then_shown() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut bo = Client::guest(&server, "Bo").await;
    let mut ada = home.start(&["play", "--server", &server.address, "--name", "Ada"]);
    ada.write("1\n3\nonline\nX\n").await;
    assert_has(&bo.join(&room_of(&ada.expect("Invitation: ").await)).await, json!({"hints": false}));
    ada.expect("your turn").await;
    ada.write("hint\nmenu\n1\n3 hints first=opponent\nonline\nX\n").await;
    ada.expect("Hints are off in this game.").await;
    ada.expect("3×3, 3 in a row, hints allowed").await;
    let room = room_of(&ada.expect("Invitation: ").await);
    let seq = bo.join(&room).await["seq"].take();
    let hint = bo.request_ok(json!({"type": "hint", "room": room, "seq": seq})).await;
    assert!(ada.expect("Bo was given a hint: ").await.ends_with(&format!("({},{}).", hint["row"], hint["col"])));

    let mut with_flag = home.start(&["play", "--server", &server.address, "--name", "Ada", "--hints"]);
    with_flag.write("1\n3\nonline\nX\n").await;
    assert_has(&bo.join(&room_of(&with_flag.expect("Invitation: ").await)).await, json!({"hints": true}));
}

#[tokio::test]
async fn a_clock_is_shown_as_held_until_its_player_arrives_and_the_board_is_not_repeated() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = Client::guest(&server, "Ada").await;
    let room = ada.request_ok(json!({"type": "create", "clock": {"initial_ms": 300_000}})).await["room"].take();
    ada.request_ok(json!({"type": "join", "room": room, "hidden": true})).await;
    let mut bo = home.start(&["play", &invitation(&server, &room), "--name", "Bo"]);
    bo.expect("Waiting for Ada (X) to move… Their clock is held for up to").await;
    ada.join(&room).await;
    bo.expect("Ada's clock is running.").await;
    bo.write("quit\n").await;
    let output = bo.finish().await.stdout;
    assert_eq!((output.matches("---------").count(), output.matches("Waiting for Ada").count()), (2, 1), "{output}");
}

#[tokio::test]
async fn leaving_an_untimed_game_says_that_it_may_be_claimed() {
    let (server, home) = (Server::start().await, TempHome::new());
    let (_ada, mut bo, _) = ada_against_bo(&server, &home).await;
    bo.write("go\nmenu\n").await;
    bo.expect("No game has been announced").await;
    bo.expect("Your game is saved. If you stay away on your turn, your opponent may claim the win.").await;
}
