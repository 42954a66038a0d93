//! The background task that archives the logs of finished games. `log/archive.rs` describes what it stores.
//!
//! Its queue is only in memory. A game that is still in it when the server stops just keeps its rows, which are read as
//! well as an archive is.

use std::collections::HashSet;

use oxo_protocol::RoomId;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::timeout;

use super::write::Write;
use super::{Reader, Store, StoreError};
use crate::common::constants::{ARCHIVE_BATCH, SWEEP_INTERVAL};
use crate::common::format::Format;

/// The rooms in which a game has ended since they were last archived.
#[derive(Default)]
pub(super) struct ArchiveQueue {
    rooms: Mutex<HashSet<RoomId>>,
    has_batch: Notify,
}

impl Store {
    /// Queues a room whose game has ended.
    pub(crate) fn archive_later(&self, room: RoomId) {
        let mut rooms = self.archive_queue.rooms.lock();
        if self.format() >= Format::V2 && rooms.insert(room) && rooms.len() >= ARCHIVE_BATCH {
            self.archive_queue.has_batch.notify_one();
        }
    }

    /// Archives the queued rooms whenever they fill a batch, and at intervals. It never returns.
    pub(crate) async fn run_archiver(&self) {
        loop {
            let _ = timeout(SWEEP_INTERVAL, self.archive_queue.has_batch.notified()).await;
            let rooms = Vec::from_iter(std::mem::take(&mut *self.archive_queue.rooms.lock()));
            for batch in rooms.chunks(ARCHIVE_BATCH) {
                if let Err(error) = self.archive(batch.to_vec()).await {
                    tracing::debug!(%error, "some finished games were not archived");
                }
            }
        }
    }

    /// The logs are read and compressed on a connection for lists, so that moves wait only for the write.
    pub(super) async fn archive(&self, rooms: Vec<RoomId>) -> Result<(), StoreError> {
        let compress = |db: Reader<'_>| rooms.into_iter().map(|room| db.prepare_archive(room)).collect();
        self.write(Write::Archive(self.read_for_lists::<_, StoreError>(compress).await?)).await
    }
}
