//! The messages of oxo's wire protocol, as Rust types. `docs/protocol.md` is the reference.
//!
//! A client sends a [`ClientMessage`] and gets [`ServerMessage`]s. Requests hold text and numbers as they were sent,
//! for the server to judge; what the server sends holds checked types such as [`Name`] and [`Symbol`].
//!
//! Every message can gain fields, so none is built with braces: each has a `new` for the fields that it needs, or a
//! `default`, and the rest are assigned. What an [`Event`] gains goes on its [`RoomEvent`].
//!
//! No I/O. Of oxo's crates this one imports only `rules`.

mod account;
mod admin;
mod analysis;
mod common;
mod create;
mod error;
mod event;
mod frame;
mod games;
mod id;
pub mod limits;
mod lobby;
mod notice;
mod player;
mod reply;
mod request;
mod schema;
mod state;
mod text;
mod tournament;

pub use account::{Export, Exported, Rename, Revoke};
pub use admin::{Admin, Order};
pub use analysis::{Fault, Finding, Hint, Review, Verdict};
pub use common::VERSION;
pub use create::{Create, First, LocalSeat};
pub use error::{ErrorCode, Refusal};
pub use event::{Event, RoomEvent};
pub use frame::{ClientMessage, ServerMessage, Unreadable};
pub use games::{GameFilter, GamePage, GameSummary, Games, Replay};
pub use id::{BadId, GameId, PlayerId, RequestId, RoomId, Seq, Token, TournamentId};
pub use lobby::{Follow, Lobby, Seek, Stay};
pub use notice::{ChatLine, Notice, Presence};
pub use player::{
    Handle, Leaderboard, LeaderboardQuery, Placing, Profile, ProfileQuery, Rating, RatingHistory, RatingPoint, Rival,
    Tally,
};
pub use reply::{Reply, Welcome};
pub use request::{AtSeq, Chat, Hello, InRoom, Join, Mute, Offer, Play, Request};
pub use schema::schema;
pub use state::{Clock, EndReason, Occupant, OfferKind, OpenOffer, State, Status};
pub use text::{BadText, ChatText, Name, Symbol, Tag, Title, printable};
pub use tournament::{
    CreateTournament, Entrant, FollowTournament, InTournament, Leg, Pairing, Points, RemoveEntrant, ReplayPairing,
    System, Tournament, TournamentPage, TournamentSettings, TournamentStatus, TournamentSummary, Tournaments,
};
