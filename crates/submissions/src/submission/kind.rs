//! Finds the file to run in a submission, and the protocol that it speaks.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// How much of a file is read to tell its kind.
const SNIFFED_BYTES: u64 = 1 << 20;
/// The first bytes of a script, and of a compiled program for Linux and for macOS.
const PROGRAM_SIGNATURES: [&[u8]; 4] = [b"#!", b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// A Python file that defines `choose`.
    Python,
    /// A JavaScript module that exports `choose`.
    JavaScript,
    /// An executable that reads a state from each line, and answers with a line of JSON.
    JsonLines,
    Gomocup,
}

#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    pub kind: Kind,
    /// The file's name, which is relative to the scratch folder.
    pub file: OsString,
}

impl Kind {
    /// The language that a file's ending names, if it is one that has a harness.
    pub(crate) fn of_source(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "py" => Some(Self::Python),
            "mjs" | "js" | "cjs" => Some(Self::JavaScript),
            _ => None,
        }
    }
}

impl EntryPoint {
    pub(super) fn find(path: &Path) -> Result<Self, String> {
        let unreadable = |error: io::Error| format!("it cannot be read: {error}");
        let file = if path.is_dir() { main_file(&files_in(path).map_err(unreadable)?)? } else { path.into() };
        if !fs::metadata(&file).map_err(unreadable)?.is_file() {
            return Err("it is not a regular file".into());
        }
        let mut start = Vec::new();
        File::open(&file).and_then(|it| it.take(SNIFFED_BYTES).read_to_end(&mut start)).map_err(unreadable)?;
        Ok(Self { kind: kind_of(&file, &start)?, file: file.file_name().unwrap_or_default().into() })
    }
}

/// Whether a file is a program goes by its first bytes, because an upload or an archive loses the permission to run it.
fn kind_of(file: &Path, start: &[u8]) -> Result<Kind, String> {
    let is_program = PROGRAM_SIGNATURES.iter().any(|signature| start.starts_with(signature));
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let mentions_choose = String::from_utf8_lossy(start).contains("choose");
    match Kind::of_source(file) {
        Some(kind) if !is_program || mentions_choose && !is_engine(file) => Ok(kind),
        _ if start.is_empty() => Err("its file is empty".into()),
        _ if start.starts_with(b"MZ") => Err("it is a program for Windows".into()),
        _ if start.starts_with(b"PK\x03\x04") => Err("it is an archive. Unpack it into a folder".into()),
        _ if !is_program => {
            Err("it is no .py or .mjs file, no compiled program, and no script that starts with #!".into())
        }
        _ if start.starts_with(b"#!") && first_line.ends_with(b"\r") => {
            Err("its script has Windows line endings, so its #! line names no program. Save it with LF".into())
        }
        _ => Ok(if is_engine(file) { Kind::Gomocup } else { Kind::JsonLines }),
    }
}

fn is_engine(file: &Path) -> bool {
    file.file_name().unwrap_or_default().to_string_lossy().to_lowercase().starts_with("pbrain-")
}

/// The regular files in a folder. A link is left out, as it could lead to somebody else's bot.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    let is_file = |it: &&fs::DirEntry| it.file_type().is_ok_and(|kind| kind.is_file());
    Ok(entries
        .iter()
        .filter(is_file)
        .filter(|it| !super::files::is_ignored(&it.file_name()))
        .map(|it| it.path())
        .collect())
}

/// The file to run in a folder: the only one that passes the first of these tests that any file passes.
fn main_file(files: &[PathBuf]) -> Result<PathBuf, String> {
    let has_stem = |file: &Path, stem: &str| file.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(stem));
    let is_source = |file: &Path| Kind::of_source(file).is_some();
    let tests: [&dyn Fn(&Path) -> bool; 5] = [
        &|file| file.ends_with("run"),
        &is_engine,
        &|file| is_source(file) && has_stem(file, "bot"),
        &|file| is_source(file) && has_stem(file, "main"),
        &is_source,
    ];
    let mut matches = tests.iter().map(|test| Vec::from_iter(files.iter().filter(|file| test(file))));
    match matches.find(|found| !found.is_empty()).as_deref() {
        Some([file]) => Ok(file.into()),
        Some(_) => Err("several files in its folder could be the bot. Name it run, bot.py or bot.mjs".into()),
        None => Err("its folder has no file named run, and no .py, .mjs or pbrain- file".into()),
    }
}
