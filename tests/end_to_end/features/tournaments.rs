//! Tournaments, with real bots and with clients that misbehave.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Client, Home, Program, Server, assert_has, column};

struct Event {
    organiser: Client,
    id: String,
}

impl Event {
    async fn open(server: &Server, mut settings: Value) -> Self {
        let mut organiser = Client::guest(server, "Teacher").await;
        settings["type"] = "create_tournament".into();
        Self { id: organiser.must(settings).await["tournament"].as_str().unwrap().into(), organiser }
    }

    fn request(&self, what: &str) -> Value {
        json!({"type": format!("{what}_tournament"), "tournament": self.id})
    }

    async fn order(&mut self, what: &str) -> Value {
        self.organiser.must(self.request(what)).await
    }

    /// An entrant that does nothing unless the test does.
    async fn puppet(&self, server: &Server, name: &str) -> Client {
        let mut client = Client::bot(server, name).await;
        client.must(self.request("enter")).await;
        client
    }

    async fn bot(&self, server: &Server, name: &str) -> Program {
        let link = format!("http://{}/t/{}", server.address, self.id);
        let mut bot = server.home.start(&["bot", &link, "--name", name, "--level", "easy"]);
        bot.expect("entered").await;
        bot
    }

    async fn until(&self, server: &Server, is_wanted: impl Fn(&Value) -> bool) -> Value {
        server.api_until(&format!("tournaments/{}", self.id), is_wanted).await
    }
}

fn is_finished(tournament: &Value) -> bool {
    tournament["status"] == "finished"
}

fn games(tournament: &Value) -> Vec<Value> {
    column(&tournament["pairings"], "games").iter().flat_map(|games| games.as_array().unwrap().clone()).collect()
}

fn scored(tournament: &Value) -> usize {
    games(tournament).iter().filter(|game| game["points"].is_array()).count()
}

#[tokio::test]
async fn thirty_two_bots_play_through_two_kills_and_no_game_is_lost_paired_twice_or_scored_twice() {
    let mut server = Server::start().await;
    let settings = json!({"system": "swiss", "size": 6, "k": 4, "opening": true, "rated": true, "move_ms": 20_000});
    let (mut event, mut bots) = (Event::open(&server, settings).await, Vec::new());
    for number in 0..32 {
        bots.push(event.bot(&server, &format!("Bot {number}")).await);
    }
    event.order("start").await;
    for progress in [10, 70] {
        let before = event.until(&server, |it| scored(it) >= progress).await;
        server.crash().await;
        assert!(!is_finished(&before));
    }
    let end = event.until(&server, is_finished).await;

    let rooms = BTreeSet::from_iter(games(&end).iter().map(|game| game["room"].as_str().unwrap().to_owned()));
    assert_eq!([rooms.len(), server.count("rooms"), server.count("ratings") / 2], [6 * 32; 3]);
    assert!(games(&end).iter().all(|game| game["reason"] == "line" || game["reason"] == "full"), "{end}");
    assert_eq!(column(&end["entrants"], "points").iter().map(|it| it.as_f64().unwrap()).sum::<f64>(), 192.0);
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
    let mut event = Event::open(&server, json!({"size": 9, "k": 5, "move_ms": 2000})).await;
    let (mut good, mut bad) = (event.bot(&server, "Good").await, event.puppet(&server, "Bad").await);
    event.order("start").await;

    let room = bad.until(json!({"type": "matched"})).await["room"].take();
    let mut state = bad.enter("watch", &room).await;
    if state["turn"] != state["you"][0] {
        state = bad.until(json!({"type": "moved"})).await;
    }
    for _ in 0..3 {
        assert_eq!(
            bad.ask(json!({"type": "move", "room": room, "seq": state["seq"], "row": 9, "col": 0})).await["code"],
            "out_of_bounds"
        );
    }
    let told = bad.until(json!({"type": "scored", "reason": "illegal", "points": 0})).await;
    assert!(told["message"].as_str().unwrap().ends_with("you made 3 illegal moves."));
    assert!(good.expect("You win by forfeit: Bad#").await.ends_with("made 3 illegal moves."));

    let absent = bad.again(&server).await;
    drop(bad);
    let end = event.until(&server, is_finished).await;
    assert_eq!(
        (column(&end["entrants"], "points"), &end["entrants"][1]["forfeits"]),
        (vec![json!(2), json!(0)], &json!(2))
    );
    let mut bad = absent.again(&server).await;
    bad.must(event.request("enter")).await;
    assert!(
        bad.until(json!({"reason": "no_show"})).await["message"].as_str().unwrap().ends_with("you did not show up.")
    );

    event.organiser.must(json!({"type": "replay_pairing", "tournament": event.id, "pairing": 0})).await;
    let room = bad.until(json!({"type": "matched"})).await["room"].take();
    let mut state = bad.enter("watch", &room).await;
    if state["turn"] != state["you"][0] {
        state = bad.until(json!({"type": "moved"})).await;
    }
    bad.must(json!({"type": "move", "room": room, "seq": state["seq"], "row": 0, "col": 0})).await;
    let told = bad.until(json!({"type": "scored", "reason": "timeout"})).await;
    assert!(told["message"].as_str().unwrap().ends_with("you made no move within 2 s."));
}

#[tokio::test]
async fn after_a_restart_entrants_have_time_to_come_back() {
    let mut server = Server::start().await;
    let mut event = Event::open(&server, json!({"move_ms": 1500})).await;
    let puppets = [event.puppet(&server, "One").await, event.puppet(&server, "Two").await];
    event.order("start").await;
    let room =
        games(&event.until(&server, |it| it["pairings"][0]["games"][0]["room"].is_string()).await)[0]["room"].take();
    server.crash().await;
    let state = server.api_until(&format!("rooms/{}", room.as_str().unwrap()), |state| state["clocks"][0] == 0).await;
    let first = puppets.iter().find(|it| it.welcome["player"] == state["seats"][0]["player"]).unwrap();
    first.again(&server).await.must(json!({"type": "move", "room": room, "seq": 4, "row": 0, "col": 0})).await;
}

