//! Hints, game reviews, and exporting and importing game records.

use oxo_rules::{Action, Position, Preset, Ruleset, Seat, Setup, Variant};
use serde_json::{Value, json};

use crate::support::{Client, FIRST_WINS, Game, Server, TempHome, assert_has, rated_settings};

#[tokio::test]
async fn a_hint_is_for_the_player_to_move() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.play(&FIRST_WINS[..4]).await;
    let hint = json!({"type": "hint", "room": game.room, "seq": game.seq});
    assert_has(&game.seats[1].request(hint.clone()).await, json!({"code": "not_your_turn"}));
    assert_has(&Client::guest(&server, "Cy").await.request(hint.clone()).await, json!({"code": "not_a_player"}));
    let expected = json!({"type": "hint", "row": 0, "col": 2, "verdict": {"kind": "win", "plies": 1}});
    assert_has(&game.seats[0].request(hint).await, expected);
}

#[tokio::test]
async fn a_review_of_moves_that_break_the_rules_says_so() {
    let server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    for (seat, col, fault) in [
        (1, 0, "occupied"),
        (0, 1, "Move 2 is illegal. It is not your turn"),
        (1, 9, "out of bounds"),
        (5, 1, "not your turn"),
    ] {
        let moves = json!([{"seat": 0, "row": 0, "col": 0}, {"seat": seat, "row": 0, "col": col}]);
        let refusal = ada.request(json!({"type": "review", "size": 3, "k": 3, "moves": moves})).await;
        assert!(refusal["code"] == "bad_message" && refusal["message"].as_str().unwrap().contains(fault), "{refusal}");
    }
}

#[tokio::test]
async fn a_game_is_exported_in_each_format_and_each_is_analysed_as_the_same_game() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.play(&FIRST_WINS).await;
    let (moves, id) = (game.state(0).await["moves"].take(), game.room.as_str().unwrap());
    for format in ["json", "sgf", "psq", "moves"] {
        let (status, text) = server.get(&format!("/api/rooms/{id}-1/{format}")).await;
        let exported =
            server.home.start(&["export", id, "--server", &server.address, "--format", format]).finish().await;
        assert_eq!((status, &text), (200, &exported.stdout));
        std::fs::write(server.home.path().join("game"), text).unwrap();
        let report: Value = server.home.start(&["analyze", "game", "--json"]).finish().await.stdout.parse().unwrap();
        assert_has(&report, json!({"size": 3, "k": 3, "moves": moves, "winner": 0}));
        assert_has(&report["findings"][0], json!({"index": 1, "fault": "losing_move", "before": {"kind": "draw"}}));
    }
    assert_eq!(server.get(&format!("/api/rooms/{id}/pdf")).await.0, 400);
}

/// Each variant on its default board, and Swap2.
fn rulesets_beyond_plain() -> impl Iterator<Item = Ruleset> {
    let of_variant = |variant: &Variant| {
        let mut setup = Setup::default();
        setup.variant = Some(variant.name().into());
        setup.ruleset().unwrap()
    };
    Variant::ALL.iter().map(of_variant).chain([Preset::Gomoku.ruleset()])
}

/// Plays a game at one screen to its end, with the first legal action each time and the first move as its start.
/// Returns the last state.
async fn play_out(server: &Server, ruleset: Ruleset) -> Value {
    let variants = Client::guest(server, "Scout").await.welcome["variants"].take();
    let mut ada =
        Client::open(server).await.hello(json!({"type": "hello", "v": 1, "name": "Ada", "variants": variants})).await;
    let Action::Place(at) = Position::new(ruleset.clone(), Seat::FIRST).legal_actions()[0] else { unreachable!() };
    let mut position = Position::new(ruleset.with_start(&[at]).unwrap(), Seat::FIRST);
    let mut create = json!(position.ruleset());
    (create["type"], create["local"]) = (json!("create"), json!([{"name": "Ada"}, {"name": "Bo"}]));
    let mut reply = ada.request_ok(create).await;
    let room = reply["room"].take();
    while let Some(&action) = position.legal_actions().first() {
        let mut request = match action {
            Action::Place(at) => json!({"type": "move", "row": at.row, "col": at.col}),
            Action::Choose(choice) => json!({"type": "choose", "choice": choice}),
        };
        (request["room"], request["seq"]) = (room.clone(), reply["seq"].take());
        reply = ada.request_ok(request).await;
        position.apply(action).unwrap();
    }
    ada.join(&room).await
}

/// Posts a file to the import route, and returns the JSON of the response.
async fn import(server: &Server, file: &str) -> Value {
    server.post("/api/records", &Value::Null, file).await.remove(0)
}

