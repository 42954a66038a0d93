//! A room's event log: reading it, appending to it and deleting it.
//!
//! This is the path that every move takes, so each database has its own layout and statements for it. The projections
//! that go with an append are written by `write/room.rs`.

mod append;
pub(super) mod postgres;
mod sqlite;

use oxo_protocol::RoomId;

pub(super) use append::Projections;
pub(crate) use append::{Append, Fence, RoomMetadata};

use super::error::StoreResult;
use super::sql::{Connection, Reader};
use crate::domain::room::Entry;

impl Reader<'_> {
    /// Reads a room's whole log, with the [`Fence`] for appending to it. Returns `None` if the room does not exist, and
    /// an error if an event is missing.
    pub(crate) fn log(self, room: RoomId) -> StoreResult<Option<(Fence, Vec<Entry>)>> {
        match self.0 {
            Connection::Sqlite(_) => sqlite::read(self, room),
            Connection::Postgres(_) => postgres::read(self, room),
        }
    }
}

/// Appends the entries, and updates the room's row in `rooms`, which is created for a new room. Returns the row's id,
/// or a conflict if the log is not as the append expects.
pub(super) fn append(db: &Connection, append: &Append) -> StoreResult<i64> {
    match db {
        Connection::Sqlite(connection) => sqlite::append(db, connection, append),
        Connection::Postgres(connection) => postgres::append(db, connection, append),
    }
}

/// The statement that deletes a room's events. Its one parameter is the room's id.
pub(super) fn delete_statement(db: &Connection) -> &'static str {
    match db {
        Connection::Sqlite(_) => sqlite::DELETE,
        Connection::Postgres(_) => postgres::DELETE,
    }
}
