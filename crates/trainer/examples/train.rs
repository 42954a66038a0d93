//! The trainer's command line. It is an example and not a binary, because `cargo install --git` refuses a repository in
//! which more than one package has binaries.

use clap::Parser;

fn main() -> anyhow::Result<()> {
    oxo_trainer::Trainer::parse().run(&mut std::io::stdout())
}
