//! Every kind of write to the store, and the statements that carry it out on either database.
//!
//! The statements run in a transaction that the backend's writer has opened, and may assume that no other writer
//! touches the same rows.

mod chat;
mod computer;
mod credentials;
mod expiry;
mod library;
mod player;
mod puzzles;
mod result;
mod room;
mod tournament;

use oxo_protocol::{ChatLine, GameId, PlayerId, RoomId};

pub(crate) use credentials::CredentialChange;
pub(crate) use expiry::Expirable;
pub(crate) use library::LibraryChange;
pub(crate) use player::PlayerChange;
pub(crate) use puzzles::PuzzleOutcome;
pub(crate) use tournament::TournamentAppend;

use super::error::StoreResult;
use super::log::{self, Archive};
use super::sql::param::params;
use super::sql::{Connection, run};
use super::{Append, Backfill};
use crate::domain::room::LobbyList;

/// The size of a disk probe. A disk that takes this much has space for many moves.
const PROBE_BYTES: u32 = 256 * 1024;

pub(super) enum Write {
    Append(Append),
    SetLobbyList(GameId, Option<LobbyList>),
    MarkDamaged(RoomId),
    Backfill(Backfill),
    Archive(Vec<Archive>),
    Tournament(Box<TournamentAppend>),
    Player(Box<PlayerChange>),
    Credentials(PlayerId, Box<CredentialChange>),
    Library(Box<LibraryChange>),
    Puzzle(Box<PuzzleOutcome>),
    Chat(Box<ChatLine>),
    /// Deletes some of the chat from before this wall-clock time in milliseconds.
    ExpireChat(i64),
    /// Deletes it, unless it has been used since this wall-clock time in milliseconds.
    Expire(Expirable, i64),
    Touch(Expirable),
    /// Deletes the room, if its last game ended before this wall-clock time in milliseconds.
    ExpireGames(RoomId, i64),
    SetChat(bool),
    /// Makes SQLite's writer save the uptime.
    Heartbeat,
    /// Writes filler data to the column `server.ballast`, to find out whether a disk that failed works again.
    DiskProbe,
    /// The last write. SQLite's writer saves the uptime, and the writer thread ends.
    Close,
}

pub(super) fn apply_write(db: &Connection, write: &Write, counts_by_name: bool) -> StoreResult<()> {
    match write {
        Write::Append(append) => room::append(db, append, counts_by_name),
        Write::SetLobbyList(game, lobby_list) => room::set_lobby_list(db, *game, *lobby_list),
        Write::MarkDamaged(room) => room::mark_damaged(db, *room),
        Write::Backfill(backfill) => log::insert_backfill(db, backfill),
        Write::Archive(rooms) => rooms.iter().try_for_each(|room| log::insert_archive(db, room)),
        Write::Tournament(append) => tournament::append(db, append),
        Write::Player(change) => player::change(db, change),
        Write::Credentials(player, change) => credentials::change(db, *player, change),
        Write::Library(change) => library::change(db, change),
        Write::Puzzle(outcome) => puzzles::record(db, outcome),
        Write::Chat(line) => chat::add(db, line),
        Write::ExpireChat(before_ms) => chat::expire(db, *before_ms),
        Write::Expire(what, before_ms) => expiry::expire(db, *what, *before_ms),
        Write::ExpireGames(room, before_ms) => expiry::expire_games(db, *room, *before_ms),
        Write::Touch(what) => expiry::touch(db, *what),
        Write::SetChat(is_on) => run(db, "UPDATE server SET has_chat = ?", params![is_on]).map(drop),
        Write::DiskProbe => run(db, "UPDATE server SET ballast = randomblob(?)", params![PROBE_BYTES]).map(drop),
        Write::Heartbeat | Write::Close => Ok(()),
    }
}
