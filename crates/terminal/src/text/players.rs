//! How players are named in sentences and in lists.

use oxo_protocol::{Handle, Occupant, State, Status};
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

/// The sides of a game with colours, in the order in which they move. Its stones are drawn in place of the players'
/// symbols, so that they look the same whoever comes to own them.
pub(crate) const COLOURS: [Colour; 2] = [
    Colour { side: "Black", adjective: "black", stone: "●" },
    Colour { side: "White", adjective: "white", stone: "○" },
];

/// The words and the sign for one side of a game with colours.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Colour {
    pub side: &'static str,
    pub adjective: &'static str,
    pub stone: &'static str,
}

impl Colour {
    /// The colour of the move that has this index in a game's moves.
    pub(crate) fn of_move(index: usize) -> Self {
        COLOURS[index % COLOURS.len()]
    }

    /// The colour that `seat` holds. `None` until that is settled, and in a game without colours.
    pub(crate) fn of_seat(state: &State, seat: Seat) -> Option<Self> {
        let black = state.playable.black.flatten().filter(|_| state.status != Status::Waiting)?;
        Some(COLOURS[usize::from(seat != black)])
    }
}

/// Whether the players are Black and White.
pub(crate) fn has_colours(state: &State) -> bool {
    state.playable.black.is_some()
}

/// The sign for the marks of `seat`. It is `?` for a free seat, and for a player whose colour is not settled.
pub(crate) fn symbol(state: &State, seat: Seat) -> &str {
    match has_colours(state) {
        true => Colour::of_seat(state, seat).map_or("?", |colour| colour.stone),
        false => state.occupant(seat).map_or("?", |occupant| occupant.symbol.as_str()),
    }
}

/// The sign for the mark that `seat` placed as the move with this index.
pub(crate) fn symbol_of_move(state: &State, index: usize, seat: Seat) -> &str {
    // Setup stones are in no order, and seat 0 then holds Black.
    let index = if state.setup_stones > 0 { seat.index() } else { index };
    if has_colours(state) { Colour::of_move(index).stone } else { symbol(state, seat) }
}

/// What follows a player's name to say which marks are theirs, such as " (X)" or " (Black ●)". It is empty while their
/// colour is not settled.
pub(crate) fn symbol_suffix(state: &State, seat: Seat) -> String {
    match Colour::of_seat(state, seat) {
        Some(Colour { side, stone, .. }) => format!(" ({side} {stone})"),
        None if has_colours(state) => String::new(),
        None => format!(" ({})", symbol(state, seat)),
    }
}

/// Names a player with their symbol, such as "Alice (X)".
pub(crate) fn name_and_symbol(state: &State, seat: Seat) -> String {
    name(state, seat) + &symbol_suffix(state, seat)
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
