//! Finds the user's Python and Node.
//!
//! Each is asked where it is. The name on `PATH` may be a version manager's script, which is slow and needs the user's
//! environment, and a sandbox has to show the interpreter's own files.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const ASK_PYTHON: &str = "import os, site, sys
print(sys.executable, os.path.realpath(sys.executable), site.ENABLE_USER_SITE and site.USER_SITE or '', sep='\\n')
print(sys.prefix, sys.base_prefix, sep='\\n')";

pub(super) struct Interpreters {
    python: Option<Python>,
    node: Option<PathBuf>,
}

struct Python {
    executable: PathBuf,
    /// Where `executable` leads, if it is the link of a virtual environment.
    target: PathBuf,
    /// The folder of `pip install --user`, which may be empty or missing.
    user_packages: PathBuf,
    prefixes: [PathBuf; 2],
}

impl Interpreters {
    pub(super) fn find() -> Self {
        let python = |name| {
            let [executable, target, user_packages, prefix, base] = ask(name, ["-c", ASK_PYTHON])?;
            Some(Python { executable, target, user_packages, prefixes: [prefix, base] })
        };
        std::thread::scope(|scope| {
            let node = scope.spawn(|| ask("node", ["-p", "process.execPath"]).map(|[path]| path));
            Self { python: python("python3").or_else(|| python("python")), node: node.join().ok().flatten() }
        })
    }

    pub(super) fn python(&self) -> Option<&Path> {
        self.python.as_ref().map(|python| python.executable.as_path())
    }

    pub(super) fn node(&self) -> Option<&Path> {
        self.node.as_deref()
    }

    pub(super) fn user_packages(&self) -> Option<&Path> {
        self.python.as_ref().map(|python| python.user_packages.as_path()).filter(|folder| folder.is_dir())
    }

    /// The folders for a program's `PATH`, apart from the system's.
    pub(super) fn folders(&self) -> impl Iterator<Item = &Path> {
        let folders = self.python().into_iter().chain(self.node()).filter_map(Path::parent);
        folders.filter(|folder| !super::SYSTEM_PATH.map(Path::new).contains(folder))
    }

    /// What the interpreters need in order to run. A whole prefix is too much, as it may be the user's home.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.user_packages().map(PathBuf::from));
        if let Some(Python { executable, target, prefixes, .. }) = &self.python {
            files
                .extend(prefixes.iter().flat_map(|it| ["bin", "lib", "lib64", "pyvenv.cfg"].map(|part| it.join(part))));
            files.extend([executable.clone(), target.clone()]);
        }
        if let Some(node) = &self.node {
            files.extend(node.parent().and_then(Path::parent).map(|prefix| prefix.join("lib")));
            files.push(node.clone());
        }
        files
    }
}

/// Runs an interpreter, and returns the `N` lines that it prints. It runs in the root folder, because the current one
/// may hold a submission with the name of a standard module.
fn ask<const N: usize>(program: &str, arguments: [&str; 2]) -> Option<[PathBuf; N]> {
    let output =
        Command::new(find_program(program)?).args(arguments).current_dir("/").stdin(Stdio::null()).output().ok()?;
    let lines = Vec::from_iter(str::from_utf8(&output.stdout).ok()?.lines().map(PathBuf::from));
    lines.try_into().ok().filter(|_| output.status.success())
}

/// The absolute path of a program, which is looked up in the user's `PATH` unless its name has a folder.
pub(super) fn find_program(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| super::SYSTEM_PATH.join(":").into());
    let folders = if name.contains('/') { vec![PathBuf::new()] } else { std::env::split_paths(&path).collect() };
    folders
        .into_iter()
        .map(|folder| folder.join(name))
        .find(|it| it.is_file())
        .and_then(|it| std::path::absolute(it).ok())
}
