//! Variants in rooms, quick matches, challenges and tournaments, and how older clients are kept out of them.

use oxo_rules::{Preset, VariantSet};
use serde_json::{Value, json};

use crate::support::{Client, Game, Server, Tournament, assert_has, pluck};

/// A new player whose client names every variant.
async fn modern(server: &Server, name: &str, is_bot: bool) -> Client {
    let hello = json!({"type": "hello", "v": 1, "name": name, "bot": is_bot, "variants": VariantSet::all()});
    Client::open(server).await.hello(hello).await
}

pub(super) async fn two_players(server: &Server) -> [Client; 2] {
    [modern(server, "Ada", false).await, modern(server, "Bo", false).await]
}

/// The fields that ask for a preset, together with `more`.
fn asking_for(preset: Preset, mut more: Value) -> Value {
    let Value::Object(fields) = json!(preset.ruleset()) else { panic!() };
    more.as_object_mut().unwrap().extend(fields);
    more
}

/// The first choice, or else the first playable cell, as a client that knows no rules would find it in `state`.
fn first_playable(state: &Value) -> Value {
    let (room, seq) = (&state["room"], &state["seq"]);
    if let Some(choice) = state["choices"].get(0) {
        return json!({"type": "choose", "room": room, "seq": seq, "choice": choice});
    }
    let size = state["size"].as_u64().unwrap();
    let taken = Vec::from_iter(state["moves"].as_array().unwrap().iter().map(|it| json!([it["row"], it["col"]])));
    let is_free =
        |cell: &Value| !taken.contains(cell) && !state["forbidden"].as_array().is_some_and(|it| it.contains(cell));
    let cell =
        state["legal"].get(0).cloned().or_else(|| (0..size * size).map(|n| json!([n / size, n % size])).find(is_free));
    json!({"type": "move", "room": room, "seq": seq, "row": cell.as_ref().unwrap()[0], "col": cell.unwrap()[1]})
}

/// Plays the game in `room` to its end, and returns the last state.
async fn play_out(players: &mut [Client; 2], room: &Value) -> Value {
    players[1].join(room).await;
    loop {
        let state = players[0].join(room).await;
        if state["status"] == "finished" {
            return state;
        }
        players[usize::from(state["turn"] != state["you"][0])].request_ok(first_playable(&state)).await;
    }
}

#[track_caller]
fn assert_told_to_upgrade(reply: &Value) {
    assert!(
        reply["code"] == "not_allowed" && reply["message"].to_string().to_lowercase().contains("upgrade"),
        "{reply}"
    );
}

#[tokio::test]
async fn each_new_preset_is_matched_played_and_rated_apart() {
    let server = Server::without_rate_limits().await;
    let mut players = two_players(&server).await;
    let presets = Vec::from_iter(Preset::all().filter(|preset| !preset.ruleset().is_plain()));
    for &preset in &presets {
        for player in &mut players {
            player.request_ok(asking_for(preset, json!({"type": "seek", "rated": true}))).await;
        }
        let room = players[0].wait_for(json!({"type": "matched"})).await["room"].take();
        assert_has(&play_out(&mut players, &room).await, asking_for(preset, json!({"rated": true})));
        assert_has(&server.api("games").await["games"][0], asking_for(preset, json!({})));
    }
    let profile = players[0].request_ok(json!({"type": "profile"})).await;
    assert_eq!(json!(pluck(&profile["ratings"], "preset")), json!(presets));
}

#[tokio::test]
async fn two_players_who_keep_meeting_in_quick_matches_take_turns_to_start() {
    let server = Server::without_rate_limits().await;
    let (mut players, mut seats) = (two_players(&server).await, Vec::new());
    for _ in 0..8 {
        for player in &mut players {
            player.request_ok(json!({"type": "seek", "variant": "gravity"})).await;
        }
        let room = players[0].wait_for(json!({"type": "matched"})).await["room"].take();
        let state = players[0].join(&room).await;
        players[0].request_ok(json!({"type": "resign", "room": room, "seq": state["seq"]})).await;
        seats.push(state["you"][0].clone());
    }
    assert!(seats.windows(2).all(|pair| pair[0] != pair[1]), "{seats:?}");
}

