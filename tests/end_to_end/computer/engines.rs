//! The Gomocup protocol, with oxo as the engine (`oxo engine`) and as the manager of an external engine
//! (`oxo bot --engine`).

use serde_json::{Value, json};

use crate::support::{Client, Server, TempHome, assert_has, fake_engine};

/// The command that runs oxo's own engine as if it were an external one.
pub(super) const OWN_ENGINE: &str = concat!("'", env!("CARGO_BIN_EXE_oxo"), "' engine --level heuristic");

#[tokio::test]
async fn the_engine_answers_line_by_line_and_exits_on_the_end_command() {
    let home = TempHome::new();
    let mut engine = home.start(&["engine", "--k", "3", "--threads", "2"]);
    engine.write("ABOUT\r\nINFO timeout_turn 0\r\nSTART 9\r\n").await;
    engine.expect("name=\"oxo\"").await;
    engine.expect("OK").await;
    engine.write("BOARD\n0,0,1\n8,8,2\n0,1,1\n8,7,2\nDONE\nDANCE\nEND\nABOUT\n").await;
    let finished = engine.finish().await;
    assert!(
        finished.status.success()
            && finished.stdout.contains("OK\nMESSAGE depth 1 | score win in 1 |")
            && finished.stdout.ends_with("| line 0,2\n0,2\nUNKNOWN command DANCE\n"),
        "{}",
        finished.stdout
    );
}

#[tokio::test]
async fn the_engine_leaves_room_under_max_memory_for_the_binarys_own_pages() {
    /// What the pages of a release build take. This build's take more, so only the rest is measured.
    const BINARY_KIB: u64 = 12 << 10;
    for (threads, limit_kib) in [("1", 32_u64 << 10), ("2", 70 << 10)] {
        let home = TempHome::new();
        let mut engine = home.start(&["engine", "--threads", threads]);
        let limits = format!("INFO max_memory {}\nINFO timeout_turn 9000", limit_kib << 10);
        engine.write(&format!("START 20\n{limits}\nTURN 9,9\n")).await;
        engine.expect("MESSAGE depth 6").await;
        let status = std::fs::read_to_string(format!("/proc/{}/status", engine.pid().as_raw_pid())).unwrap();
        let used: u64 = status.split_once("RssAnon:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap();
        assert!((limit_kib / 3..limit_kib - BINARY_KIB).contains(&used), "{used} KiB of {limit_kib}");
        engine.kill().await;
    }
}

#[test]
fn a_binary_named_pbrain_is_the_engine() {
    let (home, script) = (TempHome::new(), "echo ABOUT | ./pbrain-oxo; echo ABOUT | ./pbrain-oxo --level easy");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_oxo"), home.path().join("pbrain-oxo")).unwrap();
    let output = std::process::Command::new("/bin/sh").args(["-c", script]).current_dir(home.path()).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().matches("name=\"oxo\"").count(), 2);
}

/// Runs `oxo bot --engine COMMAND` against a player who makes one move, and resigns if the engine answers it.
/// Returns the bot's standard error and the room's final state.
async fn play_against_engine(server: &Server, command: &str) -> (String, Value) {
    let mut ada = Client::guest(server, "Ada").await;
    let room = ada.request_ok(json!({"type": "create"})).await["room"].take();
    let id = room.as_str().unwrap();
    let mut bot = server.home.start(&[
        "bot",
        "--server",
        &server.address,
        "--room",
        id,
        "--move-time",
        "10ms",
        "--engine",
        command,
    ]);
    ada.wait_for(json!({"type": "started"})).await;
    ada.request_ok(json!({"type": "move", "room": room, "seq": 4, "row": 0, "col": 1})).await;
    if ada.wait_for(json!({"seq": 6})).await["type"] == "moved" {
        ada.request_ok(json!({"type": "resign", "room": room, "seq": 6})).await;
    }
    (bot.finish().await.stderr, ada.watch(&room).await)
}

#[tokio::test]
async fn an_external_engine_takes_a_seat_and_its_message_and_debug_lines_are_skipped() {
    let server = Server::start().await;
    let (stderr, state) =
        play_against_engine(&server, &fake_engine("echo MESSAGE hm; echo; echo DEBUG 1,1; echo 0,2")).await;
    assert_eq!((&*stderr, &state["moves"][1]), ("", &json!({"seat": 1, "row": 2, "col": 0})));
}

#[tokio::test]
async fn a_move_that_an_engine_suggests_is_confirmed_and_played() {
    let engine = fake_engine("echo SUGGEST 2,1; read word cell; [ $word = PLAY ] && echo $cell");
    let (stderr, state) = play_against_engine(&Server::start().await, &engine).await;
    assert_eq!((&*stderr, &state["moves"][1]), ("", &json!({"seat": 1, "row": 1, "col": 2})));
}

#[tokio::test]
async fn an_engine_that_hangs_exits_or_plays_an_illegal_move_is_reported_and_resigns() {
    let server = Server::start().await;
    for (answer, fault) in
        [(":", "no answer in 3.0 s"), ("exit", "exited"), ("echo 1,0", "played 1,0"), ("echo ERROR no", "ERROR no")]
    {
        let (stderr, state) = play_against_engine(&server, &fake_engine(answer)).await;
        assert!(stderr.contains(fault) && stderr.contains("resigned"), "{stderr}");
        assert_has(&state, json!({"winner": 0, "reason": "resigned"}));
    }
}

#[tokio::test]
async fn the_servers_best_bot_answers_in_every_one_of_many_games() {
    let server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    for _ in 0..40 {
        let room =
            ada.request_ok(json!({"type": "create", "size": 15, "k": 5, "opponent": "best"})).await["room"].take();
        ada.request_ok(json!({"type": "move", "room": room, "seq": 4, "row": 7, "col": 7})).await;
    }
    for _ in 0..40 {
        ada.wait_for(json!({"type": "moved", "seat": 1})).await;
    }
}

#[tokio::test]
async fn an_external_engine_causes_a_warning_for_an_unusual_k_and_cannot_join_a_three_player_game() {
    let server = Server::start().await;
    let arena = ["arena", OWN_ENGINE, "random", "--size", "6", "--k", "4", "--pairs", "1"];
    assert!(server.home.start(&arena).finish().await.stderr.contains("needs --k 4"));

    let mut ada = Client::guest(&server, "Ada").await;
    let room = ada.request_ok(json!({"type": "create", "size": 5, "players": 3})).await["room"].take();
    let bot = ["bot", "--server", &server.address, "--room", room.as_str().unwrap(), "--engine", OWN_ENGINE];
    assert!(server.home.start(&bot).finish().await.stderr.contains("for two players"));
    assert_eq!(ada.watch(&room).await["seats"][1], Value::Null);
}
