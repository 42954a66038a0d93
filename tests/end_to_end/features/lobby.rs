//! The lobby, quick matches, challenges, and bots that stay online for any opponent (`oxo bot --stay`).

use serde_json::{Value, json};

use crate::support::{Client, FIRST_WINS, Game, Server, assert_has, pluck, rated_settings};

fn game_count(page: &Value) -> usize {
    page["games"].as_array().unwrap().len()
}

/// Waits for a pushed lobby update that satisfies `is_wanted`.
async fn lobby_until(client: &mut Client, is_wanted: impl Fn(&Value) -> bool) -> Value {
    loop {
        let lobby = client.wait_for(json!({"type": "lobby"})).await;
        if is_wanted(&lobby) {
            return lobby;
        }
    }
}

#[tokio::test]
async fn a_lobby_subscriber_sees_a_listed_game_open_start_and_end_and_never_a_private_one() {
    let server = Server::start().await;
    let (mut ada, mut bo, mut cy) =
        (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await, Client::guest(&server, "Cy").await);
    cy.request_ok(json!({"type": "lobby", "follow": true})).await;
    ada.request_ok(json!({"type": "create"})).await;
    ada.request_ok(json!({"type": "create", "listed": true, "challenge": bo.tagged_name()})).await;
    let private = Game::start(&server, rated_settings()).await;
    let room = ada.request_ok(json!({"type": "create", "listed": true})).await["room"].take();
    let game_id = json!(format!("{}-1", room.as_str().unwrap()));
    let lobby = lobby_until(&mut cy, |_| true).await;
    assert_eq!((pluck(&lobby["open"]["games"], "game"), game_count(&lobby["live"])), (vec![game_id.clone()], 0));

    let seq = bo.join(&room).await["seq"].take();
    let lobby = lobby_until(&mut cy, |_| true).await;
    assert_eq!((game_count(&lobby["open"]), game_count(&lobby["live"]), &lobby["featured"]["game"]), (0, 1, &game_id));
    let mut best = Game::start(&server, json!({"listed": true, "rated": true, "clock": {"initial_ms": 600_000}})).await;
    lobby_until(&mut cy, |lobby| lobby["featured"]["ratings"][0]["rating"] == 1500).await;
    best.play(&FIRST_WINS).await;
    bo.request_ok(json!({"type": "resign", "room": room, "seq": seq})).await;
    lobby_until(&mut cy, |lobby| game_count(&lobby["live"]) == 0 && lobby["featured"].is_null()).await;

    let Game { seats: [player, _], .. } = &private;
    assert_eq!(game_count(&server.api("games").await), 2);
    assert_eq!(
        game_count(&server.api(&format!("games?player={}", player.welcome["player"].as_str().unwrap())).await),
        0
    );
}

#[tokio::test]
async fn the_lobby_comes_in_pages_that_miss_and_repeat_nothing() {
    let server = Server::start().await;
    let (mut ada, mut made) = (Client::guest(&server, "Ada").await, Vec::new());
    for _ in 0..25 {
        let state = ada.request_ok(json!({"type": "create", "listed": true})).await;
        made.insert(0, json!(format!("{}-1", state["room"].as_str().unwrap())));
    }
    let first = ada.request_ok(json!({"type": "lobby"})).await["open"].take();
    ada.request_ok(json!({"type": "create", "listed": true})).await;
    let second = server.api(&format!("games?filter=open&cursor={}", first["next"].as_str().unwrap())).await;
    assert_eq!(
        ([pluck(&first["games"], "game"), pluck(&second["games"], "game")].concat(), &second["next"]),
        (made, &Value::Null)
    );
    for (query, complaint) in
        [("cursor=x", "`cursor`"), ("filter=nope", "filter"), ("filter=active", "only on the socket")]
    {
        let (status, body) = server.get(&format!("/api/games?{query}")).await;
        assert!(
            status == 400 && body.parse::<Value>().unwrap()["message"].as_str().unwrap().contains(complaint),
            "{body}"
        );
    }
}

