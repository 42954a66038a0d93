//! Persistence, on SQLite or PostgreSQL. The rest of the server reaches the database only through [`Store`].
//!
//! The store is event sourced. The source of truth for a room or a tournament is its append-only log of events. The
//! tables behind lists, reminders and ratings are projections of those logs, updated in the same transaction as the
//! append. Appends from many rooms share one transaction (group commit), and reads use connections of their own.
//!
//! From the bottom up:
//!
//! - `sql` runs a statement on either database, and `pool` runs that blocking work on threads.
//! - `log` reads and appends to a room's log, which each database lays out differently.
//! - `read` and `write` hold all other statements, in SQL that both databases accept.
//! - `group_commit` collects writes into batches, which `spacing` makes larger on a busy PostgreSQL node.
//! - `archiver` compresses the logs of finished games in the background, with `compression`.
//! - `sqlite` and `postgres` open their database and commit to it. `postgres` also has the leases and fencing tokens
//!   with which several servers share one database.
//!
//! This folder imports `domain/` and `common/`.

mod archiver;
mod check;
mod compression;
mod error;
mod group_commit;
mod log;
mod node_id;
mod pool;
mod postgres;
mod read;
mod shared_state;
mod spacing;
mod sql;
mod sqlite;
#[cfg(test)]
mod tests;
mod write;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use futures::future::Either;
use oxo_protocol::{ChatLine, GameId, PlayerId, Refusal, RoomId};

pub use check::{Findings, check};
pub use error::OpenError;
pub(crate) use error::StoreError;
pub(crate) use log::{Append, Backfill, Fence, LogSpan, RoomMetadata};
pub(crate) use node_id::NodeId;
pub(crate) use postgres::{ActorId, Node, Owner, Ownership};
pub use postgres::{Copied, CopyStage, copy_to_postgres};
pub(crate) use read::{
    DeviceId, DeviceRecord, GameList, ListedGame, PasswordRecord, PlayerRecord, Ranking, RankingCursor, Standing,
    TokenHash, TournamentList,
};
pub(crate) use sql::Reader;
pub use sql::{BadUrl, PostgresUrl};
pub(crate) use sqlite::Lock;
pub use sqlite::{Durability, backup, restore};
pub(crate) use write::{CredentialChange, Expirable, LibraryChange, PlayerChange, PuzzleOutcome, TournamentAppend};

use crate::common::format::Format;
use crate::common::uptime::{Uptime, UptimeClock};
use crate::domain::room::LobbyList;
use archiver::ArchiveQueue;
use group_commit::GroupCommit;
use pool::Pool;
use shared_state::SharedState;
use write::Write;

/// The database in which games are kept. Its `Display` and `Debug` output never include credentials.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Database {
    /// The path of a SQLite file. A server creates the file and its folder if they are missing.
    Sqlite(PathBuf),
    /// The URL of an existing PostgreSQL database. A server creates its tables there.
    Postgres(PostgresUrl),
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(url) => url.fmt(f),
        }
    }
}

/// The server's handle to its database.
pub(crate) struct Store {
    group_commit: GroupCommit,
    /// Connections for the reads that a game waits on, such as loading a log or checking a token.
    play_pool: Pool,
    /// Connections for lists and profiles. They are kept separate so that those never queue ahead of a game's reads, and
    /// their threads have a low priority.
    list_pool: Pool,
    replica: Option<postgres::Replica>,
    archive_queue: ArchiveQueue,
    /// The uptime that game clocks run on. The store stops it while it cannot write, since nobody can move then.
    pub clock: UptimeClock,
    shared: Arc<SharedState>,
    /// On PostgreSQL, this server's membership among the nodes that share the database. It is `None` on SQLite.
    pub node: Option<Arc<Node>>,
}

impl Store {
    /// Appends events to a room's log, and updates its projections. `Ok` means that they are committed. After an error
    /// they may or may not be, so the caller must reload the room.
    pub(crate) fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> {
        match append.in_format(self.format()) {
            Some(append) => Either::Left(self.write(Write::Append(append))),
            None => Either::Right(std::future::ready(Err(StoreError::FormatNotAgreed))),
        }
    }

    /// Hides an unfinished game from the lobby, with `None`, or shows it there again.
    pub(crate) async fn set_lobby_list(&self, game: GameId, lobby_list: Option<LobbyList>) -> Result<(), StoreError> {
        self.write(Write::SetLobbyList(game, lobby_list)).await
    }

    /// Appends events to a tournament's log, with the same guarantees as [`Self::append`].
    pub(crate) async fn append_to_tournament(&self, append: TournamentAppend) -> Result<(), StoreError> {
        self.write(Write::Tournament(Box::new(append))).await
    }

    pub(crate) async fn change_player(&self, change: PlayerChange) -> Result<(), StoreError> {
        self.write(Write::Player(Box::new(change))).await
    }

    pub(crate) async fn change_credentials(
        &self,
        player: PlayerId,
        change: CredentialChange,
    ) -> Result<(), StoreError> {
        self.write(Write::Credentials(player, Box::new(change))).await
    }

    pub(crate) async fn change_library(&self, change: LibraryChange) -> Result<(), StoreError> {
        self.write(Write::Library(Box::new(change))).await
    }

    pub(crate) async fn record_puzzle(&self, outcome: PuzzleOutcome) -> Result<(), StoreError> {
        self.write(Write::Puzzle(Box::new(outcome))).await
    }

    pub(crate) async fn add_chat(&self, line: ChatLine) -> Result<(), StoreError> {
        self.write(Write::Chat(Box::new(line))).await
    }

