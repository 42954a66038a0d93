//! A folder with one submission from each member of a class.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use oxo_protocol::Name;

use super::files::is_ignored;
use super::{Kind, Submission};

/// The endings, and the whole names, of files that are plainly nobody's attempt at a bot.
const DOCUMENTS: [&str; 16] = [
    "md", "txt", "pdf", "doc", "docx", "odt", "html", "csv", "xlsx", "json", "log", "png", "jpg", "readme", "license",
    "licence",
];

pub struct Folder {
    /// Everything that may be meant as a bot, in the order of the file names. What cannot run is among it, so that
    /// nobody is missing from the results.
    pub submissions: Vec<Submission>,
    /// The documents that were left out.
    pub skipped: Vec<PathBuf>,
}

impl Folder {
    /// Lists `folder`, apart from the entry `except`, if it has that.
    pub fn read(folder: &Path, except: &Path) -> io::Result<Self> {
        let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        let except = except.canonicalize().unwrap_or_default();
        let holds_exception = |path: &Path| path.canonicalize().is_ok_and(|path| except.starts_with(path));
        paths.retain(|path| !is_ignored(path.file_name().unwrap_or_default()) && !holds_exception(path));
        paths.sort();
        let (skipped, paths): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| is_document(path));
        let mut submissions = Vec::from_iter(paths.iter().map(|path| Submission::at(path)));
        make_names_differ(&mut submissions);
        Ok(Self { submissions, skipped })
    }
}

fn is_document(path: &Path) -> bool {
    let ending = path.extension().or(path.file_name()).unwrap_or_default();
    let has_inner_ending = Kind::of_source(path.file_stem().unwrap_or_default().as_ref()).is_some();
    let is_renamed_bot = ending.eq_ignore_ascii_case("txt") && has_inner_ending;
    !path.is_dir() && !is_renamed_bot && DOCUMENTS.iter().any(|it| ending.eq_ignore_ascii_case(it))
}

/// Of two submissions with one name, each keeps its ending. If that is not enough, each also gets a number in front.
fn make_names_differ(submissions: &mut [Submission]) {
    let renamings: [fn(usize, &Submission) -> String; 2] =
        [|_, it| it.file_name(), |index, it| format!("{} {}", index + 1, it.file_name())];
    for rename in renamings {
        let mut uses = HashMap::<_, usize>::new();
        submissions.iter().for_each(|it| *uses.entry(it.name.clone()).or_default() += 1);
        for (index, submission) in submissions.iter_mut().enumerate().filter(|(_, it)| uses[&it.name] > 1) {
            submission.name = Name::fitted(&rename(index, submission));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_attempt_at_a_bot_is_listed_under_a_name_of_its_own() {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("Zoe\u{308} M.PY", "def choose"),
            ("ada.py", ""),
            ("ada.mjs", ""),
            ("bo/run", "#!/bin/sh\n"),
            ("bo/main.py", ""),
            ("cy v1.2/solver.py", ""),
            ("cy v1.2/._solver.py", ""),
            ("di/a.py", ""),
            ("di/b.py", ""),
            ("ada.bak", ""),
            ("ed.java", "class Ed {}"),
            ("fay.py", "#!/usr/bin/env python3\ndef choose(board): pass\nfor line in sys.stdin"),
            ("ivy.py.txt", ""),
            ("jo/jo/solver.py", "def choose(state)"),
            ("jo/jo/main.py", ""),
            ("kim/solver", "\x7FELF"),
            ("kim/solver.c", ""),
            ("flo.py", "#!/usr/bin/env python3\nfor line in sys.stdin"),
            ("gus.sh", "#!/bin/sh\r\n"),
            ("pbrain-hal", "\x7FELF"),
            ("README", "Hello"),
            ("marks/games.csv", ""),
            (".DS_Store", ""),
        ] {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        }
        let Folder { submissions, skipped } = Folder::read(folder.path(), &folder.path().join("marks")).unwrap();
        let found = Vec::from_iter(submissions.iter().map(|it| (it.name.as_str(), it.kind())));
        let expected = [
            ("Zoë M", Some(Kind::Python)),
            ("ada.mjs", Some(Kind::JavaScript)),
            ("ada.py", Some(Kind::Python)),
            ("bo", Some(Kind::JsonLines)),
            ("cy v1.2", Some(Kind::Python)),
            ("di", None),
            ("ed", None),
            ("fay", Some(Kind::JsonLines)),
            ("flo", Some(Kind::JsonLines)),
            ("gus", None),
            ("ivy.py", Some(Kind::Python)),
            ("jo", Some(Kind::Python)),
            ("kim", Some(Kind::JsonLines)),
            ("pbrain-hal", Some(Kind::Gomocup)),
        ];
        assert_eq!((found.as_slice(), skipped), (&expected[..], vec![folder.path().join("README")]));
    }
}
