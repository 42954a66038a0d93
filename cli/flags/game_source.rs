//! The arguments that name a game to load: a record in a file, or a game on a server or in the offline database.

use std::fs::File;
use std::io::{Read, stdin};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use oxo_client::{Link, ServerUrl};
use oxo_protocol::{State, printable};
use oxo_records::{Assumed, Format, ReadGame, RecordFile};
use oxo_rules::{Setup, Variant};

use crate::flags::access_code::AccessCodeFlag;
use crate::{output, terminal_client};

/// The size of the largest file of games.
const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(clap::Args)]
pub(crate) struct GameSource {
    /// A record (such as JSON, SGF, PSQ or a list of moves; - reads standard input), a game's id, or a link
    #[arg(value_name = "FILE_OR_GAME")]
    game: PathBuf,
    /// Where the game with that id is [default: offline, or the last server used]
    #[arg(long, value_name = "URL")]
    server: Option<ServerUrl>,
    /// Which game of a file that has several, counted from 1
    #[arg(long = "number", value_name = "N")]
    game_number: Option<NonZeroUsize>,
    /// The side of the board, or its columns, for a record that does not say
    #[arg(long)]
    size: Option<u8>,
    /// How many in a row win, for a record that does not say
    #[arg(long)]
    k: Option<u8>,
    /// The variant, for a list of moves that does not say
    #[arg(long, value_parser = parse_variant)]
    variant: Option<Variant>,
    /// pos reads a list of moves with rows from the bottom, as the ending .pos does
    #[arg(long, value_name = "FORMAT")]
    from: Option<Format>,
    /// Read SGF as Gomoku, even if it says that it is Go or another game
    #[arg(long)]
    as_gomoku: bool,
    #[command(flatten)]
    access: AccessCodeFlag,
}

fn parse_variant(name: &str) -> Result<Variant> {
    let mut setup = Setup::default();
    setup.variant = Some(name.into());
    setup.ruleset()?.variant().context("that is no variant")
}

impl GameSource {
    /// Loads the game. If the argument is both an existing file and a valid id, the file wins.
    pub(crate) async fn read(self) -> Result<State> {
        let link = self.game.to_str().and_then(|text| text.parse::<Link>().ok()).filter(|link| link.game.is_some());
        match link {
            _ if self.is_file() => self.read_one().with_context(|| self.game.display().to_string()),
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

    /// Opens the file, for a caller that wants all its games.
    pub(crate) fn open_file(&self) -> Result<RecordFile> {
        self.open().with_context(|| self.game.display().to_string())
    }

    fn is_file(&self) -> bool {
        self.game == Path::new("-") || self.game.exists()
    }

    fn open(&self) -> Result<RecordFile> {
        let path = &self.game;
        let input: Box<dyn Read> = if path == Path::new("-") { Box::new(stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        let mut assumed = Assumed::new(self.size, self.k);
        // Notepad adds its own ending to a name.
        let name = path.to_string_lossy().to_lowercase();
        let by_ending = name.trim_end_matches(".txt").ends_with(".pos");
        assumed.is_pos = self.from.map_or(by_ending, |format| format == Format::Pos);
        (assumed.variant, assumed.as_gomoku) = (self.variant, self.as_gomoku);
        Ok(RecordFile::open(&bytes, assumed)?)
    }

    fn read_one(&self) -> Result<State> {
        let (file, number) = (self.open()?, self.game_number.map_or(1, NonZeroUsize::get));
        let count = file.count();
        if count > 1 && self.game_number.is_none() {
            output::print_error(format!(
                "This is the first of {count} games. `oxo export --list` lists them, --number takes another, and \
                 `oxo export --all` takes all."
            ));
        }
        let game = file.game(number - 1).with_context(|| format!("it has no game {number}, but only {count}"))?;
        let ReadGame { state, warnings, .. } = game?;
        warnings.iter().for_each(|warning| output::print_error(format!("warning: {}", printable(warning))));
        Ok(state)
    }
}
