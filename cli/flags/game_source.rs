//! The arguments that name a game to load: a record in a file, or a game on a server or in the offline database.

use std::fs::File;
use std::io::{Read, stdin};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use oxo_client::{Link, ServerUrl};
use oxo_protocol::State;
use oxo_records::{Assumed, MAX_BYTES};

use crate::flags::access_code::AccessCodeFlag;
use crate::terminal_client;

#[derive(clap::Args)]
pub(crate) struct GameSource {
    /// A record (oxo's JSON, SGF, PSQ or a list of moves; - reads standard input), a game's id, or a link
    #[arg(value_name = "FILE_OR_GAME")]
    game: PathBuf,
    /// Where the game with that id is [default: offline, or the last server used]
    #[arg(long, value_name = "URL")]
    server: Option<ServerUrl>,
    /// The side of the board, or its columns, for a record that does not say
    #[arg(long)]
    size: Option<u8>,
    /// How many in a row win, for a record that does not say
    #[arg(long)]
    k: Option<u8>,
    #[command(flatten)]
    access: AccessCodeFlag,
}

impl GameSource {
    /// Loads the game. If the argument is both an existing file and a valid id, the file wins.
    pub(crate) async fn read(self) -> Result<State> {
        let is_file = self.game == Path::new("-") || self.game.exists();
        let link = self.game.to_str().and_then(|text| text.parse::<Link>().ok()).filter(|link| link.game.is_some());
        match link {
            _ if is_file => read_record(&self.game, Assumed::new(self.size, self.k)),
            Some(link) => {
                let (mut options, offline) = terminal_client::prepare()?;
                (options.server, options.access_code) = (self.server, self.access.code());
                let state = oxo_terminal::fetch_game(options, offline.clone(), &link).await;
                offline.stop().await;
                Ok(state?)
            }
            None => bail!("there is no file {}, and that is no game's id or link", self.game.display()),
        }
    }
}

fn read_record(path: &Path, assumed: Assumed) -> Result<State> {
    let read = || -> Result<State> {
        let input: Box<dyn Read> = if path == Path::new("-") { Box::new(stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        // Reading one byte more than the limit is enough for the parser to reject an oversized record.
        input.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(oxo_records::read(&bytes, assumed)?)
    };
    read().with_context(|| path.display().to_string())
}
