//! This server as one node among those that share a database: its lease, and the rooms and tournaments that it owns.
//!
//! A node holds a lease, which is its row in `nodes`, and renews it with each heartbeat. Leases are timed by the
//! database's clock, so the nodes' clocks need not agree. Once a lease has expired, any other node may declare its
//! holder dead.
//!
//! A node keeps what it has claimed until it dies, so ownership never changes behind a living node's back. Each claim
//! raises the `epoch` of the room or tournament. The epoch is a fencing token: every append must present the current
//! one, so a former owner that was only frozen cannot write when it wakes.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::Instant;

use oxo_protocol::{RoomId, TournamentId};
use parking_lot::Mutex;

use super::{schema, writer};
use crate::common::constants::{ADOPTION_BATCH, HEARTBEAT_OVERDUE, LEASE};
use crate::common::format::Format;
use crate::common::uptime::{Uptime, UptimeClock};
use crate::store::error::StoreResult;
use crate::store::pool::Pool;
use crate::store::shared_state::SharedState;
use crate::store::sql::param::params;
use crate::store::sql::postgres_connection::Connector;
use crate::store::sql::{Connection, Reader, Row, run, text_column};
use crate::store::write::Write;
use crate::store::{NodeId, StoreError};

/// Identifies an actor that runs on exactly one node at a time.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum ActorId {
    Room(RoomId),
    Tournament(TournamentId),
    Matchmaker,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Owner {
    pub node: NodeId,
    pub ownership: Ownership,
}

/// What an actor gets from claiming its room or tournament. On SQLite nothing is claimed, and this is the default.
#[derive(Clone, Copy, PartialEq, Default, Debug)]
pub(crate) struct Ownership {
    /// The fencing token to present with each append.
    pub epoch: i64,
    /// The room's time minus its owner's uptime, in milliseconds. Each node has its own uptime, so a claim sets this
    /// offset to make the room's clocks continue from the previous owner's last heartbeat.
    pub skew: i64,
}

pub(crate) struct Node {
    /// Why the lease was last not renewed.
    pub failure: Mutex<Option<StoreError>>,
    pub(super) connector: Arc<Connector>,
    /// Connections for claims, and for every write except log-only appends.
    pub(super) write_pool: Pool,
    /// One connection for the lease alone, so that no load can delay a renewal.
    pub(super) lease_pool: Pool,
    pub(super) clock: UptimeClock,
    /// When the last successful renewal was begun.
    pub(super) renewed_at: Mutex<Option<Instant>>,
    pub(super) is_alone: bool,
    /// Each renewal refreshes the chat switch and the format in this, since another node may have changed them.
    pub(super) shared: Arc<SharedState>,
    /// A random id of the database, the same for all its nodes. It keeps their NATS messages apart from other
    /// clusters'.
    pub service: String,
}

impl Node {
    pub(crate) fn id(&self) -> NodeId {
        NodeId(self.connector.node.load(SeqCst))
    }

    /// Whether the lease is certainly still valid, so that no other node can have declared this one dead.
    pub(crate) fn has_lease(&self) -> bool {
        self.renewed_at.lock().is_some_and(|time| time.elapsed() < LEASE)
    }

    /// Takes a new lease under `id`, and returns the living nodes.
    ///
    /// It first declares dead this process's earlier ids. A node that is alone does so for all nodes, since its
    /// exclusive lock on the database proves that none is running.
    pub(crate) async fn join(&self, id: NodeId) -> StoreResult<Vec<NodeId>> {
        let (application_name, is_alone, uptime) =
            (self.connector.application_name.clone(), self.is_alone, self.clock.now());
        let join = move |db: &Connection| {
            run(
                db,
                "UPDATE nodes SET alive = FALSE WHERE alive AND (? OR process = ?)",
                params![is_alone, application_name],
            )?;
            let sql = "INSERT INTO nodes (id, process, alive, uptime, beat_at, format) VALUES (?, ?, TRUE, ?, now(), ?)
                       ON CONFLICT DO NOTHING";
            run(db, sql, params![id.0, application_name, uptime.0, Format::LATEST as i64])
        };
        self.lease_pool.run(join).await?;
        self.connector.node.store(id.0, SeqCst);
        self.renew(false).await
    }

    /// Renews the lease, and returns the living nodes, including this one. With `declares_dead`, it also declares dead
    /// the nodes whose lease has expired.
    pub(crate) async fn renew(&self, declares_dead: bool) -> StoreResult<Vec<NodeId>> {
        let (id, began, clock) = (self.id(), Instant::now(), self.clock.clone());
        let renew = move |db: &Connection| {
            let sql = "UPDATE nodes SET uptime = ?, beat_at = now() WHERE id = ? AND alive";
            if run(db, sql, params![clock.now().0, id.0])? == 0 {
                return Err(StoreError::DeclaredDead);
            }
            // If this renewal was slow, the database may have stalled and delayed the others' too, so they are spared.
            (declares_dead && began.elapsed() < HEARTBEAT_OVERDUE)
                .then(|| declare_expired_nodes_dead(db, id))
                .transpose()?;
            let living = Reader(db).all("SELECT id FROM nodes WHERE alive", params![], |row| row.get(0).map(NodeId))?;
            Ok((living, Reader(db).has_chat()?, schema::agree_on_format(db)?))
        };
        let (living, has_chat, format) = self.lease_pool.run(renew).await?;
        self.shared.has_chat.store(has_chat, Relaxed);
        self.shared.set_format(format);
        *self.renewed_at.lock() = Some(began);
        self.clock.run_for(HEARTBEAT_OVERDUE);
        Ok(living)
    }

