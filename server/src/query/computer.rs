//! A player's record against the computer, and the level that suits them next.

use std::cmp::Reverse;

use oxo_protocol::{ComputerLevel, ComputerRecord, HasRuleset, LevelRecord, PlayerId, Tally};
use oxo_rules::Ruleset;

use crate::store::{Reader, StoreError};

/// The player's record in each kind of game, the most played first. `levels` is weakest first.
pub(super) fn computer_records(
    db: Reader<'_>,
    player: PlayerId,
    levels: &[ComputerLevel],
) -> Result<Vec<ComputerRecord>, StoreError> {
    let mut results = db.computer_results(player)?;
    results.sort_by_key(|(_, level, _)| (levels.iter().position(|it| it.level == *level), level.clone()));
    let mut records: Vec<(Ruleset, ComputerRecord)> = Vec::new();
    for (ruleset, level, tally) in results {
        let index = records.iter().position(|(other, _)| *other == ruleset).unwrap_or_else(|| {
            records.push((ruleset.clone(), ComputerRecord::default().with_ruleset(&ruleset)));
            records.len() - 1
        });
        let record = &mut records[index].1;
        add(&mut record.tally, tally);
        if tally.wins > 0 {
            record.beaten = Some(level.clone());
        }
        match record.levels.last_mut() {
            Some(last) if last.level == level => add(&mut last.tally, tally),
            _ => record.levels.push(LevelRecord::new(level, tally)),
        }
    }
    records.sort_by_key(|(_, record)| Reverse(record.tally.games()));
    Ok(records.into_iter().map(|(_, record)| record).collect())
}

/// The level above the highest that the player has beaten in this game, or if they have beaten none, the weakest that
/// they have tried. It is `None` if they have not played the computer at this game.
pub(crate) fn next_level(
    db: Reader<'_>,
    player: PlayerId,
    ruleset: &Ruleset,
    levels: &[ComputerLevel],
) -> Result<Option<String>, StoreError> {
    let records = computer_records(db, player, levels)?;
    let Some(record) = records.iter().find(|it| it.ruleset().as_ref() == Ok(ruleset)) else { return Ok(None) };
    let Some(beaten) = &record.beaten else { return Ok(record.levels.first().map(|it| it.level.clone())) };
    let above = levels.iter().skip_while(|it| it.level != *beaten).nth(1);
    Ok(Some(above.map_or(beaten, |it| &it.level).clone()))
}

fn add(total: &mut Tally, more: Tally) {
    *total =
        Tally { wins: total.wins + more.wins, losses: total.losses + more.losses, draws: total.draws + more.draws };
}
