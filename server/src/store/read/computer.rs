//! The query for a player's results against the computer.

use oxo_protocol::{PlayerId, Tally};
use oxo_rules::Ruleset;

use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Reader, json_column};

/// The most rows that are read. It is over twice what all levels of all the gallery's games come to.
const ROWS: u32 = 256;

impl Reader<'_> {
    /// The player's results by ruleset and level, the most played first. A pair of those may come more than once.
    pub(crate) fn computer_results(self, player: PlayerId) -> StoreResult<Vec<(Ruleset, String, Tally)>> {
        let sql = "SELECT ruleset, level, wins, losses, draws FROM computer_results WHERE player = ?
                   ORDER BY wins + losses + draws DESC, ruleset, level LIMIT ?";
        self.all(sql, params![player.0, ROWS], |row| {
            let tally = Tally { wins: row.get(2)?, losses: row.get(3)?, draws: row.get(4)? };
            Ok((json_column(row, 0)?, row.get(1)?, tally))
        })
    }
}
