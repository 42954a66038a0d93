//! Tournaments, played by real `oxo bot` processes and by clients that misbehave on purpose.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Client, ReservedPort, Server, TempHome, Tournament, assert_has, eventually, fake_engine, pluck};

fn is_finished(view: &Value) -> bool {
    view["status"] == "finished"
}

/// Every game of every pairing.
fn games(view: &Value) -> Vec<Value> {
    pluck(&view["pairings"], "games").iter().flat_map(|games| games.as_array().unwrap().clone()).collect()
}

fn scored_games(view: &Value) -> usize {
    games(view).iter().filter(|game| game["points"].is_array()).count()
}

#[tokio::test]
async fn thirty_two_bots_play_through_two_kills_and_no_game_is_lost_paired_twice_or_scored_twice() {
    let mut server = Server::start().await;
    let settings = json!({"system": "swiss", "size": 6, "k": 4, "opening": true, "rated": true, "move_ms": 20_000});
    let (mut tournament, mut bots) = (Tournament::open(&server, settings).await, Vec::new());
    for number in 0..32 {
        bots.push(tournament.enter_bot(&server, &format!("Bot {number}"), ["--level", "easy"]).await);
    }
    tournament.as_organiser("start").await;
    // Progress is read from the database. The API reads at a low priority, and on a busy machine lags far behind.
    let finished_games = |server: &Server| server.count_rows("ratings") / 2;
    for progress in [10, 70] {
        eventually("the tournament to go on", async || finished_games(&server) >= progress).await;
        let before = finished_games(&server);
        server.kill_and_restart().await;
        assert!(before < 6 * 32, "the tournament was over before the kill");
    }
    let end = tournament.poll_until(&server, is_finished).await;

    let rooms = BTreeSet::from_iter(games(&end).iter().map(|game| game["room"].as_str().unwrap().to_owned()));
    assert_eq!([rooms.len(), server.count_rows("rooms"), server.count_rows("ratings") / 2], [6 * 32; 3]);
    assert!(games(&end).iter().all(|game| game["reason"] == "line" || game["reason"] == "full"), "{end}");
    assert_eq!(pluck(&end["entrants"], "points").iter().map(|it| it.as_f64().unwrap()).sum::<f64>(), 192.0);
    let tallies = |list: &Value| {
        let tally = |it: &Value| format!("{} {} {} {}", it["name"], it["wins"], it["draws"], it["losses"]);
        BTreeSet::from_iter(list.as_array().unwrap().iter().map(tally))
    };
    assert_eq!(tallies(&end["entrants"]), tallies(&server.api("leaderboard?bots=true&limit=100").await["players"]));
    assert_eq!(
        (server.api("games").await["games"].take(), server.api("tournaments").await["tournaments"].take()),
        (json!([]), json!([]))
    );
}

#[tokio::test]
async fn a_bot_that_never_shows_stalls_or_makes_illegal_moves_forfeits_and_is_told_why() {
    let server = Server::start().await;
    let mut tournament = Tournament::open(&server, json!({"size": 9, "k": 5, "move_ms": 2000})).await;
    // Good must never run out of time, and the built-in levels think at a low priority, which a busy machine starves.
    let engine = fake_engine("x=$((x + 1)); echo $x,4");
    let mut good = tournament.enter_bot(&server, "Good", ["--engine", &engine]).await;
    let mut bad = tournament.enter_client(&server, "Bad").await;
    tournament.as_organiser("start").await;

    let room = bad.wait_for(json!({"type": "matched"})).await["room"].take();
    let mut state = bad.watch(&room).await;
    if state["turn"] != state["you"][0] {
        state = bad.wait_for(json!({"type": "moved"})).await;
    }
    for _ in 0..3 {
        assert_eq!(
            bad.request(json!({"type": "move", "room": room, "seq": state["seq"], "row": 9, "col": 0})).await["code"],
            "out_of_bounds"
        );
    }
    let told = bad.wait_for(json!({"type": "scored", "reason": "illegal", "points": 0})).await;
    assert!(told["message"].as_str().unwrap().contains("you made an illegal move. [played row "));
    assert!(good.expect("You win by forfeit: Bad#").await.contains("made an illegal move. [played row 9, col 0: "));

    let absent = bad.new_socket(&server).await;
    drop(bad);
    let end = tournament.poll_until(&server, is_finished).await;
    assert_eq!(
        (pluck(&end["entrants"], "points"), &end["entrants"][1]["forfeits"]),
        (vec![json!(2), json!(0)], &json!(2))
    );
    let mut bad = absent.new_socket(&server).await;
    bad.request_ok(tournament.message("enter")).await;
    assert!(
        bad.wait_for(json!({"reason": "no_show"})).await["message"].as_str().unwrap().ends_with("you did not show up.")
    );

    tournament.organiser.request_ok(json!({"type": "replay_pairing", "tournament": tournament.id, "pairing": 0})).await;
    let room = bad.wait_for(json!({"type": "matched"})).await["room"].take();
    let mut state = bad.watch(&room).await;
    if state["turn"] != state["you"][0] {
        state = bad.wait_for(json!({"type": "moved"})).await;
    }
    bad.request_ok(json!({"type": "move", "room": room, "seq": state["seq"], "row": 0, "col": 0})).await;
    let told = bad.wait_for(json!({"type": "scored", "reason": "timeout"})).await;
    assert!(told["message"].as_str().unwrap().ends_with("you made no move within 2 s."));
}

