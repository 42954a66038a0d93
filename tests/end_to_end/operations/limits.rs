//! Rate limits, limits on concurrent use, timeouts, expiry, and access control.

use futures::SinkExt;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Client, FIRST_WINS, Game, Server, assert_has, eventually, with_timeout};

fn hello(name: &str) -> Value {
    json!({"type": "hello", "v": 1, "name": name})
}

#[tokio::test]
async fn each_rate_limit_applies_per_player_and_per_address_gives_a_retry_time_and_never_blocks_moves() {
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
        let mut game = Game::start(&server, json!({})).await;
        request["room"] = game.room.clone();
        let mut allowed = Vec::new();
        for seat in [1, 0] {
            let (mut count, mut reply) = (0, game.seats[seat].request(request.clone()).await);
            while reply["code"] != "rate_limited" && count < 10 {
                (count, reply) = (count + 1, game.seats[seat].request(request.clone()).await);
            }
            assert!(
                reply["retry_in_ms"].as_u64() > Some(60_000)
                    && reply["message"].as_str().unwrap().starts_with("Too many"),
                "{reply}"
            );
            allowed.push(count);
        }
        assert_eq!(allowed, [3, 2], "{flag}");
        game.play(&FIRST_WINS).await;
    }
}

#[tokio::test]
async fn a_class_behind_one_address_is_not_rate_limited_when_one_pupil_floods() {
    let server = Server::start().await;
    let mut flooder = Client::guest(&server, "Flooder").await;
    for request in [json!({"type": "watch", "room": "zzzzzzzz"}), json!({"type": "create"}), json!({"type": "games"})] {
        let mut attempts = 0;
        while flooder.request(request.clone()).await["code"] != "rate_limited" {
            attempts += 1;
            assert!(attempts < 5000, "{request} is never limited");
        }
    }
    let play = async |_| {
        for _ in 0..40 {
            assert_eq!(server.get("/lobby").await.0, 200);
        }
        let mut game = Game::start(&server, json!({"size": 20})).await;
        game.seats[0].request_ok(json!({"type": "chat", "room": game.room, "text": "good luck"})).await;
        game.play(&Vec::from_iter(Game::long_game_moves())).await;
    };
    futures::future::join_all((0..15).map(play)).await;
}

#[tokio::test]
async fn moves_bypass_and_refill_the_sockets_rate_limit_and_a_flooding_socket_is_closed() {
    let server = Server::with_flags(&["--limit", "messages-per-socket=10/10s"]).await;
    let mut game = Game::start(&server, json!({"size": 20})).await;
    let watch = json!({"type": "watch", "room": game.room});
    while game.seats[0].request(watch.clone()).await["code"] != "rate_limited" {}
    for cell in Game::long_game_moves().take(100) {
        let mover = game.turn;
        game.play(&[cell]).await;
        game.seats[mover].request_ok(watch.clone()).await;
    }
    for _ in 0..100 {
        game.seats[1].socket.feed(Message::Ping(Default::default())).await.unwrap();
    }
    game.seats[1].socket.flush().await.unwrap();
    assert_eq!(game.seats[1].close_code().await, Some(1008));
}

#[tokio::test]
async fn after_too_many_wrong_ids_all_lookups_are_refused_except_for_ones_own_games() {
    let server = Server::with_flags(&["--limit", "wrong-ids-per-address=1/1h,wrong-links-per-address=2/1h"]).await;
    let mut game = Game::start(&server, json!({})).await;
    let (mut guesser, room) = (Client::guest(&server, "Cy").await, game.room.as_str().unwrap().to_owned());
    assert_eq!([server.get("/api/rooms/zzzzzzzz").await.0, server.get("/r/zzzzzzzz").await.0], [404; 2]);
    assert_eq!(
        [server.get("/r/zzzzzzzz").await.0, server.get("/t/zzzzzzzz").await.0],
        [200; 2],
        "past the limit, a page does not reveal whether its id exists"
    );
    // Any website can make a browser request a link, so wrong links over HTTP must not block sockets.
    Client::guest(&server, "Di").await.watch(&game.room).await;
    assert_eq!(guesser.request(json!({"type": "join", "room": "zzzzzzzz"})).await["code"], "no_such_room");
    for id in ["zzzzzzzz", &room] {
        for request in [
            json!({"type": "watch", "room": id}),
            json!({"type": "replay", "game": id}),
            json!({"type": "move", "room": id, "seq": 4, "row": 0, "col": 0}),
        ] {
            assert_eq!(guesser.request(request).await["code"], "rate_limited");
        }
        assert_eq!(
            [server.get(&format!("/api/rooms/{id}")).await.0, server.get(&format!("/r/{id}")).await.0],
            [429, 200]
        );
    }
    game.reconnect(&server).await;
    game.play(&FIRST_WINS).await;
}

