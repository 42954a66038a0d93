//! The folder in which a run keeps all that it has: its results, and what it needs to go on after it is stopped.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use oxo_client::TokenFile;
use oxo_protocol::RoomId;
use oxo_submissions::{Submission, private_folder};
use serde::{Deserialize, Serialize};

pub(crate) const STANDINGS: &str = "standings.csv";
pub(crate) const GAMES: &str = "games.csv";
const RUN: &str = "run.json";

pub struct OutFolder {
    pub path: PathBuf,
    /// Held for as long as the run goes on.
    _lock: File,
}

/// What makes a run the same one when its command is repeated. A later release must be able to read it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Run {
    /// The idempotency key of `create_tournament`, by which the server finds the tournament again.
    pub key: String,
    pub seed: u64,
    /// Everything that the marks depend on, by a name that the user knows it by.
    terms: BTreeMap<String, String>,
}

impl OutFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let has_results = [STANDINGS, GAMES].iter().any(|name| path.join(name).exists());
        ensure!(!has_results || path.join(RUN).exists(), "{} holds other results; give another --out", path.display());
        let create = || {
            fs::create_dir_all(path.join("games"))?;
            ["logs", "private"].iter().try_for_each(|name| private_folder(&path.join(name)))?;
            File::create(path.join("private/lock"))
        };
        let lock = create().with_context(|| format!("cannot write to {}", path.display()))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another oxo is running in {}", path.display()),
            locked => locked.with_context(|| format!("cannot lock {}", path.display()))?,
        }
        Ok(Self { path: path.into(), _lock: lock })
    }

    /// The database of the run's own server.
    pub fn database(&self) -> PathBuf {
        self.path.join("private/server.db")
    }

    pub(crate) fn game(&self, room: RoomId) -> PathBuf {
        self.path.join(format!("games/{room}-1.json"))
    }

    pub(crate) fn log(&self, submission: &Submission) -> PathBuf {
        self.path.join("logs").join(format!("{}.log", submission.name.as_str().replace(['/', '\\'], "_")))
    }

    /// The tokens of one identity. They are not tied to the server's address, as its port may change.
    pub(crate) fn tokens(&self, name: &str) -> TokenFile {
        TokenFile::new(&self.path.join("private"), None, name)
    }

    /// Returns the run that the folder holds, or begins one. It fails if that run has other `terms` or another `seed`.
    pub(crate) fn begin_or_resume(&self, terms: BTreeMap<String, String>, seed: Option<u64>) -> Result<Run> {
        let path = self.path.join(RUN);
        let run: Run = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let (key, seed) =
                    (format!("{:032x}", rand::random::<u128>()), seed.unwrap_or(rand::random::<u32>().into()));
                let run = Run { key, seed, terms };
                return self.write(&path, &serde_json::to_string_pretty(&run)?).map(|()| run);
            }
            read => serde_json::from_slice(&read?).with_context(|| path.display().to_string())?,
        };
        let names = run.terms.keys().chain(terms.keys().filter(|name| !run.terms.contains_key(*name)));
        let mut changed =
            Vec::from_iter(names.filter(|&name| run.terms.get(name) != terms.get(name)).map(String::as_str));
        changed.extend(seed.filter(|&seed| seed != run.seed).map(|_| "--seed"));
        ensure!(
            changed.is_empty(),
            "{} holds a run from before these changed: {}. Give another --out, or delete that folder to begin again",
            self.path.display(),
            changed.join(", ")
        );
        Ok(run)
    }

    /// Keeps a copy of a submission as it is now, so that a later change cannot reach a game. Returns the copy and its
    /// version.
    pub(crate) fn snapshot(&self, submission: &Submission) -> io::Result<(Submission, String)> {
        let (all, file_name) = (self.path.join("private/submissions"), submission.path.file_name().unwrap_or_default());
        let partial = all.join(file_name).join("partial");
        if partial.exists() {
            fs::remove_dir_all(&partial)?;
        }
        let version = submission.copied_into(&partial)?.version()?;
        let kept = partial.with_file_name(&version);
        if kept.exists() { fs::remove_dir_all(partial) } else { fs::rename(partial, &kept) }?;
        let mut copy = Submission::at(&kept.join(file_name));
        copy.name = submission.name.clone();
        Ok((copy, version))
    }

    /// Writes a file whole or not at all.
    pub(crate) fn write(&self, path: &Path, text: &str) -> Result<()> {
        let partial = self.path.join("private/partial");
        let write = fs::write(&partial, text).and_then(|()| fs::rename(&partial, path));
        write.with_context(|| format!("cannot write {}", path.display()))
    }
}
