//! `oxo check`

use std::io::Write;

use anyhow::{Result, ensure};
use oxo_protocol::printable;

use crate::database::DatabaseFlag;
use crate::progress;

/// Replay every game in a database, and report what does not fit
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    database: DatabaseFlag,
}

pub(crate) fn run(Arguments { database }: Arguments) -> Result<()> {
    let bar = progress::bar(0);
    let findings = oxo_server::check(&database.any()?, |done, all| {
        bar.set_length(all);
        bar.set_position(done);
    })?;
    drop(bar);
    let mut stdout = std::io::stdout();
    findings.faults.iter().try_for_each(|fault| writeln!(stdout, "{}", printable(fault)))?;
    writeln!(stdout, "sound games: {}, sound tournaments: {}", findings.games, findings.tournaments)?;
    ensure!(findings.faults.is_empty(), "faults found: {}", findings.faults.len());
    Ok(())
}
