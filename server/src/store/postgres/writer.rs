//! Commits on PostgreSQL, where other nodes write too. Moves share a statement, and any other write is a transaction.

use uuid::Uuid;

use crate::common::metrics::METRICS;
use crate::store::error::StoreResult;
use crate::store::log;
use crate::store::sql::param::params;
use crate::store::sql::postgres_connection::Session;
use crate::store::sql::{Connection, Reader, Transaction, require};
use crate::store::write::{Write, perform};
use crate::store::{Expired, PlayerChange, StoreError};

/// For plain appends. The queue's last word, `Close`, needs no work.
pub(super) fn commit_moves(db: &Connection, writes: &[Write]) -> Vec<StoreResult<()>> {
    let moves = writes.iter().map(|write| if let Write::Append(it) = write { Some((it.fence?, it)) } else { None });
    let _timer = METRICS.commit_time.start_timer();
    let mut stored =
        log::postgres::extend_all(session(db), &Vec::from_iter(moves.clone().flatten())).map(Vec::into_iter);
    let outcome = |append: Option<_>| match (append, &mut stored) {
        (None, _) => Ok(()),
        (Some(_), Ok(stored)) => require(stored.next() == Some(true)),
        (Some(_), Err(error)) => Err(error.clone()),
    };
    moves.map(outcome).collect()
}

pub(super) fn commit(db: &Connection, write: &Write) -> StoreResult<()> {
    let _timer = METRICS.commit_time.start_timer();
    let transaction = Transaction::for_writing(db)?;
    lock(session(db), subjects(write))?;
    if let Write::Tournament(append) = write
        && let Some(epoch) = append.epoch
    {
        let sql = "SELECT 1 FROM tournaments WHERE id = ? AND epoch = ? AND owner = ? FOR UPDATE";
        require(Reader(db).any(sql, params![append.id.as_str(), epoch, session(db).node().0])?)?;
    }
    perform(db, write, false)?;
    transaction.commit()
}

/// The statements read and then write, as if they were alone. So writes that concern the same thing take turns.
/// The locks are taken in order, which rules out a deadlock, and only by a node that is alive.
fn lock(session: &Session, mut keys: Vec<i64>) -> StoreResult<()> {
    keys.sort_unstable();
    let sql = "SELECT (SELECT count(pg_advisory_xact_lock(key)) FROM unnest($1::bigint[]) AS key)
               FROM nodes WHERE id = $2 AND alive";
    session.query_native(sql, &[&keys, &session.node().0])?.pop().map(drop).ok_or(StoreError::DeclaredDead)
}

fn subjects(write: &Write) -> Vec<i64> {
    /// All claimed names are one subject, since a claim is held against every name that looks like it.
    const NAMES: i64 = 0;
    let named = |id: &str| id.bytes().fold(0, |key, byte| key << 8 | i64::from(byte));
    let player = |id: Uuid| id.as_u64_pair().0.cast_signed();
    match write {
        Write::Append(append) => append.players().map(|it| player(it.0)).chain([named(append.room.as_str())]).collect(),
        Write::Tournament(append) => {
            append.new_members().map(|it| player(it.0)).chain([named(append.id.as_str())]).collect()
        }
        Write::SetLobbyList(game, _) => vec![named(game.room.as_str())],
        Write::MarkDamaged(room) => vec![named(room.as_str())],
        Write::Expire(what, _) | Write::Touch(what) => vec![match what {
            Expired::Room(id) => named(id.as_str()),
            Expired::Tournament(id) => named(id.as_str()),
            Expired::Guest(id) => player(id.0),
        }],
        Write::Player(change) => match &**change {
            PlayerChange::Rename(who) | PlayerChange::Erase(who) => vec![NAMES, player(who.player.0)],
            PlayerChange::Seen(id)
            | PlayerChange::Ban(id, _)
            | PlayerChange::AddToken(id, _)
            | PlayerChange::RevokeAllBut(id, _)
            | PlayerChange::IssueCode { player: id, .. } => vec![player(id.0)],
            PlayerChange::Add(..) | PlayerChange::RedeemCode { .. } => Vec::new(),
        },
        Write::Chat(_) | Write::Beat | Write::Probe | Write::Close => Vec::new(),
    }
}

fn session(db: &Connection) -> &Session {
    match db {
        Connection::Postgres(session) => session,
        Connection::Sqlite(_) => unreachable!("a node has no other connections"),
    }
}
