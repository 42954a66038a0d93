//! Players' names, tokens, ratings and profiles, the leaderboard, and exporting or erasing one's data.

use serde_json::{Value, json};

use crate::support::{Client, FIRST_WINS, Game, Server, Signal, assert_has, pluck, rated_settings};

fn player_id(client: &Client) -> &str {
    client.welcome["player"].as_str().unwrap()
}

async fn two_players(server: &Server) -> [Client; 2] {
    [Client::guest(server, "Ada").await, Client::guest(server, "Bo").await]
}

#[tokio::test]
async fn a_game_counts_once_whatever_is_sent_again_after_a_crash() {
    let mut server = Server::start().await;
    let mut game = Game::start(&server, rated_settings()).await;
    game.play(&FIRST_WINS[..4]).await;
    let last = game.move_request(FIRST_WINS[4]);
    game.seats[0].send(&last).await;
    for _ in 0..2 {
        server.kill_and_restart().await;
        game.reconnect(&server).await;
        game.seats[0].request_ok(last.clone()).await;
    }
    let board = server.api("leaderboard").await;
    assert_has(&board["players"][0], json!({"rank": 1, "name": "Ada", "wins": 1, "losses": 0, "draws": 0}));
    assert_has(&board["players"][1], json!({"rank": 2, "name": "Bo", "wins": 0, "losses": 1, "draws": 0}));
    let ratings = game.seats[1].request_ok(json!({"type": "ratings", "game": game.room})).await["ratings"].take();
    assert_eq!(
        (pluck(&ratings, "rating"), pluck(&ratings, "change")),
        (vec![json!(1662), json!(1338)], vec![json!(162), json!(-162)])
    );
    assert_eq!(
        pluck(&server.api("leaderboard?preset=classic").await["players"], "rating"),
        [
            json!({"rating": 1662, "deviation": 290, "provisional": true}),
            json!({"rating": 1338, "deviation": 290, "provisional": true})
        ]
    );
    assert_eq!(server.api("leaderboard?preset=five").await["players"], json!([]));
}

#[tokio::test]
async fn beating_the_computer_oneself_or_a_bot_a_hundred_times_raises_no_rating_or_rank() {
    let server = Server::with_flags(&["--sync", "normal"]).await;
    let (mut ada, mut wins) = (Client::guest(&server, "Ada").await, 0);
    while wins < 100 {
        let mut state = ada.request_ok(json!({"type": "create", "size": 20, "k": 3, "opponent": "random"})).await;
        for col in 0..3 {
            if ada
                .request(json!({"type": "move", "room": state["room"], "seq": state["seq"], "row": 0, "col": col}))
                .await["type"]
                != "ok"
            {
                break;
            }
            let awaited = if col == 2 {
                json!({"type": "ended"})
            } else {
                json!({"type": "moved", "seat": 1, "room": state["room"]})
            };
            state = ada.wait_for(awaited).await;
        }
        wins += usize::from(state["winner"] == 0);
    }
    let room = ada.request_ok(json!({"type": "create", "local": [{}, {}]})).await["room"].take();
    ada.request_ok(json!({"type": "resign", "room": room, "seq": 4})).await;
    let mut seats = [ada, Client::bot(&server, "Random").await];
    for _ in 0..100 {
        seats = Game::won_by_first(seats, json!({})).await;
    }
    let room =
        seats[0].request_ok(json!({"type": "create", "rated": true, "clock": {"initial_ms": 600_000}})).await["room"]
            .take();
    assert_eq!(seats[1].request(json!({"type": "join", "room": room})).await["code"], "not_allowed");

    let profile = seats[0].request_ok(json!({"type": "profile"})).await;
    assert_has(&profile, json!({"games": 0, "wins": 0, "ratings": []}));
    assert_has(&profile["rivals"][0], json!({"name": "Random", "bot": true, "wins": 100}));
    for board in ["leaderboard", "leaderboard?bots=true", "leaderboard?preset=classic"] {
        assert_eq!(server.api(board).await["players"], json!([]));
    }
}

