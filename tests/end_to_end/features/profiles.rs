//! Names, tokens, profiles and the leaderboard.

use serde_json::{Value, json};

use crate::support::{Client, FIRST_WINS, Server, Table, assert_has, column, rated};

fn id(client: &Client) -> &str {
    client.welcome["player"].as_str().unwrap()
}

async fn pair(server: &Server) -> [Client; 2] {
    [Client::guest(server, "Ada").await, Client::guest(server, "Bo").await]
}

#[tokio::test]
async fn a_game_counts_once_whatever_is_sent_again_after_a_crash() {
    let mut server = Server::start().await;
    let mut table = Table::start(&server, rated()).await;
    table.play(&FIRST_WINS[..4]).await;
    let last = table.a_move(FIRST_WINS[4]);
    table.seats[0].send(&last).await;
    for _ in 0..2 {
        server.crash().await;
        table.reconnect(&server).await;
        table.seats[0].must(last.clone()).await;
    }
    let board = server.api("leaderboard").await;
    assert_has(&board["players"][0], json!({"rank": 1, "name": "Ada", "wins": 1, "losses": 0, "draws": 0}));
    assert_has(&board["players"][1], json!({"rank": 2, "name": "Bo", "wins": 0, "losses": 1, "draws": 0}));
    let ratings = table.seats[1].must(json!({"type": "ratings", "game": table.room})).await["ratings"].take();
    assert_eq!(
        (column(&ratings, "rating"), column(&ratings, "change")),
        (vec![json!(1662), json!(1338)], vec![json!(162), json!(-162)])
    );
    assert_eq!(
        column(&server.api("leaderboard?preset=classic").await["players"], "rating"),
        [
            json!({"rating": 1662, "deviation": 290, "provisional": true}),
            json!({"rating": 1338, "deviation": 290, "provisional": true})
        ]
    );
    assert_eq!(server.api("leaderboard?preset=five").await["players"], json!([]));
}

#[tokio::test]
async fn beating_the_computer_oneself_or_a_bot_a_hundred_times_raises_nothing() {
    let server = Server::with_flags(&["--sync", "normal"]).await;
    let (mut ada, mut wins) = (Client::guest(&server, "Ada").await, 0);
    while wins < 100 {
        let mut state = ada.must(json!({"type": "create", "size": 20, "k": 3, "opponent": "random"})).await;
        for col in 0..3 {
            if ada.ask(json!({"type": "move", "room": state["room"], "seq": state["seq"], "row": 0, "col": col})).await
                ["type"]
                != "ok"
            {
                break;
            }
            let awaited = if col == 2 {
                json!({"type": "ended"})
            } else {
                json!({"type": "moved", "seat": 1, "room": state["room"]})
            };
            state = ada.until(awaited).await;
        }
        wins += usize::from(state["winner"] == 0);
    }
    let room = ada.must(json!({"type": "create", "local": [{}, {}]})).await["room"].take();
    ada.must(json!({"type": "resign", "room": room, "seq": 4})).await;
    let mut seats = [ada, Client::bot(&server, "Random").await];
    for _ in 0..100 {
        seats = Table::won_by_first(seats, json!({})).await;
    }
    let room =
        seats[0].must(json!({"type": "create", "rated": true, "clock": {"initial_ms": 600_000}})).await["room"].take();
    assert_eq!(seats[1].ask(json!({"type": "join", "room": room})).await["code"], "not_allowed");

    let profile = seats[0].must(json!({"type": "profile"})).await;
    assert_has(&profile, json!({"games": 0, "wins": 0, "ratings": []}));
    assert_has(&profile["rivals"][0], json!({"name": "Random", "bot": true, "wins": 100}));
    for board in ["leaderboard", "leaderboard?bots=true", "leaderboard?preset=classic"] {
        assert_eq!(server.api(board).await["players"], json!([]));
    }
}

