//! A submission: the file or the folder that holds a bot, and how it is to be run.

mod files;
mod folder;
mod kind;

use std::path::{Path, PathBuf};

use oxo_protocol::Name;

pub(crate) use files::copy;
pub use folder::Folder;
pub(crate) use kind::EntryPoint;
pub use kind::Kind;

#[derive(Clone, Debug)]
pub struct Submission {
    /// The name that it plays under.
    pub name: Name,
    pub path: PathBuf,
    /// What to run, or the reason why nothing in it can be run.
    pub(crate) entry_point: Result<EntryPoint, String>,
}

impl Submission {
    /// Looks at a file or a folder. If that is no bot, starting it says why.
    pub fn at(path: &Path) -> Self {
        // A path such as `.` has no name of its own.
        let path = if path.file_name().is_some() { std::path::absolute(path) } else { path.canonicalize() }
            .unwrap_or_else(|_| path.into());
        let is_ending = |it: &str| it.len() <= 5 && it.chars().all(|c| c.is_ascii_alphanumeric());
        let has_ending = !path.is_dir() && path.extension().and_then(|it| it.to_str()).is_some_and(is_ending);
        let name = if has_ending { path.file_stem() } else { path.file_name() }.unwrap_or_default();
        Self { name: Name::fitted(&name.to_string_lossy()), entry_point: EntryPoint::find(&path), path }
    }

    /// Its kind, unless it is no bot.
    pub fn kind(&self) -> Option<Kind> {
        self.entry_point.as_ref().ok().map(|entry| entry.kind)
    }

    /// The name of its file or folder, with the ending.
    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }
}
