//! Properties that hold in every ruleset, checked on random games. A new variant is covered as soon as it is listed.

use oxo_rules::{
    Action, BoardShape, Choice, Game, OpeningRule, Outcome, Position, Preset, Ruleset, Seat, Setup, Variant, VariantSet,
};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// Every variant with and without each opening rule, on a few boards, wherever the settings go together.
fn rulesets() -> Vec<Ruleset> {
    let mut all = Vec::new();
    for variant in Variant::ALL.iter().copied().map(Some).chain([None]) {
        for opening_rule in OpeningRule::ALL.iter().copied().map(Some).chain([None]) {
            for (size, k, players, has_options) in
                [(3, 3, 2, false), (5, 4, 2, true), (6, 4, 2, false), (5, 3, 3, false)]
            {
                let mut setup = Setup::default();
                setup.variant = variant.map(|it| it.name().into());
                setup.opening_rule = opening_rule.map(|it| it.name().into());
                if !matches!(variant.map(Variant::board), Some(BoardShape::Fixed { .. })) {
                    (setup.size, setup.k, setup.players) = (Some(size), Some(k), Some(players));
                    (setup.exact, setup.early_draw) = (has_options, has_options);
                }
                all.extend(setup.ruleset());
            }
        }
    }
    all
}

/// Each position of a random game, from the start to the end. Up to five of its moves may be the ruleset's start.
fn games() -> impl Strategy<Value = Vec<Position>> {
    let picks = prop::collection::vec(any::<Index>(), 230);
    (select(rulesets()), select(vec![0, 0, 0, 1, 3, 4, 5]), 0..2_u8, picks).prop_map(
        |(ruleset, start, first, picks)| {
            let play = |ruleset: Ruleset| {
                let mut picks = picks.iter();
                let next = |position: &Position| {
                    let mut next = position.turn().map(|_| position.clone())?;
                    next.apply(*picks.next()?.get(&position.legal_actions())).unwrap();
                    Some(next)
                };
                Vec::from_iter(std::iter::successors(Some(Position::new(ruleset, first.try_into().unwrap())), next))
            };
            let cells =
                Vec::from_iter(play(ruleset.clone()).pop().unwrap().moves().iter().take(start).map(|it| it.at()));
            play(ruleset.clone().with_start(&cells).unwrap_or(ruleset))
        },
    )
}

