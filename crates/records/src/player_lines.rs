//! Comments such as `# Black (O): Ada`, which hold a player's symbol and name in formats that have no place for them.

use oxo_protocol::{Name, State, Symbol};

use crate::colours::{black, opponent};
use crate::occupants::default_name;
use crate::record::{Player, Record};

const COLOURS: [&str; 2] = ["Black", "White"];

/// Reads `line` into the record, and returns whether it is such a comment.
pub(crate) fn read(line: &str, record: &mut Record<'_>) -> bool {
    let parse = || {
        let (colour, rest) = line.trim().strip_prefix('#')?.split_once('(')?;
        let index = COLOURS.iter().position(|it| it.eq_ignore_ascii_case(colour.trim()))?;
        // The symbol may itself be a bracket or a colon.
        let end = rest.match_indices("):").map(|(at, _)| at).find(|&at| at > 0)?;
        let symbol = rest[..end].parse::<Symbol>().ok()?.to_string();
        Some((index, Player { symbol, name: rest[end + 2..].trim().into() }))
    };
    let Some((index, player)) = parse() else { return false };
    record.players.resize(COLOURS.len(), Player::default());
    record.players[index] = player;
    true
}

/// The comments for both players, or nothing if the reader would come to the same without them. `is_kept` says whether
/// the format holds a name in some other way.
pub(crate) fn write(state: &State, is_kept: impl Fn(&Name) -> bool) -> String {
    let seats = [black(state), opponent(black(state))];
    let players =
        seats.into_iter().zip(COLOURS).filter_map(|(seat, colour)| Some((seat, colour, state.occupant(seat)?)));
    let has_news =
        players.clone().any(|(seat, _, it)| it.who.name != default_name(seat.index()) && !is_kept(&it.who.name));
    let lines = players.map(|(_, colour, it)| format!("# {colour} ({}): {}\n", it.symbol, it.who.name));
    if has_news || !has_default_symbols(state) { lines.collect() } else { String::new() }
}

pub(crate) fn has_default_symbols(state: &State) -> bool {
    state.seats.iter().zip(Symbol::defaults()).all(|(seat, usual)| seat.as_ref().is_none_or(|it| it.symbol == usual))
}