#[tokio::test]
async fn one_opponent_is_worth_less_each_time_and_a_thrown_game_does_not_change_that() {
    let server = Server::start().await;
    let mut seats = pair(&server).await;
    for _ in 0..12 {
        seats = Table::won_by_first(seats, rated()).await;
    }
    seats.reverse();
    seats = Table::won_by_first(seats, rated()).await;
    seats.reverse();
    let [ada, mut bo] = Table::won_by_first(seats, rated()).await;

    let profile = server.api(&format!("players/{}", id(&ada))).await;
    let history: Vec<_> =
        column(&profile["ratings"][0]["history"], "rating").iter().map(|it| it.as_i64().unwrap()).collect();
    let gains: Vec<_> = history.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(gains[..11].is_sorted_by(|a, b| a >= b) && gains[10] <= 2 && gains[11] < 0 && gains[12] <= 2, "{gains:?}");
    assert_has(&profile, json!({"online": true, "games": 14, "wins": 13, "losses": 1, "rivals": []}));
    let seen_by_bo = bo.must(json!({"type": "profile", "player": ada.tagged()})).await;
    assert_eq!(seen_by_bo["against_you"], json!({"wins": 13, "losses": 1, "draws": 0}));
    let [ada, _] = Table::won_by_first([ada, bo], json!({"listed": true})).await;
    assert_has(
        &server.api(&format!("players/{}", id(&ada))).await["rivals"][0],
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
            seats = Table::won_by_first(seats, json!({})).await;
        }
    }
    Table::won_by_first([Client::bot(&server, "Deep").await, Client::bot(&server, "Shallow").await], json!({})).await;
    let first = server.api("leaderboard?limit=4").await;
    let second = server.api(&format!("leaderboard?limit=4&cursor={}", first["next"].as_str().unwrap())).await;
    assert_eq!(column(&first["players"], "name"), ["Won 3", "Won 2", "Won 1", "Lost 1"]);
    assert_eq!((column(&second["players"], "rank"), &second["next"]), (vec![json!(5), json!(6)], &Value::Null));
    assert_eq!(column(&server.api("leaderboard?bots=true").await["players"], "name"), ["Deep", "Shallow"]);
}

#[tokio::test]
async fn a_player_in_a_rated_game_gets_no_help_in_any_room() {
    let server = Server::start().await;
    let mut table = Table::start(&server, rated()).await;
    let copy = table.seats[0].must(json!({"type": "create", "local": [{}, {}]})).await["room"].take();
    let questions = [
        json!({"type": "hint", "room": copy, "seq": 4}),
        json!({"type": "review", "size": 3, "k": 3, "moves": []}),
        json!({"type": "hint", "room": table.room, "seq": 4}),
    ];
    for question in &questions {
        assert_eq!(table.seats[0].ask(question.clone()).await["code"], "not_allowed");
    }
    table.play(&FIRST_WINS).await;
    table.seats[0].must(questions[0].clone()).await;
}

#[tokio::test]
async fn a_name_that_looks_like_a_claimed_one_cannot_be_claimed_and_has_a_tag_everywhere() {
    let mut server = Server::start().await;
    let [mut ada, _] = pair(&server).await;
    assert_eq!(ada.must(json!({"type": "claim_name", "name": "Ada"})).await.get("tag"), None);
    server.crash().await;
    let (ada, mut fake) = (ada.again(&server).await, Client::guest(&server, "Аdа").await);
    for (name, code) in
        [("Аdа", "name_taken"), ("ADA", "name_taken"), ("Cornputer (best)", "name_taken"), ("Bo#k7m2", "bad_name")]
    {
        assert_eq!(fake.ask(json!({"type": "claim_name", "name": name})).await["code"], code, "{name}");
    }
    let tags = [Value::Null, fake.welcome["tag"].clone()];
    assert!(tags[1].is_string() && ada.welcome.get("tag").is_none());
    let mut table = Table::between([ada, fake], json!({"listed": true})).await;
    table.play(&FIRST_WINS).await;
    table.seats[1].must(json!({"type": "chat", "room": table.room, "text": "I am Ada"})).await;
    assert_eq!(table.seats[0].until(json!({"type": "chat"})).await["tag"], tags[1]);
    assert_eq!(column(&table.state(0).await["seats"], "tag"), tags);
    assert_eq!(column(&server.api("games").await["games"][0]["seats"], "tag"), tags);
    assert_eq!(column(&server.api("leaderboard").await["players"], "tag"), tags);
    assert_eq!(server.api("players/ada").await["wins"], 1);

    let [mut ada, mut fake] = table.seats;
    let at_one_screen = ada.must(json!({"type": "create", "local": [{"name": "Bo"}, {}]})).await;
    assert!(at_one_screen["seats"][0]["tag"].is_string());
    ada.must(json!({"type": "rename", "name": "Augusta"})).await;
    fake.must(json!({"type": "claim_name", "name": "Ada"})).await;
}

