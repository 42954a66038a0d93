//! Variants, opening rules and starting moves, as the server's computer, `oxo bot` and `oxo arena` play them.

use std::net::SocketAddr;

use futures::{StreamExt, TryStreamExt};
use oxo_protocol::State;
use oxo_rules::{Action, BoardShape, OpeningRule, Preset, Variant, VariantSet};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_tungstenite::accept_async;
use tokio_tungstenite::tungstenite::Message;

use super::engines::OWN_ENGINE;
use crate::support::{Client, Server, TempHome, assert_has};

async fn player(server: &Server) -> Client {
    let hello = json!({"type": "hello", "v": 1, "name": "Ada", "variants": VariantSet::all()});
    Client::open(server).await.hello(hello).await
}

/// The `create` request for each variant, each opening rule, and some starting moves.
fn games() -> Vec<Value> {
    let of_variant = |variant: &Variant| match variant.board() {
        BoardShape::Square => json!({"type": "create", "variant": variant.name(), "size": 5, "k": 4}),
        _ => json!({"type": "create", "variant": variant.name()}),
    };
    let of_rule = |rule: &OpeningRule| json!({"type": "create", "size": 7, "k": 4, "opening_rule": rule.name()});
    let with_start = json!({"type": "create", "size": 7, "k": 4, "start": [[3, 3], [0, 0], [3, 4]]});
    let mut swap2_with_start = with_start.clone();
    swap2_with_start["opening_rule"] = "swap2".into();
    let games = Variant::ALL.iter().map(of_variant).chain(OpeningRule::ALL.iter().map(of_rule));
    games.chain([with_start, swap2_with_start]).collect()
}

/// Plays the last legal action at each of the client's turns, which under Swap2 asks for more stones. Returns the
/// state at the end of the game.
async fn play_to_the_end(client: &mut Client, room: &Value) -> Value {
    loop {
        let message = client.join(room).await;
        let state: State = serde_json::from_value(message.clone()).unwrap();
        let seq = message["seq"].as_u64().unwrap();
        if message["status"] == "finished" {
            return message;
        } else if state.is_your_turn() {
            let request = match *state.position().unwrap().legal_actions().last().unwrap() {
                Action::Place(at) => json!({"type": "move", "room": room, "seq": seq, "row": at.row, "col": at.col}),
                Action::Choose(choice) => json!({"type": "choose", "room": room, "seq": seq, "choice": choice}),
            };
            client.request_ok(request).await;
        } else {
            client.wait_for(json!({"room": room, "seq": seq + 1})).await;
        }
    }
}

/// Asserts that the game was decided by its moves, and not by a bot that gave up.
fn assert_played_out(state: &Value) {
    assert!(["line", "full"].contains(&state["reason"].as_str().unwrap()), "{state}");
}

#[tokio::test]
async fn the_servers_computer_plays_every_kind_of_game_from_either_seat() {
    let server = Server::start().await;
    for mut create in games() {
        let mut ada = player(&server).await;
        for first in ["creator", "opponent"] {
            (create["opponent"], create["first"]) = ("heuristic".into(), first.into());
            let room = ada.request_ok(create.clone()).await["room"].take();
            assert_played_out(&play_to_the_end(&mut ada, &room).await);
        }
    }
}

#[tokio::test]
async fn oxo_bot_plays_every_kind_of_game() {
    let server = Server::start().await;
    for mut create in games() {
        let mut ada = player(&server).await;
        create["first"] = "opponent".into();
        let room = ada.request_ok(create).await["room"].take();
        let link = format!("http://{}/r/{}", server.address, room.as_str().unwrap());
        let mut bot = server.home.start(&["bot", &link, "--level", "best", "--nodes", "3000"]);
        assert_played_out(&play_to_the_end(&mut ada, &room).await);
        let finished = bot.finish().await;
        assert!(finished.status.success(), "{}", finished.stderr);
    }
}

#[tokio::test]
async fn a_bot_that_stays_online_takes_a_quick_match_in_a_variant() {
    let server = Server::start().await;
    let mut bot = server.home.start(&["bot", "--server", &server.address, "--stay"]);
    let mut ada = player(&server).await;
    ada.request_ok(json!({"type": "seek", "variant": "gravity", "bots": true})).await;
    let room = ada.wait_for(json!({"type": "matched"})).await["room"].take();
    let end = play_to_the_end(&mut ada, &room).await;
    assert_has(&end, json!({"variant": "gravity", "reason": "line"}));
    bot.kill().await;
}

#[tokio::test]
async fn a_hint_names_the_choice_when_one_is_due() {
    let server = Server::start().await;
    let mut ada = player(&server).await;
    let (start, local) = ([[7, 7], [0, 0], [7, 8]], json!([{}, {}]));
    let create = json!({"type": "create", "size": 15, "k": 5, "opening_rule": "swap2", "start": start, "local": local});
    let state = ada.request_ok(create).await;
    let hint = ada.request(json!({"type": "hint", "room": state["room"], "seq": state["seq"]})).await;
    assert_has(&hint, json!({"type": "hint", "choice": "black"}));
}