#[tokio::test]
async fn after_a_restart_entrants_have_time_to_come_back() {
    let mut server = Server::start().await;
    let mut tournament = Tournament::open(&server, json!({"move_ms": 1500})).await;
    let mut clients = [tournament.enter_client(&server, "One").await, tournament.enter_client(&server, "Two").await];
    tournament.as_organiser("start").await;
    // The tournament names the room before it exists, and this notice comes as soon as it does.
    let room = clients[0].wait_for(json!({"type": "matched"})).await["room"].take();
    server.kill_and_restart().await;
    // The wait is the subject: it is longer than the time for a move, and than the wait for a first move.
    tokio::time::sleep(std::time::Duration::from_secs(3)).await;
    let state = server.api(&format!("rooms/{}", room.as_str().unwrap())).await;
    let first = clients.iter().find(|it| it.welcome["player"] == state["seats"][0]["player"]).unwrap();
    first
        .new_socket(&server)
        .await
        .request_ok(json!({"type": "move", "room": room, "seq": 4, "row": 0, "col": 0}))
        .await;
}

#[tokio::test]
async fn only_the_organiser_starts_removes_replays_repeats_and_cancels() {
    let mut server = Server::start().await;
    let mut tournament = Tournament::open(&server, json!({"move_ms": 600_000, "listed": true, "key": "k"})).await;
    assert_eq!(
        tournament.organiser.request_ok(json!({"type": "create_tournament", "key": "k"})).await["tournament"],
        tournament.id
    );
    let [mut one, mut two, _three] = [
        tournament.enter_client(&server, "One").await,
        tournament.enter_client(&server, "Two").await,
        tournament.enter_client(&server, "=1+1").await,
    ];
    let remove = json!({"type": "remove_entrant", "tournament": tournament.id, "player": two.welcome["player"]});
    let replay = json!({"type": "replay_pairing", "tournament": tournament.id, "pairing": 0});
    for request in [
        tournament.message("start"),
        tournament.message("cancel"),
        tournament.message("repeat"),
        remove.clone(),
        replay,
    ] {
        assert_has(
            &one.request(request).await,
            json!({"code": "not_allowed", "message": "Only the organiser can do that."}),
        );
    }
    assert_eq!(pluck(&server.api("lobby").await["tournaments"], "players"), [3]);
    one.request_ok(json!({"type": "tournament", "tournament": tournament.id, "follow": true})).await;
    tournament.as_organiser("start").await;
    one.wait_for(json!({"type": "tournament", "status": "running"})).await;
    tournament.organiser.request_ok(remove).await;
    tournament.poll_until(&server, |it| scored_games(it) == 4).await;
    two.wait_for(json!({"type": "scored", "reason": "removed"})).await;

    tournament.as_organiser("cancel").await;
    server.kill_and_restart().await;
    let end = tournament.poll_until(&server, |it| games(it).iter().any(|game| game["reason"] == "cancelled")).await;
    assert_eq!((&end["status"], server.api("lobby").await["live"]["games"].take()), (&json!("cancelled"), json!([])));
    let csv = server.get(&format!("/api/tournaments/{}/standings.csv", tournament.id)).await.1;
    assert!(
        csv.starts_with("\u{FEFF}rank,name,") && csv.contains("\r\n1,'=1+1,#") && csv.lines().count() == 4,
        "{csv}"
    );
    assert_eq!(
        server.get(&format!("/api/tournaments/{}/games.csv", tournament.id)).await.1.matches(",removed,").count(),
        4
    );

    tournament.organiser = tournament.organiser.new_socket(&server).await;
    let again = tournament.as_organiser("repeat").await;
    assert_has(&again, json!({"status": "open", "players": 2}));
    assert_eq!(tournament.as_organiser("repeat").await["tournament"], again["tournament"]);
    let late = Client::bot(&server, "Late").await.request_ok(tournament.message("enter")).await;
    assert_has(&late, json!({"tournament": again["tournament"], "players": 3}));
    assert_eq!(server.get("/api/tournaments/zzzzzzzz").await.0, 404);
}

