//! The lobby, profiles and tournaments in the line client. The full-screen client shows the same pages.

use serde_json::{Value, json};

use crate::support::{Client, Server, TempHome};

#[tokio::test]
async fn the_offline_leaderboard_counts_wins_by_name() {
    let home = TempHome::new();
    let game = |first, second| format!("1\n3\nhuman\n{first}\n{second}\nX\nO\n0 0\n1 0\n0 1\n1 1\n0 2\n");
    home.play(&[], &[game("Alice", "Bob"), game("Bob", "Cy"), game("Alice", "Cy")].concat()).await;
    let output = home.play(&[], "leaderboard\n").await;
    let rows = output
        .split_once("Drawn\n")
        .unwrap()
        .1
        .lines()
        .take(3)
        .map(|row| Vec::from_iter(row.split_whitespace()).join(" "));
    assert_eq!(Vec::from_iter(rows), ["1 Alice 2 0 0", "2 Bob 1 1 0", "3 Cy 0 2 0"]);
}

#[tokio::test]
async fn a_rated_quick_match_shows_in_the_ratings_the_leaderboard_and_the_profile() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = home.start(&["play", "--server", &server.address]);
    ada.write("lobby\nquick\nrated\nclassic\n").await;
    ada.expect("Looking for an opponent").await;
    let mut bo = Client::guest(&server, "Bo").await;
    bo.request_ok(json!({"type": "seek", "rated": true})).await;
    let room = bo.wait_for(json!({"type": "matched"})).await["room"].take();
    let starts = bo.watch(&room).await["you"] == json!([0]);
    assert!(ada.expect("3×3, 3 in a row, rated: ").await.contains(&bo.tagged_name()));
    if !starts {
        ada.write("0 0\n").await;
        bo.wait_for(json!({"type": "moved"})).await;
    }
    bo.request_ok(json!({"type": "move", "room": room, "seq": if starts { 4 } else { 5 }, "row": 1, "col": 1})).await;
    if starts {
        ada.write("0 0\n").await;
        bo.wait_for(json!({"type": "moved", "seq": 6})).await;
    }
    bo.request_ok(json!({"type": "resign", "room": room, "seq": 6})).await;
    ada.expect("ada 1662? (+162)").await;
    ada.write("leaderboard\nclassic\nBo\n").await;
    ada.expect("People by rating on 3×3 classic").await;
    ada.expect("Against you: Won 0, lost 1, drawn 0.").await;
    ada.expect("3×3 classic: 1338?").await;

    ada.write("challenge\nfour\n").await;
    let challenge = bo.wait_for(json!({"type": "challenge"})).await;
    bo.refuse(&challenge["game"]["game"]).await;
    ada.expect("The challenge was declined.").await;
    ada.write("back\nback\n").await;
    ada.expect("Open seats:").await;
    bo.request_ok(json!({"type": "create", "challenge": challenge["game"]["seats"][0]["player"]})).await;
    ada.expect("A challenge waits in the lobby: Bo#").await;
    ada.write("accept\n").await;
    bo.wait_for(json!({"type": "started"})).await;
}

#[tokio::test]
async fn an_identity_is_claimed_moved_to_another_terminal_exported_taken_back_and_erased() {
    let (server, here, there) = (Server::start().await, TempHome::new(), TempHome::new());
    let account = async |home: &TempHome, lines: &str| {
        home.play(&["--server", &server.address], &format!("lobby\naccount\n{lines}")).await
    };
    here.play(&["--server", &server.address], "1\n3\nhuman\n\n\n\n\n0 0\n").await;
    let output = account(&here, "claim\nAugusta\nprivate\n").await;
    let link = output.lines().find(|line| line.contains("#me=")).unwrap();
    assert!(there.play(&[link], "").await.contains("You are now Augusta at"));

    assert!(account(&there, "export\n\nexport\n\n").await.contains("Cannot use oxo-games.jsonl"));
    let exported: Value = std::fs::read_to_string(there.path().join("oxo-games.jsonl")).unwrap().parse().unwrap();
    assert_eq!(exported["moves"], json!([{"seat": 0, "row": 0, "col": 0}]));

    assert!(account(&here, "replace\nyes\n").await.contains("Your token is replaced"));
    assert!(account(&there, "").await.contains("You are Augusta#"));
    let under_the_old_name =
        here.play(&["--server", &server.address, "--name", "ada"], "lobby\naccount\nerase\nyes\n").await;
    assert!(under_the_old_name.contains("You are Augusta\n") && under_the_old_name.contains("You are Anonymous#"));
}

#[tokio::test]
async fn a_person_enters_a_tournament_by_its_link_and_is_taken_to_each_game() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut organiser =
        server.home.start(&["tournament", "--server", &server.address, "--start-at", "2", "--move-time", "1min"]);
    let link = organiser.expect("Link: ").await;
    let (_bot, mut ada) = (server.home.start(&["bot", &link]), home.start(&["play", &link]));
    for _ in 0..2 {
        ada.expect("your turn").await;
        ada.write("resign\n").await;
        ada.expect("heuristic bot wins the game!").await;
    }
    ada.write("\ncrosstable\n").await;
    ada.expect("Tournament · crosstable").await;
    let standings = organiser.finish().await;
    assert!(
        standings.status.success() && standings.stdout.contains("Standings (2 of 2 games)"),
        "{}",
        standings.stdout
    );
}