#[tokio::test]
async fn repeated_wins_against_one_opponent_gain_less_each_time_even_after_a_deliberate_loss() {
    let server = Server::start().await;
    let mut seats = two_players(&server).await;
    for _ in 0..12 {
        seats = Game::won_by_first(seats, rated_settings()).await;
    }
    seats.reverse();
    seats = Game::won_by_first(seats, rated_settings()).await;
    seats.reverse();
    let [ada, mut bo] = Game::won_by_first(seats, rated_settings()).await;

    let profile = server.api(&format!("players/{}", player_id(&ada))).await;
    let history: Vec<_> =
        pluck(&profile["ratings"][0]["history"], "rating").iter().map(|it| it.as_i64().unwrap()).collect();
    let gains: Vec<_> = history.windows(2).map(|two_players| two_players[1] - two_players[0]).collect();
    assert!(gains[..11].is_sorted_by(|a, b| a >= b) && gains[10] <= 2 && gains[11] < 0 && gains[12] <= 2, "{gains:?}");
    assert_has(&profile, json!({"online": true, "games": 14, "wins": 13, "losses": 1, "rivals": []}));
    let seen_by_bo = bo.request_ok(json!({"type": "profile", "player": ada.tagged_name()})).await;
    assert_eq!(seen_by_bo["against_you"], json!({"wins": 13, "losses": 1, "draws": 0}));
    let [ada, _] = Game::won_by_first([ada, bo], json!({"listed": true})).await;
    assert_has(
        &server.api(&format!("players/{}", player_id(&ada))).await["rivals"][0],
        json!({"name": "Bo", "wins": 1, "losses": 0}),
    );
}

#[tokio::test]
async fn people_and_bots_are_ranked_apart_and_in_pages() {
    let server = Server::start().await;
    for wins in 1..=3 {
        let mut seats = [
            Client::guest(&server, &format!("Won {wins}")).await,
            Client::guest(&server, &format!("Lost {wins}")).await,
        ];
        for _ in 0..wins {
            seats = Game::won_by_first(seats, json!({})).await;
        }
    }
    Game::won_by_first([Client::bot(&server, "Deep").await, Client::bot(&server, "Shallow").await], json!({})).await;
    let first = server.api("leaderboard?limit=4").await;
    let second = server.api(&format!("leaderboard?limit=4&cursor={}", first["next"].as_str().unwrap())).await;
    assert_eq!(pluck(&first["players"], "name"), ["Won 3", "Won 2", "Won 1", "Lost 1"]);
    assert_eq!((pluck(&second["players"], "rank"), &second["next"]), (vec![json!(5), json!(6)], &Value::Null));
    assert_eq!(pluck(&server.api("leaderboard?bots=true").await["players"], "name"), ["Deep", "Shallow"]);
}

#[tokio::test]
async fn a_player_in_a_rated_game_gets_no_hint_or_review_in_any_room() {
    let server = Server::start().await;
    let mut game = Game::start(&server, rated_settings()).await;
    let copy = game.seats[0].request_ok(json!({"type": "create", "local": [{}, {}]})).await["room"].take();
    let questions = [
        json!({"type": "hint", "room": copy, "seq": 4}),
        json!({"type": "review", "size": 3, "k": 3, "moves": []}),
        json!({"type": "hint", "room": game.room, "seq": 4}),
    ];
    for question in &questions {
        assert_eq!(game.seats[0].request(question.clone()).await["code"], "not_allowed");
    }
    game.play(&FIRST_WINS).await;
    game.seats[0].request_ok(questions[0].clone()).await;
}

#[tokio::test]
async fn a_name_that_looks_like_a_claimed_one_cannot_be_claimed_and_has_a_tag_everywhere() {
    let mut server = Server::start().await;
    let [mut ada, _] = two_players(&server).await;
    assert_eq!(ada.request_ok(json!({"type": "claim_name", "name": "Ada"})).await.get("tag"), None);
    server.kill_and_restart().await;
    let (ada, mut impostor) = (ada.new_socket(&server).await, Client::guest(&server, "Аdа").await);
    for (name, code) in
        [("Аdа", "name_taken"), ("ADA", "name_taken"), ("Cornputer (best)", "name_taken"), ("Bo#k7m2", "bad_name")]
    {
        assert_eq!(impostor.request(json!({"type": "claim_name", "name": name})).await["code"], code, "{name}");
    }
    let tags = [Value::Null, impostor.welcome["tag"].clone()];
    assert!(tags[1].is_string() && ada.welcome.get("tag").is_none());
    let mut game = Game::between([ada, impostor], json!({"listed": true})).await;
    game.play(&FIRST_WINS).await;
    game.seats[1].request_ok(json!({"type": "chat", "room": game.room, "text": "I am Ada"})).await;
    assert_eq!(game.seats[0].wait_for(json!({"type": "chat"})).await["tag"], tags[1]);
    assert_eq!(pluck(&game.state(0).await["seats"], "tag"), tags);
    assert_eq!(pluck(&server.api("games").await["games"][0]["seats"], "tag"), tags);
    assert_eq!(pluck(&server.api("leaderboard").await["players"], "tag"), tags);
    assert_eq!(server.api("players/ada").await["wins"], 1);

    let [mut ada, mut impostor] = game.seats;
    let at_one_screen = ada.request_ok(json!({"type": "create", "local": [{"name": "Bo"}, {}]})).await;
    assert!(at_one_screen["seats"][0]["tag"].is_string());
    ada.request_ok(json!({"type": "rename", "name": "Augusta"})).await;
    impostor.request_ok(json!({"type": "claim_name", "name": "Ada"})).await;
}

