//! A tournament gives each game one result, and neither it nor its organiser can decide a game that is being played.

use serde_json::{Value, json};

use crate::support::{Client, FIRST_WINS, Game, Server, Tournament, assert_has, pluck, rated_settings};

/// Waits until the tournament calls both entrants to a game, and seats them in it.
async fn next_game(mut entrants: [Client; 2]) -> Game {
    let is_called = |notice: &Value| notice["tournament"].is_string();
    let mut called = Value::Null;
    while !is_called(&called) {
        called = entrants[0].wait_for(json!({"type": "matched"})).await;
    }
    let room = called["room"].take();
    entrants[1].join(&room).await;
    let mut state = entrants[0].join(&room).await;
    entrants.rotate_left(state["you"][0].as_u64().unwrap() as usize);
    Game { seats: entrants, room, seq: state["seq"].take(), turn: 0 }
}

#[tokio::test]
async fn a_game_that_both_players_miss_has_no_winner_in_the_standings_the_game_or_a_profile() {
    let server = Server::start().await;
    let mut tournament = Tournament::open(&server, json!({"move_ms": 100})).await;
    let mut entrants = [tournament.enter_client(&server, "One").await, tournament.enter_client(&server, "Two").await];
    for entrant in &mut entrants {
        entrant.socket.close(None).await.unwrap();
    }
    tournament.poll_until(&server, |view| pluck(&view["entrants"], "online") == [false; 2]).await;
    tournament.as_organiser("start").await;
    let view = tournament.poll_until(&server, |view| view["pairings"][0]["games"][0]["points"].is_array()).await;
    let game = &view["pairings"][0]["games"][0];
    assert_has(game, json!({"points": [0, 0], "reason": "no_show"}));
    let state = server.api(&format!("rooms/{}", game["room"].as_str().unwrap())).await;
    assert_has(&state, json!({"winner": null, "reason": "no_show", "score": [0, 0]}));
    assert!(state["draws"].is_null(), "{state}");
    for entrant in &entrants {
        let profile = server.api(&format!("players/{}", entrant.welcome["player"].as_str().unwrap())).await;
        assert_has(&profile, json!({"wins": 0, "draws": 0}));
    }
}

#[tokio::test]
async fn an_entrant_is_told_of_a_second_run_and_it_waits_for_the_game_that_they_are_playing() {
    let server = Server::start().await;
    let mut tournament = Tournament::open(&server, json!({"move_ms": 600_000})).await;
    let (mut ada, mut bo) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    for entrant in [&mut ada, &mut bo] {
        entrant.request_ok(tournament.message("enter")).await;
    }
    tournament.as_organiser("cancel").await;
    ada.wait_for(json!({"type": "tournament_update", "what": "cancelled"})).await;
    tournament.id = tournament.as_organiser("repeat").await["tournament"].as_str().unwrap().into();
    ada.wait_for(json!({"type": "tournament_update", "what": "entered", "tournament": tournament.id})).await;

    // A game with nobody else in it is not waited for.
    bo.request_ok(json!({"type": "create", "local": [{}, {}], "clock": {"initial_ms": 600_000}})).await;
    let mut other = Game::between([ada, Client::guest(&server, "Cy").await], rated_settings()).await;
    tournament.as_organiser("start").await;
    let show = json!({"type": "tournament", "tournament": tournament.id, "follow": true});
    let mut view = bo.request_ok(show).await;
    while !pluck(&view["entrants"], "busy").contains(&true.into()) {
        view = bo.wait_for(json!({"type": "tournament"})).await;
    }
    assert_eq!(server.count_rows("rooms"), 2);
    other.play(&FIRST_WINS).await;
    other.seats[0].wait_for(json!({"type": "matched", "tournament": tournament.id})).await;
}

#[tokio::test]
async fn cancelling_a_rated_tournament_or_removing_the_opponent_does_not_save_the_organiser_from_a_loss() {
    for order in ["cancel_tournament", "remove_entrant"] {
        let server = Server::start().await;
        let mut tournament = Tournament::open(&server, json!({"size": 3, "move_ms": 600_000, "rated": true})).await;
        let mut rival = Client::guest(&server, "Rival").await;
        rival.request_ok(tournament.message("enter")).await;
        let request = json!({"type": order, "tournament": tournament.id, "player": rival.welcome["player"]});
        let entrants = [tournament.organiser.new_socket(&server).await, rival];
        tournament.as_organiser("enter").await;
        tournament.as_organiser("start").await;
        let mut game = next_game(entrants).await;
        game.play(&FIRST_WINS[..2]).await;

        tournament.organiser.request_ok(request).await;
        // The tournament deals with its games before it answers its next request.
        tournament.organiser.request_ok(json!({"type": "tournament", "tournament": tournament.id})).await;
        game.play(&FIRST_WINS[2..]).await;
        assert_eq!(server.count_rows("ratings"), 2, "{order}");
    }
}
