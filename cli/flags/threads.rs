//! The flag `--threads`, of the commands that search in their own process.

use std::num::NonZeroUsize;

#[derive(clap::Args)]
pub(crate) struct Threads {
    /// The threads for each search. More than the machine has cores make it weaker
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
}

impl Threads {
    pub(crate) fn count(&self) -> NonZeroUsize {
        NonZeroUsize::new(self.threads.into()).expect("the parser refuses 0")
    }
}