#[tokio::test]
async fn an_external_engine_plays_renju_swap2_and_starting_moves_and_is_kept_out_of_other_variants() {
    let server = Server::start().await;
    for create in games() {
        let mut ada = player(&server).await;
        let is_supported = create.get("variant").is_none_or(|variant| variant == "renju");
        let k = create["k"].as_u64().unwrap_or(5);
        let room = ada.request_ok(create).await["room"].take();
        let link = format!("http://{}/r/{}", server.address, room.as_str().unwrap());
        let mut bot = server.home.start(&["bot", &link, "--engine", &format!("{OWN_ENGINE} --k {k}")]);
        if is_supported {
            assert_played_out(&play_to_the_end(&mut ada, &room).await);
        } else {
            let stderr = bot.finish().await.stderr;
            assert!(stderr.contains("on to a Gomocup engine"), "{stderr}");
            assert_eq!(ada.watch(&room).await["seats"][1], Value::Null);
        }
    }
    let create = json!({"type": "create_tournament", "title": "Cup", "variant": "ultimate"});
    let tournament = player(&server).await.request_ok(create).await["tournament"].take();
    let link = format!("http://{}/t/{}", server.address, tournament.as_str().unwrap());
    for command in [&["arena", OWN_ENGINE, "random", "--game", "ultimate"][..], &["bot", &link, "--engine", OWN_ENGINE]]
    {
        let finished = server.home.start(command).finish().await;
        assert!(!finished.status.success() && finished.stderr.contains("cannot pass Ultimate"), "{}", finished.stderr);
    }
}

/// Relays one WebSocket to the server, and changes the row of every move to 0. Returns the relay's address.
async fn relay_that_lifts_moves(server: &Server) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, (to_server, from_server)) =
        (listener.local_addr().unwrap(), Client::open(server).await.socket.split());
    let lift = |message: Message| match serde_json::from_slice::<Value>(&message.clone().into_data()) {
        Ok(mut request) if request["type"] == "move" => {
            request["row"] = 0.into();
            Message::text(request.to_string())
        }
        _ => message,
    };
    tokio::spawn(async move {
        let (to_bot, from_bot) = accept_async(listener.accept().await.unwrap().0).await.unwrap().split();
        _ = tokio::join!(from_bot.map_ok(lift).forward(to_server), from_server.forward(to_bot));
    });
    address
}

#[tokio::test]
async fn a_bot_whose_move_the_server_finds_illegal_resigns_and_says_why() {
    let server = Server::start().await;
    let mut ada = player(&server).await;
    let room =
        ada.request_ok(json!({"type": "create", "variant": "gravity", "first": "opponent"})).await["room"].take();
    let link = format!("http://{}/r/{}", relay_that_lifts_moves(&server).await, room.as_str().unwrap());
    let stderr = server.home.start(&["bot", &link]).finish().await.stderr;
    assert!(stderr.contains("resigned") && stderr.contains("lowest empty cell"), "{stderr}");
    assert_has(&ada.watch(&room).await, json!({"winner": 0, "reason": "resigned"}));
}

/// Runs `oxo arena` with these words, and returns its JSON.
async fn arena(home: &TempHome, words: &str) -> Value {
    let arguments = Vec::from_iter(["arena", "--json", "--seed", "1"].into_iter().chain(words.split(' ')));
    let finished = home.start(&arguments).finish().await;
    finished.stdout.parse().unwrap_or_else(|_| panic!("{words}: {}", finished.stderr))
}

#[tokio::test]
async fn the_arena_plays_every_new_preset_from_random_openings() {
    let home = TempHome::new();
    for preset in Preset::all().filter(|preset| !preset.ruleset().is_plain()) {
        let result = arena(&home, &format!("heuristic random --pairs 2 --game {}", preset.name())).await;
        assert!(result["score"].as_f64().unwrap() >= 0.75, "{preset:?}: {result}");
        assert_eq!(result["first_player"]["different_games"], 4);
    }
}

#[tokio::test]
async fn the_arena_follows_the_variant_in_a_file_of_openings_and_scores_the_first_player() {
    let home = TempHome::new();
    // Each is three discs in a column for both players, so whoever moves next wins.
    std::fs::write(home.path().join("top.txt"), "a6 b6 a5 b5 a4 b4\n").unwrap();
    std::fs::write(home.path().join("bottom.pos"), "a1b1a2b2a3b3\n").unwrap();
    for from in ["--openings top.txt", "--openings bottom.pos", "--start a1b1a2b2a3b3 --first-player --pairs 1"] {
        let result = arena(&home, &format!("easy easy --game gravity {from}")).await;
        assert_has(&result, json!({"wins": 1, "losses": 1}));
        assert_has(&result["first_player"], json!({"wins": 2, "score": 1.0, "different_games": 1}));
    }

    std::fs::write(home.path().join("floating.txt"), "a1\n").unwrap();
    let floating = ["arena", "easy", "easy", "--game", "gravity", "--openings", "floating.txt"];
    let stderr = home.start(&floating).finish().await.stderr;
    assert!(stderr.contains("line 1") && stderr.contains("lowest empty cell"), "{stderr}");

    let own_start = ["arena", "easy", "easy", "--game", "gravity", "--first-player", "--pairs", "3", "--seed", "1"];
    let stdout = home.start(&own_start).finish().await.stdout;
    assert!(stdout.contains("\nthe first player: +") && stdout.ends_with("6 of 6 games differ\n"), "{stdout}");
}
