//! A student's loop: `oxo bot new`, `oxo arena` and `oxo bot try`.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::{Class, ENGINE, EXECUTABLE, FIRST, assert_says};
use crate::support::assert_has;

/// The `oxo` command that follows `label` in some output.
fn command_after<'a>(output: &'a str, label: &str) -> &'a str {
    output.split_once(&format!("{label}: oxo ")).unwrap_or_else(|| panic!("{output}")).1.lines().next().unwrap()
}

async fn starter_plays_every_game(file: &str) {
    let class = Class::with(&[]);
    class.run_ok(&format!("bot new {file}")).await;
    for game in ["--game gomoku", "--game renju", "--game ultimate", "--game gravity", "--variant misere --size 4"] {
        let report =
            class.run_ok(&format!("arena {file} random {game} --pairs 1 --first-player --move-time 20 --json")).await;
        assert_has(&report.parse().unwrap(), json!({"forfeits": [0, 0]}));
    }
    assert!(class.is_clean());
}

#[tokio::test]
async fn the_python_starter_plays_every_game() {
    starter_plays_every_game("my.py").await;
}

#[tokio::test]
#[ignore = "needs Node"]
async fn the_javascript_starter_plays_every_game() {
    starter_plays_every_game("my.mjs").await;
}

#[tokio::test]
async fn two_commands_give_a_result_a_replay_and_the_first_mistake() {
    let class = Class::with(&[]);
    let made = class.run_ok("bot new 'my bot.py'").await;
    let output = class
        .run_ok(&format!("{} --size 7 --k 4 --pairs 6 --seed 1 --move-time 20", command_after(&made, "run")))
        .await;
    assert_says(&output, &["my bot.py won ", "margin of error", "Its first mistake was move ", "Better was row"]);
    assert!(output.ends_with("\neasy won the match.\n"), "{output}");
    assert_eq!(class.path("oxo-games/1").read_dir().unwrap().count(), 12);

    let mistake = output.split_once("Its first mistake was move ").unwrap().1.split_once(", at ").unwrap().1;
    let again = class.run_ok(command_after(&output, "To ask it about this position")).await;
    assert_says(&again, &[&format!("plays {}, after", mistake.split_once(", which").unwrap().0)]);
    assert_says(&class.run_ok(command_after(&output, "To replay the game")).await, &["my bot", "easy"]);

    let refused = class.run("bot new 'my bot.py'").await;
    assert!(refused.code == Some(1) && refused.stderr.contains("exists already"));
}

#[tokio::test]
async fn a_fault_shows_its_traceback_and_position_and_a_command_that_repeats_it() {
    let bot = "def choose(state):\n    print('\\x1b[2J')\n    return state['legal'][0] if len(state['moves']) < 2 else {}['oops']\n";
    let class = Class::with(&[("bot.py", bot)]);
    let output = class.run_ok("arena bot.py random --size 3 --first-player --pairs 2 --move-time 20").await;
    assert_says(
        &output,
        &["forfeited 4 games like this one. At move 3: KeyError: 'oops' (bot.py, line 3)", "Traceback", "(O)"],
    );
    let again = class.run(command_after(&output, "To run just this position again")).await;
    assert!(again.code == Some(1) && again.stdout.contains("line 3, in choose") && again.stderr.contains("KeyError"));

    let (game, log) = (class.read("oxo-games/1/game-1.json"), class.read("oxo-games/1/logs/a.log"));
    assert_has(&game.parse::<Value>().unwrap()["result"], json!({"winner": 1, "reason": "crashed"}));
    assert!(log.ends_with("random wins the game!\n") && ![output, log].concat().contains('\x1b'));
}

