//! The actions that a user can choose on the lobby's pages.

use oxo_protocol::{
    Clock, GameId, Games, Handle, LeaderboardQuery, PlayerId, PuzzleQuery, RoomId, TournamentId, Tournaments,
};
use oxo_rules::{Preset, Ruleset};

/// The settings of a game that is started from the lobby, apart from the board, which is chosen last.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct GameTerms {
    pub opponent: Opponent,
    pub clock: Clock,
    pub rated: bool,
    /// Whether a bot may be the opponent. This applies only to an unrated quick match.
    pub accepts_bots: bool,
    /// Whether the players may ask for hints. This applies only to an unrated game that is not a quick match.
    pub hints: bool,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Opponent {
    /// Whoever the server's matchmaker finds.
    QuickMatch,
    /// Whoever takes the free seat of a listed room.
    Anyone,
    /// One player, who is sent a challenge.
    Player(Handle),
}

/// What choosing a row does.
#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Action {
    Back,
    Quit,
    /// Opens the game or the tournament that the latest notification was about.
    Go,
    Join(RoomId),
    /// Watches the game, or replays it if it is over.
    ShowGame(GameId),
    DeclineChallenge(RoomId),
    /// Opens the page on which the clock and the board are chosen.
    ChooseTerms(Opponent),
    NextClock,
    ToggleRated,
    ToggleBots,
    ToggleHints,
    /// Creates the room or starts the search, with the chosen terms and this board.
    StartGame(Preset),
    /// Searches for a quick match with the terms on which somebody else is waiting.
    Seek(GameTerms, Ruleset),
    /// Opens the page that explains a game. With `None`, it opens a list of games to pick from.
    Rules(Option<Ruleset>),
    /// Plays the computer while the search for a quick match goes on.
    PlayComputer,
    /// Opens the page on which a game against this level is chosen.
    ChooseGameAgainst(String),
    /// Starts a game against a level of the computer.
    PlayLevel(String, Preset),
    /// Opens a puzzle. With `None`, it opens the page on which one is chosen.
    Puzzle(Option<PuzzleQuery>),
    /// Signs one of the user's devices out. With `None`, it is this one.
    SignOut(Option<String>),
    /// Opens a list of games, with this title.
    Games(&'static str, Games),
    Leaderboard(LeaderboardQuery),
    /// Opens a player's profile. With `None`, it first asks for a name.
    Profile(Option<PlayerId>),
    /// Carries out an account action. With `None`, it opens the page that lists them.
    Account(Option<AccountAction>),
    Tournaments(Tournaments),
    Tournament(TournamentId),
    Crosstable,
    /// Opens one entrant's games in the followed tournament.
    Entrant(PlayerId),
    ForTournament(TournamentAction),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum AccountAction {
    /// Reserves a name, so that nobody else can use it.
    Claim,
    /// Makes a single-use link that signs another device in as this player.
    PrivateLink,
    ReplaceToken,
    Export,
    /// Erases the player's name from the server.
    Erase,
    /// Sets the first password, or changes it.
    SetPassword,
    NewRecoveryCode,
    /// Opens the list of the user's devices.
    Devices,
    SignIn,
    /// Signs in with a recovery code and a new password.
    Recover,
}

/// A request about the followed tournament.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum TournamentAction {
    Enter,
    Withdraw,
    Start,
    Cancel,
    /// Opens a new run with the same entrants.
    Repeat,
    Remove(PlayerId),
    /// Plays the forfeited games of the pairing with this index again.
    Replay(usize),
}
