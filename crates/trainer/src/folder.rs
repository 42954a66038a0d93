//! The folder of a training run. It holds all of the run's state, so the run can be stopped at any moment.
//!
//! Round N appends its games to `games-N.txt`, and ends when `weights-N.bin` appears. `weights-0.bin` is the start.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use oxo_engine::training::weights::Weights;

use crate::record::Record;

pub(crate) struct Folder {
    path: PathBuf,
    /// Locked while the run lasts, so that two runs never write the same files.
    _lock: File,
}

impl Folder {
    /// Opens the folder, and creates it if it is missing.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join("lock")));
        let lock = lock.with_context(|| format!("cannot write in {}", path.display()))?;
        lock.try_lock().with_context(|| format!("another run is using {}", path.display()))?;
        Ok(Self { path: path.into(), _lock: lock })
    }

    pub(crate) fn weights_path(&self, round: u32) -> PathBuf {
        self.path.join(format!("weights-{round}.bin"))
    }

    fn games_path(&self, round: u32) -> PathBuf {
        self.path.join(format!("games-{round}.txt"))
    }

    /// The last round that has weights, if any has.
    pub(crate) fn last_round(&self) -> Result<Option<u32>> {
        let names = fs::read_dir(&self.path)?.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>>>()?;
        let round = |name: &str| name.strip_prefix("weights-")?.strip_suffix(".bin")?.parse().ok();
        Ok(names.iter().filter_map(|name| round(name.to_str()?)).max())
    }

    /// Writes a round's weights. They appear whole or not at all.
    pub(crate) fn write_weights(&self, round: u32, weights: &Weights) -> Result<()> {
        let (draft, path) = (self.path.join("weights.part"), self.weights_path(round));
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(&weights.to_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    /// The games of a round, of which there are none if its file is missing.
    pub(crate) fn read_games(&self, round: u32) -> Result<Vec<Record>> {
        let (path, text) = (self.games_path(round), self.whole_lines(round)?);
        let parse =
            |(number, line): (u32, &str)| line.parse().with_context(|| format!("{}, line {number}", path.display()));
        (1..).zip(text.lines()).map(parse).collect()
    }

    /// Opens a round's games for appending. A last line that was cut short is removed.
    pub(crate) fn append_games(&self, round: u32) -> Result<File> {
        let (path, length) = (self.games_path(round), self.whole_lines(round)?.len() as u64);
        let open = || {
            File::options().create(true).write(true).truncate(false).open(&path)?.set_len(length)?;
            File::options().append(true).open(&path)
        };
        open().with_context(|| format!("cannot write {}", path.display()))
    }

    fn whole_lines(&self, round: u32) -> Result<String> {
        let path = self.games_path(round);
        let mut text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text.with_context(|| format!("cannot read {}", path.display()))?,
        };
        text.truncate(text.rfind('\n').map_or(0, |end| end + 1));
        Ok(text)
    }
}

pub(crate) fn read_weights(path: &Path) -> Result<Weights> {
    let read = || anyhow::Ok(Weights::from_bytes(&fs::read(path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}
