//! The options that the command line passes to a client.

use std::path::PathBuf;

use oxo_client::{Link, ServerUrl};
use oxo_protocol::{ComputerLevel, CreateTournament, Name, State, Token};
use oxo_rules::Ruleset;

use crate::game::NewGame;

/// The start-up options of either client.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The folder in which tokens and preferences are saved.
    pub config_folder: PathBuf,
    /// The computer's levels, weakest first.
    pub levels: Vec<ComputerLevel>,
    /// The server for every game. Without one, games are offline unless the user chooses to play online.
    pub server: Option<ServerUrl>,
    /// A game or tournament to open at start-up.
    pub link: Option<Link>,
    /// The user's name. Each name has its own tokens, and so is a separate player.
    pub name: Option<Name>,
    /// The symbol to ask for when `link` has a free seat.
    pub symbol: Option<String>,
    /// Whether to open `link` as a spectator.
    pub watch: bool,
    /// A game read from a file, to replay at start-up.
    pub record: Option<State>,
    /// A tournament to organise, instead of showing the main menu.
    pub tournament: Option<TournamentOptions>,
    /// The code that a private server requires of new players.
    pub access_code: Option<Token>,
    /// The default ruleset of new games.
    pub ruleset: Option<Ruleset>,
    /// The computer's level. With one, a game against the computer starts at once.
    pub level: Option<String>,
    /// The puzzle to open at start-up: its id, `daily`, or nothing for one that suits the user.
    pub puzzle: Option<String>,
    /// Whether to ask for a name and a password at start-up.
    pub sign_in: bool,
    /// Whether new online games allow hints by default.
    pub hints: bool,
    /// Whether the terminal's bell rings when something needs the user.
    pub bell: bool,
}

/// The options of `oxo tournament`.
#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct TournamentOptions {
    /// The tournament to create, unless the link names one or the user has an unfinished one with the same settings.
    pub request: CreateTournament,
    /// The number of entrants at which the tournament starts automatically.
    pub start_at: Option<usize>,
    /// The address at which others reach the server, if it runs inside this process.
    pub hosted_at: Option<ServerUrl>,
    /// The arguments that a later `oxo tournament` needs in order to find the tournament and be its organiser.
    pub resume_flags: Vec<String>,
}

impl Options {
    /// Whether the tournament's server runs inside this process.
    pub(crate) fn is_hosting(&self) -> bool {
        self.tournament.as_ref().is_some_and(|tournament| tournament.hosted_at.is_some())
    }

    /// The settings that a new game has until the user changes them.
    pub(crate) fn default_game(&self) -> NewGame {
        let mut game = NewGame { hints: self.hints, ..NewGame::new(&self.levels) };
        if let Some(ruleset) = &self.ruleset {
            game.set_ruleset(ruleset);
        }
        game.level = self.level.clone().unwrap_or(game.level);
        game
    }

    /// The default options: start at the main menu, and play offline.
    pub fn new(config_folder: PathBuf, levels: Vec<ComputerLevel>) -> Self {
        Self {
            config_folder,
            levels,
            server: None,
            link: None,
            name: None,
            symbol: None,
            watch: false,
            record: None,
            tournament: None,
            access_code: None,
            ruleset: None,
            level: None,
            puzzle: None,
            sign_in: false,
            hints: false,
            bell: true,
        }
    }
}
