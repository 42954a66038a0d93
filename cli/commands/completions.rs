//! `oxo completions`: prints a shell's completion script.

use anyhow::Result;
use clap::Command;
use clap_complete::Shell;

use crate::output;

/// Print a script that completes oxo's commands and flags in a shell
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(Arguments { shell }: Arguments, mut oxo: Command) -> Result<()> {
    // The script is generated into a buffer, because clap_complete panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut oxo, "oxo", &mut script);
    Ok(output::print(String::from_utf8(script)?)?)
}
