//! `oxo completions` and `oxo man`

use std::path::PathBuf;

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
    let oxo = oxo.disable_help_subcommand(true);
    let Some(folder) = folder else {
        let mut page = Vec::new();
        clap_mangen::Man::new(oxo).render(&mut page)?;
        return Ok(output::text(String::from_utf8(page)?)?);
    };
    let written = std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(oxo, &folder));
    written.with_context(|| format!("cannot write in {}", folder.display()))
}