#[tokio::test]
async fn a_game_of_each_variant_is_downloaded_and_imported_as_the_same_game() {
    let server = Server::without_rate_limits().await;
    for ruleset in rulesets_beyond_plain() {
        let fits_psq = matches!(ruleset.variant(), None | Some(Variant::Renju));
        let state = play_out(&server, ruleset).await;
        let id = state["room"].as_str().unwrap();
        for format in ["json", "sgf", "psq", "moves"] {
            let (status, text) = server.get(&format!("/api/rooms/{id}-1/{format}")).await;
            if format == "psq" && !fits_psq {
                assert!(status == 400 && text.contains("JSON can hold it"), "{status} {text}");
                continue;
            }
            let export = ["export", id, "--server", &server.address, "--format", format];
            assert_eq!((status, &text), (200, &server.home.start(&export).finish().await.stdout));
            let imported = import(&server, &text).await;
            for field in
                "size rows k exact variant opening_rule start moves chosen black regions winner line".split(' ')
            {
                assert_eq!(imported[field], state[field], "{field} of {text}");
            }
        }
    }
    let refusal = import(&server, "oxo2, gravity\nd6\nd3").await;
    assert!(refusal["message"].as_str().unwrap().starts_with("Line 3: move 2, `d3`, is illegal. With gravity"));
}

#[tokio::test]
async fn a_record_of_each_variant_is_analysed_and_replayed_by_its_rules() {
    let server = Server::without_rate_limits().await;
    for ruleset in rulesets_beyond_plain() {
        let state = play_out(&server, ruleset).await;
        let text = server.get(&format!("/api/rooms/{}/sgf", state["room"].as_str().unwrap())).await.1;
        std::fs::write(server.home.path().join("game"), &text).unwrap();
        let analysed = server.home.start(&["analyze", "game", "--json", "--move-time", "10ms"]).finish().await;
        let report: Value = analysed.stdout.parse().unwrap_or_else(|_| panic!("{}\n{text}", analysed.stderr));
        assert_has(&report, json!({"moves": state["moves"], "winner": state["winner"]}));
        assert!(report["findings"].is_array() && report["variant"] == state["variant"], "{report}");
        let replayed = server.home.start(&["replay", "game"]).finish().await;
        let last_move = format!("Move {}", state["moves"].as_array().unwrap().len());
        assert!(replayed.stdout.contains(&last_move), "{}{}", replayed.stdout, replayed.stderr);
    }

    // The last move passes over a win at either end of the bottom row's three.
    std::fs::write(server.home.path().join("game"), "# gravity\nd6 d5 e6 e5 f6 f5 a6").unwrap();
    let report: Value = server.home.start(&["analyze", "game", "--json"]).finish().await.stdout.parse().unwrap();
    assert_has(report["findings"].as_array().unwrap().last().unwrap(), json!({"index": 6, "fault": "missed_win"}));
}

#[tokio::test]
async fn a_broken_record_is_reported_with_its_file_and_line_and_an_endless_one_is_refused() {
    let home = TempHome::new();
    std::fs::write(home.path().join("game.txt"), "h8\ni9\nh8\n").unwrap();
    for (source, fault) in
        [("game.txt", "game.txt: line 3"), ("/dev/zero", "256"), ("missing.sgf", "no file missing.sgf")]
    {
        let finished = home.start(&["analyze", source]).finish().await;
        assert!(
            finished.status.code() == Some(1) && finished.stderr.to_lowercase().contains(fault),
            "{}",
            finished.stderr
        );
    }
}

#[tokio::test]
async fn the_line_client_gives_a_hint_and_reviews_its_own_game_and_an_imported_one() {
    let home = TempHome::new();
    let better = "a losing move, which leaves a loss within 3 moves (proved).\n  Better, for a draw (proved): O (1,1)";
    let output = home.play(&[], "1\n3\n\n\n\n\n\n0 0\n1 0\n0 1\n1 1\nhint\nreview\n0 2\nreview\n").await;
    assert!(
        output.contains("Hint: (0,2), for a win at once (proved).") && output.contains("when the game is over"),
        "{output}"
    );
    assert!(output.contains("Move 2: Player 2 placed 'O' at (1,0): a losing move"), "{output}");

    std::fs::write(home.path().join("game.txt"), "a1 a2 b1").unwrap();
    let mut replay = home.start(&["replay", "game.txt", "--size", "3"]);
    replay.write("review\n").await;
    let output = replay.finish().await.stdout;
    assert!(output.contains("Move 3: Player 1 placed 'X' at (0,1)") && output.contains(better), "{output}");
}

#[tokio::test]
async fn one_player_cannot_monopolise_reviews_and_a_whole_class_can_ask_at_once() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    let moves = Vec::from_iter((0..10).map(|n| json!({"seat": n % 2, "row": n, "col": 3 * n % 15})));
    let mut second = game.seats[1].new_socket(&server).await;
    let review = json!({"type": "review", "size": 15, "k": 5, "moves": moves});
    for _ in 0..3 {
        game.seats[1].send(&review).await;
    }
    game.seats[1].wait_for(json!({"code": "rate_limited"})).await;
    assert_eq!(second.request(review).await["code"], "rate_limited");
    let mut class = futures::future::join_all((0..30).map(|_| Client::guest(&server, "Pupil"))).await;
    let review = json!({"type": "review", "size": 3, "k": 3, "moves": [{"seat": 0, "row": 0, "col": 0}]});
    futures::future::join_all(class.iter_mut().map(|pupil| pupil.request_ok(review.clone()))).await;
    game.seats[0].request_ok(json!({"type": "hint", "room": game.room, "seq": game.seq})).await;
}

