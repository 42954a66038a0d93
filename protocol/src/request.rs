//! The requests that a client can send, and the bodies of those that sign in or act in a room.

use derive_new::new;
use oxo_rules::{Choice, Setup, VariantSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::account::{Export, Rename, Revoke};
use crate::admin::Admin;
use crate::analysis::{Analyze, Review};
use crate::common::{VERSION, is_default};
use crate::create::Create;
use crate::credentials::{ConfirmPassword, SetPassword, SignOut};
use crate::games::{Games, Replay};
use crate::hosting::{Forfeit, HostEntrant};
use crate::id::{RoomId, Seq, Token, TournamentId};
use crate::ladder::SetVersion;
use crate::library::{DeleteSaved, Library, OpenSaved};
use crate::lobby::{Follow, Seek, Stay};
use crate::offer::OfferKind;
use crate::profile::{LeaderboardQuery, ProfileQuery};
use crate::puzzle::{PuzzleQuery, Solve};
use crate::ruleset::HasRuleset;
use crate::tournament::{CreateTournament, FollowTournament, InTournament, RemoveEntrant, ReplayPairing, Tournaments};

/// A request from a client. The `type` field says which one it is.
///
/// In Rust, [`ClientMessage::decode`](crate::ClientMessage::decode) parses one.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// Signs the connection in as a new or a returning player. The reply is `welcome`.
    Hello(Hello),
    /// Changes the sender's name, in past games too, and releases their claim to the old name. The reply is `you`.
    Rename(Rename),
    /// Changes the sender's name and reserves it, so that nobody else can claim it or a lookalike. The reply is `you`.
    ClaimName(Rename),
    /// Renames the sender to "Anonymous", and deletes their password, their library and the names of their `local`
    /// seats. The reply is `you`.
    Erase,
    /// Creates an additional token for the sender. The reply is `token`.
    NewToken,
    /// Invalidates the sender's transfer code and all their tokens but one, and closes their other connections. The
    /// reply is `ok`.
    Revoke(Revoke),
    /// Fetches the sender's games with all their moves, one page at a time. The reply is `export`.
    Export(Export),
    /// Creates a one-time code with which another device can sign in as the sender. The reply is `transfer`.
    Transfer,
    /// Creates a room, seats the sender in seat 0 and subscribes to the room's events. The reply is `state`.
    Create(Box<Create>),
    /// Takes the first free seat, or returns to the sender's seat, and subscribes to the room's events. The reply is
    /// `state`.
    Join(Join),
    /// Subscribes to a room's events without taking a seat. The reply is `state`.
    Watch(InRoom),
    /// Unsubscribes from a room's events. Unless the sender has another connection in the room, it also frees their
    /// seat if the game has not started, and withdraws their offer of a rematch. The reply is `ok`.
    Leave(InRoom),
    /// Places the sender's mark on a cell. It is safe to retry with the same `seq`. The reply is `ok`.
    Move(Play),
    /// Makes the choice that the opening rule asks for. It is safe to retry with the same `seq`. The reply is `ok`.
    Choose(Choose),
    /// Resigns the game. The reply is `ok`.
    Resign(AtSeq),
    /// Resumes a paused game. Any player may send it. The reply is `ok`.
    Resume(AtSeq),
    /// Makes the player to move forfeit, once they have been disconnected for too long. The reply is `ok`.
    Claim(AtSeq),
    /// Ends a game in which no other person has a seat, and removes it from every list. The reply is `ok`.
    Discard(AtSeq),
    /// Offers a draw, undo, redo, pause or rematch. It applies at once if it needs nobody's consent. The reply is `ok`.
    Offer(Offer),
    /// Accepts another player's offer. The reply is `ok`.
    Accept(Offer),
    /// Declines another player's offer. The reply is `ok`.
    Decline(Offer),
    /// Takes back the sender's own open offer. The reply is `ok`, and the event is `declined` with `withdrawn`.
    Withdraw(Offer),
    /// Sends a chat message to a room that this connection is subscribed to. The reply is `ok`.
    Chat(Chat),
    /// Mutes or unmutes a room's chat for this connection. The reply is `ok`.
    Mute(Mute),
    /// Lists games, newest first. The reply is `games`.
    Games(Games),
    /// Fetches one game of a room, with all its moves. The reply is `record`.
    Replay(Replay),
    /// Asks the engine for a move. It must be the sender's turn. The reply is `hint`.
    Hint(AtSeq),
    /// Asks the engine to find the errors in a game. The reply is `review`, and takes a few seconds.
    Review(Review),
    /// Subscribes to `due` notices, for the rooms that are waiting for the sender and for those that will. The reply is
    /// `ok`.
    Remind,
    /// Declines a challenge. To accept one, send `join`. The reply is `ok`.
    Refuse(InRoom),
    /// Fetches the lobby, and may subscribe to it or unsubscribe. The reply is `lobby`.
    Lobby(Follow),
    /// Joins the matchmaking queue for a quick match, for as long as this connection is open. The reply is `ok`, and a
    /// `matched` notice announces the game.
    Seek(Seek),
    /// Leaves the matchmaking queue. The reply is `ok`.
    Unseek,
    /// Does the same as `remind`, and also shows the sending bot in the lobby and makes it available for quick matches.
    /// The reply is `ok`.
    Stay(Stay),
    /// Fetches a player's profile. The reply is `profile`.
    Profile(ProfileQuery),
    /// Fetches one page of a leaderboard. The reply is `leaderboard`.
    Leaderboard(LeaderboardQuery),
    /// Fetches the ratings of a game's players. The reply is `ratings`.
    Ratings(Replay),
    /// Lists tournaments, newest first. The reply is `tournaments`.
    Tournaments(Tournaments),
    /// Creates a tournament, with the sender as its organiser. The reply is `tournament`.
    CreateTournament(Box<CreateTournament>),
    /// Fetches a tournament, and may subscribe to it or unsubscribe. The reply is `tournament`.
    Tournament(FollowTournament),
    /// Enters the sender in a tournament, or reports that an entrant who was away is back. The reply is `tournament`.
    EnterTournament(InTournament),
    /// Withdraws the sender from a tournament. The reply is `tournament`.
    LeaveTournament(InTournament),
    /// Closes the entry and starts the games. Only the organiser may send it. The reply is `tournament`.
    StartTournament(InTournament),
    /// Cancels a tournament permanently. Only the organiser may send it. The reply is `tournament`.
    CancelTournament(InTournament),
    /// Creates a new tournament with the same settings and entrants. Only the organiser may send it. The reply is
    /// `tournament`, for the new one.
    RepeatTournament(InTournament),
    /// Removes an entrant from a tournament. Only the organiser may send it. The reply is `tournament`.
    RemoveEntrant(RemoveEntrant),
    /// Has the forfeited games of a pairing played again. Only the organiser may send it. The reply is `tournament`.
    ReplayPairing(ReplayPairing),
    /// Runs an operator command, and needs no `hello`. The reply is `you` if the command is about a player, and
    /// otherwise `ok`.
    Admin(Admin),
    /// Checks that the connection is alive, and needs no `hello`. The reply is `pong`.
    Ping,
    /// Gives up a game because the sender's program has failed. Only a bot may send it. The reply is `ok`.
    Forfeit(Forfeit),
    /// Says that the organiser runs and times an entrant's program. Only they may send it. The reply is `tournament`.
    HostEntrant(HostEntrant),
    /// Marks a new version of the sender's program on a ladder. The reply is `tournament`.
    SetVersion(SetVersion),
    /// Asks the engine for the best lines in a position. The reply is `analysis`.
    Analyze(Box<Analyze>),
    /// Ends this connection's `analyze` with `progress`, which is then answered. The reply is `ok`.
    StopAnalysis,
    /// Asks what the rules say of a position: its result, or what may be played. The reply is `record`.
    Position(Review),
    /// Lists the sender's saved games. The reply is `library`.
    Library(Library),
    /// Fetches one of the sender's saved games. The reply is `record`.
    OpenSaved(OpenSaved),
    /// Deletes some of the sender's saved games. The reply is `ok`.
    DeleteSaved(DeleteSaved),
    /// Sets the password of a player who has claimed a name. Changing it signs their other devices out. The reply is `ok`.
    SetPassword(SetPassword),
    /// Creates the code with which the sender can replace a forgotten password. The reply is `recovery_code`.
    NewRecoveryCode,
    /// Lets this connection change the password, the recovery code or the name of a player who has a password, for ten
    /// minutes. Signing in with the password does the same. The reply is `ok`.
    ConfirmPassword(ConfirmPassword),
    /// Lists the sender's devices. The reply is `devices`.
    Devices,
    /// Invalidates the token of one of the sender's devices, and closes its connections. The reply is `ok`.
    SignOut(SignOut),
    /// Fetches a puzzle. The reply is `puzzle`.
    Puzzle(PuzzleQuery),
    /// Tries moves in a puzzle, or asks for help with it. The reply is `puzzle`.
    Solve(Solve),
}