#[tokio::test]
async fn a_room_is_hidden_from_the_lobby_while_its_players_are_disconnected_even_after_a_restart() {
    let mut server = Server::with_flags(&["--claim-after", "1"]).await;
    let shown =
        |open, live| move |lobby: &Value| (game_count(&lobby["open"]), game_count(&lobby["live"])) == (open, live);
    let (mut ada, mut watcher) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Cy").await);
    let room = ada.request_ok(json!({"type": "create", "listed": true})).await["room"].take();
    let game = Game::start(&server, json!({"listed": true})).await;
    watcher.watch(&game.room).await;
    drop(game);
    server.api_until("lobby", shown(1, 0)).await;
    server.kill_and_restart().await;
    server.api_until("lobby", shown(0, 0)).await;

    let mut ada = ada.new_socket(&server).await;
    assert_has(&ada.join(&room).await, json!({"status": "waiting", "you": [0]}));
    server.api_until("lobby", shown(1, 0)).await;
    ada.leave(&room).await;
    assert!(shown(0, 0)(&server.api("lobby").await));

    let mut bo = Client::guest(&server, "Bo").await;
    for seeker in [&mut ada, &mut bo] {
        seeker.request_ok(json!({"type": "seek"})).await;
    }
    bo.wait_for(json!({"type": "matched"})).await;
    server.api_until("lobby", shown(0, 0)).await;
}

#[tokio::test]
async fn a_quick_match_pairs_equal_settings_once_and_forgets_a_closed_socket() {
    let mut server = Server::start().await;
    let seek = |size: u8| json!({"type": "seek", "size": size, "k": 3, "key": "once"});
    let (mut gone, mut ada, mut bo, mut cy) = (
        Client::guest(&server, "Gone").await,
        Client::guest(&server, "Ada").await,
        Client::guest(&server, "Bo").await,
        Client::guest(&server, "Cy").await,
    );
    gone.request_ok(seek(3)).await;
    drop(gone);
    server.api_until("lobby", |lobby| lobby["seeking"] == 0).await;
    cy.request_ok(seek(4)).await;
    ada.new_socket(&server).await.request_ok(seek(3)).await;
    ada.request_ok(seek(3)).await;
    bo.request_ok(seek(3)).await;
    let matched = ada.wait_for(json!({"type": "matched"})).await;
    assert_eq!(bo.wait_for(json!({"type": "matched"})).await, matched);
    assert_has(&ada.join(&matched["room"]).await, json!({"status": "playing", "listed": true, "size": 3}));
    cy.request_ok(json!({"type": "unseek"})).await;
    assert_eq!(server.api("lobby").await["seeking"], 0);

    server.kill_and_restart().await;
    let mut bo = bo.new_socket(&server).await;
    bo.request_ok(seek(3)).await;
    assert_eq!(bo.wait_for(json!({"type": "matched"})).await, matched);
}

#[tokio::test]
async fn a_challenge_survives_a_restart_and_both_players_are_told_how_it_ends() {
    let mut server = Server::start().await;
    let (mut ada, mut bo) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    for (whom, code) in
        [("Bo", "no_such_player"), (&ada.tagged_name(), "bad_settings"), ("Computer (best)", "bad_settings")]
    {
        assert_eq!(ada.request(json!({"type": "create", "challenge": whom})).await["code"], code);
    }
    let challenge = json!({"type": "create", "challenge": bo.tagged_name().to_uppercase()});
    let room = ada.request_ok(challenge.clone()).await["room"].take();
    let told = bo.wait_for(json!({"type": "challenge"})).await;
    assert_has(&told["game"]["seats"][0], json!({"name": "Ada", "tag": ada.welcome["tag"]}));

    server.kill_and_restart().await;
    let (mut ada, mut bo) = (ada.new_socket(&server).await, bo.new_socket(&server).await);
    bo.request_ok(json!({"type": "remind"})).await;
    assert_eq!(bo.next().await, told);
    ada.join(&room).await;
    bo.refuse(&room).await;
    ada.wait_for(json!({"type": "ended", "reason": "declined"})).await;
    assert_eq!(bo.wait_for(json!({"type": "challenge"})).await["game"]["status"], "finished");
    assert_eq!(game_count(&bo.request_ok(json!({"type": "games", "filter": "challenges"})).await), 0);

    let room = ada.request_ok(challenge).await["room"].take();
    assert_eq!(
        Client::guest(&server, "Cy").await.request(json!({"type": "join", "room": room})).await["code"],
        "room_full"
    );
    let mut elsewhere = ada.new_socket(&server).await;
    drop(ada);
    bo.watch(&room).await;
    bo.wait_for(json!({"type": "presence", "room": room, "connected": []})).await;
    assert_has(&bo.join(&room).await, json!({"status": "playing", "you": [1]}));
    elsewhere.wait_for(json!({"type": "matched", "room": room})).await;
}