#[tokio::test]
async fn a_tournament_plays_its_variant_from_random_openings() {
    let server = Server::without_rate_limits().await;
    for preset in [Preset::Gravity, Preset::Ultimate, Preset::Gomoku] {
        let mut tournament = Tournament::open(&server, asking_for(preset, json!({"opening": true}))).await;
        assert_told_to_upgrade(&tournament.organiser.request(tournament.message("enter")).await);
        let mut bots = [modern(&server, "Ada", true).await, modern(&server, "Bo", true).await];
        for bot in &mut bots {
            bot.request_ok(tournament.message("enter")).await;
        }
        assert_has(&tournament.as_organiser("start").await["settings"], asking_for(preset, json!({})));
        for _ in 0..2 {
            let room = bots[0].wait_for(json!({"type": "matched"})).await["room"].take();
            assert!(bots[0].join(&room).await["moves"].as_array().unwrap().len() >= 2);
            assert_has(&play_out(&mut bots, &room).await, asking_for(preset, json!({})));
        }
        tournament.poll_until(&server, |it| it["status"] == "finished").await;
    }
}

#[tokio::test]
async fn a_move_that_the_variant_refuses_never_forfeits_a_bots_tournament_game() {
    let server = Server::start().await;
    let mut tournament = Tournament::open(&server, json!({"variant": "gravity"})).await;
    let mut bots = [modern(&server, "Ada", true).await, modern(&server, "Bo", true).await];
    for bot in &mut bots {
        bot.request_ok(tournament.message("enter")).await;
    }
    tournament.as_organiser("start").await;
    let room = bots[0].wait_for(json!({"type": "matched"})).await["room"].take();
    let state = bots[0].join(&room).await;
    let mover = &mut bots[usize::from(state["turn"] != state["you"][0])];
    for row in 0..5 {
        let floating = json!({"type": "move", "room": room, "seq": state["seq"], "row": row, "col": 0});
        assert_eq!(mover.request(floating).await["code"], "illegal_move");
    }
    mover.request_ok(first_playable(&state)).await;
}

#[tokio::test]
async fn a_choice_and_its_answer_survive_a_restart() {
    let mut server = Server::start().await;
    let request = asking_for(Preset::Gomoku, json!({"start": [[7, 7], [7, 8], [8, 8]]}));
    let mut game = Game::between(two_players(&server).await, request).await;
    let choice = json!({"type": "choose", "room": game.room, "seq": game.seq, "choice": "black"});
    let ok = game.seats[1].request_ok(choice.clone()).await;
    server.kill_and_restart().await;
    let hello = json!({"type": "hello", "v": 1, "token": game.seats[1].welcome["token"], "variants": ["swap2", "hex"]});
    let mut bo = Client::open(&server).await.hello(hello).await;
    assert_eq!(bo.request_with_retry(choice).await["seq"], ok["seq"]);
    assert_has(&bo.join(&game.room).await, json!({"black": 1, "turn": 0, "opening_rule": "swap2"}));
}

#[tokio::test]
async fn an_older_client_can_read_of_a_variant_but_never_gets_into_one() {
    let server = Server::start().await;
    let (mut ada, mut old) = (modern(&server, "Ada", false).await, Client::guest(&server, "Old").await);
    let room = ada.request_ok(json!({"type": "create", "variant": "renju", "listed": true})).await["room"].take();
    for request in [
        json!({"type": "join", "room": room}),
        json!({"type": "watch", "room": room}),
        json!({"type": "replay", "game": room}),
        json!({"type": "create", "variant": "gravity"}),
        json!({"type": "seek", "size": 15, "opening_rule": "swap2"}),
    ] {
        assert_told_to_upgrade(&old.request(request).await);
    }
    assert_eq!(old.request_ok(json!({"type": "lobby"})).await["open"]["games"][0]["variant"], "renju");
    let state = ada.join(&room).await;
    assert_eq!(state["status"], "waiting");
    ada.request_ok(json!({"type": "discard", "room": room, "seq": state["seq"]})).await;
    assert_told_to_upgrade(&old.request(json!({"type": "replay", "game": room})).await);
}

