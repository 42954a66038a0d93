//! `oxo bot new`: writes a starter bot.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use oxo_protocol::printable;

use crate::bot_feedback::shown;
use crate::error::usage_error;
use crate::output;

/// Write a bot that plays, for you to improve
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The new file: NAME.py for Python, or NAME.mjs for JavaScript
    file: PathBuf,
}

pub(super) fn run(Arguments { file }: Arguments) -> Result<()> {
    let source = oxo_submissions::starter_for(&file);
    let source =
        source.ok_or_else(|| usage_error("the file's name must end in .py for Python, or .mjs for JavaScript"))?;
    file.parent().map(std::fs::create_dir_all).transpose()?;
    match File::create_new(&file).and_then(|mut new| new.write_all(source.as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} exists already, and is left as it is", shown(&file))
        }
        written => written.with_context(|| format!("cannot write {}", shown(&file)))?,
    }
    let command = printable(&shlex::try_join(["oxo", "arena", &file.to_string_lossy(), "easy"])?);
    Ok(output::print_line(format!("Wrote {}. To see how it does, run: {command}", shown(&file)))?)
}
