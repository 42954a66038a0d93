//! Rooms' logs.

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
    /// `None` for a room that does not exist. No event may be missing.
    pub(crate) fn log(self, room: RoomId) -> StoreResult<Option<(Fence, Vec<Entry>)>> {
        match self.0 {
            Connection::Sqlite(_) => sqlite::read(self, room),
            Connection::Postgres(_) => postgres::read(self, room),
        }
    }
}

pub(super) fn append(db: &Connection, append: &Append) -> StoreResult<i64> {
    match db {
        Connection::Sqlite(connection) => sqlite::append(db, connection, append),
        Connection::Postgres(connection) => postgres::append(db, connection, append),
    }
}

pub(super) fn delete_statement(db: &Connection) -> &'static str {
    match db {
        Connection::Sqlite(_) => sqlite::DELETE,
        Connection::Postgres(_) => postgres::DELETE,
    }
}
