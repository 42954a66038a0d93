//! The text for an opening rule: what the player to act must do, what each choice means, and who ends up with which
//! colour.

use oxo_protocol::State;
use oxo_rules::{Action, Choice, Position, Seat};

use super::players::{COLOURS, Colour, name, seats};

/// Whether an opening rule has yet to settle the colours.
pub(crate) fn is_unsettled(state: &State) -> bool {
    state.playable.black == Some(None)
}

pub(crate) fn is_choice_due(state: &State) -> bool {
    !state.playable.choices.is_empty()
}

/// The stone that is to be placed, such as "a black stone ● (3 left to place)". `None` unless one of the opening is.
pub(crate) fn next_stone(state: &State) -> Option<String> {
    let left = stones_before_choice(is_unsettled(state).then(|| state.position())??);
    let Colour { adjective, stone, .. } = Colour::of_move(state.moves.len());
    match left {
        0 => None,
        1 => Some(format!("a {adjective} stone {stone} (the last one)")),
        _ => Some(format!("a {adjective} stone {stone} ({left} left to place)")),
    }
}

/// Explains the present stage of the opening, to the player who must act or to anybody else.
pub(super) fn guide(state: &State, seat: Seat) -> String {
    let (player, other) = (name(state, seat), name(state, opponent(state, seat)));
    match (is_choice_due(state), state.you.contains(&seat)) {
        (false, true) => format!("{player}, you place both colours. {other} then picks one, so keep it even."),
        (false, false) => format!("{player} places stones of both colours, and then {other} picks one."),
        (true, true) => format!("{player}, which colour do you want? {} moves next.", next_side(state)),
        (true, false) => format!("{player} now picks a colour. {} moves next.", next_side(state)),
    }
}

/// Explains all the choices that are due in one short line, in place of [`guide`] and [`choice_meaning`].
pub(crate) fn choices_in_brief(state: &State) -> String {
    let more =
        if state.playable.choices.contains(&Choice::More) { ", or add more stones and let them pick" } else { "" };
    format!("{} moves next. Pick your colour{more}.", next_side(state))
}

/// A choice in a few words, such as "take Black".
pub(crate) fn choice_label(choice: Choice) -> &'static str {
    match choice {
        Choice::Black => "take Black",
        Choice::White => "take White",
        Choice::More => "add stones",
        other => other.name(),
    }
}

/// Says what a choice would mean for the player who must choose.
pub(crate) fn choice_meaning(state: &State, choice: Choice) -> String {
    let other = state.turn.map(|seat| name(state, opponent(state, seat))).unwrap_or_default();
    match colour_taken(choice) {
        Some(Colour { side, stone, .. }) if side == next_side(state) => format!("Play {side} {stone}, and move next."),
        Some(Colour { side, stone, .. }) => format!("Play {side} {stone}. {other} moves next."),
        None => {
            let stones = state.position().and_then(|mut position| {
                position.apply(Action::Choose(choice)).ok().map(|()| format!("{} ", stones_before_choice(position)))
            });
            format!("Place {}more stones, and let {other} pick.", stones.unwrap_or_default())
        }
    }
}

/// Describes a choice that was made.
pub(crate) fn choice_made(state: &State, seat: Seat, choice: Choice) -> String {
    match colour_taken(choice) {
        Some(Colour { side, .. }) => format!("{} takes {side}.", name(state, seat)),
        None => format!("{} chooses to place more stones.", name(state, seat)),
    }
}

/// Says who has which colour, if a change within one game has settled that or opened it again.
pub(super) fn colour_change(before: &State, state: &State) -> Option<String> {
    if before.game != state.game || before.playable.chosen == state.playable.chosen {
        return None;
    }
    match state.playable.black? {
        Some(black) => {
            let sides = [black, opponent(state, black)].into_iter().zip(COLOURS);
            let sides =
                sides.map(|(seat, Colour { side, stone, .. })| format!("{} is {side} {stone}", name(state, seat)));
            Some(Vec::from_iter(sides).join(", and ") + ".")
        }
        None => (!is_unsettled(before)).then(|| "The colours are open again.".into()),
    }
}

fn colour_taken(choice: Choice) -> Option<Colour> {
    COLOURS.into_iter().find(|colour| colour.adjective == choice.name())
}

fn next_side(state: &State) -> &'static str {
    Colour::of_move(state.moves.len()).side
}

fn opponent(state: &State, seat: Seat) -> Seat {
    seats(state).find(|&other| other != seat).unwrap_or(seat)
}

/// How many stones are placed from `position` until a choice is due. It tries that out, since no message says it.
fn stones_before_choice(mut position: Position) -> usize {
    let placed = position.moves().len();
    while !position.are_sides_settled()
        && let Some(&action @ Action::Place(_)) = position.legal_actions().first()
        && position.apply(action).is_ok()
    {}
    position.moves().len() - placed
}