#[tokio::test]
async fn a_challenge_to_a_variant_reaches_only_a_client_that_can_play_it() {
    let server = Server::start().await;
    let (mut ada, mut old) = (modern(&server, "Ada", false).await, Client::guest(&server, "Bo").await);
    let challenge = json!({"type": "create", "variant": "ultimate", "challenge": old.tagged_name()});
    assert_told_to_upgrade(&ada.request(challenge.clone()).await);

    let hello = json!({"type": "hello", "v": 1, "token": old.welcome["token"], "variants": ["ultimate"]});
    let mut upgraded = Client::open(&server).await.hello(hello).await;
    upgraded.request_ok(json!({"type": "remind"})).await;
    if !server.is_cluster() {
        // A later sign-in by an older client does not count against one that the server can see.
        drop(old.new_socket(&server).await);
    }
    ada.request_ok(challenge).await;
    assert_eq!(upgraded.wait_for(json!({"type": "challenge"})).await["game"]["variant"], "ultimate");
    old.request_ok(json!({"type": "remind"})).await;
    ada.request_ok(json!({"type": "create", "size": 5, "challenge": old.tagged_name()})).await;
    assert_eq!(old.wait_for(json!({"type": "challenge"})).await["game"]["size"], 5);
}

#[tokio::test]
async fn an_older_resident_bot_is_not_matched_in_a_variant() {
    let server = Server::start().await;
    let ([mut ada, mut bo], mut old) = (two_players(&server).await, Client::bot(&server, "Old").await);
    old.request_ok(json!({"type": "stay"})).await;
    ada.request_ok(json!({"type": "seek", "variant": "gravity", "bots": true})).await;
    // Ada has waited longer, so once Bo has the bot she has been passed over.
    bo.request_ok(json!({"type": "seek", "bots": true})).await;
    bo.wait_for(json!({"type": "matched"})).await;
    let is_adas = |lobby: &Value| lobby["seeking"] == 1 && lobby["seeks"][0]["variant"] == "gravity";
    server.api_until("lobby", is_adas).await;

    let mut bot = modern(&server, "New", true).await;
    bot.request_ok(json!({"type": "stay", "presets": ["gravity"]})).await;
    assert_eq!(
        ada.wait_for(json!({"type": "matched"})).await["room"],
        bot.wait_for(json!({"type": "matched"})).await["room"]
    );
}

#[tokio::test]
async fn an_older_client_gets_even_the_longest_start_as_ordinary_moves() {
    let server = Server::start().await;
    let start = Vec::from_iter(Game::long_game_moves());
    let mut game = Game::start(&server, json!({"size": 20, "start": start})).await;
    game.seats[0].wait_for(json!({"type": "started", "turn": 0})).await;
    for (row, col) in start {
        assert_has(&game.seats[0].next_except_presence().await, json!({"type": "moved", "row": row, "col": col}));
    }
    game.play(&[(19, 0)]).await;
}

#[tokio::test]
async fn bad_settings_name_the_conflict_and_a_field_of_the_wrong_type_is_named() {
    let server = Server::start().await;
    let mut ada = modern(&server, "Ada", false).await;
    for kind in ["create", "seek", "create_tournament"] {
        for (field, value, code, message) in [
            ("size", json!(10), "bad_settings", "Ultimate is played on 9×9, not on 10×10."),
            ("start", json!([[0, 0], [8, 8]]), "bad_settings", "Move 2 of the start"),
            ("start", json!("a1"), "bad_message", "Field `start`"),
            ("rows", json!(1.5), "bad_message", "Field `rows`"),
            ("k", json!("3"), "bad_message", "Field `k`"),
        ] {
            let reply = ada.request(json!({"type": kind, "variant": "ultimate", field: value})).await;
            assert!(reply["code"] == code && reply["message"].as_str().unwrap().contains(message), "{kind}: {reply}");
        }
    }
}