    /// Deletes the chat from before this wall-clock time, in batches.
    pub(crate) async fn expire_chat(&self, before_ms: i64) -> Result<(), StoreError> {
        while self.read_for_lists(move |db| db.has_chat_before(before_ms)).await? {
            self.write(Write::ExpireChat(before_ms)).await?;
        }
        Ok(())
    }

    /// Takes a room whose log cannot be read out of the lobby, the reminders and the deadlines. The log is kept.
    pub(crate) async fn mark_damaged(&self, room: RoomId) -> Result<(), StoreError> {
        self.write(Write::MarkDamaged(room)).await
    }

    /// Adds snapshots to a log. They only save time, so if this fails, the next reader of the log tries again.
    pub(crate) async fn backfill(&self, snapshots: Backfill) {
        if let Err(error) = self.write(Write::Backfill(snapshots)).await {
            tracing::debug!(%error, "a room's snapshots were not stored");
        }
    }

    /// Deletes a room, a tournament or a guest, unless it has been used since the wall-clock time `before_ms`.
    pub(crate) async fn expire(&self, what: Expirable, before_ms: i64) -> Result<(), StoreError> {
        self.write(Write::Expire(what, before_ms)).await
    }

    /// Deletes a room with all its games, if the last of them ended before the wall-clock time `before_ms`.
    pub(crate) async fn expire_games(&self, room: RoomId, before_ms: i64) -> Result<(), StoreError> {
        self.write(Write::ExpireGames(room, before_ms)).await
    }

    /// Records that something is still in use, which restarts its time to expiry.
    pub(crate) async fn touch(&self, what: Expirable) -> Result<(), StoreError> {
        self.write(Write::Touch(what)).await
    }

    pub(crate) async fn set_chat(&self, is_on: bool) -> Result<(), StoreError> {
        self.write(Write::SetChat(is_on)).await?;
        self.shared.has_chat.store(is_on, Relaxed);
        Ok(())
    }

    /// Whether the operator allows chat.
    pub(crate) fn has_chat(&self) -> bool {
        self.shared.has_chat.load(Relaxed)
    }

    /// The format of what may be stored, and sent to other nodes. It is an earlier one during a rolling upgrade.
    pub(crate) fn format(&self) -> Format {
        self.shared.format()
    }

    /// If a restart or a failover interrupted the actor's games, the uptime at which this server took them over.
    pub(crate) fn interrupted_at(&self, actor: ActorId) -> Option<Uptime> {
        self.shared.interrupted.get(&actor).map(|time| *time)
    }

    /// Every actor that has yet to act on an interruption.
    pub(crate) fn interrupted_actors(&self) -> Vec<ActorId> {
        self.shared.interrupted.iter().map(|entry| *entry.key()).collect()
    }

    pub(crate) fn forget_interruption(&self, actor: ActorId) {
        self.shared.interrupted.remove(&actor);
    }

    /// Whether the store can take writes. On SQLite it is false from a commit that failed on a full or broken disk,
    /// until an append or a probe succeeds. On PostgreSQL it is false while the node cannot renew its lease.
    pub(crate) fn is_ready(&self) -> bool {
        self.clock.is_running()
    }

    /// The store's periodic upkeep. On SQLite it saves the uptime while any game clock runs, and after a failed commit
    /// it tries a write to learn whether the disk has recovered. On PostgreSQL, renewing the lease does both.
    pub(crate) async fn heartbeat(&self) -> Result<(), StoreError> {
        if self.node.is_some() {
            return Ok(());
        }
        if !self.is_ready() {
            // The writer logged the failure when it began.
            let _ = self.write(Write::DiskProbe).await;
        } else if self.read_for_play(|db| db.any_clock_runs()).await? {
            self.write(Write::Heartbeat).await?;
        }
        Ok(())
    }

    /// Runs a query that a game waits on. It sees one snapshot of committed data, and runs off the async threads.
    pub(crate) async fn read_for_play<T: Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.play_pool.read(query).await
    }

    /// Like [`Self::read_for_play`], but on the connections for lists and profiles, which no game waits on.
    pub(crate) async fn read_for_lists<T: Send + 'static, E: From<StoreError> + Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        self.list_pool.read(query).await
    }

    /// Like [`Self::read_for_lists`], but from the replica if there is one, so the answer may be a little out of date.
    pub(crate) async fn read_public<T: Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, Refusal> + Clone + Send + 'static,
    ) -> Result<T, Refusal> {
        if let Some(replica) = &self.replica
            && let Some(answer) = replica.read(query.clone()).await
        {
            return Ok(answer);
        }
        self.read_for_lists(query).await
    }

    /// Commits the queued writes, and closes all connections.
    pub(crate) async fn close(&self) {
        self.play_pool.close().await;
        self.list_pool.close().await;
        if let Err(error) = self.group_commit.write(Write::Close).await {
            tracing::warn!(%error, "the last heartbeat was not stored");
        }
        if let Some(node) = &self.node {
            node.close().await;
        }
    }

    /// On SQLite every write goes through the group commit. On PostgreSQL only log-only appends do, and any other write
    /// gets a transaction of its own.
    fn write(&self, write: Write) -> impl Future<Output = Result<(), StoreError>> {
        match &self.node {
            Some(node) if !matches!(&write, Write::Append(append) if append.is_log_only()) => {
                Either::Left(node.write(write))
            }
            _ => Either::Right(self.group_commit.write(write)),
        }
    }
}