impl Request {
    /// The room that the request is about, if any.
    pub fn room(&self) -> Option<RoomId> {
        Some(match self {
            Self::Join(Join { room, .. })
            | Self::Move(Play { room, .. })
            | Self::Choose(Choose { room, .. })
            | Self::Forfeit(Forfeit { room, .. })
            | Self::Chat(Chat { room, .. })
            | Self::Mute(Mute { room, .. }) => *room,
            Self::Watch(it) | Self::Leave(it) | Self::Refuse(it) => it.room,
            Self::Resign(it) | Self::Resume(it) | Self::Claim(it) | Self::Discard(it) | Self::Hint(it) => it.room,
            Self::Offer(it) | Self::Accept(it) | Self::Decline(it) | Self::Withdraw(it) => it.room,
            Self::Replay(it) | Self::Ratings(it) => it.game.room,
            _ => return None,
        })
    }

    /// The settings of the game that the request asks for or asks about, if it has any.
    pub fn setup(&self) -> Option<Setup> {
        Some(match self {
            Self::Create(it) => it.setup(),
            Self::Seek(it) => it.setup(),
            Self::CreateTournament(it) => it.setup(),
            Self::Review(it) | Self::Position(it) => it.setup(),
            Self::Analyze(it) => it.game.setup(),
            _ => return None,
        })
    }

