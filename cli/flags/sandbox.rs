//! The flags that limit a submission, for the subcommands that run one.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use oxo_submissions::{Isolation, Limits, Sandbox};

use crate::flags::duration;
use crate::output;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits for bots")]
pub(crate) struct SandboxFlags {
    /// The most memory for a bot with all its children: MiB, or as in 2G
    #[arg(long, value_name = "SIZE", default_value = "512", value_parser = parse_memory)]
    memory: u64,
    /// The time that a bot has to start, before its first move's time begins
    #[arg(long, value_name = "TIME", default_value = "10", value_parser = duration::parse)]
    start_time: Duration,
    /// Run each bot under this sandbox, in place of bubblewrap. {dir} stands for the bot's scratch folder
    #[arg(long, value_name = "COMMAND")]
    wrap: Option<String>,
    /// Run bots with no sandbox, as you would your own
    #[arg(long, conflicts_with = "wrap")]
    no_sandbox: bool,
}

impl SandboxFlags {
    /// Sets the sandbox up. It never shows the folders in `hidden`. If it `is_needed` and missing, the user is warned.
    pub(crate) fn sandbox(&self, hidden: Vec<PathBuf>, is_needed: bool) -> Result<Sandbox> {
        let isolation = match &self.wrap {
            Some(command) => Isolation::Command(command.clone()),
            None if self.no_sandbox => Isolation::None,
            None => Isolation::Bubblewrap { hidden },
        };
        let limits = Limits { memory_bytes: self.memory, start_time: self.start_time };
        let sandbox = Sandbox::new(isolation, limits).context("--wrap")?;
        if let Some(cause) = sandbox.missing.as_ref().filter(|_| is_needed) {
            output::print_error(format!(
                "warning: there is no sandbox, because {cause}. A bot can use the network, and read and change all that \
                 you can, other bots included. Install bubblewrap, name a sandbox with --wrap, or say --no-sandbox."
            ));
        }
        Ok(sandbox)
    }
}

/// Parses a size such as `512`, `512MB` or `1.5 GiB`. A bare number is MiB.
fn parse_memory(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().replace(',', ".").to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let mebibytes = match unit {
        "" | "m" | "mb" | "mib" => Some(1.0),
        "g" | "gb" | "gib" => Some(1024.0),
        _ => None,
    };
    let size = number.trim().parse::<f64>().ok().zip(mebibytes).map(|(number, unit)| number * unit);
    size.filter(|size| (16.0..=1048576.0).contains(size))
        .map(|size| (size as u64) << 20)
        .ok_or("expected 16 MiB to 1024 GiB, written as 512 or 2G")
}

#[cfg(test)]
#[test]
fn a_size_is_parsed_as_people_write_it() {
    assert_eq!(["512", "512MB", " 0,5 GiB"].map(parse_memory), [Ok(512 << 20); 3]);
    assert!(["", "1", "-64", "536870912", "5k"].map(parse_memory).iter().all(Result::is_err));
}
