//! The command line of bubblewrap.
//!
//! A program gets no network, sees no other process, and can write only to its scratch folder. Of the machine's files it
//! sees the installed software, and nothing of any user's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::SCRATCH_PLACEHOLDER;

const SYSTEM_FOLDERS: [&str; 8] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix/store"];
/// The entries of `/etc` that interpreters and compiled programs need, by how their names start.
const SYSTEM_SETTINGS: [&str; 6] = ["alternatives", "ld.so.", "localtime", "java", "python", "mono"];
const SCRATCH: &str = "/scratch";

/// `interpreters` are further files and folders to show. Where one of `hidden` lies in a folder that is shown, an empty
/// folder covers it.
pub(super) fn command(program: PathBuf, interpreters: Vec<PathBuf>, hidden: &[PathBuf]) -> Vec<OsString> {
    let settings = std::fs::read_dir("/etc").into_iter().flatten().flatten();
    let settings =
        settings.filter(|it| SYSTEM_SETTINGS.iter().any(|name| it.file_name().to_string_lossy().starts_with(name)));
    let mut shown = Vec::from_iter(SYSTEM_FOLDERS.map(PathBuf::from).into_iter().chain(settings.map(|it| it.path())));
    for path in interpreters {
        if !shown.iter().any(|folder| path.starts_with(folder)) {
            shown.push(path);
        }
    }
    shown.retain(|path| path.exists());

    let mut command = vec![program.into_os_string()];
    let mut add = |flags: &str, paths: &[&Path]| {
        command.extend(flags.split(' ').map(OsString::from).chain(paths.iter().map(OsString::from)));
    };
    add("--unshare-all --die-with-parent --new-session --cap-drop ALL --proc /proc --dev /dev", &[]);
    for folder in [SCRATCH, "/dev/shm"] {
        add("--bind", &[Path::new(SCRATCH_PLACEHOLDER), Path::new(folder)]);
    }
    // An interpreter may be installed under /tmp, and its mount points must not be made in the scratch folder.
    if !shown.iter().any(|path| path.starts_with("/tmp")) {
        add("--symlink", &[Path::new(SCRATCH), Path::new("/tmp")]);
    }
    shown.iter().for_each(|path| add("--ro-bind", &[path, path]));
    let hidden = hidden.iter().filter_map(|path| path.canonicalize().ok());
    for path in hidden.filter(|path| shown.iter().any(|folder| path.starts_with(folder))) {
        add("--tmpfs", &[&path]);
        add("--remount-ro", &[&path]);
    }
    add(
        &format!(
            "--remount-ro /dev --remount-ro / --chdir {SCRATCH} --setenv HOME {SCRATCH} --setenv TMPDIR {SCRATCH} --"
        ),
        &[],
    );
    command
}
