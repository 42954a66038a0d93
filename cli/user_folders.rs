//! The folders for the user's files, following the conventions of the operating system.

use std::path::PathBuf;

use anyhow::{Context, Result};
use directories::ProjectDirs;

/// The folder for databases.
pub(crate) fn data() -> Result<PathBuf> {
    Ok(project_dirs()?.data_local_dir().into())
}

/// The SQLite file that the server uses when `--db` is not given.
pub(crate) fn server_database() -> Result<PathBuf> {
    Ok(data()?.join("server.db"))
}

/// The folder for tokens and preferences.
pub(crate) fn config() -> Result<PathBuf> {
    Ok(project_dirs()?.config_dir().into())
}

fn project_dirs() -> Result<ProjectDirs> {
    ProjectDirs::from("", "", "oxo").context("cannot find your home folder; set HOME")
}
