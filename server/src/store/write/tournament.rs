//! Writes to a tournament: an append to its log, and the projections that are updated in the same transaction.

use oxo_protocol::{PlayerId, TournamentId};

use crate::common::uptime::wall_ms;
use crate::domain::tournament::{Event, Listing, Tournament};
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Connection, conflict_unless, run};

/// New events for a tournament's log, together with the projections that they change.
pub(crate) struct TournamentAppend {
    pub(in crate::store) id: TournamentId,
    /// The fencing token, as in a room's [`Fence`](crate::store::Fence). It is `None` for a new tournament.
    pub epoch: Option<i64>,
    /// The log's length before these events. The append is refused if the stored log has another length.
    expected: u64,
    events: Vec<Event>,
    listing: Listing,
    is_busy: bool,
    /// Whether it has not started, and so may expire. The time since when is stored in the column `spare_ms`.
    is_disposable: bool,
    /// For a new tournament, the idempotency key by which a retried request finds it.
    pub key: Option<String>,
    /// For a new tournament, the one that it runs again.
    pub earlier: Option<TournamentId>,
}

impl TournamentAppend {
    /// `events` must already have been applied to `tournament`.
    pub(crate) fn new(tournament: &Tournament, events: Vec<Event>) -> Self {
        let (id, expected) = (tournament.id(), tournament.seq() - events.len() as u64);
        Self {
            id,
            expected,
            events,
            listing: tournament.listing(),
            is_busy: tournament.is_busy(),
            is_disposable: !tournament.has_started(),
            key: None,
            earlier: None,
            epoch: None,
        }
    }

    pub(in crate::store) fn new_members(&self) -> impl Iterator<Item = PlayerId> {
        self.events.iter().filter_map(Event::new_member)
    }
}

pub(super) fn append(db: &Connection, append: &TournamentAppend) -> StoreResult<()> {
    let TournamentAppend { id, expected, events, listing, is_busy, is_disposable, key, earlier, .. } = append;
    let (id, seq) = (id.as_str(), expected + events.len() as u64);
    let (listed, over, json) = (listing.settings.listed, listing.status().is_over(), serde_json::to_string(listing)?);
    let unused_since = is_disposable.then(wall_ms);
    let rows = if *expected == 0 {
        let sql =
            "INSERT INTO tournaments (id, seq, organiser, create_key, earlier, listed, over, busy, spare_ms, listing)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
        let (organiser, earlier) = (listing.settings.organiser.0, earlier.as_ref().map(TournamentId::as_str));
        run(db, sql, params![id, seq, organiser, key, earlier, listed, over, is_busy, unused_since, json])?
    } else {
        let sql = "UPDATE tournaments SET seq = ?, listed = ?, over = ?, busy = ?, spare_ms = ?, listing = ? WHERE id = ? AND seq = ?";
        run(db, sql, params![seq, listed, over, is_busy, unused_since, json, id, expected])?
    };
    conflict_unless(rows == 1)?;
    for (seq, event) in (expected + 1..).zip(events) {
        let sql = "INSERT INTO tournament_events (tournament, seq, event) VALUES (?, ?, ?)";
        run(db, sql, params![id, seq, serde_json::to_string(event)?])?;
        if let Event::Checkpoint(_) = event {
            run(db, "DELETE FROM tournament_events WHERE tournament = ? AND seq < ?", params![id, seq])?;
        }
        if let Some(member) = event.new_member() {
            let sql = "INSERT INTO tournament_members (player, tournament)
                       VALUES (?, (SELECT position FROM tournaments WHERE id = ?)) ON CONFLICT DO NOTHING";
            run(db, sql, params![member.0, id])?;
        }
    }
    Ok(())
}
