//! `oxo check`: verifies a database by replaying every log in it.

use anyhow::{Result, ensure};
use oxo_protocol::printable;

use crate::flags::database::DatabaseFlag;
use crate::{output, progress};

/// Replay every game in a database, and report what does not fit
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    database: DatabaseFlag,
}

pub(super) fn run(Arguments { database }: Arguments) -> Result<()> {
    let bar = progress::bar(0);
    let findings = oxo_server::check(&database.resolve()?, |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    })?;
    drop(bar);
    findings.faults.iter().try_for_each(|fault| output::print_line(printable(fault)))?;
    output::print_line(format_args!("sound games: {}, sound tournaments: {}", findings.games, findings.tournaments))?;
    ensure!(findings.faults.is_empty(), "faults found: {}", findings.faults.len());
    Ok(())
}
