//! Describes a game's settings as text.

use oxo_protocol::State;
use oxo_rules::{BoardShape, Rules, Seat, Variant};

use super::{MARKER, VARIANTS_VERSION};
use crate::colours::first_to_move;
use crate::writable::{is_plain, variant};

/// The variant, K and the optional rules, such as `k 4, exact` or `Renju`.
pub(crate) fn describe_rules(state: &State) -> String {
    join([
        variant(state).map(|variant| variant.title().into()),
        (!has_fixed_board(state)).then(|| format!("k {}", state.k)),
        state.exact.then(|| "exact".into()),
        state.early_draw.then(|| "early draw".into()),
    ])
}

/// How the game began, such as `swap2, chosen white, start 3`. It names the seat that started only if `names_starter`.
pub(crate) fn describe_opening(state: &State, names_starter: bool) -> String {
    let chosen = Vec::from_iter(state.playable.chosen.iter().map(|it| it.choice.name()));
    join([
        state.variant.opening_rule.clone(),
        (!chosen.is_empty()).then(|| format!("chosen {}", chosen.join(" "))),
        state.variant.start.as_ref().map(|start| format!("start {}", start.len())),
        (names_starter && state.setup_stones == 0 && first_to_move(state) != Seat::FIRST)
            .then(|| "player 2 starts".into()),
    ])
}

/// Every setting, on one line with no ending. It starts with the marker unless the game is plain.
pub(crate) fn settings_line(state: &State) -> String {
    let size = match state.variant.rows {
        Some(rows) => format!("size {}x{rows}", state.size),
        None => format!("size {}", state.size),
    };
    join([
        (!is_plain(state)).then(|| format!("{MARKER}{VARIANTS_VERSION}")),
        (!has_fixed_board(state)).then_some(size),
        Some(describe_rules(state)),
        Some(describe_opening(state, true)),
    ])
}

/// Whether every setting but the size has its default, so that a file need not state them.
pub(crate) fn are_default(state: &State) -> bool {
    let has_no_options = is_plain(state) && !state.exact && !state.early_draw;
    has_no_options && state.k == Rules::gomoku_k(state.size) && first_to_move(state) == Seat::FIRST
}

fn has_fixed_board(state: &State) -> bool {
    matches!(variant(state).map(Variant::board), Some(BoardShape::Fixed { .. }))
}

fn join(clauses: [Option<String>; 4]) -> String {
    Vec::from_iter(clauses.into_iter().flatten().filter(|clause| !clause.is_empty())).join(", ")
}
