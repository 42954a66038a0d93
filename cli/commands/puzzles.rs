//! `oxo puzzles`: makes a collection of puzzles, or proves one again.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use oxo_protocol::printable;
use oxo_puzzle_maker::{DEFAULT_COUNT, DEFAULT_SEED, Progress};

use crate::{output, progress};

/// Make puzzles from the engine's games, or prove them again. To solve them, use `oxo play --puzzle`
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Play games, and write the proved puzzles that come from them to a new file
    Make {
        /// The file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// The same seed and count give the same puzzles
        #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
        seed: u64,
        /// How many to make, shared evenly between the four games
        #[arg(long, value_name = "N", default_value_t = DEFAULT_COUNT as u32, value_parser = clap::value_parser!(u32).range(1..=100_000))]
        count: u32,
    },
    /// Prove every puzzle from scratch, and report those that fail
    Prove {
        /// A file from `make` [default: the puzzles that are built in]
        file: Option<PathBuf>,
    },
}

pub(super) fn run(Arguments { command }: Arguments) -> Result<()> {
    let (threads, bar) = (std::thread::available_parallelism()?, progress::bar(0));
    let on_progress = move |Progress { done, total, .. }| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    };
    match command {
        Command::Make { out, seed, count } => {
            let cannot_write = || format!("cannot write {}", out.display());
            // The file is created first, so that a wrong path is known before the work and not after it.
            fs::File::create_new(&out).with_context(cannot_write)?;
            let collection = oxo_puzzle_maker::make(seed, count as usize, threads, on_progress);
            fs::write(&out, &collection).with_context(cannot_write)?;
            output::print_line(format_args!("puzzles written: {}", oxo_puzzles::read(&collection).count()))?;
        }
        Command::Prove { file } => {
            let read =
                |path: PathBuf| fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()));
            let collection = file.map_or(Ok(oxo_puzzles::COLLECTION.into()), read)?;
            let report = oxo_puzzle_maker::prove(&collection, threads, on_progress);
            report.failures.iter().try_for_each(|failure| output::print_line(printable(&failure.to_string())))?;
            output::print_line(format_args!("puzzles proved: {}", report.proved))?;
            ensure!(report.failures.is_empty(), "puzzles that failed: {}", report.failures.len());
        }
    }
    Ok(())
}
