//! Tests of the trainer's command.

use std::fs;
use std::path::Path;

use clap::Parser;
use oxo_trainer::Trainer;

/// Runs the trainer, and returns its output or its error. In the arguments and the output, `.` stands for `folder`.
fn trainer(folder: &Path, arguments: &str) -> Result<String, String> {
    let (folder, mut out) = (folder.to_str().unwrap(), Vec::new());
    let in_folder = |word: &str| word.strip_prefix('.').map_or(word.to_owned(), |rest| format!("{folder}{rest}"));
    let command = Trainer::try_parse_from(format!("train {arguments}").split(' ').map(in_folder)).unwrap();
    command.run(&mut out).map_err(|error| format!("{error:#}"))?;
    Ok(String::from_utf8(out).unwrap().replace(folder, "."))
}

fn stdout_of(folder: &Path, arguments: &str) -> String {
    trainer(folder, arguments).unwrap()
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
    stdout_of(folder.path(), "run ./teacher --games 400 --nodes 0 --reuse 1 --rounds 1");
    fs::copy(folder.path().join("teacher/games-1.txt"), folder.path().join("games-1.txt")).unwrap();
    stdout_of(folder.path(), "run . --from-scratch --games 400 --nodes 0 --reuse 12 --rate 0.004 --rounds 1");
    let result = stdout_of(folder.path(), "match ./weights-1.bin ./weights-0.bin --nodes 0 --sprt 0,100");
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
        let error = trainer(folder.path(), "run . --rounds 1").unwrap_err();
        assert!(error.contains(file) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_learning_rate_that_would_ruin_the_weights_is_refused() {
    for rate in ["nan", "-1", "0", "2"] {
        let result = trainer(tempfile::tempdir().unwrap().path(), &format!("run . --rate={rate}"));
        assert!(result.unwrap_err().contains("--rate must be"));
    }
}
