//! `oxo arena`: its openings, its threads, its sequential test, and what it does about an engine's faults.

use serde_json::{Value, json};

use super::engines::OWN_ENGINE;
use crate::support::{TempHome, assert_has, eventually, fake_engine};

/// Runs a match that must succeed, and returns its JSON report and its standard error.
async fn arena(home: &TempHome, arguments: &[&str]) -> (Value, String) {
    let finished = home.start(&[&["arena", "--json", "--seed", "1"], arguments].concat()).finish().await;
    assert!(finished.status.success(), "{}", finished.stderr);
    (finished.stdout.parse().unwrap(), finished.stderr)
}

fn home_with_openings(text: &str) -> TempHome {
    let home = TempHome::new();
    std::fs::write(home.path().join("openings"), text).unwrap();
    home
}

/// oxo's own engine, with all that it is sent appended to the file `sent`.
fn recorded_engine() -> String {
    format!("/bin/sh -c \"tee -a sent | {OWN_ENGINE}\"")
}

fn sent(home: &TempHome) -> String {
    std::fs::read_to_string(home.path().join("sent")).unwrap_or_default()
}

#[tokio::test]
async fn each_opening_is_played_from_both_sides() {
    let home = home_with_openings("h8 i9\r\n\r\n[[3,3],[4,4],[3,5]]\r\n");
    let (report, stderr) = arena(&home, &[OWN_ENGINE, "random", "--openings", "openings"]).await;
    assert_has(&report, json!({"wins": 4, "draws": 0, "losses": 0, "score": 1.0, "forfeits": [0, 0], "sprt": null}));
    assert_eq!(stderr, "");

    let stderr = home.start(&["arena", "bset", "random"]).finish().await.stderr;
    assert!(stderr.contains("neither a level (random, snail") && stderr.contains("bset"), "{stderr}");
}

#[tokio::test]
async fn gomocups_openings_are_offsets_from_the_centre() {
    let home = home_with_openings("0,0, 1,0, -3,2\r\n");
    arena(&home, &[&recorded_engine(), "random", "--openings", "openings", "--size", "20"]).await;
    assert!(sent(&home).contains("BOARD\n10,10,2\n11,10,1\n7,12,2\nDONE\n"), "{}", sent(&home));

    for (opening, cause) in [
        ("7,7 6,6", "could also be cells"),
        ("0,0, 8,0", "8,0 is off the board"),
        ("0,0, 1", "two numbers"),
        ("0,0, 0,0", "line 1"),
    ] {
        let finished =
            home_with_openings(opening).start(&["arena", "easy", "easy", "--openings", "openings"]).finish().await;
        assert!(finished.stderr.contains(cause) && finished.stderr.contains("from the centre"), "{}", finished.stderr);
    }
}

#[tokio::test]
async fn openings_may_have_comments_and_any_line_ending_and_a_lack_of_them_is_reported() {
    let home = home_with_openings("# three\r0,0, 1,0 # direct\r0,0 -1,1\nh8 i9 # indirect\r\n");
    let (report, stderr) = arena(&home, &["heuristic", "random", "--openings", "openings", "--pairs", "5"]).await;
    assert_has(&report, json!({"wins": 6}));
    assert!(stderr.contains("only 3 of 5 pairs"), "{stderr}");
}

#[tokio::test]
async fn an_engine_in_the_current_folder_needs_no_path() {
    let home = TempHome::new();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_oxo"), home.path().join("pbrain-oxo")).unwrap();
    assert_has(&arena(&home, &["pbrain-oxo", "random", "--pairs", "1", "--nodes-a", "1"]).await.0, json!({"wins": 2}));
}

#[tokio::test]
async fn a_request_that_an_engine_refuses_once_is_sent_again() {
    let refuses_once = format!("/bin/sh -c \"mkdir ran && echo OK && echo ERROR what && exec cat; exec {OWN_ENGINE}\"");
    let (report, _) = arena(&TempHome::new(), &[&refuses_once, "random", "--pairs", "1"]).await;
    assert_has(&report, json!({"wins": 2, "forfeits": [0, 0]}));
}

#[tokio::test]
async fn an_engine_that_needs_owners_in_swap2_gets_them() {
    let home = TempHome::new();
    // This spoils a stone that has no owner, and takes the owner off one that has.
    let filter = "/^SWAP2BOARD/,/^DONE/{s/^[0-9]+,[0-9]+$/bad/;s/,[12]$//}";
    std::fs::write(home.path().join("filter"), filter).unwrap();
    let engine = format!("/bin/sh -c \"tee -a sent | sed -uEf filter | {OWN_ENGINE}\"");
    let arguments = [&engine, "easy", "--game", "gomoku", "--start", "h8 i9 j6", "--first-player", "--pairs", "2"];
    assert_has(&arena(&home, &arguments).await.0, json!({"forfeits": [0, 0]}));
    assert_eq!(sent(&home).matches("SWAP2BOARD\n7,7\n").count(), 1);
    assert_eq!(sent(&home).matches("SWAP2BOARD\n7,7,2\n8,6,1\n9,9,2\nDONE").count(), 2);
}

#[tokio::test]
async fn the_children_of_an_engine_end_with_it() {
    // The child holds the arena's standard error open, so the run would not finish while it lived.
    let engine = fake_engine("sleep 600 & echo 99,99");
    assert_has(&arena(&TempHome::new(), &[&engine, "easy", "--pairs", "1"]).await.0, json!({"forfeits": [2, 0]}));
}

