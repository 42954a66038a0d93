//! Orders a record's setup stones as the first moves of a game, where some game leads to them.

use oxo_rules::Seat;

use crate::colours::opponent;
use crate::record::RawMove;

/// The orders worth trying, in which two sides alternate and `next` is then to move. With no `next`, either may be.
///
/// If the stones hold a line, one of its stones must be last, so each stone of the side that moves last gets that place.
pub(crate) fn orders<'a>(stones: &[RawMove<'a>], next: Option<Seat>) -> impl Iterator<Item = Vec<RawMove<'a>>> {
    let to_move = next.unwrap_or(Seat::FIRST);
    let side = |seat| Vec::from_iter(stones.iter().copied().filter(|stone| stone.seat == Some(seat)));
    let (own, other) = (side(to_move), side(opponent(to_move)));
    let is_ahead = own.len() > other.len();
    let (first, second) = if other.len() > own.len() { (other, own) } else { (own, other) };
    let can_alternate =
        first.len() <= second.len() + 1 && first.len() + second.len() == stones.len() && !(is_ahead && next.is_some());
    let count = if can_alternate { stones.len() } else { 0 };
    let order = Vec::from_iter((0..count).map(|n| if n % 2 == 0 { first[n / 2] } else { second[n / 2] }));
    (0..count).rev().step_by(2).map(move |candidate| {
        let mut order = order.clone();
        order.swap(candidate, count - 1);
        order
    })
}
