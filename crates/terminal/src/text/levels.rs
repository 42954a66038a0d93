//! The names of the computer's levels, and a player's record against them.

use oxo_protocol::{ComputerLevel, ComputerRecord, HasRuleset, Tally, printable};

use super::rulesets::settings;

/// Names a level with its number and its title, such as "6 · Fox (heuristic)". A level that is not among `levels` keeps
/// its name.
pub(crate) fn level_label(levels: &[ComputerLevel], name: &str) -> String {
    printable(&match levels.iter().zip(1..).find(|(it, _)| it.level == name) {
        Some((ComputerLevel { title, .. }, number)) if title.eq_ignore_ascii_case(name) => {
            format!("{number} · {title}")
        }
        Some((ComputerLevel { title, .. }, number)) => format!("{number} · {title} ({name})"),
        None => name.into(),
    })
}

/// The titles of all levels, weakest first.
pub(crate) fn level_titles(levels: &[ComputerLevel]) -> String {
    Vec::from_iter(levels.iter().map(|it| it.title.as_str())).join(", ")
}

pub(crate) fn tally(Tally { wins, losses, draws }: Tally) -> String {
    format!("Won {wins}, lost {losses}, drawn {draws}.")
}

/// For example "15×15, 5 in a row: Won 2, lost 1, drawn 0. Highest beaten: 5 · Rabbit".
pub(crate) fn computer_record(record: &ComputerRecord, levels: &[ComputerLevel]) -> String {
    let beaten = record.beaten.as_ref().map(|level| format!(" Highest beaten: {}", level_label(levels, level)));
    format!("{}: {}{}", settings(&record.setup()), tally(record.tally), beaten.unwrap_or_default())
}
