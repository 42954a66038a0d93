//! What simulated players ask for: mostly what makes sense in the position that they see, and sometimes anything.

use oxo_protocol::OfferKind::{Draw, Pause, Redo, Rematch, Undo};
use oxo_protocol::{AtSeq, Clock, Create, First, Join, LocalSeat, Offer, Play, Request, Seq, State, Status};

use super::Dice;

pub(super) fn any_room(dice: &mut Dice<'_>) -> Create {
    let (mut create, size) = (Create::default(), dice.pick(&[3, 3, 3, 4, 4, 5]));
    (create.size, create.k, create.players) = (Some(size), Some(3), Some(dice.pick(&[2, 2, 3]).min(size - 1)));
    create.clock = dice.pick(&[None, None, Some(Clock::new(3000, 100)), Some(Clock::per_move(1500))]);
    create.local = (dice.below(5) == 0).then(|| vec![LocalSeat::default(); create.players.unwrap_or(2) as usize]);
    create.first = Some(dice.pick(&[First::Creator, First::Opponent]));
    [create.exact, create.early_draw, create.listed] = [(); 3].map(|()| Some(dice.below(3) == 0));
    create.rated = Some(
        size == 3
            && create.clock.is_some()
            && create.local.is_none()
            && create.exact != Some(true)
            && dice.below(2) == 0,
    );
    create
}

/// `None` if this player has nothing to do and does not feel like meddling.
pub(super) fn any_request(state: &State, dice: &mut Dice<'_>) -> Option<Request> {
    let (room, meddles) = (state.room, dice.below(8) == 0);
    let seq = if meddles { Seq((state.seq.0 + 1).saturating_sub(dice.below(4) as u64)) } else { state.seq };
    let (at, offer) = (AtSeq::new(room, seq), |what| Offer::new(room, seq, what));
    let cell = |dice: &mut Dice<'_>| dice.below(usize::from(state.size) + usize::from(meddles)) as i64;
    Some(match (state.offers_to_you().next(), state.status) {
        _ if meddles => match dice.below(12) {
            0..4 => Request::Move(Play::new(room, seq, cell(dice), cell(dice))),
            4..9 => Request::Offer(offer(dice.pick(&[Undo, Undo, Undo, Redo, Draw, Pause, Rematch]))),
            9 => Request::Accept(offer(dice.pick(&[Undo, Draw, Rematch]))),
            10 => Request::Join(Join::new(room, dice.pick(&[None, Some("X".into()), Some("🐱".into())]))),
            _ => dice.pick(&[Request::Resign(at), Request::Claim(at), Request::Discard(at)]),
        },
        (Some(open), _) if dice.below(4) == 0 => Request::Decline(offer(open.what)),
        (Some(open), _) => Request::Accept(offer(open.what)),
        _ if state.you.is_empty() => return None,
        (_, Status::Paused) => Request::Resume(at),
        (_, Status::Finished) if state.offers.is_empty() => Request::Offer(offer(Rematch)),
        _ if state.is_your_turn() => {
            let at = dice.pick(&Vec::from_iter(state.game()?.board().empty_cells()));
            Request::Move(Play::new(room, seq, at.row.into(), at.col.into()))
        }
        _ => return None,
    })
}
