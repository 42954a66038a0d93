//! `oxo completions` and `oxo man`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Command;
use clap_complete::Shell;

use crate::output;

/// Print a script that completes oxo's commands and flags in a shell
#[derive(clap::Args)]
pub(crate) struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

/// Print the man page, or write one for every command
#[derive(clap::Args)]
pub(crate) struct Man {
    /// Where to write them all
    folder: Option<PathBuf>,
}

pub(crate) fn completions(Completions { shell }: Completions, mut oxo: Command) -> Result<()> {
    // Into memory, as the library panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut oxo, "oxo", &mut script);
    Ok(output::text(String::from_utf8(script)?)?)
}

pub(crate) fn man(Man { folder }: Man, oxo: Command) -> Result<()> {
    let mut oxo = oxo.disable_help_subcommand(true);
    oxo.build();
    match folder {
        Some(folder) => write_pages(&oxo, &folder).with_context(|| format!("cannot write in {}", folder.display())),
        None => Ok(output::text(page(&oxo)?.1)?),
    }
}

fn write_pages(command: &Command, folder: &Path) -> Result<()> {
    let (name, text) = page(command)?;
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join(name), text)?;
    command.get_subcommands().try_for_each(|inner| write_pages(inner, folder))
}

/// Its file's name, and its text.
fn page(command: &Command) -> Result<(String, String)> {
    let (page, mut text) =
        (clap_mangen::Man::new(command.clone()).source(concat!("oxo ", env!("CARGO_PKG_VERSION"))), Vec::new());
    page.render(&mut text)?;
    Ok((page.get_filename(), String::from_utf8(text)?.replace(".SH EXTRA\nExamples:\n", ".SH EXAMPLES\n")))
}
