//! Saves a user's tokens between runs.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use oxo_protocol::Token;
use serde::{Deserialize, Serialize};

use crate::address::ServerUrl;

/// The saved tokens for one name on one server. All names and servers share one file, which only its owner can read.
///
/// The file has a line of JSON for each token, and is append-only. So concurrent clients cannot overwrite each other's
/// tokens, and the user keeps their old identity even if a different database appears at a known address.
#[derive(Clone, Debug)]
pub struct TokenFile {
    path: PathBuf,
    server: String,
    name: String,
}

#[derive(Serialize, Deserialize)]
struct Line {
    server: String,
    name: String,
    token: Token,
}

impl TokenFile {
    /// Selects the tokens for `name` on `server`. `server` is `None` for offline play, whose address changes on each
    /// run.
    pub fn new(folder: &Path, server: Option<&ServerUrl>, name: &str) -> Self {
        let server = server.map_or_else(|| "offline".into(), ServerUrl::canonical);
        Self { path: folder.join("tokens.jsonl"), server, name: name.into() }
    }

    /// The path of the file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the tokens, newest first. A damaged line is skipped.
    pub fn load(&self) -> io::Result<Vec<Token>> {
        let lines = self.lines()?.into_iter();
        Ok(lines.filter(|line| line.server == self.server && line.name == self.name).map(|line| line.token).collect())
    }

    /// Saves `new` under every name and server address under which `old` is saved.
    pub fn replace(&self, old: &Token, new: &Token) -> io::Result<()> {
        let mut lines = self.lines()?.into_iter().filter(|line| line.token == *old);
        lines.try_for_each(|Line { server, name, .. }| Self { path: self.path.clone(), server, name }.save(new))
    }

    fn lines(&self) -> io::Result<Vec<Line>> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read?,
        };
        Ok(bytes.rsplit(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }

    /// Appends `token`, unless it is already saved.
    pub fn save(&self, token: &Token) -> io::Result<()> {
        if self.load()?.contains(token) {
            return Ok(());
        }
        self.path.parent().map(fs::create_dir_all).transpose()?;
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.create(true).append(true).open(&self.path)?;
        let line = Line { server: self.server.clone(), name: self.name.clone(), token: token.clone() };
        // A single write keeps concurrent appends apart. It starts with a newline in case the last line was truncated.
        file.write_all(format!("\n{}", serde_json::to_string(&line)?).as_bytes())?;
        file.sync_all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_are_kept_per_server_and_name_and_survive_a_damaged_line() {
        let folder = tempfile::tempdir().unwrap();
        let file = |server: &str, name| TokenFile::new(folder.path(), Some(&server.parse().unwrap()), name);
        let (old, new) = (Token::random(), Token::random());
        file("localhost:1", "Ada").save(&old).unwrap();
        let mut damaged = OpenOptions::new().append(true).open(folder.path().join("tokens.jsonl")).unwrap();
        damaged.write_all(b"\n{\"server\":\xff").unwrap();
        file("localhost:1", "Ada").save(&new).unwrap();
        file("localhost:1", "Ada").save(&old).unwrap();

        assert_eq!(file("ws://127.0.0.1:1/ws", "Ada").load().unwrap(), [new, old]);
        assert_eq!(file("localhost:1", "Bo").load().unwrap(), []);
        assert_eq!(file("localhost:2", "Ada").load().unwrap(), []);
    }
}
