//! Rates, counts and deadlines, and who is let in.

use futures::SinkExt;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Client, FIRST_WINS, Server, Table, assert_has, eventually, soon};

fn hello(name: &str) -> Value {
    json!({"type": "hello", "v": 1, "name": name})
}

#[tokio::test]
async fn each_rate_refuses_a_player_then_their_address_says_when_to_try_again_and_leaves_moves_alone() {
    let seek = json!({"type": "seek", "size": 19});
    for (flag, mut request) in [
        ("rooms-per-player=3/1h,rooms-per-address=6/1h", json!({"type": "create"})),
        ("rooms-per-player=3/1h,rooms-per-address=6/1h", seek),
        ("invitations-per-player=3/1h,invitations-per-address=5/1h", json!({"type": "create", "listed": true})),
        ("invitations-per-player=3/1h,invitations-per-address=5/1h", json!({"type": "create_tournament"})),
        ("chat-per-player=3/1h,chat-per-address=5/1h", json!({"type": "chat", "text": "hi"})),
        ("offers-per-player=3/1h,offers-per-address=5/1h", json!({"type": "offer", "seq": 0, "what": "draw"})),
        ("changes-per-player=3/1h,changes-per-address=5/1h", json!({"type": "transfer"})),
        ("reads-per-player=3/1h,reads-per-address=5/1h", json!({"type": "leaderboard"})),
        ("engine-per-player=3/1h,engine-per-address=5/1h", json!({"type": "hint", "seq": 0})),
    ] {
        let server = Server::with_flags(&["--limit", flag]).await;
        let mut table = Table::start(&server, json!({})).await;
        request["room"] = table.room.clone();
        let mut let_through = Vec::new();
        for seat in [1, 0] {
            let (mut count, mut reply) = (0, table.seats[seat].ask(request.clone()).await);
            while reply["code"] != "rate_limited" && count < 10 {
                (count, reply) = (count + 1, table.seats[seat].ask(request.clone()).await);
            }
            assert!(
                reply["retry_in_ms"].as_u64() > Some(60_000)
                    && reply["message"].as_str().unwrap().starts_with("Too many"),
                "{reply}"
            );
            let_through.push(count);
        }
        assert_eq!(let_through, [3, 2], "{flag}");
        table.play(&FIRST_WINS).await;
    }
}

#[tokio::test]
async fn a_class_behind_one_address_is_never_turned_away_though_one_of_them_floods() {
    let server = Server::start().await;
    let mut pest = Client::guest(&server, "Pest").await;
    for request in [json!({"type": "watch", "room": "zzzzzzzz"}), json!({"type": "create"}), json!({"type": "games"})] {
        let mut attempts = 0;
        while pest.ask(request.clone()).await["code"] != "rate_limited" {
            attempts += 1;
            assert!(attempts < 5000, "{request} is never limited");
        }
    }
    let play = async |_| {
        for _ in 0..40 {
            assert_eq!(server.get("/lobby").await.0, 200);
        }
        let mut table = Table::start(&server, json!({"size": 20})).await;
        table.seats[0].must(json!({"type": "chat", "room": table.room, "text": "good luck"})).await;
        table.play(&Vec::from_iter(Table::long_game())).await;
    };
    futures::future::join_all((0..15).map(play)).await;
}

#[tokio::test]
async fn moves_go_through_past_the_sockets_rate_and_earn_it_back_and_a_flood_is_closed() {
    let server = Server::with_flags(&["--limit", "messages-per-socket=10/10s"]).await;
    let mut table = Table::start(&server, json!({"size": 20})).await;
    let watch = json!({"type": "watch", "room": table.room});
    while table.seats[0].ask(watch.clone()).await["code"] != "rate_limited" {}
    for cell in Table::long_game().take(100) {
        let mover = table.turn;
        table.play(&[cell]).await;
        table.seats[mover].must(watch.clone()).await;
    }
    for _ in 0..100 {
        table.seats[1].socket.feed(Message::Ping(Default::default())).await.unwrap();
    }
    table.seats[1].socket.flush().await.unwrap();
    assert_eq!(table.seats[1].close_code().await, Some(1008));
}