#[tokio::test]
async fn an_engine_gets_one_start_and_then_turns_and_a_restart_before_each_further_board() {
    let home = TempHome::new();
    arena(&home, &[&recorded_engine(), "easy", "--pairs", "2"]).await;
    let sent = sent(&home);
    let mut commands = Vec::from_iter(sent.lines().map(|line| line.split(' ').next().unwrap()));
    commands.retain(|word| ["START", "RESTART", "BOARD", "TURN"].contains(word));
    commands.dedup_by(|a, b| a == b && *a == "TURN");
    assert_eq!(commands.join(" "), format!("START BOARD TURN{}", " RESTART BOARD TURN".repeat(3)));
}

#[tokio::test]
async fn an_engine_that_does_not_know_restart_is_run_again() {
    let home = TempHome::new();
    let engine = format!("/bin/sh -c \"tee -a sent | sed -u s/RESTART/DANCE/ | {OWN_ENGINE}\"");
    assert_has(&arena(&home, &[&engine, "random", "--pairs", "1"]).await.0, json!({"wins": 2}));
    assert_eq!(sent(&home).lines().filter(|line| *line == "START 15").count(), 2);
}

#[tokio::test]
async fn the_rule_and_swap2_are_passed_on_to_an_engine() {
    for (game, expected) in
        [("renju", ["INFO rule 4\n", "BEGIN\n"]), ("gomoku", ["INFO rule 1\n", "SWAP2BOARD\nDONE\n"])]
    {
        let home = TempHome::new();
        let (report, _) =
            arena(&home, &[&recorded_engine(), OWN_ENGINE, "--game", game, "--first-player", "--pairs", "1"]).await;
        assert_has(&report, json!({"forfeits": [0, 0]}));
        assert!(expected.iter().all(|lines| sent(&home).contains(lines)), "{}", sent(&home));
    }
}

#[tokio::test]
async fn a_fault_forfeits_that_game_alone() {
    let home = TempHome::new();
    let crashes_once = format!("/bin/sh -c \"mkdir ran && read line && echo OK && exit; exec {OWN_ENGINE}\"");
    let (report, stderr) = arena(&home, &["random", &crashes_once, "--pairs", "2"]).await;
    assert_has(&report, json!({"wins": 1, "losses": 3, "forfeits": [0, 1]}));
    assert!(stderr.contains("B forfeits game 1 at move") && stderr.contains("the engine exited"), "{stderr}");
}

#[tokio::test]
async fn a_forbidden_point_and_a_faulty_turn_of_swap2_are_forfeits() {
    let double_three = ["--game", "renju", "--start", "f8 a1 g8 a15 h6 o1 h7 o15"];
    for (rules, answer, fault) in [
        (&double_three[..], "echo 7,7", "played 7,7, which is illegal"),
        (&["--game", "gomoku"], "echo 1,1 2,2 3,3 4,4", "where a turn of Swap2 was due"),
        (&["--game", "gomoku"], "echo SWAP", "where a turn of Swap2 was due"),
    ] {
        let engine = fake_engine(answer);
        let (_, stderr) =
            arena(&TempHome::new(), &[&[&engine, "easy", "--first-player", "--pairs", "1"], rules].concat()).await;
        assert!(
            stderr.lines().next().is_some_and(|it| it.starts_with("A forfeits game 1") && it.contains(fault)),
            "{stderr}"
        );
    }
}

#[tokio::test]
async fn an_engine_that_refuses_the_board_ends_the_match_before_it_begins() {
    let finished = TempHome::new().start(&["arena", "easy", "/bin/sh -c 'echo ERROR too small'"]).finish().await;
    assert!(
        !finished.status.success() && finished.stderr.contains("does not start: the engine said \"ERROR too small\"")
    );
}

#[tokio::test]
async fn ctrl_c_prints_the_score_so_far() {
    let home = TempHome::new();
    let mut running = home.start(&["arena", &recorded_engine(), "random", "--pairs", "100000"]);
    eventually("a second pair", async || sent(&home).matches("RESTART").count() > 2).await;
    running.signal(rustix::process::Signal::INT);
    let finished = running.finish().await;
    assert!(
        finished.stdout.contains(" =0 -0, score 1.00") && finished.stderr.contains("interrupted after"),
        "{}",
        finished.stderr
    );
    assert_eq!(finished.status.code(), Some(1));
}

#[tokio::test]
async fn ctrl_c_does_not_wait_for_an_engine_that_is_thinking() {
    let home = TempHome::new();
    let mut running = home.start(&["arena", &fake_engine("touch sent"), "random", "--move-time", "1h"]);
    eventually("the engine's first turn", async || home.path().join("sent").exists()).await;
    running.signal(rustix::process::Signal::INT);
    let finished = running.finish().await;
    assert_eq!((&*finished.stdout, &*finished.stderr), ("", "error: interrupted after 0 games\n"));
}

#[tokio::test]
async fn a_sequential_test_stops_once_it_is_decided_and_at_the_same_game_on_any_number_of_threads() {
    let home = TempHome::new();
    let run = async |a, b, jobs| arena(&home, &[a, b, "--size", "7", "--sprt", "-10,40", "--jobs", jobs]).await.0;
    let (passed, failed) = (run("heuristic", "easy", "1").await, run("easy", "heuristic", "3").await);
    assert_eq!((&passed["sprt"]["passed"], &failed["sprt"]["passed"]), (&json!(true), &json!(false)));
    assert!(passed["wins"].as_u64().unwrap() < 100, "{passed}");
    assert_eq!(run("heuristic", "easy", "4").await, passed);

    let undecided = home.start(&["arena", "easy", "easy", "--sprt", "0,5", "--pairs", "2"]).finish().await.stdout;
    assert!(undecided.contains("the sequential test: undecided between +0 and +5 Elo"), "{undecided}");
}