#[tokio::test]
async fn wrong_tokens_and_new_identities_are_limited_and_a_right_token_never_is() {
    let server = Server::with_flags(&["--limit", "wrong-secrets-per-address=2/1h,identities-per-address=1/1h"]).await;
    let (ada, mut other) = (Client::guest(&server, "Ada").await, Client::open(&server).await);
    for code in ["bad_token", "bad_token", "rate_limited"] {
        assert_eq!(other.request(json!({"type": "hello", "v": 1, "token": "guess"})).await["code"], code);
    }
    assert_eq!(other.request(hello("Bo")).await["code"], "rate_limited");
    ada.new_socket(&server).await;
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
            assert_eq!(client.request(hello("Ada")).await["type"] == "welcome", welcomed, "{address} behind {proxy}");
        }
    }
}

#[tokio::test]
async fn only_the_servers_own_origin_and_configured_origins_may_connect() {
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
async fn a_limit_on_sockets_or_rooms_refuses_the_next_one_until_one_is_released() {
    let server =
        Server::with_flags(&["--limit", "sockets-per-address=4,sockets-per-player=2,rooms-per-socket=1"]).await;
    server.wait_for_sockets(0).await;
    let mut ada = Client::admitted(&server).await.hello(json!({"type": "hello", "v": 1, "name": "Ada"})).await;
    let as_ada = json!({"type": "hello", "v": 1, "token": ada.welcome["token"]});
    let _second = Client::admitted(&server).await.hello(as_ada.clone()).await;
    let (mut third, fourth) = (Client::admitted(&server).await, Client::admitted(&server).await);
    assert_eq!(third.request(as_ada).await["code"], "rate_limited");
    assert_eq!(Client::open(&server).await.close_code().await, Some(1013));
    drop(fourth);
    Client::admitted(&server).await;

    let room = ada.request_ok(json!({"type": "create"})).await["room"].take();
    assert_has(
        &ada.request(json!({"type": "create"})).await,
        json!({"code": "rate_limited", "message": "Too many rooms on one socket."}),
    );
    ada.join(&room).await;
    ada.leave(&room).await;
    ada.request_ok(json!({"type": "create"})).await;
}

#[tokio::test]
async fn taking_a_new_seat_is_rate_limited_and_rejoining_ones_own_is_not() {
    let server = Server::with_flags(&["--limit", "joins-per-player=2/1h"]).await;
    let mut game = Game::start(&server, json!({})).await;
    let room = game.seats[0].request_ok(json!({"type": "create", "size": 4, "players": 3})).await["room"].take();
    game.seats[1].join(&room).await;
    game.seats[1].leave(&room).await;
    assert_eq!(game.seats[1].request(json!({"type": "join", "room": room})).await["code"], "rate_limited");
    game.seats[1].join(&game.room).await;
}

#[tokio::test]
async fn http_requests_are_rate_limited_and_health_checks_are_not() {
    let server = Server::with_flags(&["--limit", "api-per-address=1/1h,http-per-address=3/1h"]).await;
    let mut statuses = Vec::new();
    for path in ["/api/lobby", "/api/lobby", "/", "/", "/healthz", "/readyz"] {
        statuses.push(server.get(path).await.0);
    }
    assert_eq!(statuses, [200, 429, 200, 429, 200, 200]);
}

#[tokio::test]
async fn a_connection_that_sends_no_complete_request_is_closed_after_the_header_timeout() {
    let server = Server::with_flags(&["--limit", "header-timeout=1s"]).await;
    for start in ["", "GET / HTTP/1.1\r\nHost: ", "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"] {
        let mut slow = TcpStream::connect(&server.address).await.unwrap();
        slow.write_all(start.as_bytes()).await.unwrap();
        with_timeout(format!("the end after {start:?}"), slow.read_to_end(&mut Vec::new())).await.unwrap();
    }
}

#[tokio::test]
async fn a_socket_that_never_says_hello_is_closed_with_1008() {
    let server = Server::with_flags(&["--limit", "hello-timeout=1s"]).await;
    assert_eq!(Client::open(&server).await.close_code().await, Some(1008));
}

#[tokio::test]
async fn a_socket_that_answers_no_ping_is_disconnected() {
    let server = Server::with_flags(&["--limit", "silence-timeout=3s"]).await;
    // Bo reads nothing, and so answers no ping.
    let mut game = Game::start(&server, json!({})).await;
    game.seats[0].wait_for(json!({"connected": [0, 1]})).await;
    game.seats[0].wait_for(json!({"connected": [0]})).await;
}

#[tokio::test]
async fn unused_rooms_tournaments_and_guests_expire_and_a_paused_game_and_its_players_do_not() {
    let mut server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.command(0, "offer", "pause").await;
    let (mut idle, mut waiting) = (Client::guest(&server, "Idle").await, Client::guest(&server, "Waiting").await);
    let kept = waiting.request_ok(json!({"type": "create"})).await["room"].take();
    let mut alone = Client::guest(&server, "Alone").await;
    let begun = alone.request_ok(json!({"type": "create", "local": [{}, {}]})).await;
    alone.request_ok(json!({"type": "move", "room": begun["room"], "seq": begun["seq"], "row": 0, "col": 0})).await;
    // A played tournament's link leads to its repeat, so the repeat is kept although it never starts.
    let tournament = game.seats[0].request_ok(json!({"type": "create_tournament"})).await["tournament"].take();
    for (seat, kind) in [(0, "enter"), (1, "enter"), (0, "start"), (0, "cancel"), (0, "repeat")] {
        game.seats[seat].request_ok(json!({"type": format!("{kind}_tournament"), "tournament": tournament})).await;
    }
    eventually("the tournament's games to end", async || server.count_rows("tournaments WHERE busy") == 0).await;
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
    let mut before = tables.map(|table| server.count_rows(table));
    // Idle and its token are to expire, with everything that it creates from here on.
    (before[0], before[1]) = (before[0] - 1, before[1] - 1);

    idle.request_ok(json!({"type": "claim_name", "name": "Squatter"})).await;
    idle.request_ok(json!({"type": "create", "key": "k", "listed": true})).await;
    idle.request_ok(json!({"type": "create_tournament"})).await;
    idle.request_ok(json!({"type": "create", "opponent": "easy"})).await;
    let room = idle.request_ok(json!({"type": "create", "local": [{"name": "A"}, {}]})).await["room"].take();
    idle.request_ok(json!({"type": "discard", "room": room, "seq": 4})).await;

    // A loaded room never expires. The restart unloads them all, and would load again only those in the lobby.
    server.process.kill().await;
    server.execute("UPDATE games SET shelf = NULL");
    // One unused room is to be kept because its player is in it. It must not fall due before they are back.
    let is_kept = format!("room = '{}'", kept.as_str().unwrap());
    server.execute(&format!("UPDATE games SET spare_ms = {} WHERE {is_kept} AND spare_ms IS NOT NULL", i64::MAX));
    server.add_flags(&["--limit", "room-expiry=1s,guest-expiry=1s,tournament-expiry=1s"]);
    server.restart().await;
    let mut waiting = waiting.new_socket(&server).await;
    waiting.join(&kept).await;
    server.execute(&format!("UPDATE games SET spare_ms = 0 WHERE {is_kept} AND spare_ms IS NOT NULL"));
    let renewed = format!("games WHERE {is_kept} AND spare_ms > 0");
    eventually("the occupied room to be renewed", async || server.count_rows(&renewed) == 1).await;
    eventually("the expiry", async || tables.map(|table| server.count_rows(table)) == before).await;

    let hello = json!({"type": "hello", "v": 1, "token": idle.welcome["token"]});
    assert_eq!(Client::open(&server).await.request(hello).await["code"], "bad_token");
    game.reconnect(&server).await;
    assert_eq!(game.state(1).await["status"], "paused");
}

#[tokio::test]
async fn an_access_code_guards_the_socket_and_the_lists_and_guesses_are_rate_limited() {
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
    let mut player = server.home.start(&["play", "--server", &server.address, "--access-code", "Room 12"]);
    player.write("1\n3\nrandom\n\n\n1 1\n").await;
    player.expect("Computer (random) placed").await;
    assert!(player.finish().await.status.success());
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
        assert_eq!(stranger.request(json!({"type": "hello", "v": 1, "token": "stale"})).await["code"], "bad_token");
    }
    for (request, code) in [
        (hello("Bo"), "bad_access_code"),
        (with("a"), "bad_access_code"),
        (with("b"), "bad_access_code"),
        (with("room 12"), "rate_limited"),
    ] {
        assert_eq!(stranger.request(request).await["code"], code);
    }
    ada.new_socket(&server).await;
}

#[tokio::test]
async fn a_transfer_code_still_works_after_it_was_refused_for_too_many_sockets() {
    let server = Server::with_flags(&["--limit", "sockets-per-player=1"]).await;
    let mut ada = Client::guest(&server, "Ada").await;
    let hello = json!({"type": "hello", "v": 1, "code": ada.request_ok(json!({"type": "transfer"})).await["code"]});
    let mut phone = Client::open(&server).await;
    for _ in 0..2 {
        assert_eq!(phone.request(hello.clone()).await["code"], "rate_limited");
    }
    ada.socket.close(None).await.unwrap();
    eventually("the code to work", async || phone.request(hello.clone()).await["type"] == "welcome").await;
}
