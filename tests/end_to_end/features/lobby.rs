//! The lobby, quick matches, challenges, and bots that stay.

use serde_json::{Value, json};

use crate::support::{Client, FIRST_WINS, Server, Table, assert_has, column, rated};

fn count(page: &Value) -> usize {
    page["games"].as_array().unwrap().len()
}

async fn lobby_until(client: &mut Client, is_wanted: impl Fn(&Value) -> bool) -> Value {
    loop {
        let lobby = client.until(json!({"type": "lobby"})).await;
        if is_wanted(&lobby) {
            return lobby;
        }
    }
}

#[tokio::test]
async fn a_follower_sees_a_seat_open_fill_and_end_and_never_a_private_room() {
    let server = Server::start().await;
    let (mut ada, mut bo, mut cy) =
        (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await, Client::guest(&server, "Cy").await);
    cy.must(json!({"type": "lobby", "follow": true})).await;
    ada.must(json!({"type": "create"})).await;
    ada.must(json!({"type": "create", "listed": true, "challenge": bo.tagged()})).await;
    let private = Table::start(&server, rated()).await;
    let room = ada.must(json!({"type": "create", "listed": true})).await["room"].take();
    let game = json!(format!("{}-1", room.as_str().unwrap()));
    let lobby = lobby_until(&mut cy, |_| true).await;
    assert_eq!((column(&lobby["open"]["games"], "game"), count(&lobby["live"])), (vec![game.clone()], 0));

    let seq = bo.enter("join", &room).await["seq"].take();
    let lobby = lobby_until(&mut cy, |_| true).await;
    assert_eq!((count(&lobby["open"]), count(&lobby["live"]), &lobby["featured"]["game"]), (0, 1, &game));
    let mut best =
        Table::start(&server, json!({"listed": true, "rated": true, "clock": {"initial_ms": 600_000}})).await;
    lobby_until(&mut cy, |lobby| lobby["featured"]["ratings"][0]["rating"] == 1500).await;
    best.play(&FIRST_WINS).await;
    bo.must(json!({"type": "resign", "room": room, "seq": seq})).await;
    lobby_until(&mut cy, |lobby| count(&lobby["live"]) == 0 && lobby["featured"].is_null()).await;

    let Table { seats: [player, _], .. } = &private;
    assert_eq!(count(&server.api("games").await), 2);
    assert_eq!(count(&server.api(&format!("games?player={}", player.welcome["player"].as_str().unwrap())).await), 0);
}

