//! Puzzles in both terminal clients, and the command that makes and proves them.

use oxo_puzzles::Puzzle;
use oxo_rules::Preset;
use serde_json::json;

use super::assert_in_order;
use super::pseudo_terminal::Terminal;
use crate::support::{Client, Process, Server, TempHome};

/// A puzzle of this game that takes two moves, and the names of those.
fn win_in_two(preset: Preset) -> (&'static str, Vec<String>) {
    let puzzle = Puzzle::all().iter().find(|it| it.preset() == preset && it.win_in() == 2).unwrap();
    let own_moves = puzzle.attempt(&[]).rest.into_iter().step_by(2);
    (puzzle.id(), own_moves.map(|at| preset.ruleset().cell_name(at).unwrap().to_string()).collect())
}

#[tokio::test]
async fn the_line_client_solves_a_puzzle_of_each_game_offline_and_keeps_the_rating() {
    let home = TempHome::new();
    for &preset in Puzzle::PRESETS {
        let (id, moves) = win_in_two(preset);
        let output = home.play(&["--puzzle", id], &format!("zz99\n{}\n", moves.join("\n"))).await;
        assert_in_order(
            &output,
            &[
                "Win in 2.",
                "neither a whole number nor a cell",
                "Right! The defence is",
                "Win at once.",
                "Solved!",
                "(+",
            ],
        );
    }
    let output = home.play(&[], "puzzles\ndaily\nhint\nsolution\nanalyse\nback\n").await;
    assert_in_order(&output, &["Solved: 4 of 4", "Try ", "The solution: ", "Daily streak: 0", "win", "Solved: 4 of "]);
}

#[tokio::test]
async fn the_full_screen_client_opens_a_puzzles_link_and_analyses_it() {
    let (server, home) = (Server::start().await, TempHome::new());
    for (id, moves) in [Preset::Gravity, Preset::Renju].map(win_in_two) {
        let mut terminal = Terminal::open(&home, &[&format!("http://{}/puzzles/{id}", server.address)]);
        terminal.wait_for("Win in 2.").await;
        // Neither a cell that begins like a command nor one that is off the board costs anything.
        terminal.press("i9n5s99\r").await;
        for (name, answer) in moves.iter().zip(["Win at once.", "(+"]) {
            terminal.press(&format!("{name}\r")).await;
            terminal.wait_for(answer).await;
        }
        terminal.press("a").await;
        terminal.wait_for("Replay of").await;
    }
}

#[tokio::test]
async fn a_daily_puzzle_that_is_finished_after_midnight_counts_for_the_streak() {
    let (server, home) = (Server::start().await, TempHome::new());
    // A time zone in which midnight is four seconds away. POSIX counts offsets westwards.
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs().cast_signed();
    let (west, midnight) =
        ((now + 4 + 43_200) % 86_400 - 43_200, tokio::time::sleep(std::time::Duration::from_secs(5)));
    let (sign, size) = (if west < 0 { '-' } else { '+' }, west.abs());
    let zone = format!("XXX{sign}{}:{:02}:{:02}", size / 3600, size / 60 % 60, size % 60);
    let mut command = home.command(&["play", "--server", &server.address, "--puzzle", "daily"]);
    command.env("TZ", zone);
    let mut ada = Process::start(command);
    ada.write("solution\nretry\n").await;
    let solution = ada.expect("The solution: ").await;
    midnight.await;
    for cell in solution.trim_end_matches('.').split(' ').step_by(2) {
        ada.write(&format!("{cell}\n")).await;
    }
    ada.expect("Daily streak: 1").await;
}

#[tokio::test]
async fn a_search_goes_on_during_a_puzzle_or_a_game_against_the_computer() {
    let (server, homes) = (Server::start().await, [TempHome::new(), TempHome::new()]);
    let wait = async |home: &TempHome, game: &str, pastime: &str, shown: &str, size: u8| {
        let mut ada = home.start(&["play", "--server", &server.address]);
        ada.write(&format!("lobby\nquick\n{game}\n")).await;
        ada.expect("Solve puzzles meanwhile").await;
        ada.write(pastime).await;
        ada.expect(shown).await;
        let mut bo = Client::guest(&server, "Bo").await;
        bo.request_ok(json!({"type": "seek", "size": size, "k": size.min(4)})).await;
        ada.expect(&bo.tagged_name()).await;
    };
    tokio::join!(
        wait(&homes[0], "classic", "puzzle\n", "You play", 3),
        wait(&homes[1], "four", "computer\n", "Computer (", 6)
    );
}

#[tokio::test]
async fn puzzles_that_were_made_are_proved_and_a_damaged_line_is_not() {
    let home = TempHome::new();
    let file = home.path().join("new.txt");
    let run = async |arguments: &[&str]| {
        home.start(&[&["puzzles"], arguments, &[file.to_str().unwrap()]].concat()).finish().await
    };
    assert_eq!(run(&["make", "--count", "4", "--out"]).await.stdout, "puzzles written: 4\n");
    assert!(run(&["make", "--out"]).await.stderr.contains("cannot write"));
    assert_eq!(run(&["prove"]).await.stdout, "puzzles proved: 4\n");
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap() + "nonsense\n").unwrap();
    let damaged = run(&["prove"]).await;
    assert!(!damaged.status.success() && damaged.stdout.starts_with("line "), "{}", damaged.stdout);
}