#[tokio::test]
async fn after_many_wrong_ids_no_id_can_be_tried_but_ones_own_games_go_on() {
    let server = Server::with_flags(&["--limit", "wrong-ids-per-address=1/1h,wrong-links-per-address=2/1h"]).await;
    let mut table = Table::start(&server, json!({})).await;
    let (mut guesser, room) = (Client::guest(&server, "Cy").await, table.room.as_str().unwrap().to_owned());
    assert_eq!([server.get("/api/rooms/zzzzzzzz").await.0, server.get("/r/zzzzzzzz").await.0], [404; 2]);
    assert_eq!(
        [server.get("/r/zzzzzzzz").await.0, server.get("/t/zzzzzzzz").await.0],
        [200; 2],
        "no more is given away"
    );
    // Any site can make a browser ask for a link, so wrong links keep nobody from a room.
    Client::guest(&server, "Di").await.enter("watch", &table.room).await;
    assert_eq!(guesser.ask(json!({"type": "join", "room": "zzzzzzzz"})).await["code"], "no_such_room");
    for id in ["zzzzzzzz", &room] {
        for request in [
            json!({"type": "watch", "room": id}),
            json!({"type": "replay", "game": id}),
            json!({"type": "move", "room": id, "seq": 4, "row": 0, "col": 0}),
        ] {
            assert_eq!(guesser.ask(request).await["code"], "rate_limited");
        }
        assert_eq!(
            [server.get(&format!("/api/rooms/{id}")).await.0, server.get(&format!("/r/{id}")).await.0],
            [429, 200]
        );
    }
    table.reconnect(&server).await;
    table.play(&FIRST_WINS).await;
}

#[tokio::test]
async fn wrong_tokens_and_new_identities_are_limited_and_a_right_token_never_is() {
    let server = Server::with_flags(&["--limit", "wrong-secrets-per-address=2/1h,identities-per-address=1/1h"]).await;
    let (ada, mut other) = (Client::guest(&server, "Ada").await, Client::open(&server).await);
    for code in ["bad_token", "bad_token", "rate_limited"] {
        assert_eq!(other.ask(json!({"type": "hello", "v": 1, "token": "guess"})).await["code"], code);
    }
    assert_eq!(other.ask(hello("Bo")).await["code"], "rate_limited");
    ada.again(&server).await;
}

#[tokio::test]
async fn a_forwarded_address_counts_only_from_a_configured_proxy_and_ipv6_by_its_prefix() {
    let addresses = ["192.0.2.1", "192.0.2.2", "192.0.2.9, 192.0.2.1", "2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"];
    for (proxy, welcomed) in [
        ("192.0.2.77", [true, false, false, false, false, false]),
        ("127.0.0.0/8", [true, true, false, true, false, true]),
    ] {
        let server = Server::with_flags(&["--limit", "identities-per-address=1/1h", "--trust-proxy", proxy]).await;
        for (address, welcomed) in addresses.into_iter().zip(welcomed) {
            let mut client = Client::with_headers(&server, &[("x-forwarded-for", address)]).await.unwrap();
            assert_eq!(client.ask(hello("Ada")).await["type"] == "welcome", welcomed, "{address} behind {proxy}");
        }
    }
}

#[tokio::test]
async fn only_the_servers_own_pages_and_those_that_it_names_may_connect() {
    let server = Server::with_flags(&["--origin", "https://Friend.test:443/games/"]).await;
    let own = format!("http://{}", server.address);
    for (origin, is_let_in) in [
        (&*own, true),
        ("https://friend.test", true),
        ("http://friend.test", false),
        ("http://127.0.0.1:1", false),
        ("null", false),
    ] {
        assert_eq!(Client::with_headers(&server, &[("origin", origin)]).await.is_some(), is_let_in, "{origin}");
    }
}

