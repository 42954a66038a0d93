//! The messages of oxo's wire protocol, as Rust types. `docs/protocol.md` is the reference, and the doc comments of the
//! messages become the descriptions in `protocol/schema.json`.
//!
//! A client sends a [`ClientMessage`], which holds a [`Request`]. The server sends a [`ServerMessage`], which is a
//! [`Reply`] to a request, a [`RoomEvent`] from a room's event log, or a [`Notice`]. Requests hold text and numbers as
//! the client sent them, and the server validates them. What the server sends holds validated types such as [`Name`]
//! and [`Symbol`].
//!
//! Any message may gain fields in a later release, so the structs are `#[non_exhaustive]`. Build one with `new` or
//! `default`, and then assign the optional fields. New fields for an [`Event`] are added to [`RoomEvent`].
//!
//! This crate does no I/O, and depends only on `oxo-rules`. The server, the clients and `oxo-records` build on it.

mod account;
mod admin;
mod analysis;
mod clock;
mod common;
mod computer;
mod create;
mod credentials;
mod end_reason;
mod error;
mod event;
mod frame;
mod games;
mod hosting;
mod id;
mod ladder;
mod library;
pub mod limits;
mod lobby;
mod notes;
mod notice;
mod offer;
mod patch;
mod playable;
mod player;
mod points;
mod profile;
mod puzzle;
mod reply;
mod request;
mod ruleset;
mod schema;
mod state;
mod text;
mod tournament;

pub use account::{Export, Exported, Rename, Revoke};
pub use admin::{Admin, Order};
pub use analysis::{Analysis, Analyze, BestLine, Fault, Finding, Hint, Review, Reviewed, Threat, Verdict};
pub use clock::Clock;
pub use common::VERSION;
pub use computer::{ComputerLevel, ComputerRecord, LevelRecord};
pub use create::{Create, First, LocalSeat};
pub use credentials::{ConfirmPassword, Device, Devices, SetPassword, SignOut};
pub use end_reason::EndReason;
pub use error::{ErrorCode, Refusal};
pub use event::{Event, RoomEvent};
pub use frame::{ClientMessage, ServerMessage, Unreadable};
pub use games::{GameFilter, GamePage, GameResult, GameSummary, Games, Replay, Search};
pub use hosting::{BotFault, Forfeit, HostEntrant};
pub use id::{BadId, GameId, PlayerId, RequestId, RoomId, Seq, Token, TournamentId};
pub use ladder::{BotVersion, LadderRating, SetVersion};
pub use library::{DeleteSaved, Library, LibraryPage, LibrarySize, OpenSaved, SavedGame};
pub use lobby::{Follow, Lobby, Seek, SeekGroup, Stay};
pub use notes::{Comment, Notes, VariationMove};
pub use notice::{ChatLine, Notice, Presence, TournamentChange};
pub use offer::{BarredOffer, OfferKind, OpenOffer};
pub use patch::{Patch, PatchOperation};
pub use playable::Playable;
pub use player::{Handle, Rating, Tally};
pub use points::Points;
pub use profile::{Leaderboard, LeaderboardQuery, Placing, Profile, ProfileQuery, RatingHistory, RatingPoint, Rival};
pub use puzzle::{Puzzle, PuzzleHelp, PuzzleProgress, PuzzleQuery, Solve};
pub use reply::{Reply, Welcome};
pub use request::{AtSeq, Chat, Choose, Hello, InRoom, Join, Mute, Offer, Play, Request};
pub use ruleset::{HasRuleset, VariantFields};
pub use schema::schema;
pub use state::{Occupant, State, Status};
pub use text::{BadText, ChatText, Detail, Name, Symbol, Tag, Title, VersionLabel, printable};
pub use tournament::{
    CreateTournament, Entrant, FollowTournament, InTournament, Leg, Pairing, RemoveEntrant, ReplayPairing, System,
    Tournament, TournamentPage, TournamentSettings, TournamentStatus, TournamentSummary, Tournaments,
};
