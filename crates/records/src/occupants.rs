//! Turns the names and symbols in a file into valid seat occupants.

use oxo_protocol::limits::NAME_LENGTH;
use oxo_protocol::{Handle, Name, Occupant, Symbol, printable};
use unicode_segmentation::UnicodeSegmentation;

use crate::record::Player;

/// Builds `count` occupants. Names are sanitised, and a name or symbol that is missing or invalid gets a default, as
/// does a symbol that an earlier seat has.
pub(crate) fn from_players(mut players: Vec<Player>, count: usize) -> Vec<Option<Occupant>> {
    players.resize(count, Player::default());
    let wanted: Vec<Option<Symbol>> = players.iter().map(|player| player.symbol.parse().ok()).collect();
    let mut seats: Vec<Option<Occupant>> = Vec::new();
    for (index, player) in players.iter().enumerate() {
        let is_free = |symbol: &Symbol| !seats.iter().flatten().any(|seat| seat.symbol.same_as(symbol));
        let is_spare = |symbol: &Symbol| !wanted.iter().flatten().any(|other| other.same_as(symbol));
        let symbol = wanted[index].clone().into_iter().chain(Symbol::defaults().filter(is_spare)).find(is_free);
        let symbol = symbol.expect("the other seats rule out one default each, and there is one for every seat");
        let name = safe_name(&player.name).unwrap_or_else(|| default_name(index));
        seats.push(Some(Occupant::new(Handle::nobody(name), symbol)));
    }
    seats
}

pub(crate) fn default_name(index: usize) -> Name {
    format!("Player {}", index + 1).parse().expect("that is a valid name")
}

fn safe_name(text: &str) -> Option<Name> {
    let text = printable(&text.trim().replace(['\n', '\t'], " "));
    text.graphemes(true).take(NAME_LENGTH).collect::<String>().parse().ok()
}
