//! `oxo export`: prints a game in one of the record formats, or lists or converts all the games of a file.

use anyhow::{Result, ensure};
use oxo_protocol::{State, printable};
use oxo_records::{Format, RecordFile};

use crate::error::usage_error;
use crate::flags::game_source::GameSource;
use crate::{output, progress};

/// Print a game as a record or a picture, or a record in another format
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: GameSource,
    /// json (any game), sgf, moves or pos (any game for two), psq (Gomoku and Renju), or svg (a picture)
    #[arg(long, default_value_t = Format::Json)]
    format: Format,
    /// Print every game of the file
    #[arg(long, conflicts_with = "game_number")]
    all: bool,
    /// Print one line about each game of the file
    #[arg(long, conflicts_with_all = ["game_number", "all", "format"])]
    list: bool,
}

pub(super) async fn run(Arguments { source, format, all, list }: Arguments) -> Result<()> {
    if list {
        print_each(&source.open_file()?, |number, state| Ok(format!("{number}. {}\n", describe(state))))
    } else if all {
        let holds_many = !matches!(format, Format::Moves | Format::Svg);
        ensure!(holds_many, usage_error(format!("the format {format} holds one game, so it does not go with --all")));
        print_each(&source.open_file()?, |_, state| Ok(oxo_records::write(state, format)?))
    } else {
        let state = source.read().await?;
        if state.notes.is_some() && !matches!(format, Format::Json | Format::Sgf | Format::Svg) {
            output::print_error(format!("warning: the format {format} has no date, comments or variations."));
        }
        Ok(output::print(oxo_records::write(&state, format)?)?)
    }
}

/// Prints the text for each game. One that fails is reported, and fails the command once the others are done.
fn print_each(file: &RecordFile, text: impl Fn(usize, &State) -> Result<String>) -> Result<()> {
    let (bar, mut failed) = (progress::bar(file.count() as u64), 0);
    for (number, game) in (1..).zip(file.games()) {
        let report = |what: &str| bar.suspend(|| output::print_error(printable(&format!("game {number}: {what}"))));
        game.iter().flat_map(|game| &game.warnings).for_each(|warning| report(warning));
        match game.map_err(Into::into).and_then(|game| text(number, &game.state)) {
            Ok(text) if std::io::IsTerminal::is_terminal(&std::io::stdout()) => bar.suspend(|| output::print(text))?,
            Ok(text) => output::print(text)?,
            Err(error) => {
                report(&error.to_string());
                failed += 1;
            }
        }
        bar.inc(1);
    }
    bar.finish_and_clear();
    ensure!(failed == 0, "{failed} of the {} games were left out", file.count());
    Ok(())
}

fn describe(state: &State) -> String {
    let notes = state.notes.iter().flat_map(|it| [&it.date, &it.event, &it.title]).filter(|it| !it.is_empty());
    Vec::from_iter([oxo_terminal::game_heading(state)].into_iter().chain(notes.cloned())).join(" ")
}
