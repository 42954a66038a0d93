//! What simulated players ask for: mostly what makes sense in the position that they see, and sometimes anything.

use oxo_protocol::OfferKind::{Draw, Pause, Redo, Rematch, Undo};
use oxo_protocol::{
    AtSeq, Choose, Clock, Create, First, HasRuleset, Join, LocalSeat, Offer, Play, Request, Seq, State, Status,
};
use oxo_rules::{Action, BoardShape, Choice, Position, Seat, Variant};

use super::Choices;

pub(super) fn any_room(choices: &mut Choices<'_>) -> Create {
    let (mut create, size) = (Create::default(), choices.pick(&[3, 3, 3, 4, 4, 5]));
    (create.size, create.k, create.players) = (Some(size), Some(3), Some(choices.pick(&[2, 2, 3]).min(size - 1)));
    create.clock = choices.pick(&[None, Some(Clock::new(3000, 100)), Some(Clock::per_move(1500))]);
    create.local = (choices.below(5) == 0).then(|| vec![LocalSeat::default(); create.players.unwrap_or(2) as usize]);
    create.first = Some(choices.pick(&[First::Creator, First::Opponent]));
    [create.exact, create.early_draw, create.listed] = [(); 3].map(|()| Some(choices.below(3) == 0));
    create.rated = Some(
        size == 3
            && create.clock.is_some()
            && create.local.is_none()
            && create.exact != Some(true)
            && choices.below(2) == 0,
    );
    if create.rated == Some(false) && choices.below(2) == 0 {
        vary_rules(&mut create, choices);
    }
    create
}

/// Adds some of a variant, Swap2 and starting moves, unless they do not go with the room's other settings.
fn vary_rules(create: &mut Create, choices: &mut Choices<'_>) -> Option<()> {
    let (mut setup, variant) = (create.setup(), Variant::ALL.get(choices.below(Variant::ALL.len() + 1)));
    setup.variant = variant.map(|it| it.name().into());
    if choices.below(2) == 0 && setup.players == Some(2) {
        (setup.opening_rule, setup.size, setup.k) = (Some("swap2".into()), Some(4), Some(4));
    }
    if let Some(BoardShape::Fixed { .. }) = variant.map(|it| it.board()) {
        (setup.size, setup.k, setup.exact, setup.early_draw) = (None, None, false, false);
    }
    let mut position = Position::new(setup.ruleset().ok()?, Seat::FIRST);
    for _ in 0..choices.pick(&[0, 0, 1, 4]) {
        position.apply(choices.pick(&position.legal_actions())).ok()?;
    }
    let start = Vec::from_iter(position.moves().iter().map(|mark| mark.at()));
    create.set_ruleset(&position.ruleset().clone().with_start(&start).ok()?);
    Some(())
}

/// A request that suits `state` or, one time in eight, an arbitrary one. `None` if the player has nothing to do.
pub(super) fn any_request(state: &State, choices: &mut Choices<'_>) -> Option<Request> {
    let (room, is_erratic) = (state.room, choices.below(8) == 0);
    let seq = if is_erratic { Seq((state.seq.0 + 1).saturating_sub(choices.below(4) as u64)) } else { state.seq };
    let (at, offer) = (AtSeq::new(room, seq), |what| Offer::new(room, seq, what));
    let cell = |choices: &mut Choices<'_>| choices.below(usize::from(state.size) + usize::from(is_erratic)) as i64;
    Some(match (state.offers_to_you().next(), state.status) {
        _ if is_erratic => match choices.below(12) {
            0 => Request::Choose(Choose::new(room, seq, choices.pick(&[Choice::Black, Choice::More]))),
            1..4 => Request::Move(Play::new(room, seq, cell(choices), cell(choices))),
            4..9 => Request::Offer(offer(choices.pick(&[Undo, Undo, Undo, Redo, Draw, Pause, Rematch]))),
            9 => choices.pick(&[Request::Accept, Request::Withdraw])(offer(choices.pick(&[Undo, Draw, Rematch]))),
            10 => Request::Join(Join::new(room, choices.pick(&[None, Some("X".into()), Some("🐱".into())]))),
            _ => choices.pick(&[Request::Resign(at), Request::Claim(at), Request::Discard(at)]),
        },
        (Some(open), _) if choices.below(4) == 0 => Request::Decline(offer(open.what)),
        (Some(open), _) => Request::Accept(offer(open.what)),
        _ if state.you.is_empty() => return None,
        (_, Status::Paused) => Request::Resume(at),
        (_, Status::Finished) if state.offers.is_empty() => Request::Offer(offer(Rematch)),
        _ if state.is_your_turn() => match choices.pick(&state.position()?.legal_actions()) {
            Action::Place(at) => Request::Move(Play::new(room, seq, at.row.into(), at.col.into())),
            Action::Choose(choice) => Request::Choose(Choose::new(room, seq, choice)),
        },
        _ => return None,
    })
}
