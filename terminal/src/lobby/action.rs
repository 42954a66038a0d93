//! All that can be done in the hall.

use oxo_protocol::{Clock, GameId, Games, Handle, LeaderboardQuery, PlayerId, RoomId, TournamentId, Tournaments};
use oxo_rules::Preset;

/// The game that the user wants, all but its board.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Wish {
    pub against: Against,
    pub clock: Clock,
    pub rated: bool,
    /// For a quick match that is not rated.
    pub takes_bots: bool,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Against {
    QuickMatch,
    /// A listed room.
    Anyone,
    Player(Handle),
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Action {
    Back,
    Quit,
    Sit(RoomId),
    Show(GameId),
    Refuse(RoomId),
    Propose(Against),
    NextClock,
    ToggleRated,
    ToggleBots,
    Begin(Preset),
    PlayComputer,
    Games(&'static str, Games),
    Leaderboard(LeaderboardQuery),
    /// With none, it asks for a name.
    Profile(Option<PlayerId>),
    Account(Option<Chore>),
    Tournaments(Tournaments),
    Tournament(TournamentId),
    Crosstable,
    Entrant(PlayerId),
    Order(Order),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Chore {
    Claim,
    PrivateLink,
    ReplaceToken,
    Export,
    Erase,
}

/// Something to ask of the tournament that is followed.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Order {
    Enter,
    Withdraw,
    Start,
    Cancel,
    Repeat,
    Remove(PlayerId),
    Replay(usize),
}