#[tokio::test]
async fn counts_turn_the_next_one_away_at_once_and_come_free_again() {
    let server =
        Server::with_flags(&["--limit", "sockets-per-address=9,sockets-per-player=2,rooms-per-socket=1"]).await;
    eventually("the server's own five bots", async || server.metric("oxo_sockets").await == 5).await;
    let mut ada = Client::guest(&server, "Ada").await;
    let (_second, mut third) = (ada.again(&server).await, Client::open(&server).await);
    assert_eq!(
        third.ask(json!({"type": "hello", "v": 1, "token": ada.welcome["token"]})).await["code"],
        "rate_limited"
    );
    let fourth = Client::open(&server).await;
    assert_eq!(Client::open(&server).await.close_code().await, Some(1013));
    drop(fourth);
    eventually("a free place", async || Client::open(&server).await.try_ask(json!({"type": "ping"})).await.is_some())
        .await;

    let room = ada.must(json!({"type": "create"})).await["room"].take();
    assert_has(
        &ada.ask(json!({"type": "create"})).await,
        json!({"code": "rate_limited", "message": "Too many rooms on one socket."}),
    );
    ada.enter("join", &room).await;
    ada.enter("leave", &room).await;
    ada.must(json!({"type": "create"})).await;
}

#[tokio::test]
async fn new_seats_are_limited_and_the_way_back_to_ones_own_is_not() {
    let server = Server::with_flags(&["--limit", "joins-per-player=2/1h"]).await;
    let mut table = Table::start(&server, json!({})).await;
    let room = table.seats[0].must(json!({"type": "create", "size": 4, "players": 3})).await["room"].take();
    table.seats[1].enter("join", &room).await;
    table.seats[1].enter("leave", &room).await;
    assert_eq!(table.seats[1].ask(json!({"type": "join", "room": room})).await["code"], "rate_limited");
    table.seats[1].enter("join", &table.room).await;
}

#[tokio::test]
async fn http_requests_are_limited_and_probes_are_not() {
    let server = Server::with_flags(&["--limit", "api-per-address=1/1h,http-per-address=3/1h"]).await;
    let mut statuses = Vec::new();
    for path in ["/api/lobby", "/api/lobby", "/", "/", "/healthz", "/readyz"] {
        statuses.push(server.get(path).await.0);
    }
    assert_eq!(statuses, [200, 429, 200, 429, 200, 200]);
}

#[tokio::test]
async fn headers_hello_and_silence_each_have_a_deadline() {
    let server = Server::with_flags(&["--limit", "header-timeout=1s,hello-timeout=1s,silence-timeout=3s"]).await;
    for start in ["", "GET / HTTP/1.1\r\nHost: ", "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"] {
        let mut slow = TcpStream::connect(&server.address).await.unwrap();
        slow.write_all(start.as_bytes()).await.unwrap();
        soon(format!("the end after {start:?}"), slow.read_to_end(&mut Vec::new())).await.unwrap();
    }
    assert_eq!(Client::open(&server).await.close_code().await, Some(1008));
    // Bo reads nothing, and so answers no ping.
    let mut table = Table::start(&server, json!({})).await;
    table.seats[0].until(json!({"connected": [0, 1]})).await;
    table.seats[0].until(json!({"connected": [0]})).await;
}

