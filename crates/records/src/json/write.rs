//! Writes a game as JSON.

use oxo_protocol::{State, Status};
use serde_json::json;

use crate::clauses::VARIANTS_VERSION;
use crate::writable::is_plain;

/// The JSON is formatted by hand, because serde's pretty printer would spread each seat and move over several lines.
pub(crate) fn write(state: &State) -> String {
    let seats = state.seats.iter().map(|seat| match seat {
        Some(seat) => format!(r#"{{"name": {}, "symbol": {}}}"#, json!(seat.who.name), json!(seat.symbol)),
        None => "null".into(),
    });
    let moves =
        state.moves.iter().map(|m| format!(r#"{{"seat": {}, "row": {}, "col": {}}}"#, m.seat.index(), m.row, m.col));
    let result = match state.status {
        Status::Finished => {
            let detail = state.detail.as_ref().map(|it| format!(r#", "detail": {}"#, json!(it))).unwrap_or_default();
            format!(r#"{{"winner": {}, "reason": {}{detail}}}"#, json!(state.winner), json!(state.reason))
        }
        _ => "null".into(),
    };
    let chosen = state
        .playable
        .chosen
        .iter()
        .map(|it| format!(r#"{{"seat": {}, "choice": "{}", "moves": {}}}"#, it.seat.index(), it.choice, it.moves));
    // A plain game keeps version 1, so that every release reads it. A reader of version 1 refuses any other.
    let version = if is_plain(state) && state.setup_stones == 0 { 1 } else { VARIANTS_VERSION };
    let fields = [
        ("version", Some(version.to_string())),
        ("variant", state.variant.variant.as_ref().map(|name| json!(name).to_string())),
        ("size", Some(state.size.to_string())),
        ("rows", state.variant.rows.map(|rows| rows.to_string())),
        ("k", Some(state.k.to_string())),
        ("options", Some(format!(r#"{{"exact": {}, "early_draw": {}}}"#, state.exact, state.early_draw))),
        ("opening_rule", state.variant.opening_rule.as_ref().map(|name| json!(name).to_string())),
        ("start", state.variant.start.as_ref().map(|cells| format!("{cells:?}"))),
        ("seats", Some(array(seats))),
        ("setup_stones", (state.setup_stones > 0).then(|| state.setup_stones.to_string())),
        ("moves", Some(array(moves))),
        ("times_ms", (!state.times_ms.is_empty()).then(|| format!("{:?}", state.times_ms))),
        ("chosen", state.variant.opening_rule.is_some().then(|| array(chosen))),
        ("black", state.playable.black.map(|seat| json!(seat).to_string())),
        ("retired", (!state.retired.is_empty()).then(|| json!(state.retired).to_string())),
        ("turn", state.turn.map(|seat| seat.index().to_string())),
        ("result", Some(result)),
        ("notes", state.notes.as_ref().map(|notes| json!(notes).to_string())),
    ];
    let lines: Vec<_> =
        fields.into_iter().filter_map(|(key, value)| Some(format!("  \"{key}\": {}", value?))).collect();
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}

fn array(items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() { "[]".into() } else { format!("[\n    {}\n  ]", items.join(",\n    ")) }
}
