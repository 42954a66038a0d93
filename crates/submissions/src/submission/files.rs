//! A submission's files: copying them, and telling whether they have changed.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::Submission;

/// A submission is copied for each game, so its size and its number of files are limited.
const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 5000;

/// Whether a name is that of a hidden file, or of what an editor, an archiver or Python leaves behind.
pub(super) fn is_ignored(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.')
        || ["~", ".bak", ".orig", ".swp", ".tmp"].iter().any(|ending| name.ends_with(ending))
        || ["__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"].contains(&&*name)
}

/// Everything in a submission, in a fixed order, with its path in a copy. Links within a folder are not followed.
fn entries(source: &Path) -> io::Result<Vec<(DirEntry, PathBuf)>> {
    let root = if source.is_dir() { source } else { source.parent().unwrap_or(source) };
    let walk = WalkDir::new(source).min_depth(source.is_dir().into()).sort_by_file_name().into_iter();
    let (mut entries, mut bytes) = (Vec::new(), 0);
    for entry in walk.filter_entry(|it| it.depth() == 0 || !is_ignored(it.file_name())) {
        let entry = entry?;
        bytes += metadata(&entry)?.len();
        if bytes > MAX_BYTES || entries.len() >= MAX_FILES {
            return Err(io::Error::other(format!("it has more than {} MiB or {MAX_FILES} files", MAX_BYTES >> 20)));
        }
        let relative = entry.path().strip_prefix(root).expect("a walk stays under its root").into();
        entries.push((entry, relative));
    }
    Ok(entries)
}

/// Only the submission itself may be a link, which whoever filled the folder has made.
fn metadata(entry: &DirEntry) -> io::Result<fs::Metadata> {
    if entry.depth() == 0 { fs::metadata(entry.path()) } else { fs::symlink_metadata(entry.path()) }
}

/// Copies a file, or the contents of a folder, into the existing folder `target`.
pub(crate) fn copy(source: &Path, target: &Path) -> io::Result<()> {
    for (entry, relative) in entries(source)? {
        let (kind, copy) = (metadata(&entry)?.file_type(), target.join(relative));
        if kind.is_dir() {
            fs::create_dir(copy)?;
        } else if kind.is_file() {
            fs::copy(entry.path(), copy)?;
        } else if kind.is_symlink() {
            #[cfg(unix)]
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, copy)?;
        }
    }
    Ok(())
}

impl Submission {
    /// Copies it, under its own file name, into the folder `parent`, and returns the copy.
    pub fn copied_into(&self, parent: &Path) -> io::Result<Self> {
        let path = parent.join(self.path.file_name().unwrap_or_default());
        let target = if self.path.is_dir() { &path } else { parent };
        fs::create_dir_all(target)?;
        copy(&self.path, target)?;
        Ok(Self { name: self.name.clone(), ..Self::at(&path) })
    }

    /// A short hash of its files' names and contents.
    pub fn version(&self) -> io::Result<String> {
        let mut hash = Sha256::new();
        for (entry, relative) in entries(&self.path)? {
            hash.update([relative.as_os_str().as_encoded_bytes(), b"\0"].concat());
            if metadata(&entry)?.is_file() {
                let mut file = BufReader::new(File::open(entry.path())?);
                while let read @ 1.. = file.fill_buf().inspect(|bytes| hash.update(bytes))?.len() {
                    file.consume(read);
                }
            }
        }
        Ok(hash.finalize()[..4].iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// A hash of its files' sizes and times, which shows a change without reading them.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = DefaultHasher::new();
        for (entry, relative) in entries(&self.path).unwrap_or_default() {
            (relative, metadata(&entry).ok().map(|it| (it.len(), it.modified().ok()))).hash(&mut hash);
        }
        hash.finish()
    }
}