#[tokio::test]
async fn what_was_never_used_expires_and_a_paused_game_and_its_players_never_do() {
    let server = Server::with_flags(&["--limit", "room-expiry=1s,guest-expiry=1s,tournament-expiry=1s"]).await;
    let mut table = Table::start(&server, json!({})).await;
    table.command(0, "offer", "pause").await;
    let (mut idle, mut waiting) = (Client::guest(&server, "Idle").await, Client::guest(&server, "Waiting").await);
    let kept = waiting.must(json!({"type": "create"})).await["room"].take();
    let mut alone = Client::guest(&server, "Alone").await;
    let begun = alone.must(json!({"type": "create", "local": [{}, {}]})).await;
    alone.must(json!({"type": "move", "room": begun["room"], "seq": begun["seq"], "row": 0, "col": 0})).await;
    // The link to a tournament that was played leads to its next run, so that is kept too.
    let cup = table.seats[0].must(json!({"type": "create_tournament"})).await["tournament"].take();
    for (seat, kind) in [(0, "enter"), (1, "enter"), (0, "start"), (0, "cancel"), (0, "repeat")] {
        table.seats[seat].must(json!({"type": format!("{kind}_tournament"), "tournament": cup})).await;
    }
    eventually("its games to end", async || server.count("tournaments WHERE busy") == 0).await;
    let tables = [
        "players",
        "tokens",
        "claims",
        "rooms",
        "games",
        "events",
        "game_players",
        "room_keys",
        "aliases",
        "tournaments",
        "tournament_events",
        "tournament_members",
    ];
    let mut before = tables.map(|table| server.count(table));
    (before[0], before[1]) = (before[0] - 1, before[1] - 1);

    idle.must(json!({"type": "claim_name", "name": "Squatter"})).await;
    idle.must(json!({"type": "create", "key": "k", "listed": true})).await;
    idle.must(json!({"type": "create_tournament"})).await;
    idle.must(json!({"type": "create", "opponent": "easy"})).await;
    let room = idle.must(json!({"type": "create", "local": [{"name": "A"}, {}]})).await["room"].take();
    idle.must(json!({"type": "discard", "room": room, "seq": 4})).await;
    // Otherwise the rooms would stay loaded for a while.
    let mut server = server;
    server.program.kill().await;
    rusqlite::Connection::open(server.database()).unwrap().execute("UPDATE games SET shelf = NULL", []).unwrap();
    server.revive().await;
    let mut waiting = waiting.again(&server).await;
    waiting.enter("join", &kept).await;
    eventually("the expiry", async || tables.map(|table| server.count(table)) == before).await;

    assert_eq!(
        Client::open(&server).await.ask(json!({"type": "hello", "v": 1, "token": idle.welcome["token"]})).await["code"],
        "bad_token"
    );
    table.reconnect(&server).await;
    assert_eq!(table.state(1).await["status"], "paused");
}

#[tokio::test]
async fn an_access_code_keeps_strangers_from_the_socket_and_the_lists_and_cannot_be_guessed_at_length() {
    let server = Server::with_flags(&["--access-code", "Room 12", "--limit", "wrong-access-per-address=2/1h"]).await;
    let with = |code| json!({"type": "hello", "v": 1, "name": "Ada", "access": code});
    let ada = Client::open(&server).await.hello(with(" room 12 ")).await;
    let refused = server.home.start(&["bot", "--server", &server.address, "--stay"]).finish().await;
    assert!(!refused.status.success() && refused.stderr.contains("--access-code"), "{}", refused.stderr);
    server
        .home
        .start(&["bot", "--server", &server.address, "--stay", "--access-code", "Room 12"])
        .expect("online")
        .await;
    let output =
        server.home.script(&["--server", &server.address, "--access-code", "Room 12"], "1\n3\nrandom\n\n\n1 1\n").await;
    assert!(output.contains("Computer (random) placed"), "{output}");
    assert_eq!(
        [
            server.get("/api/leaderboard").await.0,
            server.get_with("/api/leaderboard", "Authorization: Bearer Room 12\r\n").await.0
        ],
        [403, 200]
    );

    assert_eq!(server.get("/metrics").await.0, 403);

    let mut stranger = Client::open(&server).await;
    for _ in 0..3 {
        assert!(Client::with_headers(&server, &[("origin", "https://other.test")]).await.is_none());
        assert_eq!(stranger.ask(json!({"type": "hello", "v": 1, "token": "stale"})).await["code"], "bad_token");
    }
    for (request, code) in [
        (hello("Bo"), "bad_access_code"),
        (with("a"), "bad_access_code"),
        (with("b"), "bad_access_code"),
        (with("room 12"), "rate_limited"),
    ] {
        assert_eq!(stranger.ask(request).await["code"], code);
    }
    ada.again(&server).await;
}