#[tokio::test]
async fn a_bot_that_cannot_start_ends_the_match_before_it_begins() {
    let class = Class::with(&[
        ("a.py", "def choose(state)\n"),
        ("b.py", "def pick(state): pass\n"),
        ("c.py", "import helper\n"),
        ("helper.py", ""),
    ]);
    for (bot, cause) in [
        ("a.py", "SyntaxError: expected ':' (a.py, line 1)"),
        ("b.py", "defines no function choose"),
        ("c.py", "put them all in a folder"),
        ("d.py", "oxo bot new d.py"),
    ] {
        let ran = class.run(&format!("arena {bot} easy")).await;
        assert!(ran.code == Some(1) && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[tokio::test]
async fn each_kind_of_bot_is_recognised_however_it_was_saved() {
    let windows = format!("\u{FEFF}import random\r\n{}", FIRST.replace('\n', "\r\n"));
    let class = Class::with(&[
        ("random.py", &windows),
        ("lines", EXECUTABLE),
        ("engine", ENGINE),
        ("team/main.py", "from helper import choose\n"),
        ("team/helper.py", FIRST),
        ("brain/pbrain-x", ENGINE),
    ]);
    for file in ["lines", "engine"] {
        std::fs::set_permissions(class.path(file), PermissionsExt::from_mode(0o700)).unwrap();
    }
    for bot in ["./lines", "./engine", "team", "brain/"] {
        let report = class
            .run_ok(&format!("arena {bot} random.py --size 3 --first-player --pairs 1 --move-time 20 --json"))
            .await;
        assert_has(&report.parse().unwrap(), json!({"wins": 1, "losses": 1, "forfeits": [0, 0]}));
    }
}

#[tokio::test]
async fn the_state_has_the_released_fields_the_board_the_legal_cells_and_the_time() {
    let class = Class::with(&[
        ("bot.py", &format!("import json\n{}", FIRST.replace("return", "print(json.dumps(state)); return"))),
        ("game.txt", "a1 b2"),
    ]);
    let output = class.run_ok("bot try bot.py game.txt --size 3 --move-time 20").await;
    let state: Value = output.lines().find(|line| line.starts_with('{')).unwrap().parse().unwrap();
    let board = json!([[0, null, null], [null, 1, null], [null, null, null]]);
    assert_has(
        &state,
        json!({"size": 3, "k": 3, "you": [0], "turn": 0, "board": board, "time_ms": 20_000, "clocks": [20_000, 20_000]}),
    );
    assert_eq!((&state["legal"][0], state["legal"].as_array().unwrap().len()), (&json!([0, 1]), 7));
    assert_eq!(state["moves"][1], json!({"seat": 1, "row": 1, "col": 1}));
}

#[tokio::test]
#[ignore = "needs Node"]
async fn a_javascript_bot_may_be_written_in_any_usual_way_and_its_faults_have_a_line() {
    let class = Class::with(&[("game.txt", "a1 b2")]);
    for (file, source, expected) in [
        (
            "a.mjs",
            "export async function choose(s) { console.log({ row: 2, col: 2 }); return s.legal[0] }",
            "plays row 0, col 1",
        ),
        ("b.mjs", "const choose = (s) => s.legal[0] // no line break follows", "plays row 0, col 1"),
        ("c.js", "module.exports = { choose: (s) => s.legal[0] }", "plays row 0, col 1"),
        ("d é.mjs", "export function choose(s) {\n  return s.x.y\n}", "(reading 'y') (d é.mjs, line 2)"),
        ("e.mjs", "export function choose(s) {\n  s = = 1\n}", "SyntaxError: Unexpected token '=' (e.mjs, line 2)"),
        ("f.mjs", "export function choose(s) {}", "answered nothing"),
        (
            "g.mjs",
            "export function choose(s) { for (const all = [];;) all.push(Array(1e6).fill(1)) }",
            "more than 512 MiB",
        ),
    ] {
        class.write(file, source);
        let ran = class.run(&format!("bot try '{file}' game.txt --size 3 --move-time 60")).await;
        assert_says(&(ran.stdout + &ran.stderr), &[expected]);
    }
}
