//! What the command line hands to a client.

use std::path::PathBuf;

use oxo_client::{Link, ServerUrl};
use oxo_protocol::{CreateTournament, Name, State, Token};

/// How a client is to start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where tokens and preferences are kept.
    pub config_folder: PathBuf,
    /// The computer's levels, weakest first.
    pub levels: Vec<String>,
    /// The server for every game. Without one, games are offline unless the user asks otherwise.
    pub server: Option<ServerUrl>,
    /// A game to go to at once.
    pub link: Option<Link>,
    /// Each name is a player of its own.
    pub name: Option<Name>,
    /// The symbol to ask for when `link` has a free seat.
    pub symbol: Option<String>,
    /// Whether to take no seat at `link`.
    pub watch: bool,
    /// A game from a file, to replay at once.
    pub record: Option<State>,
    /// A tournament to run, in place of the menu.
    pub directing: Option<Directing>,
    /// For a server that asks newcomers for one.
    pub access_code: Option<Token>,
}

/// How a tournament is to be run.
#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct Directing {
    /// What to open, unless the link names a tournament or the user has an unfinished one just like it.
    pub request: CreateTournament,
    /// Starts it once this many have entered.
    pub start_at: Option<usize>,
    /// Set if this program is the server: the address at which others reach it.
    pub hosted_at: Option<ServerUrl>,
    /// The words that a later `oxo tournament` needs in order to find it and be its organiser.
    pub flags: Vec<String>,
}

impl Options {
    /// Whether this program is its tournament's server.
    pub(crate) fn is_hosting(&self) -> bool {
        self.directing.as_ref().is_some_and(|directing| directing.hosted_at.is_some())
    }

    /// Starts at the menu, offline.
    pub fn new(config_folder: PathBuf, levels: Vec<String>) -> Self {
        Self {
            config_folder,
            levels,
            server: None,
            link: None,
            name: None,
            symbol: None,
            watch: false,
            record: None,
            directing: None,
            access_code: None,
        }
    }
}
