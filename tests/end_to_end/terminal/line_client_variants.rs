//! Whole games of each variant in the line client, and the variants in its lobby and its tournaments.

use oxo_rules::Preset;

use super::{ULTIMATE_GAME, assert_in_order};
use crate::support::{Server, TempHome};

/// A script with one line for each word.
fn lines(words: &str) -> String {
    words.replace(' ', "\n") + "\n"
}

#[tokio::test]
async fn a_game_of_gravity_is_played_by_columns_and_a_number_then_means_the_menu() {
    let script = format!("1\ngravity 5x3\n{}", lines("human Al Bo X O a a A a 5 1 b3 2 undo redo c 3 3"));
    let output = TempHome::new().play(&[], &script).await;
    let expected = [
        "Gravity, 5×3, 4 in a row: Al (X) vs Bo (O).",
        "Al (X), your turn. Enter a column, 0 to 4 or a to e:",
        "Al placed 'X' at a3 (0,0).",
        "That column is full.",
        "The columns are 0 to 4 or a to e.",
        "Bo placed 'O' at b1 (2,1).",
        "Al placed 'X' at b2 (1,1).",
        "The last move was undone.",
        "Bo placed 'O' at d1 (2,3).",
    ];
    assert_in_order(&output, &expected);
    let output = TempHome::new().play(&["--game", "gravity"], &lines("human Al Bo X O d e d e d e d 3")).await;
    assert_in_order(
        &output,
        &[" 2  ·  ·  · *X* ·  ·  ·   g4", "Al wins the game!", "completed  Gravity 7×6  Al vs Bo"],
    );
}

#[tokio::test]
async fn a_game_of_renju_refuses_a_forbidden_point_with_the_reason_and_goes_on() {
    let script = lines("1 renju human Al Bo f8 g9 g8 i10 h9 g7 h10 i7 h8 e8 a1 d8 a2 h8");
    let expected = [
        "Renju: Al (Black ●) vs Bo (White ○).",
        " 7  ·  ·  ·  ·  ·  ●  ●  ×  ·",
        "Forbidden to Al (×): h8.",
        "In Renju, Black may not make a double three",
        "Al placed a black stone at e8 (7,4).",
        "Al wins the game!",
    ];
    assert_in_order(&TempHome::new().play(&[], &script).await, &expected);
}

#[tokio::test]
async fn a_game_of_ultimate_says_where_to_play_and_who_wins_each_board_and_is_replayed() {
    let script = lines(&format!("human Al Bo X O rules {}", ULTIMATE_GAME.replacen(' ', " e5 ", 1))) + "replay 1\n";
    let expected = [
        "Al may play in any open board.",
        "Three in a row wins a small board",
        "Bo must play in the bottom left board, a1 to c3.",
        "you must play on the small board that the last move sent you to",
        "Al wins the top left board.",
        " 0  X  X  X | ·  ·  · | ·  ·  ·   i9",
        "Al wins the game!",
        "Move 14: Bo placed 'O' at c3 (6,2)\nBo wins the bottom left board.",
    ];
    assert_in_order(&TempHome::new().play(&["--variant", "ultimate"], &script).await, &expected);
}

#[tokio::test]
async fn a_game_of_swap2_is_explained_to_both_players_and_a_spectator() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = home.start(&["play", "--server", &server.address, "--name", "Ada", "--game", "gomoku"]);
    ada.write("online\n").await;
    let link = ada.expect("Invitation: ").await;
    let mut cy = home.start(&["play", &link, "--name", "Cy", "--watch"]);
    cy.expect("Waiting for the other seats").await;
    let mut bo = home.start(&["play", &link, "--name", "Bo"]);
    ada.expect("Ada, your turn. Place a black stone ● (3 left to place):").await;
    bo.expect("Waiting for Ada to place a black stone ● (3 left to place)…").await;
    ada.write(&lines("h8 a1 i8")).await;
    bo.expect("more: Place 2 more stones, and let Ada pick.").await;
    bo.write(&lines("j8 more a2 j8")).await;
    bo.expect("A choice is due first. Type black, white or more.").await;
    ada.expect("Type black or white:").await;
    ada.write(&lines("w a3 a4")).await;
    bo.expect("Bo (Black ●), your turn.").await;
    bo.write(&lines("k8 l8")).await;
    cy.expect("Bo wins the game!").await;
    let expected = [
        "Ada places stones of both colours, and then Bo picks one.",
        "Ada placed a white stone at a1 (14,0).",
        "Waiting for Bo to pick a colour…",
        "Bo chooses to place more stones.",
        "Ada takes White.\nBo is Black ●, and Ada is White ○.",
        "Ada placed a white stone at a3 (12,0).",
    ];
    assert_in_order(&cy.output, &expected);
}

