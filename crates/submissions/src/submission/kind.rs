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
    /// The file's path, which is relative to the scratch folder.
    pub file: OsString,
}

impl Kind {
    /// The language that a file's ending names, if it is one that has a harness.
    pub fn of_source(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "py" => Some(Self::Python),
            // Notepad adds this ending, and Windows hides it.
            "txt" => Self::of_source(path.file_stem()?.as_ref()).filter(|&kind| kind == Self::Python),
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
        let root = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let kind = kind_of(&file, &start_of(&file).map_err(unreadable)?)?;
        Ok(Self { kind, file: file.strip_prefix(root).unwrap_or(&file).into() })
    }
}

fn start_of(file: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(file)?.take(SNIFFED_BYTES).read_to_end(&mut start).map(|_| start)
}

fn is_program(start: &[u8]) -> bool {
    PROGRAM_SIGNATURES.iter().any(|signature| start.starts_with(signature))
}

fn defines_choose(text: &str) -> bool {
    ["def choose(", "function choose(", "choose =", "import choose"].iter().any(|it| text.contains(it))
}

/// Whether a script that starts with `#!` only offers `choose`, and does not read its input itself. One that defines
/// `choose(state)` may still ask a person for `input` when it is run by hand.
fn needs_harness(text: &str) -> bool {
    let reads_input = ["stdin", "open(0", "readFileSync(0", "fileinput"].iter().any(|it| text.contains(it))
        || text.contains("input(") && !text.contains("def choose(state");
    defines_choose(text) && !reads_input
}

/// Whether a file is a program goes by its first bytes, because an upload or an archive loses the permission to run it.
fn kind_of(file: &Path, start: &[u8]) -> Result<Kind, String> {
    let is_program = is_program(start);
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    match Kind::of_source(file) {
        Some(kind) if !is_program || needs_harness(&String::from_utf8_lossy(start)) && !is_engine(file) => Ok(kind),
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

/// The regular files in a folder, or in its only subfolder if it has none, as after an archive is unpacked. A link is
/// left out, as it could lead to somebody else's bot.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|it| !super::files::is_ignored(&it.file_name()));
    match entries.as_slice() {
        [only] if only.file_type()?.is_dir() => files_in(&only.path()),
        _ => Ok(entries.iter().filter(|it| it.file_type().is_ok_and(|it| it.is_file())).map(|it| it.path()).collect()),
    }
}

/// The file to run in a folder: the only one that passes the first of these tests that any file passes.
fn main_file(files: &[PathBuf]) -> Result<PathBuf, String> {
    let has_stem = |file: &Path, stem: &str| file.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(stem));
    let is_source = |file: &Path| Kind::of_source(file).is_some();
    let start = |file: &Path| start_of(file).unwrap_or_default();
    let has_choose = |file: &Path| is_source(file) && defines_choose(&String::from_utf8_lossy(&start(file)));
    let tests: [&dyn Fn(&Path) -> bool; 8] = [
        &|file| file.ends_with("run"),
        &is_engine,
        &|file| is_source(file) && has_stem(file, "bot"),
        &|file| has_stem(file, "main") && has_choose(file),
        &has_choose,
        &|file| is_source(file) && has_stem(file, "main"),
        &is_source,
        &|file| is_program(&start(file)),
    ];
    let mut matches = tests.iter().map(|test| Vec::from_iter(files.iter().filter(|file| test(file))));
    match matches.find(|found| !found.is_empty()).as_deref() {
        Some([file]) => Ok(file.into()),
        Some(_) => Err("several files in its folder could be the bot. Name it run, bot.py or bot.mjs".into()),
        None => Err("its folder has no program, and no .py or .mjs file".into()),
    }
}
