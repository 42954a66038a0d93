//! How players are named in sentences and in lists.

use oxo_protocol::{Handle, Occupant, State};
use oxo_rules::Seat;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub(crate) fn seats(state: &State) -> impl Iterator<Item = Seat> + use<> {
    Seat::all().take(state.seats.len())
}

/// A player's name for use in a sentence. It includes their tag only if another player in the room has the same name.
pub(crate) fn name(state: &State, seat: Seat) -> String {
    let Some(Occupant { who, .. }) = state.occupant(seat) else { return "Nobody".into() };
    let has_namesake =
        state.seats.iter().flatten().any(|other| other.who.name == who.name && other.who.player != who.player);
    if has_namesake { who.to_string() } else { who.name.to_string() }
}

pub(crate) fn symbol(state: &State, seat: Seat) -> &str {
    state.occupant(seat).map_or("?", |occupant| occupant.symbol.as_str())
}

/// The width of the room's widest symbol, in terminal columns.
pub(crate) fn symbol_width(state: &State) -> usize {
    state.seats.iter().flatten().map(|occupant| occupant.symbol.as_str().width()).max().unwrap_or(1).max(1)
}

/// Names a player with their symbol, such as "Alice (X)".
pub(crate) fn name_and_symbol(state: &State, seat: Seat) -> String {
    format!("{} ({})", name(state, seat), symbol(state, seat))
}

/// A [`label`] of at most `width` columns. Only the name is truncated, because the tag and the bot marker are what tell
/// players apart.
pub(crate) fn label_within(who: &Handle, width: usize) -> String {
    let tag = who.tag.as_ref().map(|tag| format!("#{tag}")).unwrap_or_default();
    let (name, suffix) = (who.name.as_str(), format!("{tag}{}", if who.bot { " [bot]" } else { "" }));
    let name_width = width.saturating_sub(suffix.width());
    if name.width() <= name_width {
        return format!("{name}{suffix}");
    }
    let start = name.grapheme_indices(true).map(|(end, _)| &name[..end]).rfind(|start| start.width() < name_width);
    format!("{}…{suffix}", start.unwrap_or_default())
}

/// A player's name with their tag and bot marker, such as "Ada#k7m2 \[bot\]".
pub(crate) fn label(who: &Handle) -> String {
    label_within(who, usize::MAX)
}

/// The occupant's handle without its redundant parts: the user's own tag, and the bot marker of the built-in computer,
/// whose name already says what it is.
pub(crate) fn display_handle(occupant: &Occupant, is_you: bool) -> Handle {
    let mut who = occupant.who.clone();
    who.tag.take_if(|_| is_you);
    who.bot &= occupant.level.is_none();
    who
}

/// The [`label`] of whoever holds `seat`, without its redundant parts.
pub(crate) fn seat_label(state: &State, seat: Seat) -> String {
    state.occupant(seat).map_or("Nobody".into(), |occupant| label(&display_handle(occupant, state.you.contains(&seat))))
}
