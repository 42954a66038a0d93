//! Which formats can hold a game, and what the writers ask about its ruleset.

use std::borrow::Cow;

use oxo_protocol::{HasRuleset, Playable, State, VariantFields};
use oxo_rules::{Position, Variant};

use crate::colours::first_to_move;
use crate::error::WriteError;
use crate::format::Format;
use crate::settings::{is_gomoku, variant_named};

/// The game to write in a format other than JSON, or the reason why that format cannot hold it.
pub(crate) fn for_text_format(state: &State, format: Format) -> Result<Cow<'_, State>, WriteError> {
    if state.seats.len() != 2 {
        return Err(WriteError::Players(format, state.seats.len()));
    }
    if state.setup_stones > 0 && format != Format::Sgf {
        return Err(WriteError::SetupStones(format));
    }
    // These formats take the players to move in turn, which they need not have done if one of them dropped out.
    if !state.retired.is_empty() && state.position().is_none() {
        return Err(WriteError::UnknownRules(format));
    }
    if is_plain(state) {
        return Ok(Cow::Borrowed(state));
    }
    let ruleset = state.ruleset().map_err(|_| WriteError::UnknownRules(format))?;
    if let Some(variant) = ruleset.variant().filter(|&it| format == Format::Psq && !is_gomoku(Some(it))) {
        return Err(WriteError::Variant(format, variant));
    }
    let mut state = state.clone().with_ruleset(&ruleset);
    // These formats hold the start as the first moves, which a game that never began does not have yet.
    if state.moves.len() < ruleset.start().len() {
        let position = Position::new(ruleset, first_to_move(&state));
        (state.moves, state.playable) = (position.moves().to_vec(), Playable::of(&position, false));
    }
    Ok(Cow::Owned(state))
}

/// Whether the game has no variant, opening rule or starting position.
pub(crate) fn is_plain(state: &State) -> bool {
    state.variant == VariantFields::default()
}

pub(crate) fn variant(state: &State) -> Option<Variant> {
    variant_named(state.variant.variant.as_deref()?)
}
