//! `oxo migrate`: copies a SQLite database into PostgreSQL.

use std::path::PathBuf;

use anyhow::{Result, bail};
use oxo_server::{Copied, CopyStage, Database};

use crate::error::usage_error;
use crate::flags::database;
use crate::{output, progress};

/// Copy a SQLite database into an empty PostgreSQL one, and verify the copy. Stop the server first
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The SQLite file, which is left as it is
    source: PathBuf,
    /// postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(env = "OXO_DB", hide_env_values = true)]
    target: PathBuf,
}

pub(super) fn run(Arguments { source, target }: Arguments) -> Result<()> {
    let source = database::parse_sqlite_path(source, "name the file first, and PostgreSQL second")?;
    let Database::Postgres(target) = database::parse(target)? else {
        bail!(usage_error("the target must be an address that begins with postgres://"));
    };
    let bar = progress::bar(0);
    let Copied { players, games, rows, .. } = oxo_server::copy_to_postgres(&source, &target, |stage, done, total| {
        bar.set_message(if stage == CopyStage::Copying { "rows copied" } else { "rows verified" });
        bar.set_length(total);
        bar.set_position(done);
    })?;
    drop(bar);
    Ok(output::print_line(format_args!(
        "copied into {target} and verified: {players} players, {games} games, {rows} rows"
    ))?)
}