#[tokio::test]
async fn any_site_may_read_a_record_and_a_bad_query_gets_an_error_message() {
    let server = Server::start().await;
    let room = Game::start(&server, json!({})).await.room;
    let export = server.http(&format!("GET /api/rooms/{}/sgf", room.as_str().unwrap()), "").await;
    assert!(export.contains("access-control-allow-origin: *"), "{export}");
    let import = server.http("POST /api/records?size=big", "Content-Length: 0\r\n").await;
    assert!(import.contains(" 400 ") && import.contains(r#""code":"bad_message""#), "{import}");
}

fn analyze(cells: &[(u8, u8)], fields: Value) -> Value {
    let moves = (0..).zip(cells).map(|(n, (row, col))| json!({"seat": n % 2, "row": row, "col": col}));
    let mut request = json!({"type": "analyze", "size": 15, "k": 5, "moves": Vec::from_iter(moves)});
    request.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    request
}

#[tokio::test]
async fn the_best_lines_come_best_first_for_the_player_to_move() {
    let server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    let lines = ada.request_ok(analyze(&FIRST_WINS[..4], json!({"size": 3, "k": 3, "lines": 9}))).await["lines"].take();
    assert_has(&lines[0], json!({"moves": [[0, 2]], "verdict": {"kind": "win", "plies": 1}}));
    assert_eq!((lines.as_array().unwrap().len(), &lines[4]["verdict"]["kind"]), (5, &json!("loss")));
    assert_has(&ada.request(analyze(&FIRST_WINS, json!({"size": 3, "k": 3}))).await, json!({"lines": []}));
    assert_has(&ada.request(analyze(&[], json!({"lines": 11}))).await, json!({"code": "bad_message"}));

    let three = json!([7, 8, 9].map(|col| json!({"seat": 1, "row": 7, "col": col})));
    let set_up = ada.request_ok(analyze(&[], json!({"moves": three, "setup_stones": 3, "turn": 1}))).await;
    assert_eq!(set_up["lines"][0]["verdict"], json!({"kind": "win", "plies": 3}));
}

#[tokio::test]
async fn a_search_reports_as_it_deepens_and_the_next_request_stops_it() {
    let server = Server::with_flags(&["--limit", "analyses-per-player=1"]).await;
    let mut ada = Client::guest(&server, "Ada").await;
    for number in 1..=3 {
        ada.send(&analyze(&[(7, 7), (6, 8), (5, number)], json!({"progress": number, "id": 100 + number}))).await;
        if number > 1 {
            assert_eq!(ada.wait_for(json!({"id": 99 + number})).await["type"], "analysis");
        }
        let depth = ada.wait_for(json!({"type": "analysis", "progress": number})).await["depth"].as_u64();
        while ada.wait_for(json!({"type": "analysis", "progress": number})).await["depth"].as_u64() <= depth {}
    }
    ada.send(&json!({"type": "stop_analysis"})).await;
    assert_eq!(ada.wait_for(json!({"id": 103})).await["lines"].as_array().unwrap().len(), 3);
    assert_eq!(ada.next().await["type"], "ok");
}

#[tokio::test]
async fn the_engine_is_off_during_a_rated_game_and_the_rules_are_not() {
    let server = Server::start().await;
    let mut game = Game::start(&server, rated_settings()).await;
    assert_has(&game.seats[0].request(analyze(&[], json!({}))).await, json!({"code": "not_allowed"}));
    let position = analyze(&[(5, 0)], json!({"type": "position", "variant": "gravity", "size": 3, "k": 3}));
    assert_has(&game.seats[0].request(position).await, json!({"legal": [[4, 0], [5, 1], [5, 2]], "turn": 1}));
}

#[tokio::test]
async fn the_command_line_gives_the_best_lines_of_a_pos_file_and_lists_a_file_of_games() {
    let home = TempHome::new();
    std::fs::write(home.path().join("three.pos"), "h8a1i8a15j8o1").unwrap();
    let report = home.start(&["analyze", "three.pos", "--lines", "2"]).finish().await.stdout;
    assert!(report.contains("with h8 i8 j8") && report.ends_with(": a win within 2 moves (proved)\n"), "{report}");

    std::fs::write(home.path().join("two.sgf"), "(;PB[Ada];B[hh])(;PB[Bo];B[aa])").unwrap();
    let export = async |flags: &[&str]| home.start(&[&["export", "two.sgf"], flags].concat()).finish().await;
    let first = export(&["--format", "pos"]).await;
    assert!(first.stdout == "h8\n" && first.stderr.contains("first of 2 games"));
    assert_eq!(export(&["--format", "pos", "--number", "2"]).await.stdout, "a15\n");
    assert_eq!(export(&["--format", "pos", "--all"]).await.stdout, "h8\na15\n");
    assert!(export(&["--list"]).await.stdout.contains("\n2. 15×15, 5 in a row: Bo (X)"));
}
