//! A connection for reading, with a thread of its own that works through the queries that wait.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use rusqlite::Connection;
use tokio::sync::oneshot;

use super::StoreError;
use super::sql::{Reader, Transaction};
use crate::panics;

/// Its queue needs no bound, as each socket and each actor waits for one query at a time.
pub(super) struct Lane(mpsc::Sender<Errand>);

enum Errand {
    Query(Box<dyn FnOnce(&Connection) + Send>),
    /// The sender is dropped once the connection is closed.
    Close(oneshot::Sender<()>),
}

impl Lane {
    pub(super) fn start(db: Connection) -> io::Result<Self> {
        let (errands, waiting) = mpsc::channel();
        std::thread::Builder::new().name("oxo-read".into()).spawn(move || {
            for errand in waiting {
                match errand {
                    Errand::Query(query) => query(&db),
                    Errand::Close(closed) => return drop((db, closed)),
                }
            }
        })?;
        Ok(Self(errands))
    }

    /// All of a query's statements see the same commit.
    pub(super) async fn run<T: Send + 'static, E: From<StoreError> + Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        let (done, outcome) = oneshot::channel();
        let run = move |db: &Connection| {
            if !done.is_closed() {
                let read = AssertUnwindSafe(|| {
                    let snapshot = Transaction::for_reading(db)?;
                    query(Reader(snapshot.0))
                });
                let outcome = catch_unwind(read).inspect_err(|_| panics::note("a query"));
                // Whoever asked may have gone meanwhile.
                let _ = done.send(outcome.unwrap_or_else(|_| Err(StoreError::Panicked.into())));
            }
        };
        self.0.send(Errand::Query(Box::new(run))).map_err(|_| StoreError::Closed)?;
        outcome.await.unwrap_or_else(|_| Err(StoreError::Closed.into()))
    }

    pub(super) async fn close(&self) {
        let (closed, has_closed) = oneshot::channel();
        // Either is an error only if it has closed.
        let _ = self.0.send(Errand::Close(closed));
        let _ = has_closed.await;
    }
}
