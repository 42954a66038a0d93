//! What the user can ask for in a room, and the request that carries it out.

use oxo_protocol::{AtSeq, Chat, Choose, Join, Mute, Offer, OfferKind, Play, Request, Review, State};
use oxo_rules::Choice;

use crate::grid::Grid;

/// Something that the user wants to do in the room. [`Self::into_request`] turns it into a request.
#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Intent {
    /// Plays at this row and column. Where a player picks a column, any of its rows means its legal cell.
    Move(i64, i64),
    /// Makes the choice that the opening rule asks for.
    Choose(Choice),
    Offer(OfferKind),
    /// Accepts or declines the oldest offer that is waiting for the user.
    Answer {
        accept: bool,
    },
    /// Takes back the user's open offer of this kind, or their latest one.
    Withdraw(Option<OfferKind>),
    /// Takes a free seat, with this symbol or the first free one.
    TakeSeat(Option<String>),
    Hint,
    Review,
    Resign,
    Resume,
    /// Makes the player to move forfeit, once they have been disconnected for too long.
    Claim,
    /// Ends a game that no other person has a seat in, and removes it from every list.
    Discard,
    Say(String),
    Mute(bool),
}

impl Intent {
    /// The request that carries this out. An error is the message to show instead.
    pub(crate) fn into_request(self, state: &State) -> Result<Request, &'static str> {
        let (room, seq) = (state.room, state.seq);
        Ok(match self {
            Self::Move(row, col) => Request::Move(Play::new(room, seq, row_to_play(state, row, col)?, col)),
            Self::Choose(choice) => Request::Choose(Choose::new(room, seq, choice)),
            Self::Offer(what) => Request::Offer(Offer::new(room, seq, what)),
            Self::Answer { accept } => {
                let offer = state.offers_to_you().next().ok_or("There is no offer to answer.")?;
                let offer = Offer::new(room, seq, offer.what);
                if accept { Request::Accept(offer) } else { Request::Decline(offer) }
            }
            Self::Withdraw(what) => {
                let latest = state.offers.iter().rfind(|offer| state.you.contains(&offer.seat));
                let what = what.or(latest.map(|offer| offer.what)).ok_or("You have no offer to withdraw.")?;
                Request::Withdraw(Offer::new(room, seq, what))
            }
            Self::TakeSeat(_) if !state.you.is_empty() => return Err("You have a seat already."),
            Self::TakeSeat(symbol) => Request::Join(Join::new(room, symbol)),
            Self::Hint => Request::Hint(AtSeq::new(room, seq)),
            Self::Review => Request::Review(Review::of(state)),
            Self::Resign => Request::Resign(AtSeq::new(room, seq)),
            Self::Resume => Request::Resume(AtSeq::new(room, seq)),
            Self::Claim => Request::Claim(AtSeq::new(room, seq)),
            Self::Discard => Request::Discard(AtSeq::new(room, seq)),
            Self::Say(text) => Request::Chat(Chat::new(room, text)),
            Self::Mute(muted) => Request::Mute(Mute::new(room, muted)),
        })
    }
}

/// The row of the column's legal cell, where a player picks a column. In every other case it is `row`, for the server
/// to judge.
fn row_to_play(state: &State, row: i64, col: i64) -> Result<i64, &'static str> {
    let grid = Grid::of(state);
    match state.playable.legal.as_ref().zip(grid.coord(row, col)).filter(|_| grid.is_played_by_column()) {
        Some((legal, picked)) => {
            legal.iter().find(|at| at.col == picked.col).map(|at| at.row.into()).ok_or("That column is full.")
        }
        None => Ok(row),
    }
}
