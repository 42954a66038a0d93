//! A teacher's command: `oxo tournament --bots DIR --out DIR`.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::{Class, ENGINE, EXECUTABLE, FIRST, Row, assert_says};
use crate::support::{Client, Server, Signal, assert_has, eventually};

const MARK: &str = "tournament --bots class --listen 127.0.0.1:0 --size 3";
const RANDOM: &str = "import random\ndef choose(state): return random.choice(state['legal'])\n";

/// A bot that runs `misdeed` in its games against Zoë, and otherwise plays the first cell.
fn against_zoe(misdeed: &str) -> String {
    format!(
        "def choose(state):\n    if any(it['name'] == 'Zoë Müller' for it in state['seats']):\n        {misdeed}\n    return state['legal'][0]\n"
    )
}

fn columns(rows: &[Row], names: &[&str]) -> Vec<String> {
    rows.iter().map(|row| Vec::from_iter(names.iter().map(|&name| row[name].as_str())).join(",")).collect()
}

#[tokio::test]
async fn each_fault_of_a_class_costs_one_game_and_is_recorded_for_what_it_is() {
    let class = Class::with(&[
        ("class/Zoe\u{308} Müller.py", FIRST),
        ("class/=crash.py", &against_zoe("raise ValueError('no idea')")),
        ("class/hang.py", &against_zoe("while True: pass")),
        ("class/flood.py", &against_zoe("print('secret ' * 500_000)")),
        ("class/memory.py", &against_zoe("state['all'] = [b'x' * 2**20 for _ in range(300)]")),
        ("class/occupied.py", &against_zoe("return {'row': 0, 'col': 0}")),
        (
            "class/floats.py",
            "def choose(state): return {'row': state['legal'][0][0] / 1, 'col': state['legal'][0][1] / 1}",
        ),
        ("class/junk/run", EXECUTABLE),
        ("class/pbrain-é", ENGINE),
        ("class/no parse.py", "def choose(state) return"),
        ("class/Bob.java", "class Bob {}"),
        ("class/README.md", "Hand in by Friday."),
    ]);
    let daemon =
        format!("import subprocess; subprocess.Popen(['setsid', 'sh', '-c', 'sleep 600; :', {:?}])", class.path("x"));
    class.write("class/children.py", &against_zoe(&daemon));
    let ran = class.run(&format!("{MARK} --out marks --move-time 4 --start-time 60 --memory 200 --no-sandbox")).await;
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    assert_says(&ran.stderr, &["no parse cannot start: SyntaxError", "Bob cannot start", "README.md is left out"]);
    assert!(ran.stdout.ends_with("\nZoë Müller won.\n") && class.is_clean(), "{}", ran.stdout);

    // Between two bots that play the first cell, the one that starts wins.
    let mut standings =
        columns(&class.csv("marks/standings.csv"), &["name", "points", "wins_by_play", "wins_by_forfeit", "forfeits"]);
    standings.sort();
    let expected = [
        "'=crash,12,8,4,2",
        "Bob,0,0,0,22",
        "Zoë Müller,17,5,12,0",
        "children,13,9,4,0",
        "floats,13,9,4,0",
        "flood,13,9,4,0",
        "hang,12,8,4,2",
        "junk,13,9,4,0",
        "memory,12,8,4,2",
        "no parse,0,0,0,22",
        "occupied,12,8,4,2",
        "pbrain-é,13,9,4,0",
    ];
    assert_eq!(standings, expected);

    let games = class.csv("marks/games.csv");
    let game = |second: &str| games.iter().find(|it| it["first"] == "Zoë Müller" && it["second"] == second).unwrap();
    for (name, reason, detail) in [
        ("'=crash", "crashed", "ValueError: no idea (=crash.py, line 3)"),
        ("hang", "timeout", "gave no answer within its 4 s"),
        ("memory", "crashed", "used more than 200 MiB of memory"),
        ("occupied", "illegal", "played row 0, col 0: Cell is already occupied."),
    ] {
        assert_eq!([&game(name)["reason"], &game(name)["detail"]], [reason, detail]);
        let replay: Value = class.read(&format!("marks/games/{}.json", game(name)["game"])).parse().unwrap();
        assert_eq!(replay["result"], json!({"winner": 0, "reason": reason, "detail": detail}));
    }
    assert_says(&game("no parse")["detail"], &["no parse could not start: SyntaxError"]);
    assert_eq!(["first_move_ms", "second_move_ms"].map(|it| game("junk")[it].split('|').count()), [4, 3]);
    assert_eq!(games.len(), 132);

    let flood = class.read("marks/logs/flood.log");
    assert!(flood.contains("secret") && flood.len() < 300_000 && !class.read("marks/games.csv").contains("secret"));
    assert_says(&class.read("marks/logs/hang.log"), &["hang.py\", line 3", "oxo bot try"]);
    assert!(class.read("marks/logs/junk.log").ends_with(" won.\n"));
    assert_eq!(class.path("marks/logs").metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[tokio::test]
async fn a_seed_gives_the_same_games_on_any_number_of_cores_and_through_a_kill() {
    let class = Class::with(&["class/a.py", "class/b.py", "class/c.py", "class/d.py"].map(|file| (file, RANDOM)));
    let line = |out: &str| {
        format!("{MARK} --size 4 --k 3 --out {out} --system swiss --rounds 3 --random-openings --yardsticks easy,best")
            .replace("--size 3", "")
    };
    let games = |out: &str| {
        let rows = class.csv(&format!("{out}/games.csv"));
        let moves = rows.iter().map(|row| {
            class.read(&format!("{out}/games/{}.json", row["game"])).parse::<Value>().unwrap()["moves"].take()
        });
        Vec::from_iter(columns(&rows, &["round", "first", "second", "first_points", "reason"]).into_iter().zip(moves))
    };
    class.run_ok(&(line("one") + " --seed 5 --jobs 1")).await;

    let mut killed = class.start(&(line("two") + " --seed 5 --pace 50ms"));
    eventually("some games", async || class.path("two/games").read_dir().is_ok_and(|it| it.count() > 2)).await;
    killed.kill().await;
    eventually("the bots to end", async || class.is_clean()).await;
    assert_says(&class.run_ok(&line("two")).await, &["goes on where it was", "with the seed 5"]);
    assert_eq!((games("one").len(), games("one")), (18, games("two")));

    class.run_ok(&(line("other") + " --seed 6")).await;
    assert_ne!(games("one"), games("other"));
}

#[tokio::test]
async fn a_finished_run_is_kept_and_one_with_other_bots_or_flags_is_refused() {
    let class = Class::with(&[("class/a.py", FIRST), ("class/b.py", FIRST), ("old/standings.csv", "mine")]);
    class.run_ok(&format!("{MARK} --out class/marks")).await;
    let before = class.read("class/marks/games.csv");
    assert_says(&class.run_ok(&format!("{MARK} --out class/marks")).await, &["over already", "share first place"]);

    class.write("class/b.py", RANDOM);
    assert_says(
        &class.run(&format!("{MARK} --out class/marks --move-time 1")).await.stderr,
        &["changed: --move-time, b.py."],
    );
    assert_says(&class.run(&format!("{MARK} --out old")).await.stderr, &["holds other results"]);
    assert_eq!((class.read("class/marks/games.csv"), class.read("old/standings.csv")), (before, "mine".into()));
}

#[tokio::test]
async fn a_run_is_taken_up_again_although_the_server_has_deleted_its_games() {
    let (mut server, class) = (Server::start().await, Class::with(&[("class/a.py", FIRST), ("class/b.py", FIRST)]));
    let mark = format!("tournament --bots class --out marks --size 3 --server {}", server.address);
    class.run_ok(&mark).await;
    let standings = class.read("marks/standings.csv");
    server.add_flags(&["--limit", "game-expiry=1s"]);
    server.kill_and_restart().await;
    eventually("the games to expire", async || server.count_rows("games") == 0).await;
    std::fs::remove_dir_all(class.path("marks/games")).unwrap();
    class.run_ok(&mark).await;
    assert_eq!(class.read("marks/standings.csv"), standings);
    assert_eq!(columns(&class.csv("marks/games.csv"), &["reason", "first_move_ms"]), ["line,"; 2]);
}

#[tokio::test]
async fn starting_has_its_own_time_and_no_more_bots_run_at_once_than_there_are_jobs() {
    let class = Class::with(&[]);
    // The file exists while a bot thinks, and a second bot fails if it finds it.
    let thinks = format!("open({0:?}, 'x'); time.sleep(0.02); os.remove({0:?})", class.path("thinking"));
    let bot = format!("import os, time\n{}", FIRST.replace("return", &format!("{thinks}; return")));
    ["a", "b", "c"].iter().for_each(|name| class.write(&format!("class/{name}.py"), &bot));
    class.write("class/slow", &EXECUTABLE.replace("import json, sys", "import json, sys, time; time.sleep(1.5)"));
    class.run_ok(&format!("{MARK} --out marks --jobs 1 --move-time 1 --start-time 60 --no-sandbox")).await;
    let games = class.csv("marks/games.csv");
    assert_eq!(columns(&games, &["reason", "detail"]), ["line,"; 12]);
    let times = games.iter().filter(|it| it["first"] != "slow").flat_map(|it| it["first_move_ms"].split('|'));
    assert!(times.map(|ms| ms.parse::<u32>().unwrap()).all(|ms| (15..1050).contains(&ms)), "{games:?}");
}

#[tokio::test]
async fn people_and_remote_bots_join_on_a_server_that_is_running() {
    let (server, class) = (Server::start().await, Class::with(&[("class/a.py", FIRST)]));
    let mut teacher = class.start(&format!(
        "tournament --bots class --out marks --size 3 --move-time 60 --server {} --wait",
        server.address
    ));
    let link = teacher.expect("Standings: ").await;
    let (mut ada, mut remote) =
        (Client::guest(&server, "Ada").await, class.start(&format!("bot {link} --name Remote")));
    ada.request_ok(json!({"type": "enter_tournament", "tournament": link.rsplit('/').next()})).await;
    teacher.expect("3 have entered. Press Enter").await;
    teacher.write("\n").await;
    for _ in 0..4 {
        let room = ada.wait_for(json!({"type": "matched"})).await["room"].take();
        while ada.request(json!({"type": "resign", "room": room, "seq": seq_of(&server, &room).await})).await["type"]
            != "ok"
        {}
    }
    assert!(teacher.finish().await.status.success());
    let standings = columns(&class.csv("marks/standings.csv"), &["name", "bot", "submission"]);
    assert_eq!(standings, ["Remote,true,", "a,true,a.py", "Ada,false,"]);
    assert_says(&remote.expect("is over.").await, &["Remote#"]);
}

async fn seq_of(server: &Server, room: &Value) -> Value {
    server.api_until(&format!("rooms/{}", room.as_str().unwrap()), |_| true).await["seq"].take()
}

#[tokio::test]
async fn ctrl_c_ends_every_bot_and_forfeits_nothing() {
    let class = Class::with(&[("class/b.py", FIRST)]);
    let waits = format!(
        "import os\ndef choose(state):\n    while os.path.exists({0:?}): open({0:?}, 'w').write('here')\n    return state['legal'][0]",
        class.path("wait")
    );
    class.write("class/a.py", &waits);
    class.write("wait", "");
    let line = format!("{MARK} --out marks --move-time 1h --no-sandbox");
    let mut teacher = class.start(&line);
    eventually("the bot's turn", async || class.read("wait") == "here").await;
    teacher.signal(Signal::INT);
    let finished = teacher.finish().await;
    assert!(finished.status.code() == Some(1) && finished.stderr.contains("goes on") && class.is_clean());

    std::fs::remove_file(class.path("wait")).unwrap();
    class.run_ok(&line).await;
    assert_has(&json!(class.csv("marks/standings.csv")[0]), json!({"points": "1", "forfeits": "0"}));
}

#[tokio::test]
async fn a_bot_that_counts_its_turns_gets_them_again_after_a_kill() {
    let counter = "turns = 0
def choose(state):
    global turns
    assert turns == len(state['moves']) // 2
    turns += 1
    return {'row': state['legal'][0][0], 'col': state['legal'][0][1], 'score': float('inf')}";
    let class = Class::with(&[("class/a.py", counter), ("class/b/b/player.py", counter)]);
    class.write("class/a.py", &counter.replace("    turns += 1", "    turns += 1; print('turn', turns)"));
    let mut killed = class.start(&format!("{MARK} --out marks --pace 500ms"));
    eventually("a second turn", async || class.read("marks/logs/a.log").contains("turn 2")).await;
    killed.kill().await;
    eventually("the bots to end", async || class.is_clean()).await;
    class.run_ok(&format!("{MARK} --out marks")).await;
    assert_eq!(columns(&class.csv("marks/games.csv"), &["reason", "detail"]), ["line,"; 2]);
}

#[tokio::test]
async fn a_bot_has_other_luck_in_each_game() {
    let class = Class::with(&[("class/b.py", FIRST), ("class/c.py", FIRST)]);
    class.write("class/a.py", "def choose(state): raise ValueError(state['seed'])");
    class.run_ok(&format!("{MARK} --out marks --seed 1")).await;
    let details = columns(&class.csv("marks/games.csv"), &["detail"]);
    assert_eq!(std::collections::HashSet::<_>::from_iter(details.iter().filter(|it| !it.is_empty())).len(), 4);
}