#[tokio::test]
async fn a_bot_with_stay_plays_many_challenges_and_quick_matches_and_resumes_them_after_its_restart() {
    let server = Server::start().await;
    let start = || server.home.start(&["bot", "--server", &server.address, "--stay", "--name", "Sparring"]);
    let mut bot = start();
    let lobby = server.api_until("lobby", |lobby| lobby["bots"] != json!([])).await;
    assert_has(&lobby["bots"][0], json!({"name": "Sparring", "bot": true}));
    let mut ada = Client::guest(&server, "Ada").await;
    assert_eq!(ada.request(json!({"type": "stay"})).await["code"], "not_allowed");

    let mut rooms = Vec::new();
    for _ in 0..10 {
        let create = json!({"type": "create", "challenge": lobby["bots"][0]["player"], "first": "opponent"});
        let mut state = ada.request_ok(create).await;
        rooms.push(state["room"].take());
        // The bot is challenged before Ada is in the room, so its move may be in her first state already.
        if state["moves"] == json!([]) {
            ada.wait_for(json!({"type": "moved", "room": rooms.last()})).await;
        }
    }
    // That would have sent her a `matched` as well.
    ada.inbox.clear();
    ada.request_ok(json!({"type": "seek", "bots": true})).await;
    let room = ada.wait_for(json!({"type": "matched"})).await["room"].take();
    assert!(pluck(&ada.join(&room).await["seats"], "bot").contains(&json!(true)));

    bot.kill().await;
    server.api_until("lobby", |lobby| lobby["bots"] == json!([])).await;
    let state = ada.join(&rooms[0]).await;
    let row = usize::from(state["moves"][0]["row"] == 0);
    let seq = ada
        .request_ok(json!({"type": "move", "room": rooms[0], "seq": state["seq"], "row": row, "col": 0}))
        .await["seq"]
        .take();
    let mut bot = start();
    let seq =
        ada.wait_for(json!({"type": "moved", "room": rooms[0], "seq": seq.as_u64().unwrap() + 1})).await["seq"].take();
    ada.request_ok(json!({"type": "resign", "room": rooms[0], "seq": seq})).await;
    bot.expect("won: Sparring").await;
}

#[tokio::test]
async fn no_match_follows_the_reply_to_an_unseek_that_races_with_it() {
    let server = Server::start().await;
    let (mut ada, mut bo) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    for _ in 0..40 {
        ada.request_ok(json!({"type": "seek"})).await;
        bo.request_ok(json!({"type": "seek"})).await;
        ada.request_ok(json!({"type": "unseek"})).await;
        let was_matched = ada.inbox.drain(..).any(|message| message["type"] == "matched");
        // Bo's reply comes only after any room that was being opened, so a late notice is on its way to Ada by then.
        bo.request_ok(json!({"type": "unseek"})).await;
        assert_eq!(bo.inbox.drain(..).any(|message| message["type"] == "matched"), was_matched);
    }
}

#[tokio::test]
async fn a_search_that_another_socket_ends_is_reported_and_the_lobby_shows_what_is_sought() {
    let server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    ada.request_ok(json!({"type": "seek", "size": 6, "k": 4})).await;
    let lobby = server.api_until("lobby", |lobby| lobby["seeking"] == 1).await;
    assert_has(&lobby["seeks"][0], json!({"size": 6, "k": 4, "rated": false, "waiting": 1}));
    ada.new_socket(&server).await.request_ok(json!({"type": "unseek"})).await;
    ada.wait_for(json!({"type": "seek_ended"})).await;
}
