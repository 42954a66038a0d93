//! The settings that are saved between runs. Tokens have a file of their own.

use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

const FILE: &str = "preferences.json";

#[derive(Clone, PartialEq, Default, Debug, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// The server of the last online game.
    pub server: Option<String>,
    /// The name last typed for an online game.
    pub name: Option<String>,
}

impl Preferences {
    /// Reads the preferences. They only supply defaults, so a missing or damaged file is treated as empty.
    pub(crate) fn load(folder: &Path) -> Self {
        fs::read(folder.join(FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// Replaces the file atomically, because another terminal may be reading it.
    pub(crate) fn save(&self, folder: &Path) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(folder)?;
        serde_json::to_writer_pretty(&mut file, self)?;
        file.persist(folder.join(FILE))?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_never_sees_a_half_written_file() {
        let folder = tempfile::tempdir().unwrap();
        let saved = Preferences { server: Some("localhost:8080".into()), name: Some("Ada".into()) };
        saved.save(folder.path()).unwrap();
        std::thread::scope(|scope| {
            let writer = scope.spawn(|| (0..200).for_each(|_| saved.save(folder.path()).unwrap()));
            while !writer.is_finished() {
                assert_eq!(Preferences::load(folder.path()), saved);
            }
        });
    }
}