#[tokio::test]
async fn replacing_a_token_revokes_all_others_and_closes_the_other_sockets() {
    let server = Server::start().await;
    let [mut ada, bo] = two_players(&server).await;
    let (mut other_device, code) =
        (ada.new_socket(&server).await, ada.request_ok(json!({"type": "transfer"})).await["code"].take());
    let token = ada.request_ok(json!({"type": "new_token"})).await["token"].take();
    assert_eq!(ada.request(json!({"type": "revoke", "keep": bo.welcome["token"]})).await["code"], "bad_token");
    ada.request_ok(json!({"type": "revoke", "keep": token})).await;
    assert_eq!(other_device.close_code().await, Some(1008));
    for (field, secret, outcome) in
        [("token", &ada.welcome["token"], "error"), ("code", &code, "error"), ("token", &token, "welcome")]
    {
        assert_eq!(
            Client::open(&server).await.request(json!({"type": "hello", "v": 1, field: secret})).await["type"],
            outcome
        );
    }
}

#[tokio::test]
async fn an_export_has_every_game_and_an_erased_name_is_in_no_answer_and_not_in_the_file() {
    let mut server = Server::start().await;
    let mut seats = [Client::guest(&server, "Zebulon").await, Client::guest(&server, "Bo").await];
    seats[0].request_ok(json!({"type": "claim_name", "name": "Zebulon"})).await;
    for _ in 0..20 {
        seats = Game::won_by_first(seats, json!({"listed": true})).await;
    }
    let [mut player, mut watcher] = seats;
    let room =
        player.request_ok(json!({"type": "create", "local": [{"name": "Zebulon's son"}, {}]})).await["room"].take();
    watcher.watch(&room).await;
    player.leave(&room).await;
    let first = player.request_ok(json!({"type": "export"})).await;
    let second = player.request_ok(json!({"type": "export", "cursor": first["next"]})).await;
    assert_eq!(
        (pluck(&first["records"], "room").len(), second["records"][0]["moves"].as_array().unwrap().len()),
        (20, 5)
    );

    assert_has(&player.request_ok(json!({"type": "erase"})).await, json!({"type": "you", "name": "Anonymous"}));
    assert_eq!(
        pluck(&watcher.wait_for(json!({"type": "state", "room": room})).await["seats"], "name"),
        ["Anonymous"; 2]
    );
    for path in [
        "games",
        "leaderboard",
        &format!("players/{}", player_id(&player)),
        &format!("rooms/{}", room.as_str().unwrap()),
    ] {
        let answer = server.api(path).await.to_string();
        assert!(answer.contains("Anonymous") && !answer.contains("Zebulon"), "{answer}");
    }
    server.process.signal(Signal::TERM);
    server.process.finish().await;
    let file = String::from_utf8_lossy(&std::fs::read(server.database()).unwrap()).to_lowercase();
    assert!(file.contains("anonymous") && !file.contains("zebulon"));
}

#[tokio::test]
async fn an_erased_name_disappears_from_a_room_that_only_a_spectator_is_in() {
    let server = Server::start().await;
    let (mut ada, mut watcher) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    let room =
        ada.request_ok(json!({"type": "create", "local": [{"name": "Zed"}], "opponent": "easy"})).await["room"].take();
    assert_eq!(watcher.watch(&room).await["seats"][0]["name"], "Zed");
    ada.leave(&room).await;
    ada.request_ok(json!({"type": "erase"})).await;
    assert_eq!(watcher.wait_for(json!({"type": "state"})).await["seats"][0]["name"], "Anonymous");
}

#[tokio::test]
async fn a_game_that_is_lost_on_time_before_anyone_has_moved_is_on_nobodys_record() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({"clock": {"initial_ms": 100}})).await;
    game.seats[1].wait_for(json!({"type": "ended", "winner": 1})).await;
    assert_eq!(server.api("leaderboard").await["players"], json!([]));
}
