//! The entries of the lobby's page stack.

use oxo_protocol::{GamePage, Games, Leaderboard, LeaderboardQuery, PlayerId, Profile, TournamentPage, Tournaments};
use oxo_rules::Ruleset;

use crate::lobby::action::GameTerms;

/// An open page, with the data that was fetched for it. Data that the server keeps up to date is in the controller.
pub(super) enum Page {
    Lobby,
    /// The choice of a clock and a board for a new game.
    Terms(GameTerms),
    /// The wait for a quick match. `computer` is the level that the server offers instead if nobody comes.
    Seeking {
        terms: GameTerms,
        ruleset: Ruleset,
        computer: Option<String>,
    },
    /// The explanation of a game, or with `None` the list of those that have one.
    Rules(Option<Ruleset>),
    /// A list of games: its title, the request that fetched it, and the reply.
    Games(&'static str, Games, GamePage),
    Leaderboard(LeaderboardQuery, Leaderboard),
    /// A player's profile and their latest public games.
    Profile(Box<Profile>, GamePage),
    Account,
    Tournaments(Tournaments, TournamentPage),
    /// The standings of the followed tournament. The next two pages show that tournament too.
    Standings,
    Crosstable,
    Entrant(PlayerId),
}