    /// The existing tournament that the request is about, if any.
    pub fn tournament(&self) -> Option<TournamentId> {
        Some(match self {
            Self::EnterTournament(it)
            | Self::LeaveTournament(it)
            | Self::StartTournament(it)
            | Self::CancelTournament(it)
            | Self::RepeatTournament(it) => it.tournament,
            Self::Tournament(it) => it.tournament,
            Self::RemoveEntrant(it) => it.tournament,
            Self::ReplayPairing(it) => it.tournament,
            Self::HostEntrant(it) => it.tournament,
            Self::SetVersion(it) => it.tournament,
            _ => return None,
        })
    }
}

/// The body of `hello`. A new player sends a `name`, and a returning player sends a `token`, a transfer `code`, or a
/// `login` with a `password`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Hello {
    /// The protocol version that the client speaks, which must be 1.
    pub v: i64,
    /// The name of a new player. It is ignored if there is a `token`, a `code` or a `login`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The token from an earlier `welcome`, which signs in as the same player.
    #[serde(default, skip_serializing_if = "is_default")]
    pub token: Option<Token>,
    /// The code from a `transfer` on another device. It works once, and the `welcome` has a new token for this device.
    #[serde(default, skip_serializing_if = "is_default")]
    pub code: Option<Token>,
    /// True if the new player is a program.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bot: Option<bool>,
    /// The server's access code. A new player must send it if the operator has set one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub access: Option<Token>,
    /// The variants and opening rules that the client can play. It is kept out of games that have any other.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Vec<String>")]
    pub variants: VariantSet,
    /// The name of the player to sign in as, with `password`. The `welcome` has a new token for this device.
    #[serde(default, skip_serializing_if = "is_default")]
    pub login: Option<String>,
    /// The password for `login`. With `recovery_code`, it is the new one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub password: Option<Token>,
    /// The recovery code for `login`, which replaces a forgotten password and signs all other devices out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recovery_code: Option<Token>,
    /// What the player's list of devices calls this one, such as "Firefox on Android". It is cut to 32 characters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub device: Option<String>,
}

