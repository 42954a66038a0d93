//! Which positions the network and the heuristic understand: those in which a mark may go on nearly any empty cell,
//! and K in a row wins.

use oxo_rules::{Coord, Position, Rules, Seat, Variant};

/// With at most this many empty cells, Renju is left to the general search, which knows that the game is drawn if Black
/// has no legal move.
const RENJU_ENDGAME_CELLS: usize = 30;

/// Whether the code for plain K in a row and Renju can play `position`.
pub(crate) fn is_line_game(position: &Position) -> bool {
    match position.ruleset().variant() {
        None => true,
        Some(Variant::Renju) => position.board().empty_cells().count() > RENJU_ENDGAME_CELLS,
        Some(_) => false,
    }
}

/// The seat that has Renju's forbidden points, if the game is Renju.
pub(crate) fn restricted_seat(position: &Position) -> Option<Seat> {
    position.black().filter(|_| position.ruleset().variant() == Some(Variant::Renju))
}

/// The rules by which a line of `seat` wins. In Renju, Black needs exactly five and White does not.
pub(crate) fn line_rules(position: &Position, seat: Seat) -> Rules {
    let rules = position.ruleset().rules();
    rules.with_exact(rules.exact() || restricted_seat(position) == Some(seat))
}

/// The cells that the seat to move may play in a line game, row by row.
pub(crate) fn legal_cells(position: &Position) -> impl Iterator<Item = Coord> {
    let forbidden = position.forbidden().unwrap_or_default();
    position.board().empty_cells().filter(move |at| !forbidden.contains(at))
}
