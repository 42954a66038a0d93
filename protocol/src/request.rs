//! What a client may ask.

use derive_new::new;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::account::{Export, Rename, Revoke};
use crate::admin::Admin;
use crate::analysis::Review;
use crate::common::{VERSION, is_default};
use crate::create::Create;
use crate::games::{Games, Replay};
use crate::id::{RoomId, Seq, Token, TournamentId};
use crate::lobby::{Follow, Seek, Stay};
use crate::player::{LeaderboardQuery, ProfileQuery};
use crate::state::OfferKind;
use crate::tournament::{CreateTournament, FollowTournament, InTournament, RemoveEntrant, ReplayPairing, Tournaments};

/// A request, told apart on the wire by `type`. [`ClientMessage::decode`](crate::ClientMessage::decode) reads one.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// Says who is on this socket. The reply is `welcome`.
    Hello(Hello),
    /// Changes the player's name, in past games too, and gives up a claim to the old one. The reply is `you`.
    Rename(Rename),
    /// Takes a name that nobody else may claim, nor any that looks like it. The reply is `you`.
    ClaimName(Rename),
    /// Forgets the player's name, and the names of their seats at one screen. The reply is `you`.
    Erase,
    /// Asks for one more token. The reply is `token`.
    NewToken,
    /// Ends every token and code of the player's but one, and closes their other sockets.
    Revoke(Revoke),
    /// Fetches the player's games, whole. The reply is `export`.
    Export(Export),
    /// Asks for a code that lets another device say `hello` as this player. The reply is `transfer`.
    Transfer,
    /// Opens a room and takes seat 0. The reply is `state`.
    Create(Box<Create>),
    /// Takes a free seat, or returns to the one held. The reply is `state`.
    Join(Join),
    /// Follows a room without taking a seat. The reply is `state`.
    Watch(InRoom),
    /// Stops a room's events, and gives up a seat in a game that has not started.
    Leave(InRoom),
    /// Places a mark.
    Move(Play),
    /// Gives up the game.
    Resign(AtSeq),
    /// Goes on with a paused game.
    Resume(AtSeq),
    /// Puts out the player to move, who has been gone too long.
    Claim(AtSeq),
    /// Ends a game that no other person has a seat in, and drops it from every list.
    Discard(AtSeq),
    /// Proposes something, which applies at once if it needs nobody's consent.
    Offer(Offer),
    /// Consents to an offer.
    Accept(Offer),
    /// Turns an offer down.
    Decline(Offer),
    /// Says a line in a room that this socket follows.
    Chat(Chat),
    /// Switches a room's chat off or on for this socket.
    Mute(Mute),
    /// Lists games, newest first. The reply is `games`.
    Games(Games),
    /// Fetches one game of a series. The reply is `record`.
    Replay(Replay),
    /// Asks what to play, on one's own turn. The reply is `hint`.
    Hint(AtSeq),
    /// Asks where a game turned. The reply is `review`, and takes a few seconds.
    Review(Review),
    /// Asks for a `due` notice from every room that waits for this player, now and from now on.
    Remind,
    /// Turns a challenge down.
    Refuse(InRoom),
    /// Asks what is going on. The reply is `lobby`.
    Lobby(Follow),
    /// Waits for a quick match, for as long as this socket is open. `matched` tells of it.
    Seek(Seek),
    /// Stops waiting for a quick match.
    Unseek,
    /// As `remind`, for a bot that also wants to be shown in the lobby and given quick matches.
    Stay(Stay),
    /// Fetches a player's record. The reply is `profile`.
    Profile(ProfileQuery),
    /// The reply is `leaderboard`.
    Leaderboard(LeaderboardQuery),
    /// Fetches the ratings of a game's players. The reply is `ratings`.
    Ratings(Replay),
    /// Lists tournaments, newest first. The reply is `tournaments`.
    Tournaments(Tournaments),
    /// Opens a tournament, with the sender as its organiser. The reply to this and the next eight is `tournament`.
    CreateTournament(Box<CreateTournament>),
    /// Asks how a tournament stands.
    Tournament(FollowTournament),
    /// Takes part, or says that an entrant is back.
    EnterTournament(InTournament),
    /// Stops taking part.
    LeaveTournament(InTournament),
    /// For the organiser: closes the entry and begins the games.
    StartTournament(InTournament),
    /// For the organiser: stops it for good.
    CancelTournament(InTournament),
    /// For the organiser: opens another with the same settings and entrants.
    RepeatTournament(InTournament),
    /// For the organiser: puts an entrant out.
    RemoveEntrant(RemoveEntrant),
    /// For the organiser: has a pairing's forfeited games played again.
    ReplayPairing(ReplayPairing),
    /// Gives an operator's order, which needs no `hello`. The reply is `you` for one about a player.
    Admin(Admin),
    /// The reply is `pong`.
    Ping,
}

