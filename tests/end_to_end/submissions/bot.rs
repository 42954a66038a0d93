//! `oxo bot FILE`, and the messages with which a client reports on a bot's program.

use serde_json::json;

use super::{Class, FIRST, assert_says};
use crate::support::{Client, Server, Tournament, assert_has};

#[tokio::test]
async fn a_file_plays_one_game_and_its_last_line_says_who_won() {
    let (server, class) = (Server::start().await, Class::with(&[("Zoë.py", FIRST)]));
    let mut ada = Client::guest(&server, "Ada").await;
    let room = ada.request_ok(json!({"type": "create"})).await["room"].take();
    let mut bot = class.start(&format!("bot Zoë.py http://{}/r/{}", server.address, room.as_str().unwrap()));
    let mut seq = ada.wait_for(json!({"type": "started"})).await["seq"].take();
    for (row, col) in [(2, 0), (2, 1), (1, 1)] {
        ada.request_ok(json!({"type": "move", "room": room, "seq": seq, "row": row, "col": col})).await;
        seq = ada.wait_for(json!({"type": "moved", "seat": 1})).await["seq"].take();
    }
    let finished = bot.finish().await;
    assert!(finished.status.success() && finished.stdout.starts_with("won: Zoë (O) wins"), "{}", finished.stdout);
    assert!(class.is_clean());
}

#[tokio::test]
async fn a_crash_costs_a_bot_that_stays_online_only_that_game() {
    let crashes_as_second = "def choose(state): return state['legal'][0 // (1 - state['you'][0])]";
    let (server, class) = (Server::start().await, Class::with(&[("flaky.py", crashes_as_second), ("first.py", FIRST)]));
    let mut tournament = Tournament::open(&server, json!({"move_ms": 60_000})).await;
    let mut bots = ["flaky.py", "first.py"]
        .map(|file| class.start(&format!("bot http://{}/t/{} {file}", server.address, tournament.id)));
    for bot in &mut bots {
        bot.expect("entered").await;
    }
    tournament.as_organiser("start").await;
    assert_says(&bots[0].expect("is over.").await, &["Your rank is 1 of 2", "flaky#", "first#", " won."]);
    assert_says(&bots[0].output, &["You beat first#", "you crashed. [ZeroDivisionError: "]);

    let results = tournament.poll_until(&server, |it| it["status"] == "finished").await;
    let games = results["pairings"][0]["games"].as_array().unwrap();
    let crash = games.iter().find(|game| game["reason"] == "crashed").unwrap();
    let replay = tournament.organiser.request_ok(json!({"type": "replay", "game": crash["room"]})).await;
    assert!(replay["detail"] == crash["detail"] && replay["times_ms"].as_array().unwrap().len() == 1, "{replay}");
}

#[tokio::test]
async fn a_bot_on_the_socket_that_plays_an_illegal_move_and_then_nothing_forfeits_for_that_move() {
    let server = Server::start().await;
    let mut tournament = Tournament::open(&server, json!({"move_ms": 1500, "start": [[0, 0]]})).await;
    let mut bots = [tournament.enter_client(&server, "A").await, tournament.enter_client(&server, "B").await];
    tournament.as_organiser("start").await;
    let room = bots[0].wait_for(json!({"type": "matched"})).await["room"].take();
    let state = bots[0].watch(&room).await;
    let mover = &mut bots[usize::from(state["you"][0] != state["turn"])];
    let refusal = mover.request(json!({"type": "move", "room": room, "seq": state["seq"], "row": 0, "col": 0})).await;
    assert_eq!(refusal["code"], "occupied");
    let detail = "played row 0, col 0: Cell is already occupied.";
    assert_has(&bots[0].wait_for(json!({"type": "ended"})).await, json!({"reason": "illegal", "detail": detail}));
}
