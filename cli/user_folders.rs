//! Where the user's files go, by the conventions of their system.

use std::path::PathBuf;

use anyhow::{Context, Result};
use directories::ProjectDirs;

/// For databases.
pub(crate) fn data() -> Result<PathBuf> {
    Ok(project_dirs()?.data_local_dir().into())
}

pub(crate) fn server_database() -> Result<PathBuf> {
    Ok(data()?.join("server.db"))
}

/// For tokens and preferences.
pub(crate) fn config() -> Result<PathBuf> {
    Ok(project_dirs()?.config_dir().into())
}

fn project_dirs() -> Result<ProjectDirs> {
    ProjectDirs::from("", "", "oxo").context("cannot find your home folder; set HOME")
}