    /// Checks that this node has not been declared dead, without renewing its lease.
    pub(crate) async fn check_alive(&self) -> StoreResult<()> {
        let (id, sql) = (self.id(), "SELECT 1 FROM nodes WHERE id = ? AND alive");
        self.lease_pool
            .run(move |db| Reader(db).exists(sql, params![id.0])?.then_some(()).ok_or(StoreError::DeclaredDead))
            .await
    }

    /// Stops this process from relying on its lease. The database is not told.
    pub(crate) fn invalidate_lease(&self) {
        *self.renewed_at.lock() = None;
    }

    /// Ends the lease at once, so that other nodes can take over all that this one owns without waiting for it to
    /// expire.
    pub(crate) async fn release_lease(&self) -> StoreResult<()> {
        self.invalidate_lease();
        let (id, uptime) = (self.id(), self.clock.now());
        let sql = "UPDATE nodes SET alive = FALSE, uptime = ? WHERE id = ? AND alive";
        self.lease_pool.run(move |db| run(db, sql, params![uptime.0, id.0]).map(drop)).await
    }

    /// Claims an actor for this node unless a living node owns it, and returns the owner either way. Returns `None` if
    /// there is no such room or tournament.
    pub(crate) async fn claim(&self, what: ActorId) -> StoreResult<Option<Owner>> {
        let (node, clock, shared) = (self.id(), self.clock.clone(), Arc::clone(&self.shared));
        let claim = move |db: &Connection| {
            let now = clock.now();
            let Some((owner, was_interrupted)) = claim(Reader(db), what, node, now)? else { return Ok(None) };
            was_interrupted.then(|| shared.interrupted.insert(what, now));
            Ok(Some(owner))
        };
        self.write_pool.run(claim).await
    }

    /// Actors whose owner is dead, and which must run without being asked for: rooms with a running clock (`ticking`),
    /// rooms that are open or live in the lobby (`shelf`), and busy tournaments. The rooms are a random sample, so that
    /// the nodes share the work.
    pub(crate) async fn orphans(&self) -> StoreResult<Vec<ActorId>> {
        let find = |db: Reader<'_>| {
            let dead = "owner IN (SELECT id FROM nodes WHERE NOT alive)";
            let sql = format!(
                "SELECT id FROM (SELECT id FROM rooms WHERE ticking AND {dead}
                 UNION SELECT room FROM games JOIN rooms ON rooms.id = room WHERE shelf IN (0, 1) AND {dead}) AS orphans
                 ORDER BY random() LIMIT ?"
            );
            let mut orphans = db.all(&sql, params![ADOPTION_BATCH], |row| text_column(row, 0).map(ActorId::Room))?;
            let sql = format!("SELECT id FROM tournaments WHERE busy AND {dead}");
            orphans.extend(db.all(&sql, params![], |row| text_column(row, 0).map(ActorId::Tournament))?);
            Ok(orphans)
        };
        self.write_pool.read(find).await
    }

    pub(in crate::store) fn write(&self, write: Write) -> impl Future<Output = StoreResult<()>> {
        self.write_pool.run(move |db| writer::commit(db, &write))
    }

    pub(in crate::store) async fn close(&self) {
        self.write_pool.close().await;
        self.lease_pool.close().await;
    }
}

/// Declares dead every other node whose lease has expired. It also terminates their open transactions, whose locks
/// would block the next owner.
fn declare_expired_nodes_dead(db: &Connection, by: NodeId) -> StoreResult<()> {
    let sql = "WITH dead AS (
                   UPDATE nodes SET alive = FALSE
                   WHERE alive AND id <> ? AND beat_at < now() - ?::bigint * interval '1 millisecond' RETURNING process
               )
               SELECT pg_terminate_backend(pid) FROM pg_stat_activity
               WHERE application_name IN (SELECT process FROM dead) AND usename = current_user AND xact_start IS NOT NULL";
    run(db, sql, params![by.0, LEASE.as_millis() as i64]).map(drop)
}

/// Returns the owner, and whether this claim has taken running games over from a dead node.
fn claim(db: Reader<'_>, what: ActorId, node: NodeId, now: Uptime) -> StoreResult<Option<(Owner, bool)>> {
    let (table, row_filter, id, is_running) = match &what {
        ActorId::Room(id) => ("rooms", "id = ?3", id.as_str(), "ticking"),
        ActorId::Tournament(id) => ("tournaments", "id = ?3", id.as_str(), "busy"),
        ActorId::Matchmaker => ("server", "TRUE", "", "FALSE"),
    };
    let (skew, set_skew) = match what {
        ActorId::Room(_) => ("skew", ", skew = CASE WHEN owner = ?1 THEN skew ELSE skew + former.now - ?2 END"),
        ActorId::Tournament(_) | ActorId::Matchmaker => ("0", ""),
    };
    let owner = |row: &Row<'_>| {
        let ownership = Ownership { epoch: row.get(1)?, skew: row.get(2)? };
        Ok((Owner { node: NodeId(row.get(0)?), ownership }, row.get(3)?))
    };
    // This is a compare-and-swap. If two nodes claim at once, the second waits for the row's lock, and then finds that
    // the owner is no longer `former`.
    let take = format!(
        "UPDATE {table} SET owner = ?1, epoch = {table}.epoch + 1 {set_skew} FROM uptimes AS former
         WHERE {row_filter} AND former.node = owner AND ({table}.epoch = 0 OR NOT former.alive)
         AND EXISTS (SELECT 1 FROM nodes WHERE nodes.id = ?1 AND alive)
         RETURNING owner, {table}.epoch, {skew}, {is_running} AND NOT former.alive"
    );
    let values = params![node.0, now.0, id];
    match db.one(&take, values, owner)? {
        Some(owner) => Ok(Some(owner)),
        None => db.one(&format!("SELECT owner, epoch, {skew}, FALSE FROM {table} WHERE {row_filter}"), values, owner),
    }
}
