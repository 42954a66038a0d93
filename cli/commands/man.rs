//! `oxo man`: renders man pages from the command line's definition.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Command;

use crate::output;

/// Print the man page, or write one for every command
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Where to write them all
    folder: Option<PathBuf>,
}

pub(super) fn run(Arguments { folder }: Arguments, oxo: Command) -> Result<()> {
    let mut oxo = oxo.disable_help_subcommand(true);
    oxo.build();
    match folder {
        Some(folder) => write_pages(&oxo, &folder).with_context(|| format!("cannot write in {}", folder.display())),
        None => Ok(output::print(render_page(&oxo)?.1)?),
    }
}

/// Writes the pages of `command` and of all its subcommands.
fn write_pages(command: &Command, folder: &Path) -> Result<()> {
    let (name, text) = render_page(command)?;
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join(name), text)?;
    command.get_subcommands().try_for_each(|subcommand| write_pages(subcommand, folder))
}

/// Returns the file name and the roff source of the command's man page.
fn render_page(command: &Command) -> Result<(String, String)> {
    let (page, mut text) =
        (clap_mangen::Man::new(command.clone()).source(concat!("oxo ", env!("CARGO_PKG_VERSION"))), Vec::new());
    page.render(&mut text)?;
    Ok((page.get_filename(), String::from_utf8(text)?.replace(".SH EXTRA\nExamples:\n", ".SH EXAMPLES\n")))
}
