//! The entries of the lobby's page stack.

use oxo_protocol::{
    Devices, GamePage, Games, Leaderboard, LeaderboardQuery, PlayerId, Profile, Puzzle, TournamentPage, Tournaments,
};
use oxo_rules::Ruleset;

use crate::lobby::action::GameTerms;

/// An open page, with the data that was fetched for it. Data that the server keeps up to date is in the controller.
pub(super) enum Page {
    Lobby,
    /// The choice of a clock and a board for a new game.
    Terms(GameTerms),
    /// The wait for a quick match. `computer` is the level that the server offers for the wait if nobody comes.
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
    Devices(Devices),
    /// The choice of a puzzle, with today's.
    Puzzles(Box<Puzzle>),
    /// The choice of a game against this level of the computer.
    GamesAgainst(String),
    Tournaments(Tournaments, TournamentPage),
    /// The standings of the followed tournament. The next two pages show that tournament too.
    Standings,
    Crosstable,
    Entrant(PlayerId),
}
