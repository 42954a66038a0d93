//! Taking back an offer, and the hints that an invitation allows.

use serde_json::json;

use crate::support::{FIRST_WINS, Game, Server, assert_has};

#[tokio::test]
async fn a_withdrawn_offer_closes_with_an_event_that_every_client_knows_and_stays_closed_after_a_restart() {
    let mut server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.command(0, "offer", "draw").await;
    assert_eq!(game.command(1, "withdraw", "draw").await["type"], "error");
    assert_has(&game.command(0, "withdraw", "draw").await, json!({"type": "ok", "seq": 6}));
    game.seats[1].wait_for(json!({"type": "declined", "seq": 6, "seat": 0, "what": "draw", "withdrawn": true})).await;
    server.kill_and_restart().await;
    game.reconnect(&server).await;
    assert_eq!(game.command(1, "accept", "draw").await["type"], "error");
}

#[tokio::test]
async fn leaving_the_room_withdraws_a_rematch() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.play(&FIRST_WINS).await;
    game.command(0, "offer", "rematch").await;
    game.seats[0].leave(&game.room).await;
    game.seats[1].wait_for(json!({"type": "declined", "what": "rematch", "withdrawn": true})).await;
    assert_eq!(game.command(1, "accept", "rematch").await["type"], "error");
}

#[tokio::test]
async fn a_hint_against_a_person_is_refused_or_shown_to_both_or_secret_as_the_room_was_created() {
    let server = Server::start().await;
    let mut off = Game::start(&server, json!({"hints": false})).await;
    assert_eq!(off.command(0, "hint", "").await["code"], "not_allowed");

    let mut shown = Game::start(&server, json!({"hints": true})).await;
    assert_eq!(shown.state(1).await["hints"], true);
    let hint = shown.command(0, "hint", "").await;
    shown.seats[1].wait_for(json!({"type": "hinted", "seat": 0, "row": hint["row"], "col": hint["col"]})).await;

    let mut secret = Game::start(&server, json!({})).await;
    assert_eq!(secret.command(0, "hint", "").await["type"], "hint");
    secret.state(1).await;
    assert!(secret.seats[1].inbox.iter().all(|message| message["type"] != "hinted"));
}