impl Request {
    /// The room that it names.
    pub fn room(&self) -> Option<RoomId> {
        Some(match self {
            Self::Join(Join { room, .. })
            | Self::Move(Play { room, .. })
            | Self::Chat(Chat { room, .. })
            | Self::Mute(Mute { room, .. }) => *room,
            Self::Watch(it) | Self::Leave(it) | Self::Refuse(it) => it.room,
            Self::Resign(it) | Self::Resume(it) | Self::Claim(it) | Self::Discard(it) | Self::Hint(it) => it.room,
            Self::Offer(it) | Self::Accept(it) | Self::Decline(it) => it.room,
            Self::Replay(it) | Self::Ratings(it) => it.game.room,
            _ => return None,
        })
    }

    /// The tournament that it names.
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
            _ => return None,
        })
    }
}

/// The body of `hello`: a `name` for a new guest, or the `token` or a `code` of a known one.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Hello {
    /// The protocol's version.
    pub v: i64,
    /// Ignored when there is a token or a code.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// From an earlier `welcome`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub token: Option<Token>,
    /// From a `transfer` on another device. It works once, and the `welcome` has a token of this device's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub code: Option<Token>,
    /// Whether the new guest is a program.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bot: Option<bool>,
    /// The server's access code, which a new guest needs if it has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub access: Option<Token>,
}

impl Hello {
    /// Asks for a new identity.
    pub fn guest(name: impl Into<String>, bot: bool) -> Self {
        Self { v: VERSION, name: Some(name.into()), token: None, code: None, bot: bot.then_some(true), access: None }
    }

    /// Returns to a known identity.
    pub fn returning(token: Token) -> Self {
        Self { v: VERSION, name: None, token: Some(token), code: None, bot: None, access: None }
    }

    /// Becomes the player who made a transfer code.
    pub fn transferred(code: Token) -> Self {
        Self { v: VERSION, name: None, token: None, code: Some(code), bot: None, access: None }
    }
}

/// The body of `join`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Join {
    /// The room to sit in.
    pub room: RoomId,
    /// The first free symbol by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub symbol: Option<String>,
}

/// The body of a request that only names a room.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct InRoom {
    /// The room.
    pub room: RoomId,
}

/// The body of a command that only names the position that it is meant for.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct AtSeq {
    /// The room.
    pub room: RoomId,
    /// The last `seq` that the sender saw.
    pub seq: Seq,
}

/// The body of `move`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Play {
    /// The room.
    pub room: RoomId,
    /// The last `seq` that the sender saw.
    pub seq: Seq,
    /// From 0 at the top.
    pub row: i64,
    /// From 0 at the left.
    pub col: i64,
}

/// The body of `offer`, `accept` and `decline`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Offer {
    /// The room.
    pub room: RoomId,
    /// The last `seq` that the sender saw.
    pub seq: Seq,
    /// What is proposed.
    pub what: OfferKind,
}

/// The body of `chat`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Chat {
    /// The room.
    pub room: RoomId,
    /// One line.
    pub text: String,
}

/// The body of `mute`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Mute {
    /// The room.
    pub room: RoomId,
    /// False lets chat through again.
    pub muted: bool,
}
