//! Entry.

use oxo_client::{Link, ServerUrl};
use oxo_protocol::TournamentId;

use crate::options::Options;

pub(crate) enum EntryPoint {
    Lobby,
    Leaderboard,
    Tournament {
        server: ServerUrl,
        tournament: TournamentId,
        should_enter: bool,
    },
    /// As [`Options::directing`] says. The program ends with it.
    OrganiseTournament,
}

impl EntryPoint {
    /// Where the command line leads, if not to a game or the menu.
    pub(crate) fn from_options(options: &Options) -> Option<Self> {
        if options.directing.is_some() {
            return Some(Self::OrganiseTournament);
        }
        Self::from_link(options.link.as_ref()?, !options.watch)
    }

    /// Where `link` leads, if not to a game.
    pub(crate) fn from_link(link: &Link, should_enter: bool) -> Option<Self> {
        Some(Self::Tournament { server: link.server.clone()?, tournament: link.tournament?, should_enter })
    }
}
