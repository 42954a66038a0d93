//! The pages on which the lobby can open.

use oxo_client::{Link, ServerUrl};
use oxo_protocol::TournamentId;

use crate::options::Options;

/// The first page that the lobby shows.
pub(crate) enum EntryPoint {
    Lobby,
    Leaderboard,
    /// The lobby, after asking for a name and a password.
    SignIn,
    Puzzles {
        /// By default it is the server of the options, or else offline.
        server: Option<ServerUrl>,
        /// The puzzle to open at once: its id, `daily`, or nothing for one that suits the user.
        first: Option<String>,
    },
    Tournament {
        server: ServerUrl,
        tournament: TournamentId,
        /// Whether to enter the user as a player, rather than only follow the tournament.
        should_enter: bool,
    },
    /// The tournament that [`Options::tournament`] describes. The program exits when the user leaves it.
    OrganiseTournament,
}

impl EntryPoint {
    /// The entry point that the command line asks for. `None` if it asks for a game or the main menu.
    pub(crate) fn from_options(options: &Options) -> Option<Self> {
        if options.tournament.is_some() {
            return Some(Self::OrganiseTournament);
        }
        if options.sign_in {
            return Some(Self::SignIn);
        }
        if options.puzzle.is_some() {
            return Some(Self::Puzzles { server: None, first: options.puzzle.clone() });
        }
        Self::from_link(options.link.as_ref()?, !options.watch)
    }

    /// The entry point for a link to a tournament or a puzzle. `None` for any other link.
    pub(crate) fn from_link(link: &Link, should_enter: bool) -> Option<Self> {
        if link.puzzle.is_some() {
            return Some(Self::Puzzles { server: link.server.clone(), first: link.puzzle.clone() });
        }
        Some(Self::Tournament { server: link.server.clone()?, tournament: link.tournament?, should_enter })
    }
}