#[tokio::test]
async fn the_lobby_comes_in_pages_that_miss_and_repeat_nothing() {
    let server = Server::start().await;
    let (mut ada, mut made) = (Client::guest(&server, "Ada").await, Vec::new());
    for _ in 0..25 {
        let state = ada.must(json!({"type": "create", "listed": true})).await;
        made.insert(0, json!(format!("{}-1", state["room"].as_str().unwrap())));
    }
    let first = ada.must(json!({"type": "lobby"})).await["open"].take();
    ada.must(json!({"type": "create", "listed": true})).await;
    let second = server.api(&format!("games?filter=open&cursor={}", first["next"].as_str().unwrap())).await;
    assert_eq!(
        ([column(&first["games"], "game"), column(&second["games"], "game")].concat(), &second["next"]),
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
async fn a_room_whose_players_have_gone_leaves_the_lobby_after_a_restart_too_and_returns_with_them() {
    let mut server = Server::with_flags(&["--claim-after", "1"]).await;
    let shown = |open, live| move |lobby: &Value| (count(&lobby["open"]), count(&lobby["live"])) == (open, live);
    let (mut ada, mut watcher) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Cy").await);
    let room = ada.must(json!({"type": "create", "listed": true})).await["room"].take();
    let table = Table::start(&server, json!({"listed": true})).await;
    watcher.enter("watch", &table.room).await;
    drop(table);
    server.api_until("lobby", shown(1, 0)).await;
    server.crash().await;
    server.api_until("lobby", shown(0, 0)).await;

    let mut ada = ada.again(&server).await;
    assert_has(&ada.enter("join", &room).await, json!({"status": "waiting", "you": [0]}));
    server.api_until("lobby", shown(1, 0)).await;
    ada.enter("leave", &room).await;
    assert!(shown(0, 0)(&server.api("lobby").await));

    let mut bo = Client::guest(&server, "Bo").await;
    for seeker in [&mut ada, &mut bo] {
        seeker.must(json!({"type": "seek"})).await;
    }
    bo.until(json!({"type": "matched"})).await;
    server.api_until("lobby", shown(0, 0)).await;
}

#[tokio::test]
async fn a_quick_match_pairs_the_same_wish_once_and_forgets_a_socket_that_has_closed() {
    let mut server = Server::start().await;
    let seek = |size: u8| json!({"type": "seek", "size": size, "k": 3, "key": "once"});
    let (mut gone, mut ada, mut bo, mut cy) = (
        Client::guest(&server, "Gone").await,
        Client::guest(&server, "Ada").await,
        Client::guest(&server, "Bo").await,
        Client::guest(&server, "Cy").await,
    );
    gone.must(seek(3)).await;
    drop(gone);
    server.api_until("lobby", |lobby| lobby["seeking"] == 0).await;
    cy.must(seek(4)).await;
    ada.again(&server).await.must(seek(3)).await;
    ada.must(seek(3)).await;
    bo.must(seek(3)).await;
    let matched = ada.until(json!({"type": "matched"})).await;
    assert_eq!(bo.until(json!({"type": "matched"})).await, matched);
    assert_has(&ada.enter("join", &matched["room"]).await, json!({"status": "playing", "listed": true, "size": 3}));
    cy.must(json!({"type": "unseek"})).await;
    assert_eq!(server.api("lobby").await["seeking"], 0);

    server.crash().await;
    let mut bo = bo.again(&server).await;
    bo.must(seek(3)).await;
    assert_eq!(bo.until(json!({"type": "matched"})).await, matched);
}

#[tokio::test]
async fn a_challenge_waits_for_its_player_over_a_restart_and_both_hear_how_it_ends() {
    let mut server = Server::start().await;
    let (mut ada, mut bo) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    for (whom, code) in [("Bo", "no_such_player"), (&ada.tagged(), "bad_settings"), ("Computer (best)", "bad_settings")]
    {
        assert_eq!(ada.ask(json!({"type": "create", "challenge": whom})).await["code"], code);
    }
    let challenge = json!({"type": "create", "challenge": bo.tagged().to_uppercase()});
    let room = ada.must(challenge.clone()).await["room"].take();
    let told = bo.until(json!({"type": "challenge"})).await;
    assert_has(&told["game"]["seats"][0], json!({"name": "Ada", "tag": ada.welcome["tag"]}));

    server.crash().await;
    let (mut ada, mut bo) = (ada.again(&server).await, bo.again(&server).await);
    bo.must(json!({"type": "remind"})).await;
    assert_eq!(bo.next().await, told);
    ada.enter("join", &room).await;
    bo.enter("refuse", &room).await;
    ada.until(json!({"type": "ended", "reason": "declined"})).await;
    assert_eq!(bo.until(json!({"type": "challenge"})).await["game"]["status"], "finished");
    assert_eq!(count(&bo.must(json!({"type": "games", "filter": "challenges"})).await), 0);

    let room = ada.must(challenge).await["room"].take();
    assert_eq!(
        Client::guest(&server, "Cy").await.ask(json!({"type": "join", "room": room})).await["code"],
        "room_full"
    );
    let mut elsewhere = ada.again(&server).await;
    drop(ada);
    bo.enter("watch", &room).await;
    bo.until(json!({"type": "presence", "room": room, "connected": []})).await;
    assert_has(&bo.enter("join", &room).await, json!({"status": "playing", "you": [1]}));
    elsewhere.until(json!({"type": "matched", "room": room})).await;
}

#[tokio::test]
async fn a_bot_that_stays_takes_challenges_and_quick_matches_at_once_and_keeps_its_games_over_a_restart() {
    let server = Server::start().await;
    let start = || server.home.start(&["bot", "--server", &server.address, "--stay", "--name", "Sparring"]);
    let mut bot = start();
    let lobby = server.api_until("lobby", |lobby| lobby["bots"] != json!([])).await;
    assert_has(&lobby["bots"][0], json!({"name": "Sparring", "bot": true}));
    let mut ada = Client::guest(&server, "Ada").await;
    assert_eq!(ada.ask(json!({"type": "stay"})).await["code"], "not_allowed");

    let mut rooms = Vec::new();
    for _ in 0..10 {
        let create = json!({"type": "create", "challenge": lobby["bots"][0]["player"], "first": "opponent"});
        rooms.push(ada.must(create).await["room"].take());
        ada.until(json!({"type": "moved", "room": rooms.last()})).await;
    }
    ada.must(json!({"type": "seek", "bots": true})).await;
    let room = ada.until(json!({"type": "matched"})).await["room"].take();
    assert!(column(&ada.enter("join", &room).await["seats"], "bot").contains(&json!(true)));

    bot.kill().await;
    server.api_until("lobby", |lobby| lobby["bots"] == json!([])).await;
    let state = ada.enter("join", &rooms[0]).await;
    let row = usize::from(state["moves"][0]["row"] == 0);
    let seq =
        ada.must(json!({"type": "move", "room": rooms[0], "seq": state["seq"], "row": row, "col": 0})).await["seq"]
            .take();
    let mut bot = start();
    let seq =
        ada.until(json!({"type": "moved", "room": rooms[0], "seq": seq.as_u64().unwrap() + 1})).await["seq"].take();
    ada.must(json!({"type": "resign", "room": rooms[0], "seq": seq})).await;
    bot.expect("won: Sparring").await;
}
