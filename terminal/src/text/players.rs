//! Players.

use oxo_protocol::{Handle, Occupant, State};
use oxo_rules::Seat;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub(crate) fn seats(state: &State) -> impl Iterator<Item = Seat> + use<> {
    Seat::all().take(state.seats.len())
}

/// For a sentence. It has its tag only beside a namesake.
pub(crate) fn name(state: &State, seat: Seat) -> String {
    let Some(Occupant { who, .. }) = state.occupant(seat) else { return "Nobody".into() };
    let has_namesake =
        state.seats.iter().flatten().any(|other| other.who.name == who.name && other.who.player != who.player);
    if has_namesake { who.to_string() } else { who.name.to_string() }
}

pub(crate) fn symbol(state: &State, seat: Seat) -> &str {
    state.occupant(seat).map_or("?", |occupant| occupant.symbol.as_str())
}

/// How many columns the widest symbol takes.
pub(crate) fn symbol_width(state: &State) -> usize {
    state.seats.iter().flatten().map(|occupant| occupant.symbol.as_str().width()).max().unwrap_or(1).max(1)
}

/// "Alice (X)"
pub(crate) fn name_and_symbol(state: &State, seat: Seat) -> String {
    format!("{} ({})", name(state, seat), symbol(state, seat))
}

/// "Ada#k7m2 [bot]", in at most `width` columns. It is the name that is cut short, never what tells it apart.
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

pub(crate) fn label(who: &Handle) -> String {
    label_within(who, usize::MAX)
}

/// The user needs no tag to know themselves, and the computer's name says what it is.
pub(crate) fn display_handle(occupant: &Occupant, is_you: bool) -> Handle {
    let mut who = occupant.who.clone();
    who.tag.take_if(|_| is_you);
    who.bot &= occupant.level.is_none();
    who
}

pub(crate) fn seat_label(state: &State, seat: Seat) -> String {
    state.occupant(seat).map_or("Nobody".into(), |occupant| label(&display_handle(occupant, state.you.contains(&seat))))
}