/// All that a caller can see of a position, apart from its redo stack.
fn visible(position: &Position) -> impl PartialEq + std::fmt::Debug + use<> {
    let history = Vec::from_iter(position.history());
    (position.board().clone(), history, position.turn(), position.black(), position.outcome(), position.regions())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_legal_actions_are_exactly_those_that_are_accepted(game in games()) {
        for position in &game {
            let choices = [Choice::Black, Choice::White, Choice::More].map(Action::Choose);
            let every_action = position.board().coords().map(Action::Place).chain(choices);
            let accepted = Vec::from_iter(every_action.filter(|&action| position.clone().apply(action).is_ok()));
            prop_assert_eq!(&accepted, &position.legal_actions());
            prop_assert_eq!(accepted.is_empty(), position.outcome().is_some());
        }
        prop_assert!(game.last().unwrap().outcome().is_some());
    }

    #[test]
    fn a_client_can_tell_the_legal_cells_from_what_it_is_sent(game in games()) {
        for position in game.iter().filter(|it| it.turn().is_some() && it.choices().is_empty()) {
            let mut cells = position.confined_to().unwrap_or_else(|| position.board().empty_cells().collect());
            let forbidden = position.forbidden().unwrap_or_default();
            cells.retain(|at| !forbidden.contains(at));
            prop_assert_eq!(Vec::from_iter(cells.into_iter().map(Action::Place)), position.legal_actions());
        }
    }

    #[test]
    fn taking_back_restores_each_earlier_position_and_stops_at_the_start(mut game in games()) {
        let mut position = game.pop().unwrap();
        for earlier in game.iter().rev() {
            position.take_back().unwrap();
            prop_assert_eq!(&position, earlier);
        }
        prop_assert_eq!((position.take_back(), position.undo()), (None, None));
    }

    #[test]
    fn undo_restores_the_position_before_a_move_and_redo_the_one_after(game in games()) {
        let mut position = game.last().unwrap().clone();
        let mut undone = Vec::new();
        loop {
            let before = visible(&position);
            let Some(_) = position.undo() else { break };
            let earlier = game.iter().rfind(|it| it.moves().len() == position.moves().len()).unwrap();
            prop_assert_eq!(visible(&position), visible(earlier));
            undone.push(before);
        }
        prop_assert_eq!(position.moves().len(), position.ruleset().start().len());
        for later in undone.into_iter().rev() {
            position.redo().unwrap();
            prop_assert_eq!(visible(&position), later);
        }
    }

    #[test]
    fn a_replay_gives_the_same_position_and_can_work_out_the_choices(game in games(), index in any::<Index>()) {
        let (position, last) = (index.get(&game), game.last().unwrap());
        let ruleset: Ruleset = serde_json::from_str(&serde_json::to_string(position.ruleset()).unwrap()).unwrap();
        let replayed = Position::replay(ruleset.clone(), position.moves(), position.chosen(), position.turn());
        prop_assert_eq!(replayed.as_ref(), Ok(position));
        prop_assert_eq!(visible(&Position::replay(ruleset, last.moves(), &[], None).unwrap()), visible(last));
    }

    #[test]
    fn a_plain_game_plays_on_as_the_position_that_it_was_made_from(game in games()) {
        let (index, last) = (game.iter().position(|it| it.are_sides_settled()).unwrap(), game.last().unwrap());
        let plain = Game::of(&game[index]);
        prop_assert_eq!(plain.is_some(), last.ruleset().variant().is_none());
        if let Some(mut plain) = plain {
            for mark in &last.moves()[plain.moves().len()..] {
                plain.play(plain.check(mark.seat, mark.row.into(), mark.col.into()).unwrap());
            }
            prop_assert_eq!((plain.board(), plain.outcome()), (last.board(), last.outcome()));
        }
    }
}

#[test]
fn the_random_games_cover_every_variant_and_opening_rule() {
    let names = rulesets().into_iter().flat_map(|ruleset| VariantSet::needed_for(&ruleset).names());
    assert_eq!(VariantSet::from_names(names), VariantSet::all());
}

#[test]
fn each_preset_is_a_valid_ruleset_of_its_own() {
    for preset in Preset::all() {
        assert_eq!(preset.ruleset().setup().ruleset(), Ok(preset.ruleset()));
        assert_eq!(Preset::of_ruleset(&preset.ruleset()), Some(preset));
        assert_eq!(serde_json::json!(preset), preset.name());
        assert_eq!(Preset::of(preset.rules()) == Some(preset), Preset::ALL.contains(&preset));
    }
}

#[test]
fn whoever_ends_up_with_black_wins_by_its_line() {
    let stones = "d8 a15 e8 c15 f8 e15 g8 g15 h8".split(' ');
    for (choices, black) in [
        (&[Choice::White][..], 0),
        (&[Choice::Black], 1),
        (&[Choice::More, Choice::White], 1),
        (&[Choice::More, Choice::Black], 0),
    ] {
        let (mut position, mut choices) = (Position::new(Preset::Gomoku.ruleset(), Seat::FIRST), choices.iter());
        for name in stones.clone() {
            if !position.choices().is_empty() {
                assert_eq!(position.black(), None);
                position.apply(Action::Choose(*choices.next().unwrap())).unwrap();
            }
            position.apply(Action::Place(position.ruleset().cell(name.parse().unwrap()).unwrap())).unwrap();
        }
        let Some(Outcome::Won(winner, line)) = position.outcome() else { panic!("{choices:?}") };
        assert_eq!((winner.index(), position.black()), (black, Some(winner)));
        assert!(line.cells().all(|at| position.board().get(at) == Some(winner)));
    }
}