#[tokio::test]
async fn only_the_organiser_starts_removes_replays_repeats_and_cancels() {
    let mut server = Server::start().await;
    let mut event = Event::open(&server, json!({"move_ms": 600_000, "listed": true, "key": "k"})).await;
    assert_eq!(event.organiser.must(json!({"type": "create_tournament", "key": "k"})).await["tournament"], event.id);
    let [mut one, mut two, _three] =
        [event.puppet(&server, "One").await, event.puppet(&server, "Two").await, event.puppet(&server, "=1+1").await];
    let remove = json!({"type": "remove_entrant", "tournament": event.id, "player": two.welcome["player"]});
    let replay = json!({"type": "replay_pairing", "tournament": event.id, "pairing": 0});
    for request in [event.request("start"), event.request("cancel"), event.request("repeat"), remove.clone(), replay] {
        assert_has(
            &one.ask(request).await,
            json!({"code": "not_allowed", "message": "Only the organiser can do that."}),
        );
    }
    assert_eq!(column(&server.api("lobby").await["tournaments"], "players"), [3]);
    one.must(json!({"type": "tournament", "tournament": event.id, "follow": true})).await;
    event.order("start").await;
    one.until(json!({"type": "tournament", "status": "running"})).await;
    event.organiser.must(remove).await;
    event.until(&server, |it| scored(it) == 4).await;
    two.until(json!({"type": "scored", "reason": "removed"})).await;

    event.order("cancel").await;
    server.crash().await;
    let end = event.until(&server, |it| games(it).iter().any(|game| game["reason"] == "cancelled")).await;
    assert_eq!((&end["status"], server.api("lobby").await["live"]["games"].take()), (&json!("cancelled"), json!([])));
    let csv = server.get(&format!("/api/tournaments/{}/standings.csv", event.id)).await.1;
    assert!(
        csv.starts_with("\u{FEFF}rank,name,") && csv.contains("\r\n1,'=1+1,#") && csv.lines().count() == 4,
        "{csv}"
    );
    assert_eq!(server.get(&format!("/api/tournaments/{}/games.csv", event.id)).await.1.matches(",removed,").count(), 4);

    event.organiser = event.organiser.again(&server).await;
    let again = event.order("repeat").await;
    assert_has(&again, json!({"status": "open", "players": 2}));
    assert_eq!(event.order("repeat").await["tournament"], again["tournament"]);
    let late = Client::bot(&server, "Late").await.must(event.request("enter")).await;
    assert_has(&late, json!({"tournament": again["tournament"], "players": 3}));
    assert_eq!(server.get("/api/tournaments/zzzzzzzz").await.0, 404);
}

#[tokio::test]
async fn one_command_is_the_server_and_the_same_command_goes_on_after_a_kill() {
    let (teacher, students) = (Home::new(), Home::new());
    let run = |listen: &str| teacher.start(&["tournament", "--listen", listen, "--size", "3", "--start-at", "3"]);
    let mut program = run("127.0.0.1:0");
    let link = program.expect("Link: ").await;
    let enter = |name| students.start(&["bot", &link, "--name", name, "--level", name]);
    let _early = [enter("best"), enter("strong")];
    program.expect("has entered").await;
    program.kill().await;

    let mut program = run(link.split('/').nth(2).unwrap());
    assert_eq!(program.expect("Link: ").await, link);
    let mut late = enter("random");
    program.expect("Tournament · finished").await;
    program.expect("Standings (6 of 6 games)").await;
    late.expect("You ").await;

    let results = async |format| students.start(&["tournament", &link, "--results", format]).finish().await.stdout;
    assert_eq!((results("standings").await.lines().count(), results("games").await.lines().count()), (4, 7));
    assert_eq!(results("json").await.parse::<Value>().unwrap()["status"], "finished");
    program.write("again\n").await;
    program.expect("Entrants (3)").await;
    program.write("random\nremove\nyes\ncancel\nyes\nquit\nyes\n").await;
    program.expect("Entrants (2)").await;
    program.expect("Tournament · cancelled").await;
    let id = program.expect("return to it with: oxo tournament ").await;
    assert!(program.finish().await.status.success());
    let again = Vec::from_iter(["tournament"].into_iter().chain(id.split(' ')).chain(["--results", "standings"]));
    assert_eq!(teacher.start(&again).finish().await.stdout.lines().count(), 3);
}

#[tokio::test]
async fn a_game_whose_room_is_damaged_is_begun_again_in_another() {
    let mut server = Server::start().await;
    let mut event = Event::open(&server, json!({"move_ms": 600_000})).await;
    let (mut ada, _bo) = (event.puppet(&server, "Ada").await, event.puppet(&server, "Bo").await);
    event.order("start").await;
    let room = ada.until(json!({"type": "matched"})).await["room"].take();
    server.program.kill().await;
    let damage = "UPDATE events SET event = '{'; UPDATE games SET listing = ''";
    server.execute(damage);
    server.revive().await;
    let mut ada = ada.again(&server).await;
    assert_eq!(ada.ask(json!({"type": "join", "room": room})).await["code"], "damaged");
    let another = ada.until(json!({"type": "matched"})).await["room"].take();
    assert_eq!(ada.must(json!({"type": "join", "room": another})).await["status"], "playing");
}
