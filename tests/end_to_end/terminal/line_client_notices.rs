//! What the line client tells a player about things that happen away from their prompt.

use serde_json::{Value, json};

use super::{invitation, room_of};
use crate::support::{Client, Game, Process, Server, TempHome, pluck};

/// Starts a terminal as Ada, and returns it with a socket that is signed in as the same player.
async fn ada_on_two_devices(server: &Server, home: &TempHome) -> (Process, Client) {
    let mut socket = Client::guest(server, "Ada").await;
    let code = socket.request_ok(json!({"type": "transfer"})).await["code"].take();
    let mut terminal = home.start(&["play", &format!("http://{}/#me={}", server.address, code.as_str().unwrap())]);
    terminal.expect("Choose an option:").await;
    (terminal, socket)
}

async fn own_id(client: &mut Client) -> Value {
    client.request_ok(json!({"type": "profile"})).await["player"].take()
}

#[tokio::test]
async fn at_the_menu_a_player_hears_that_their_game_has_started_and_its_clock_waits_until_they_go_there() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = home.start(&["play", "--server", &server.address]);
    ada.write("1\n3 clock=5\nonline\nAda\nX\n").await;
    let room = room_of(&ada.expect("Invitation: ").await);
    let mut bo = Client::guest(&server, "Bo").await;
    bo.watch(&room).await;
    ada.write("menu\n").await;
    bo.wait_for(json!({"type": "presence", "connected": []})).await;
    assert!(bo.join(&room).await["clock_waits_ms"].is_u64());
    ada.expect("against Bo has started. To open it, type go").await;
    assert!(bo.join(&room).await["clock_waits_ms"].is_u64());
    ada.write("go\n").await;
    ada.expect("Ada (X), your turn").await;

    bo.wait_for(json!({"type": "presence", "connected": [0, 1]})).await;
    ada.write("menu\n").await;
    bo.wait_for(json!({"type": "presence", "connected": [1]})).await;
    bo.request_ok(json!({"type": "resign", "room": room, "seq": 4})).await;
    ada.expect("against Bo has ended. Bo resigned. Ada wins the game!").await;
}

#[tokio::test]
async fn a_game_that_starts_elsewhere_does_not_take_a_player_out_of_a_running_one() {
    let (server, home) = (Server::start().await, TempHome::new());
    let (mut ada, mut other_device) = ada_on_two_devices(&server, &home).await;
    let (mut bo, mut cy) = (Client::guest(&server, "Bo").await, Client::guest(&server, "Cy").await);
    let waiting = other_device.request_ok(json!({"type": "create"})).await["room"].take();
    cy.watch(&waiting).await;
    bo.request_ok(json!({"type": "create", "challenge": own_id(&mut other_device).await, "first": "opponent"})).await;
    ada.expect("A challenge waits in the lobby: Bo#").await;
    drop(other_device);
    cy.wait_for(json!({"type": "presence", "connected": []})).await;
    ada.write("lobby\naccept\n").await;
    ada.expect("your turn").await;

    cy.join(&waiting).await;
    ada.expect("against Cy has started.").await;
    ada.write("b2\n").await;
    bo.wait_for(json!({"type": "moved", "row": 1, "col": 1})).await;
    ada.expect("Waiting for Bo").await;
    ada.write("go\n").await;
    ada.expect(&format!("Game ID: {}", waiting.as_str().unwrap())).await;
}