#[tokio::test]
async fn oxo_tournament_hosts_its_own_server_and_the_same_command_resumes_after_a_kill() {
    let (teacher, students) = (TempHome::new(), TempHome::new());
    let port = ReservedPort::new();
    let run = || teacher.start(&["tournament", "--listen", &port.address(), "--size", "3", "--start-at", "3"]);
    let mut process = run();
    let link = process.expect("Link: ").await;
    let enter = |name| students.start(&["bot", &link, "--name", name, "--level", name]);
    // A bot reconnects only once it has been online, so both must have entered before the kill.
    let mut early = [enter("best"), enter("strong")];
    for bot in &mut early {
        bot.expect("entered").await;
    }
    process.expect("has entered").await;
    process.kill().await;

    let mut process = run();
    assert_eq!(process.expect("Link: ").await, link);
    let mut late = enter("random");
    process.expect("Tournament · finished").await;
    process.expect("Standings (6 of 6 games)").await;
    late.expect("You ").await;

    let results = async |format| students.start(&["tournament", &link, "--results", format]).finish().await.stdout;
    assert_eq!((results("standings").await.lines().count(), results("games").await.lines().count()), (4, 7));
    assert_eq!(results("json").await.parse::<Value>().unwrap()["status"], "finished");
    process.write("again\n").await;
    process.expect("Entrants (3)").await;
    process.write("random\nremove\nyes\ncancel\nyes\nquit\nyes\n").await;
    process.expect("Entrants (2)").await;
    process.expect("Tournament · cancelled").await;
    let id = process.expect("return to it with: oxo tournament ").await;
    assert!(process.finish().await.status.success());
    let again = Vec::from_iter(["tournament"].into_iter().chain(id.split(' ')).chain(["--results", "standings"]));
    assert_eq!(teacher.start(&again).finish().await.stdout.lines().count(), 3);
}

#[tokio::test]
async fn a_game_whose_room_is_damaged_is_restarted_in_a_new_room() {
    let mut server = Server::start().await;
    let mut tournament = Tournament::open(&server, json!({"move_ms": 600_000})).await;
    let (mut ada, _bo) = (tournament.enter_client(&server, "Ada").await, tournament.enter_client(&server, "Bo").await);
    tournament.as_organiser("start").await;
    let room = ada.wait_for(json!({"type": "matched"})).await["room"].take();
    server.process.kill().await;
    let damage = "UPDATE events SET event = '{'; UPDATE games SET listing = ''";
    server.execute(damage);
    server.restart().await;
    let mut ada = ada.new_socket(&server).await;
    // A single server finds the damage when Ada joins. A cluster finds it as it adopts the room, and may have replaced
    // the room before she was connected to be told.
    let view = server.api(&format!("tournaments/{}", tournament.id)).await;
    let replacement = Some(games(&view)[0]["room"].take()).filter(|current| server.is_cluster() && *current != room);
    assert_eq!(ada.request(json!({"type": "join", "room": room})).await["code"], "damaged");
    let another = match replacement {
        Some(another) => another,
        None => ada.wait_for(json!({"type": "matched"})).await["room"].take(),
    };
    assert_eq!(ada.request_ok(json!({"type": "join", "room": another})).await["status"], "playing");
}
