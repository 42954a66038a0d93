//! Queries for tournaments' logs and for lists of tournaments.

use oxo_protocol::{PlayerId, TournamentId};

use crate::domain::tournament::{Event, Listing};
use crate::store::error::StoreResult;
use crate::store::log::decode_event;
use crate::store::sql::param::params;
use crate::store::sql::{Reader, Row, json_column, missing_event, text_column};

#[derive(Clone, Copy, Debug)]
pub(crate) enum TournamentList {
    Listed,
    /// The listed tournaments that are open or running, which the lobby shows.
    OpenOrRunning,
    /// The tournaments that this player has organised or entered.
    Of(PlayerId),
}

impl Reader<'_> {
    /// A tournament's log, from its creation or its checkpoint on. It is empty if the tournament does not exist.
    pub(crate) fn tournament_log(self, id: TournamentId) -> StoreResult<Vec<Event>> {
        let sql = "SELECT seq, event FROM tournament_events WHERE tournament = ? ORDER BY seq";
        let read = |row: &Row<'_>| Ok((row.get::<u64>(0)?, decode_event(&row.get::<String>(1)?)?));
        let rows: Vec<(u64, Event)> = self.all(sql, params![id.as_str()], read)?;
        let first = rows.first().map_or(1, |(_, event)| event.seq_as_first());
        let check = |(expected, (seq, event))| if seq == expected { Ok(event) } else { Err(missing_event(expected)) };
        (first..).zip(rows).map(check).collect()
    }

    pub(crate) fn tournament_listing(self, id: TournamentId) -> StoreResult<Option<Listing>> {
        self.one("SELECT listing FROM tournaments WHERE id = ?", params![id.as_str()], |row| json_column(row, 0))
    }

    /// The tournament that the organiser created with this idempotency key.
    pub(crate) fn tournament_by_key(self, organiser: PlayerId, key: &str) -> StoreResult<Option<TournamentId>> {
        let sql = "SELECT id FROM tournaments WHERE organiser = ? AND create_key = ?";
        self.one(sql, params![organiser.0, key], |row| text_column(row, 0))
    }

    /// The tournament that was created to run `earlier` again.
    pub(crate) fn next_run_of(self, earlier: TournamentId) -> StoreResult<Option<TournamentId>> {
        self.one("SELECT id FROM tournaments WHERE earlier = ?", params![earlier.as_str()], |row| text_column(row, 0))
    }

    /// Whether the player organises the tournament or has ever entered it.
    pub(crate) fn is_member(self, player: PlayerId, id: TournamentId) -> StoreResult<bool> {
        let sql = "SELECT 1 FROM tournament_members WHERE player = ? AND tournament = (SELECT position FROM tournaments WHERE id = ?)";
        self.exists(sql, params![player.0, id.as_str()])
    }

    /// Whether the player organises or has entered a tournament that is running.
    pub(crate) fn is_in_running_tournament(self, player: PlayerId) -> StoreResult<bool> {
        let sql =
            "SELECT 1 FROM tournament_members JOIN tournaments ON position = tournament WHERE player = ? AND busy";
        self.exists(sql, params![player.0])
    }

    /// Up to `limit` tournaments that have waited unstarted (`spare_ms`) since before `before_ms`.
    pub(crate) fn expired_tournaments(self, before_ms: i64, limit: u32) -> StoreResult<Vec<TournamentId>> {
        let mine = self.unless_owned_elsewhere("owner");
        self.all(
            &format!("SELECT id FROM tournaments WHERE spare_ms < ? {mine} LIMIT ?"),
            params![before_ms, limit],
            |row| text_column(row, 0),
        )
    }

    /// The tournaments that have games to start, to score or to stop.
    pub(crate) fn busy_tournaments(self) -> StoreResult<Vec<TournamentId>> {
        self.all("SELECT id FROM tournaments INDEXED BY tournaments_busy WHERE busy", params![], |row| {
            text_column(row, 0)
        })
    }

    /// Up to `limit` tournaments with a position below `before`, newest first, each with its position.
    pub(crate) fn tournaments(
        self,
        list: TournamentList,
        before: i64,
        limit: u32,
    ) -> StoreResult<Vec<(i64, TournamentId, Listing)>> {
        let (positions, player) = match list {
            TournamentList::Listed => {
                ("position AS it FROM tournaments INDEXED BY tournaments_listed WHERE listed", None)
            }
            TournamentList::OpenOrRunning => {
                ("position AS it FROM tournaments INDEXED BY tournaments_on_show WHERE listed AND NOT over", None)
            }
            TournamentList::Of(player) => {
                ("tournament AS it FROM tournament_members WHERE player = ?1", Some(player.0))
            }
        };
        let sql = format!(
            "SELECT position, id, listing FROM tournaments
             WHERE position IN (SELECT it FROM (SELECT {positions}) AS list WHERE it < ?2 ORDER BY it DESC LIMIT ?3) ORDER BY position DESC"
        );
        self.all(&sql, params![player, before, limit], |row| {
            Ok((row.get(0)?, text_column(row, 1)?, json_column(row, 2)?))
        })
    }
}