#[tokio::test]
async fn a_tournament_game_opens_only_once_the_running_game_is_over() {
    let (server, home) = (Server::start().await, TempHome::new());
    let (mut ada, mut other_device) = ada_on_two_devices(&server, &home).await;
    let (mut bo, mut cy) = (Client::guest(&server, "Bo").await, Client::guest(&server, "Cy").await);
    let create = json!({"type": "create_tournament", "title": "Cup", "move_ms": 60_000});
    let tournament = cy.request_ok(create).await["tournament"].take();
    for entrant in [&mut cy, &mut other_device] {
        entrant.request_ok(json!({"type": "enter_tournament", "tournament": tournament})).await;
    }
    bo.request_ok(json!({"type": "create", "challenge": own_id(&mut other_device).await, "first": "opponent"})).await;
    ada.write("lobby\naccept\n").await;
    ada.expect("your turn").await;

    cy.request_ok(json!({"type": "start_tournament", "tournament": tournament})).await;
    ada.expect("Your tournament game has started. It opens when you finish or leave this one.").await;
    let room = cy.wait_for(json!({"type": "matched"})).await["room"].take();
    ada.write("resign\n").await;
    ada.expect("Bo wins the game!").await;
    ada.expect(&format!("Game ID: {}", room.as_str().unwrap())).await;
    cy.request_ok(json!({"type": "cancel_tournament", "tournament": tournament})).await;
    ada.expect("“Cup” was cancelled.").await;
}

#[tokio::test]
async fn the_lobby_follows_a_new_name_and_a_search_that_another_device_ends() {
    let (server, home) = (Server::start().await, TempHome::new());
    let (mut ada, mut other_device) = ada_on_two_devices(&server, &home).await;
    ada.write("lobby\nquick\nclassic\n").await;
    ada.expect("Looking for an opponent").await;
    other_device.request_ok(json!({"type": "claim_name", "name": "Augusta"})).await;
    ada.expect("Your name is now Augusta.").await;
    other_device.request_ok(json!({"type": "unseek"})).await;
    ada.expect("you are Augusta").await;
    assert!(ada.finish().await.stdout.contains("Your search for an opponent was ended"));
}

#[tokio::test]
async fn the_lobby_shows_on_which_terms_others_wait_and_a_choice_joins_them() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut bo = Client::guest(&server, "Bo").await;
    bo.request_ok(json!({"type": "seek", "size": 7, "k": 4})).await;
    server.api_until("lobby", |lobby| lobby["seeking"] == 1).await;
    let mut ada = home.start(&["play", "--server", &server.address]);
    ada.write("lobby\n").await;
    ada.expect("  8. 7×7, 4 in a row, 3+2 · 1 waiting").await;
    ada.write("8\n").await;
    bo.wait_for(json!({"type": "matched"})).await;
    ada.expect("7×7, 4 in a row: ").await;
}

#[tokio::test]
async fn a_challenger_who_has_gone_is_shown_as_offline() {
    let (server, home) = (Server::start().await, TempHome::new());
    let (mut ada, mut other_device) = ada_on_two_devices(&server, &home).await;
    let mut bo = Client::guest(&server, "Bo").await;
    let challenger = own_id(&mut bo).await;
    let room =
        bo.request_ok(json!({"type": "create", "challenge": own_id(&mut other_device).await})).await["room"].take();
    drop(bo);
    let profile = format!("players/{}", challenger.as_str().unwrap());
    server.api_until(&profile, |profile| profile["online"] == false).await;
    ada.write("lobby\n").await;
    ada.expect("Accept, though they are offline: Bo#").await;
    ada.write("accept\nquit\n").await;
    ada.expect(&invitation(&server, &room)).await;
}

#[tokio::test]
async fn the_standings_show_who_is_waited_for_in_another_game() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut game = Game::start(&server, json!({"clock": {"initial_ms": 600_000}})).await;
    let mut cy = Client::guest(&server, "Cy").await;
    let tournament = cy.request_ok(json!({"type": "create_tournament", "title": "Cup"})).await["tournament"].take();
    for entrant in [&mut cy, &mut game.seats[0]] {
        entrant.request_ok(json!({"type": "enter_tournament", "tournament": tournament})).await;
    }
    cy.request_ok(json!({"type": "tournament", "tournament": tournament, "follow": true})).await;
    cy.request_ok(json!({"type": "start_tournament", "tournament": tournament})).await;
    while !pluck(&cy.wait_for(json!({"type": "tournament"})).await["entrants"], "busy").contains(&json!(true)) {}
    let id = tournament.as_str().unwrap();
    let mut spectator = home.start(&["play", &format!("http://{}/t/{id}", server.address), "--watch"]);
    assert!(spectator.expect(" Ada#").await.contains("in another game"));
}
