//! Puzzles over the socket: judging moves, the puzzle rating, and the daily streak.

use std::time::{Duration, SystemTime};

use oxo_puzzles::Puzzle;
use oxo_rules::{Action, Coord, Preset};
use serde_json::{Value, json};

use crate::support::{Client, Server, assert_has};

fn solve(puzzle: &Puzzle, moves: &[Coord]) -> Value {
    json!({"type": "solve", "puzzle": puzzle.id(), "moves": moves})
}

fn own_moves(puzzle: &Puzzle) -> Vec<Coord> {
    puzzle.attempt(&[]).rest.into_iter().step_by(2).collect()
}

fn win_in_two(preset: Preset) -> &'static Puzzle {
    Puzzle::all().iter().find(|it| it.preset() == preset && it.win_in() == 2).unwrap()
}

/// The date at this many hours from UTC.
fn date_at(hours: i32) -> String {
    let time = SystemTime::now() - Duration::from_hours(1000) + Duration::from_hours((1000 + hours) as u64);
    format!("{:.10}", humantime::format_rfc3339(time).to_string())
}

#[tokio::test]
async fn each_move_is_answered_with_the_defence_until_the_win_which_is_rated_once() {
    let mut server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    for (count, &preset) in (1..).zip(Puzzle::PRESETS) {
        let (puzzle, moves) = (win_in_two(preset), own_moves(win_in_two(preset)));
        let first = ada.request_ok(solve(puzzle, &moves[..1])).await;
        assert_has(&first, json!({"wrong": false, "solved": false}));
        assert_eq!(first["position"]["moves"].as_array().unwrap().len(), puzzle.position().moves().len() + 2);
        let won = ada.request_ok(solve(puzzle, &moves)).await;
        assert!(won["solved"] == true && won["position"]["winner"] == won["position"]["you"][0], "{won}");
        assert!(won["progress"]["rating"]["change"].as_i64() > Some(0) && won["progress"]["solved"] == count);
        assert_eq!(ada.request_ok(solve(puzzle, &moves)).await["progress"], won["progress"]);
    }
    server.kill_and_restart().await;
    assert_eq!(ada.new_socket(&server).await.request_ok(json!({"type": "profile"})).await["puzzles"]["solved"], 4);
}

#[tokio::test]
async fn a_wrong_move_fails_the_puzzle_and_an_illegal_one_does_not() {
    let server = Server::start().await;
    let (mut ada, puzzle) = (Client::guest(&server, "Ada").await, win_in_two(Preset::Gravity));
    assert_eq!(ada.request(solve(puzzle, &[puzzle.position().moves()[0].at()])).await["code"], "occupied");
    assert_eq!(ada.request(solve(puzzle, &[Coord { row: 19, col: 19 }])).await["code"], "out_of_bounds");
    assert_eq!(ada.request_ok(solve(puzzle, &[])).await["progress"]["tried"], 0);

    let legal = puzzle.position().legal_actions().into_iter();
    let mut cells = legal.filter_map(|action| if let Action::Place(at) = action { Some(at) } else { None });
    let wrong = cells.find(|&at| puzzle.attempt(&[at]).progress == oxo_puzzles::Progress::Wrong).unwrap();
    assert_eq!(ada.request_ok(solve(puzzle, &[wrong])).await["wrong"], true);
    let later = ada.request_ok(solve(puzzle, &own_moves(puzzle))).await;
    assert!(later["solved"] == true && later["progress"]["rating"]["change"].as_i64() < Some(0), "{later}");
    assert_has(&later["progress"], json!({"tried": 1, "solved": 0}));
    assert_eq!(ada.request(json!({"type": "puzzle", "puzzle": "nosuch"})).await["code"], "no_such_puzzle");
    assert_eq!(ada.request(json!({"type": "puzzle", "preset": "party"})).await["code"], "bad_settings");
}

#[tokio::test]
async fn everybody_gets_the_same_daily_puzzle_for_a_date_and_only_todays_counts_for_the_streak() {
    let server = Server::start().await;
    let (mut ada, mut bo) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    for (streak, date) in (1..).zip([date_at(-12), date_at(12)]) {
        let daily = json!({"type": "puzzle", "puzzle": "daily", "date": date});
        let id = ada.request_ok(daily.clone()).await["puzzle"].take();
        assert_has(&bo.request_ok(daily).await, json!({"puzzle": id, "daily": true}));
        let puzzle = Puzzle::find(id.as_str().unwrap()).unwrap();
        let mut request = solve(puzzle, &own_moves(puzzle));
        request["date"] = date.into();
        assert_has(&ada.request_ok(request.clone()).await["progress"], json!({"streak": streak, "daily_solved": true}));
        request["help"] = "solution".into();
        assert_has(&bo.request_ok(request).await["progress"], json!({"streak": 0, "solved": 0}));
    }
    for date in [date_at(-48), date_at(48), "yesterday".into()] {
        assert_eq!(
            ada.request(json!({"type": "puzzle", "puzzle": "daily", "date": date})).await["code"],
            "bad_message"
        );
    }
}
