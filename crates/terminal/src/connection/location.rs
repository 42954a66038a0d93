//! Where a game is stored: offline, or on a server.

use oxo_client::{Link, ServerUrl};
use oxo_protocol::{GameId, TournamentId};

/// The offline server on this computer, or a remote one. It displays as a phrase, such as "on this computer".
#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Location {
    Offline,
    Online(ServerUrl),
}

impl Location {
    pub(crate) fn server(&self) -> Option<&ServerUrl> {
        if let Self::Online(server) = self { Some(server) } else { None }
    }

    pub(crate) fn link_to(&self, game: GameId) -> Link {
        let mut link = Link::from(game);
        link.server = self.server().cloned();
        link
    }

    /// The link to a tournament. `None` offline, where there are no tournaments.
    pub(crate) fn link_to_tournament(&self, tournament: TournamentId) -> Option<Link> {
        self.server()?.tournament(tournament).parse().ok()
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Offline => f.write_str("on this computer"),
            Self::Online(server) => write!(f, "at {server}"),
        }
    }
}
