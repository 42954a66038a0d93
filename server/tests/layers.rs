//! Imports in `server/src` point one way, as the table of layers in its `lib.rs` says.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Each name in the table, with its row. The top row is 0.
fn rows() -> BTreeMap<&'static str, usize> {
    let table = include_str!("../src/lib.rs").lines().filter(|line| line.starts_with("//! |"));
    let names = |line: &'static str| line.split('`').skip(1).step_by(2).map(|name| name.trim_end_matches(".rs"));
    table.enumerate().flat_map(|(row, line)| names(line).map(move |name| (name, row))).collect()
}

/// The Rust files at or under `path`, except those of tests, which may build a whole server.
fn source_files(path: &Path) -> Vec<PathBuf> {
    if path.file_stem().is_some_and(|name| name == "tests") {
        Vec::new()
    } else if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| source_files(&entry.unwrap().path())).collect()
    } else {
        Vec::from_iter(path.extension().is_some_and(|ending| ending == "rs").then(|| path.to_owned()))
    }
}

#[test]
fn every_folder_imports_only_the_layers_below_it() {
    let (rows, src) = (rows(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let mut imports = 0;
    for file in source_files(&src).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let top = file.strip_prefix(&src).unwrap().iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let row = |name: &str| rows.get(name).unwrap_or_else(|| panic!("{}: `{name}` is in no layer", file.display()));
        let text = fs::read_to_string(&file).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for path in code.flat_map(|line| line.split("crate::").skip(1)) {
            let imported = path.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap();
            let is_allowed = imported == top || row(imported) > row(top);
            assert!(is_allowed, "{} imports `{imported}`, which is not below it", file.display());
            imports += 1;
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}
