//! The settings that are saved between runs. Tokens have a file of their own.

use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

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

    pub(crate) fn save(&self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join(FILE), serde_json::to_vec_pretty(self)?)
    }
}
