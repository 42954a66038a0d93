//! All that can be done in the hall.

use oxo_protocol::{Clock, GameId, Games, Handle, LeaderboardQuery, PlayerId, RoomId, TournamentId, Tournaments};
use oxo_rules::Preset;

/// The game that the user wants, all but its board.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct GameTerms {
    pub opponent: Opponent,
    pub clock: Clock,
    pub rated: bool,
    /// For a quick match that is not rated.
    pub accepts_bots: bool,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Opponent {
    QuickMatch,
    /// A listed room.
    Anyone,
    Player(Handle),
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Action {
    Back,
    Quit,
    Join(RoomId),
    ShowGame(GameId),
    DeclineChallenge(RoomId),
    ChooseTerms(Opponent),
    NextClock,
    ToggleRated,
    ToggleBots,
    StartGame(Preset),
    PlayComputer,
    Games(&'static str, Games),
    Leaderboard(LeaderboardQuery),
    /// With none, it asks for a name.
    Profile(Option<PlayerId>),
    Account(Option<AccountAction>),
    Tournaments(Tournaments),
    Tournament(TournamentId),
    Crosstable,
    Entrant(PlayerId),
    ForTournament(TournamentAction),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum AccountAction {
    Claim,
    PrivateLink,
    ReplaceToken,
    Export,
    Erase,
}

/// Something to ask of the tournament that is followed.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum TournamentAction {
    Enter,
    Withdraw,
    Start,
    Cancel,
    Repeat,
    Remove(PlayerId),
    Replay(usize),
}
