//! The hall's pages.

use oxo_protocol::{GamePage, Games, Leaderboard, LeaderboardQuery, PlayerId, Profile, TournamentPage, Tournaments};
use oxo_rules::Preset;

use crate::lobby::action::GameTerms;

pub(super) enum Page {
    Lobby,
    /// The choice of a board and a clock.
    Terms(GameTerms),
    /// `computer` is the level on offer, once nobody has come.
    Seeking {
        terms: GameTerms,
        preset: Preset,
        computer: Option<String>,
    },
    Games(&'static str, Games, GamePage),
    Leaderboard(LeaderboardQuery, Leaderboard),
    /// With their latest public games.
    Profile(Box<Profile>, GamePage),
    Account,
    Tournaments(Tournaments, TournamentPage),
    /// This and the next two show the tournament that is followed.
    Standings,
    Crosstable,
    Entrant(PlayerId),
}