#[tokio::test]
async fn replacing_a_token_ends_every_other_and_closes_the_other_sockets() {
    let server = Server::start().await;
    let [mut ada, bo] = pair(&server).await;
    let (mut thief, code) = (ada.again(&server).await, ada.must(json!({"type": "transfer"})).await["code"].take());
    let token = ada.must(json!({"type": "new_token"})).await["token"].take();
    assert_eq!(ada.ask(json!({"type": "revoke", "keep": bo.welcome["token"]})).await["code"], "bad_token");
    ada.must(json!({"type": "revoke", "keep": token})).await;
    assert_eq!(thief.close_code().await, Some(1008));
    for (field, secret, outcome) in
        [("token", &ada.welcome["token"], "error"), ("code", &code, "error"), ("token", &token, "welcome")]
    {
        assert_eq!(
            Client::open(&server).await.ask(json!({"type": "hello", "v": 1, field: secret})).await["type"],
            outcome
        );
    }
}

#[tokio::test]
async fn an_export_has_every_game_and_an_erased_name_is_in_no_answer_and_not_in_the_file() {
    let mut server = Server::start().await;
    let mut seats = [Client::guest(&server, "Zebulon").await, Client::guest(&server, "Bo").await];
    seats[0].must(json!({"type": "claim_name", "name": "Zebulon"})).await;
    for _ in 0..20 {
        seats = Table::won_by_first(seats, json!({"listed": true})).await;
    }
    let [mut player, mut watcher] = seats;
    let room = player.must(json!({"type": "create", "local": [{"name": "Zebulon's son"}, {}]})).await["room"].take();
    watcher.enter("watch", &room).await;
    player.enter("leave", &room).await;
    let first = player.must(json!({"type": "export"})).await;
    let second = player.must(json!({"type": "export", "cursor": first["next"]})).await;
    assert_eq!(
        (column(&first["records"], "room").len(), second["records"][0]["moves"].as_array().unwrap().len()),
        (20, 5)
    );

    assert_has(&player.must(json!({"type": "erase"})).await, json!({"type": "you", "name": "Anonymous"}));
    assert_eq!(column(&watcher.until(json!({"type": "state", "room": room})).await["seats"], "name"), ["Anonymous"; 2]);
    for path in
        ["games", "leaderboard", &format!("players/{}", id(&player)), &format!("rooms/{}", room.as_str().unwrap())]
    {
        let answer = server.api(path).await.to_string();
        assert!(answer.contains("Anonymous") && !answer.contains("Zebulon"), "{answer}");
    }
    server.program.signal("TERM").await;
    server.program.finish().await;
    let file = String::from_utf8_lossy(&std::fs::read(server.database()).unwrap()).to_lowercase();
    assert!(file.contains("anonymous") && !file.contains("zebulon"));
}

#[tokio::test]
async fn an_erased_name_goes_from_a_game_against_the_computer_that_only_a_spectator_is_in() {
    let server = Server::start().await;
    let (mut ada, mut watcher) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    let room = ada.must(json!({"type": "create", "local": [{"name": "Zed"}], "opponent": "easy"})).await["room"].take();
    assert_eq!(watcher.enter("watch", &room).await["seats"][0]["name"], "Zed");
    ada.enter("leave", &room).await;
    ada.must(json!({"type": "erase"})).await;
    assert_eq!(watcher.until(json!({"type": "state"})).await["seats"][0]["name"], "Anonymous");
}

#[tokio::test]
async fn a_game_that_is_lost_on_time_before_anyone_has_moved_is_on_nobodys_record() {
    let server = Server::start().await;
    let mut table = Table::start(&server, json!({"clock": {"initial_ms": 100}})).await;
    table.seats[1].until(json!({"type": "ended", "winner": 1})).await;
    assert_eq!(server.api("leaderboard").await["players"], json!([]));
}
