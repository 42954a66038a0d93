//! Commits writes on PostgreSQL, where other nodes write concurrently. A batch of log-only appends is one statement,
//! and any other write is a transaction of its own.

use uuid::Uuid;

use crate::common::metrics::METRICS;
use crate::store::error::StoreResult;
use crate::store::log;
use crate::store::sql::param::params;
use crate::store::sql::postgres_connection::PostgresConnection;
use crate::store::sql::{Connection, Reader, Transaction, conflict_unless};
use crate::store::write::{Write, apply_write};
use crate::store::{Expirable, PlayerChange, StoreError};

/// The group commit on PostgreSQL. The only other write that can be in the batch is `Close`, which needs no work.
pub(super) fn commit_log_appends(db: &Connection, writes: &[Write]) -> Vec<StoreResult<()>> {
    let appends = writes.iter().map(|write| if let Write::Append(it) = write { Some((it.fence?, it)) } else { None });
    let _timer = METRICS.commit_time.start_timer();
    let mut stored =
        log::postgres::append_batch(connection(db), &Vec::from_iter(appends.clone().flatten())).map(Vec::into_iter);
    let outcome = |append: Option<_>| match (append, &mut stored) {
        (None, _) => Ok(()),
        (Some(_), Ok(stored)) => conflict_unless(stored.next() == Some(true)),
        (Some(_), Err(error)) => Err(error.clone()),
    };
    appends.map(outcome).collect()
}

/// Commits one write in its own transaction. An append to a tournament has its fencing token checked here.
pub(super) fn commit(db: &Connection, write: &Write) -> StoreResult<()> {
    let _timer = METRICS.commit_time.start_timer();
    let transaction = Transaction::for_writing(db)?;
    lock(connection(db), lock_keys(write))?;
    if let Write::Tournament(append) = write
        && let Some(epoch) = append.epoch
    {
        let sql = "SELECT 1 FROM tournaments WHERE id = ? AND epoch = ? AND owner = ? FOR UPDATE";
        conflict_unless(Reader(db).exists(sql, params![append.id.as_str(), epoch, connection(db).node().0])?)?;
    }
    apply_write(db, write, false)?;
    transaction.commit()
}

/// Takes advisory locks until the end of the transaction, and fails if this node has been declared dead.
///
/// The statements in `write/` read and then write as if there were no other writer, so writes that concern the same
/// room, tournament or player must be serialized. The locks are taken in sorted order, which rules out a deadlock.
fn lock(connection: &PostgresConnection, mut keys: Vec<i64>) -> StoreResult<()> {
    keys.sort_unstable();
    let sql = "SELECT (SELECT count(pg_advisory_xact_lock(key)) FROM unnest($1::bigint[]) AS key)
               FROM nodes WHERE id = $2 AND alive";
    connection.query_native(sql, &[&keys, &connection.node().0])?.pop().map(drop).ok_or(StoreError::DeclaredDead)
}

/// One lock key for each room, tournament and player that the write concerns.
fn lock_keys(write: &Write) -> Vec<i64> {
    /// All claimed names share one lock, because a claim is checked against every name that looks like it.
    const NAMES: i64 = 0;
    let id_key = |id: &str| id.bytes().fold(0, |key, byte| key << 8 | i64::from(byte));
    let player = |id: Uuid| id.as_u64_pair().0.cast_signed();
    match write {
        Write::Append(append) => {
            append.players().map(|it| player(it.0)).chain([id_key(append.room.as_str())]).collect()
        }
        Write::Tournament(append) => {
            append.new_members().map(|it| player(it.0)).chain([id_key(append.id.as_str())]).collect()
        }
        Write::Credentials(id, _) => vec![player(id.0)],
        Write::Library(change) => vec![player(change.player.0)],
        Write::Puzzle(outcome) => vec![player(outcome.player.0)],
        Write::SetLobbyList(game, _) => vec![id_key(game.room.as_str())],
        Write::Chat(line) => vec![id_key(line.room.as_str()), player(line.who.player.0)],
        Write::MarkDamaged(room) | Write::ExpireGames(room, _) => vec![id_key(room.as_str())],
        Write::Archive(archives) => archives.iter().map(|it| id_key(it.room.as_str())).collect(),
        // Snapshots never change, and one that is there already is skipped.
        Write::Backfill(_) => Vec::new(),
        Write::Expire(what, _) | Write::Touch(what) => vec![match what {
            Expirable::Room(id) => id_key(id.as_str()),
            Expirable::Tournament(id) => id_key(id.as_str()),
            Expirable::Guest(id) => player(id.0),
        }],
        Write::Player(change) => match &**change {
            PlayerChange::Rename(who) | PlayerChange::Erase(who) => vec![NAMES, player(who.player.0)],
            PlayerChange::Seen(id)
            | PlayerChange::Variants(id, _)
            | PlayerChange::Ban(id, _)
            | PlayerChange::Strike(id, _)
            | PlayerChange::Title(id, _) => vec![player(id.0)],
            PlayerChange::Add(..) => Vec::new(),
        },
        Write::ExpireChat(_) | Write::SetChat(_) | Write::Heartbeat | Write::DiskProbe | Write::Close => Vec::new(),
    }
}

fn connection(db: &Connection) -> &PostgresConnection {
    match db {
        Connection::Postgres(connection) => connection,
        Connection::Sqlite(_) => unreachable!("a node has no other connections"),
    }
}
