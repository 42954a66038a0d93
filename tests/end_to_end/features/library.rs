//! The library of saved games: saving, searching, its quota, and exporting and erasing it.

use serde_json::{Value, json};

use crate::support::{Client, Game, Server, assert_has};

const THREE_GAMES: &str = "(;PB[Zoë]PW[Bo]DT[2019]RE[B+R];B[hh]C[Fine](;W[ii])(;W[gg]))
    (;RU[Renju]PB[Cy]PW[Bo]DT[2026-06-22]RE[W+R]EV[Club night];B[hh])
    (;SZ[3]PB[Di]PW[Zoe]DT[2026-06-23];B[aa])";

async fn save(server: &Server, client: &Client, query: &str, file: &str) -> Value {
    server.post(&format!("/api/library{query}"), &client.welcome["token"], file).await.remove(0)
}

/// The first player of each game that a list has, over all its pages.
async fn found(client: &mut Client, kind: &str, search: Value) -> Vec<String> {
    let (mut names, mut cursor) = (Vec::new(), Value::Null);
    loop {
        let mut page = client.request_ok(json!({"type": kind, "search": search, "limit": 2, "cursor": cursor})).await;
        let first = |game: &Value| game["names"][0].as_str().or(game["seats"][0]["name"].as_str()).unwrap().to_owned();
        names.extend(page["games"].as_array().unwrap().iter().map(first));
        cursor = page["next"].take();
        if cursor.is_null() {
            return names;
        }
    }
}

#[tokio::test]
async fn saved_games_survive_a_kill_are_searched_and_belong_to_one_player() {
    let mut server = Server::start().await;
    let ada = Client::guest(&server, "Ada").await;
    let saved = save(&server, &ada, "", THREE_GAMES).await["saved"].take();
    assert_eq!(save(&server, &ada, "", THREE_GAMES).await["saved"], saved);
    server.kill_and_restart().await;
    let (mut ada, mut bo) = (ada.new_socket(&server).await, Client::guest(&server, "Bo").await);
    for (search, names) in [
        (Value::Null, &["Di", "Cy", "Zoë"][..]),
        (json!({"opponent": " ZOE"}), &["Di", "Zoë"]),
        (json!({"opponent": "club"}), &["Cy"]),
        (json!({"variant": "five"}), &["Zoë"]),
        (json!({"result": "lost", "variant": "renju"}), &["Cy"]),
        (json!({"from": "2019-05-01", "to": "2026-06-22"}), &["Cy", "Zoë"]),
        (json!({"opponent": "%"}), &[]),
    ] {
        assert_eq!(found(&mut ada, "library", search).await, names);
    }
    assert_has(
        &ada.request(json!({"type": "library", "search": {"to": "June"}})).await,
        json!({"code": "bad_message"}),
    );

    let open = json!({"type": "open_saved", "saved": saved[0]});
    let notes = json!({"date": "2019", "variations": [{"from": 1, "row": 6, "col": 6}], "comments": [{"at": 1, "text": "Fine"}]});
    bo.request_ok(json!({"type": "delete_saved", "saved": saved})).await;
    assert_has(&ada.request(open.clone()).await, json!({"winner": 0, "notes": notes}));
    assert_has(&bo.request(open).await, json!({"code": "no_such_room"}));
    assert_has(&server.post("/api/library", &json!("guess"), THREE_GAMES).await[0], json!({"code": "bad_token"}));
}

#[tokio::test]
async fn a_full_library_takes_nothing_until_a_game_is_replaced_or_deleted() {
    let server = Server::with_flags(&["--limit", "library-games=3"]).await;
    let mut ada = Client::guest(&server, "Ada").await;
    let first = save(&server, &ada, "", "h8").await["saved"][0].take();
    let replace = format!("?replace={}", first.as_str().unwrap());
    assert_eq!(save(&server, &ada, &replace, "h8 i9").await["saved"][0], first);
    assert_eq!(ada.request(json!({"type": "library"})).await["games"][0]["length"], 2);
    let refusal = save(&server, &ada, "", THREE_GAMES).await;
    assert!(refusal["message"].as_str().unwrap().contains("holds 3 games"), "{refusal}");
    assert!(
        save(&server, &ada, "", "(;B[aa])\n(;B[aa];W[aa])").await["message"].as_str().unwrap().starts_with("Line 2")
    );
    assert_eq!(found(&mut ada, "library", Value::Null).await, ["Player 1"]);

    let saved = save(&server, &ada, &replace, THREE_GAMES).await["saved"].take();
    assert_eq!(ada.request(json!({"type": "library"})).await["used"]["games"], 3);
    ada.request_ok(json!({"type": "delete_saved", "saved": saved})).await;
    assert_eq!(ada.request(json!({"type": "library"})).await["used"], json!({"games": 0, "bytes": 0}));
}

#[tokio::test]
async fn an_export_has_the_library_and_opens_again_and_erasing_deletes_it() {
    let server = Server::start().await;
    let players = [Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await];
    let [mut ada, _] = Game::won_by_first(players, json!({})).await;
    assert_eq!(
        found(&mut ada, "games", json!({"opponent": "bo", "result": "won", "variant": "classic"})).await,
        ["Ada"]
    );
    for search in [json!({"opponent": "Ada"}), json!({"result": "lost"}), json!({"to": "2001-01-01"})] {
        assert_eq!(found(&mut ada, "games", search).await, [""; 0]);
    }

    // More games than one request searches, so that the only match is several pages away.
    let many = (0..1100).map(|number| format!("(;PB[P{number}x];B[hh])"));
    assert_eq!(save(&server, &ada, "", &String::from_iter(many)).await["type"], "saved");
    assert_eq!(found(&mut ada, "library", json!({"opponent": "P0x"})).await, ["P0x"]);
    let (mut export, mut cursor) = (String::new(), json!(""));
    while !cursor.is_null() {
        let mut page = ada.request_ok(json!({"type": "export", "cursor": cursor})).await;
        export.extend(page["records"].as_array().unwrap().iter().map(|record| format!("{record}\n")));
        cursor = page["next"].take();
    }
    let games = server.post("/api/records?all=true", &Value::Null, &export).await;
    assert!(games.len() == 1101 && games.iter().all(|it| it["type"] == "record" && it["games"] == 1101));

    ada.request_ok(json!({"type": "erase"})).await;
    assert_has(&ada.request(json!({"type": "library"})).await, json!({"games": [], "used": {"games": 0, "bytes": 0}}));
}
