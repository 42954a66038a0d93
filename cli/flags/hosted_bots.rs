//! The flags for the bots that `tournament` and `ladder` run themselves.

use std::time::Duration;

use oxo_engine::Level;

use crate::flags::duration;
use crate::flags::sandbox::SandboxFlags;

#[derive(clap::Args)]
pub(crate) struct HostedBotFlags {
    #[arg(long, visible_alias = "levels", alias = "yardstick", value_name = "LEVELS", value_delimiter = ',')]
    #[arg(help = format!("Enter these built-in levels too, with commas between them: {}", Level::list()))]
    pub(crate) yardsticks: Vec<Level>,
    /// Fixes the pairings, the openings and the bots' random numbers [default: random, and printed]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// The most bots that think at once [default: the number of cores, which is also the most]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub(crate) jobs: Option<u16>,
    /// Slow the games down for an audience: show each position for at least this long, as in 500ms
    #[arg(long, value_name = "TIME", value_parser = parse_pace)]
    pub(crate) pace: Option<Duration>,
    #[command(flatten)]
    pub(crate) sandbox: SandboxFlags,
}

fn parse_pace(text: &str) -> Result<Duration, &'static str> {
    Some(duration::parse(text)?).filter(|pace| pace.as_secs() < 60).ok_or("expected less than a minute, as in 500ms")
}
