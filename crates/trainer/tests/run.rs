//! Tests of the trainer's command.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

fn trainer(folder: &Path, arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_oxo-trainer")).args(arguments.split(' ')).current_dir(folder).output().unwrap()
}

fn stdout_of(folder: &Path, arguments: &str) -> String {
    let output = trainer(folder, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_run_that_was_stopped_in_the_middle_of_a_line_goes_on_with_the_games_that_it_has() {
    let folder = tempfile::tempdir().unwrap();
    let (run, games) = ("run . --games 6 --nodes 0 --reuse 1 --rounds", folder.path().join("games-2.txt"));
    assert!(stdout_of(folder.path(), &format!("{run} 1")).contains("weights-1.bin"));
    fs::write(&games, "15,5,free 7,7 7,8,0.10\n15,5,free 7,7 7,").unwrap();

    let printed = stdout_of(folder.path(), &format!("{run} 2"));
    assert!(printed.starts_with("going on from ./weights-1.bin\n./weights-2.bin: "), "{printed}");
    let games = fs::read_to_string(games).unwrap();
    assert!(games.starts_with("15,5,free 7,7 7,8,0.10\n") && games.lines().count() == 6, "{games}");
    assert_eq!(stdout_of(folder.path(), &format!("{run} 2")), "going on from ./weights-2.bin\n");
}

#[test]
fn one_round_on_good_games_makes_random_weights_stronger() {
    let folder = tempfile::tempdir().unwrap();
    // The built-in weights play the games. Those of random weights teach too little for a short match to show.
    stdout_of(folder.path(), "run teacher --games 400 --nodes 0 --reuse 1 --rounds 1");
    fs::copy(folder.path().join("teacher/games-1.txt"), folder.path().join("games-1.txt")).unwrap();
    stdout_of(folder.path(), "run . --from-scratch --games 400 --nodes 0 --reuse 12 --rate 0.004 --rounds 1");
    let result = stdout_of(folder.path(), "match weights-1.bin weights-0.bin --nodes 0 --sprt 0,100");
    assert!(result.contains("passed"), "{result}");
}

#[test]
fn a_damaged_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (file, text, cause) in [
        ("games-1.txt", "15,5,free 7;7\n", "line 1"),
        ("games-1.txt", "15,5,free 7,7 7,7,0.1\n", "move 2 is illegal"),
        ("games-1.txt", "15,5,free 40,40,0.1\n", "move 1 is illegal"),
        ("games-1.txt", "15,5,free 7,7,NaN\n", "no finite score"),
        ("weights-0.bin", "short", "these are 5 bytes"),
    ] {
        fs::write(folder.path().join(file), text).unwrap();
        let stderr = String::from_utf8(trainer(folder.path(), "run . --rounds 1").stderr).unwrap();
        assert!(stderr.contains(file) && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn a_learning_rate_that_would_ruin_the_weights_is_refused() {
    for rate in ["nan", "-1", "0", "2"] {
        let output = trainer(tempfile::tempdir().unwrap().path(), &format!("run . --rate={rate}"));
        assert!(String::from_utf8(output.stderr).unwrap().contains("--rate must be"));
    }
}