impl Hello {
    /// Builds the `hello` of a new player.
    pub fn guest(name: impl Into<String>, bot: bool) -> Self {
        Self { name: Some(name.into()), bot: bot.then_some(true), ..Self::empty() }
    }

    /// Builds the `hello` of a player who has a token.
    pub fn returning(token: Token) -> Self {
        Self { token: Some(token), ..Self::empty() }
    }

    /// Builds the `hello` that signs in as the player who created a transfer code.
    pub fn transferred(code: Token) -> Self {
        Self { code: Some(code), ..Self::empty() }
    }

    /// Builds the `hello` of a player who has a password.
    pub fn with_password(login: impl Into<String>, password: Token) -> Self {
        Self { login: Some(login.into()), password: Some(password), ..Self::empty() }
    }

    fn empty() -> Self {
        Self {
            v: VERSION,
            name: None,
            token: None,
            code: None,
            bot: None,
            access: None,
            variants: VariantSet::default(),
            login: None,
            password: None,
            recovery_code: None,
            device: None,
        }
    }
}

/// The body of `join`, which takes a seat in a room.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Join {
    /// The id of the room to join.
    pub room: RoomId,
    /// The symbol to play with, which is one visible character. The default is the first symbol that is free.
    #[serde(default, skip_serializing_if = "is_default")]
    pub symbol: Option<String>,
    /// True if the player cannot see the room just now, as in a hidden browser tab. A game that starts meanwhile waits
    /// for them. Send `join` again without it when they are back.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub hidden: bool,
}

/// The body of a request that needs only a room.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct InRoom {
    /// The id of the room.
    pub room: RoomId,
}

/// The body of a request that needs only a room and the sequence number of the position that it is meant for.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct AtSeq {
    /// The id of the room.
    pub room: RoomId,
    /// The last sequence number that the sender saw in this room. If it is out of date, the reply is `stale_seq`.
    pub seq: Seq,
}

/// The body of `move`, which places a mark.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Play {
    /// The id of the room.
    pub room: RoomId,
    /// The last sequence number that the sender saw in this room. If it is out of date, the reply is `stale_seq`. To
    /// retry a move, send its original `seq` and never a newer one.
    pub seq: Seq,
    /// The row of the cell, counted from 0 at the top.
    pub row: i64,
    /// The column of the cell, counted from 0 at the left.
    pub col: i64,
    /// How long a hosted bot thought, in milliseconds. Its clock is charged no more. From anyone else it is ignored.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub think_ms: Option<u32>,
}

/// The body of `choose`, which answers the `choices` of a state.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Choose {
    /// The id of the room.
    pub room: RoomId,
    /// The last sequence number that the sender saw in this room, as in `move`.
    pub seq: Seq,
    /// One of the state's `choices`.
    pub choice: Choice,
}

/// The body of `offer`, `accept`, `decline` and `withdraw`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Offer {
    /// The id of the room.
    pub room: RoomId,
    /// The last sequence number that the sender saw in this room. If it is out of date, the reply is `stale_seq`.
    pub seq: Seq,
    /// The kind of offer that is made, accepted, declined or withdrawn.
    pub what: OfferKind,
}

/// The body of `chat`, which sends a chat message.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Chat {
    /// The id of the room.
    pub room: RoomId,
    /// The message, which is one line of at most 300 characters.
    pub text: String,
}

/// The body of `mute`, which mutes or unmutes a room's chat.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Mute {
    /// The id of the room.
    pub room: RoomId,
    /// True stops the room's chat messages for this connection, and false restores them.
    pub muted: bool,
}
