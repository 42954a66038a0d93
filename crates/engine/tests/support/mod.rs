//! The rulesets and random games that the tests of variants share.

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
