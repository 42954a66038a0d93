//! Checks the command line against its help examples, the docs, and the commands of earlier releases.

use std::path::Path;

use clap::Command;

use crate::commands::definition;
use crate::help_examples::EXAMPLES;

/// Extracts the words of the `oxo` command from a line of shell, if it has one. The placeholder `LINK` becomes a real
/// link.
fn oxo_invocation(line: &str) -> Option<Vec<String>> {
    let words = shlex::split(&line.replace("<(", "").replace(')', "").replace("LINK", "localhost:8080/r/k7m2xq9d"))?;
    let start =
        (0..words.len()).find(|&it| words[it] == "oxo" && (it == 0 || ["|", "source"].contains(&&*words[it - 1])))?;
    Some(words[start..].iter().take_while(|word| !["|", ">", "&"].contains(&word.as_str())).cloned().collect())
}

#[track_caller]
fn assert_parses(words: Vec<String>) {
    definition().try_get_matches_from(&words).unwrap_or_else(|error| panic!("{words:?}: {error}"));
}

#[test]
fn every_command_has_examples_that_parse() {
    for command in definition().get_subcommands() {
        assert!(EXAMPLES.iter().any(|(name, _)| *name == command.get_name()), "{command} has none");
    }
    for (_, line) in EXAMPLES.iter().flat_map(|(_, examples)| *examples) {
        assert_parses(oxo_invocation(line).unwrap());
    }
}

#[test]
fn every_command_line_in_the_docs_parses() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = root.join("docs").read_dir().unwrap().map(|page| page.unwrap().path()).chain([root.join("README.md")]);
    let manual: String = pages
        .filter(|page| page.extension().unwrap() == "md")
        .map(|page| std::fs::read_to_string(page).unwrap())
        .collect();
    let blocks = manual.split("```sh\n").skip(1).map(|block| block.split_once("```").unwrap().0);
    let commands = Vec::from_iter(blocks.flat_map(str::lines).filter_map(oxo_invocation));
    assert!(commands.len() > 20);
    commands.into_iter().for_each(assert_parses);
}

/// Lists every subcommand, flag, environment variable and allowed value, in the format of a release's `commands.txt`.
fn interface_lines(command: &Command, path: &str) -> Vec<String> {
    let path = format!("{path}{}", command.get_name());
    let mut lines = vec![path.clone()];
    for argument in command.get_arguments() {
        let name = argument.get_long().map_or("ARGUMENT".into(), |long| format!("--{long}"));
        let variable = argument.get_env().map(|it| it.display().to_string());
        let is_switch = argument.get_value_parser().type_id() == std::any::TypeId::of::<bool>();
        let choices = argument.get_possible_values().into_iter().filter(|_| !is_switch).map(|it| it.get_name().into());
        lines.extend(argument.get_long().map(|_| format!("{path} {name}")));
        lines.extend(variable.into_iter().chain(choices).map(|word| format!("{path} {name} {word}")));
    }
    lines.extend(command.get_subcommands().flat_map(|subcommand| interface_lines(subcommand, &format!("{path} "))));
    lines
}

#[test]
fn every_command_and_flag_that_was_released_is_still_there() {
    let current = interface_lines(&definition(), "");
    for release in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").read_dir().unwrap() {
        let released = std::fs::read_to_string(release.unwrap().path().join("commands.txt")).unwrap();
        let missing = Vec::from_iter(released.lines().filter(|line| !current.iter().any(|it| it == line)));
        assert!(missing.is_empty(), "gone: {missing:?}\nthere are:\n{}", current.join("\n"));
    }
}
