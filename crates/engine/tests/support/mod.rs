//! The rulesets and random games that the tests of variants share.

#![allow(dead_code, reason = "each test binary uses only some of these")]

use oxo_engine::{Analysis, Verdict};
use oxo_rules::{Action, BoardShape, OpeningRule, Outcome, Position, Ruleset, Seat, Setup, Variant};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

pub(crate) fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// Every valid combination of a variant or none, an opening rule or none, and two or three players. Each has a small
/// board if it can.
pub(crate) fn small_rulesets() -> Vec<Ruleset> {
    let mut rulesets = Vec::new();
    for variant in Variant::ALL.iter().copied().map(Some).chain([None]) {
        for rule in OpeningRule::ALL.iter().copied().map(Some).chain([None]) {
            for players in [2, 3] {
                let mut setup = Setup::default();
                (setup.variant, setup.players) = (variant.map(|it| it.name().into()), Some(players));
                setup.opening_rule = rule.map(|it| it.name().into());
                if variant.is_none_or(|it| it.board() == BoardShape::Square) {
                    (setup.size, setup.k) = (Some(6), Some(4));
                }
                rulesets.extend(setup.ruleset());
            }
        }
        assert_eq!(rulesets.last().map(Ruleset::variant), Some(variant));
    }
    rulesets
}

pub(crate) fn after(position: &Position, action: Action) -> Position {
    let mut next = position.clone();
    next.apply(action).unwrap_or_else(|error| panic!("{action:?} after {:?}: {error}", position.moves()));
    next
}

pub(crate) fn winner(position: &Position) -> Option<Seat> {
    if let Some(Outcome::Won(seat, _)) = position.outcome() { Some(seat) } else { None }
}

/// The positions of a game of random actions, from the first to the one before the end.
pub(crate) fn random_game(ruleset: &Ruleset, rng: &mut Xoshiro256PlusPlus) -> Vec<Position> {
    let next = |position: &Position| {
        Some(after(position, *position.legal_actions().choose(rng)?)).filter(|next| next.outcome().is_none())
    };
    std::iter::successors(Some(Position::new(ruleset.clone(), Seat::FIRST)), next).collect()
}

/// Whether `seat` can force a win within this many plies.
pub(crate) fn can_force_win(position: &mut Position, seat: Seat, plies: u16) -> bool {
    let Some(mover) = position.turn().filter(|_| plies > 0) else { return winner(position) == Some(seat) };
    let mut actions = position.legal_actions().into_iter();
    let wins = |action| {
        position.apply(action).unwrap();
        let wins = can_force_win(position, seat, plies - 1);
        position.take_back();
        wins
    };
    if mover == seat { actions.any(wins) } else { actions.all(wins) }
}

/// Whether brute force agrees with a line's verdict on its first move. It is `None` for an estimate.
pub(crate) fn is_true_of_move(position: &Position, analysis: &Analysis) -> Option<bool> {
    let (me, next) = (position.turn().unwrap(), &mut after(position, Action::Place(analysis.line[0])));
    let other = position.active().after(me).unwrap();
    match analysis.verdict.unwrap() {
        Verdict::Win(plies) => Some(can_force_win(next, me, plies - 1)),
        Verdict::Loss(plies) => Some(can_force_win(next, other, plies - 1)),
        Verdict::Draw => Some(!can_force_win(next, me, 99) && !can_force_win(next, other, 99)),
        Verdict::Estimate(_) => None,
    }
}