#[tokio::test]
async fn undo_takes_a_choice_back_with_its_move_and_redo_restores_both() {
    let output = TempHome::new().play(&[], &lines("1 swap2 human Al Bo h8 i9 g7 black undo redo")).await;
    let expected =
        ["Bo takes Black.", "The colours are open again.", "(the last one)", "Bo is Black ●, and Al is White ○."];
    assert_in_order(&output, &expected);
}

#[tokio::test]
async fn a_starting_position_is_shown_once_for_each_game_and_cannot_be_undone() {
    let output = TempHome::new().play(&["--start", "h8i9"], &lines("human Al Bo X O undo resign rematch")).await;
    let expected = [
        "15×15, 5 in a row, from a set position",
        "Starting position: h8 i9.",
        "Al (X), your turn.",
        "Game 2 begins from its set position. Bo (O) starts.",
        "Bo (O), your turn.",
    ];
    assert_in_order(&output, &expected);
    assert!(
        !output.contains("placed") && !output.contains("was undone") && !output.contains("1. Continue"),
        "{output}"
    );
    assert_eq!(output.matches("o15").count(), 2, "{output}");
    let refused = TempHome::new().start(&["play", "--start", "a1b1a2b2a3"]).finish().await;
    assert!(refused.stderr.contains("already over after move 5"), "{}", refused.stderr);
}

#[tokio::test]
async fn the_computer_plays_each_new_preset_and_gives_a_hint_and_a_review() {
    for preset in Preset::all().filter(|preset| !preset.ruleset().is_plain()) {
        let home = TempHome::new();
        let mut ada = home.start(&["play", "--game", preset.name(), "--level", "easy"]);
        for _ in 0..4 {
            ada.expect("your turn").await;
            ada.write("hint\n").await;
            let hint = ada.expect("Hint: ").await;
            ada.expect("your turn").await;
            let advice = hint.split_once("That is ").map_or(hint.split(',').next().unwrap(), |(_, cell)| cell);
            ada.write(&format!("{}\n", advice.trim_end_matches('.'))).await;
        }
        ada.write("resign\nreview\n").await;
        let output = ada.finish().await.stdout;
        let (game, review) = output.split_once("review to see where the game turned").unwrap();
        assert_eq!(game.matches("ada placed").count() + game.matches("ada takes").count(), 4, "{output}");
        assert!(review.contains("Better, for") || review.contains("The review found no"), "{output}");
    }
}

#[tokio::test]
async fn a_rated_quick_match_of_gravity_is_offered_to_others_and_shows_on_its_leaderboard() {
    let (server, home) = (Server::start().await, TempHome::new());
    let [mut ada, mut bo] =
        ["Ada", "Bo"].map(|name| home.start(&["play", "--server", &server.address, "--name", name]));
    ada.write(&lines("lobby quick rules gravity back rated gravity")).await;
    ada.expect("  5. Clock: 3+2").await;
    ada.expect("your disc falls to its lowest").await;
    ada.expect("Looking for an opponent").await;
    server.api_until("lobby", |lobby| lobby["seeking"] == 1).await;
    bo.write("lobby\n").await;
    bo.expect("  8. Gravity, 7×6, 4 in a row, 3+2, rated · 1 waiting").await;
    bo.write("8\n").await;
    for (player, moves) in [(&mut bo, "a a a a"), (&mut ada, "g g g g")] {
        player.expect("Game ID: ").await;
        player.write(&lines(moves)).await;
    }
    ada.expect("wins the game!").await;
    ada.expect("Ratings: ").await;
    ada.write(&lines("menu leaderboard gravity Ada")).await;
    ada.expect("Bots [bots]").await;
    ada.expect("Other games:").await;
    ada.expect("People by rating on Gravity, 7×6, 4 in a row").await;
    ada.expect("Gravity, 7×6, 4 in a row: 1").await;
}

#[tokio::test]
async fn a_tournament_is_resumed_only_by_flags_for_the_same_ruleset() {
    let server = Server::start().await;
    let open = async |flags: &[&str]| {
        let mut organiser = server.home.start(&[&["tournament", "--server", &server.address], flags].concat());
        organiser.expect("Link: ").await
    };
    let (plain, renju) = (open(&[]).await, open(&["--game", "renju"]).await);
    let others = [&["--exact"][..], &["--opening-rule", "swap2"], &["--start", "h8"]];
    for flags in others {
        assert!(![&plain, &renju].contains(&&open(flags).await), "{flags:?}");
    }
    assert_ne!(plain, renju);
    assert_eq!([open(&["--variant", "renju"]).await, open(&[]).await], [renju, plain]);
}
