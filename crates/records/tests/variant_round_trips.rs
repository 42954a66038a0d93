//! Tests that a random game of every variant, opening rule and start comes back whole from each format that holds it.

use oxo_protocol::{EndReason, Handle, HasRuleset, Occupant, Playable, Reply, State, Status, Symbol};
use oxo_records::{Assumed, Format, read, write};
use oxo_rules::{BoardShape, OpeningRule, Outcome, Position, Ruleset, Seat, Setup, Variant};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

/// One combination of a variant or none, an opening rule or none, and a start or none.
#[derive(Clone, Copy, Debug)]
struct Kind {
    variant: Option<Variant>,
    opening_rule: Option<OpeningRule>,
    has_start: bool,
}

impl Kind {
    /// Every combination that the rules allow.
    fn all() -> Vec<Self> {
        let mut kinds = Vec::new();
        for variant in or_none(Variant::ALL) {
            for opening_rule in or_none(OpeningRule::ALL) {
                kinds.extend([false, true].map(|has_start| Self { variant, opening_rule, has_start }));
            }
        }
        kinds.retain(|kind| kind.setup([7, 6, 4, 2], [false; 2]).ruleset().is_ok());
        kinds
    }

    /// The settings, with those of the numbers and options that the variant takes.
    fn setup(self, [size, rows, k, players]: [i64; 4], [exact, early_draw]: [bool; 2]) -> Setup {
        let (mut setup, shape) = (Setup::default(), self.variant.map_or(BoardShape::Square, Variant::board));
        setup.variant = self.variant.map(|variant| variant.name().into());
        setup.opening_rule = self.opening_rule.map(|rule| rule.name().into());
        if self.opening_rule.is_none() && !self.variant.is_some_and(Variant::is_for_two) {
            setup.players = Some(players);
        }
        if !matches!(shape, BoardShape::Fixed { .. }) {
            (setup.size, setup.k, setup.exact) = (Some(size), Some(k), exact);
            setup.early_draw = early_draw && players == 2;
            setup.rows = (shape != BoardShape::Square).then_some(rows);
        }
        setup
    }

    fn rulesets(self) -> impl Strategy<Value = Ruleset> {
        let side = || prop_oneof![4 => 4..9_i64, 1 => select(&[15, 20_i64][..])];
        let numbers = (side(), side(), 3..6_i64, select(&[2, 2, 2, 3_i64][..])).prop_map(<[i64; 4]>::from);
        let start = prop::collection::vec(any::<Index>(), if self.has_start { 1..7 } else { 0..1 });
        (numbers, any::<[bool; 2]>(), start).prop_filter_map(
            "the settings conflict",
            move |(numbers, options, start)| {
                let ruleset = self.setup(numbers, options).ruleset().ok()?;
                let mut position = Position::new(ruleset.clone(), Seat::FIRST);
                start.iter().for_each(|pick| act(&mut position, pick));
                ruleset.with_start(&Vec::from_iter(position.moves().iter().map(|mark| mark.at()))).ok()
            },
        )
    }

    /// Games that stop in the opening, in the middle or at their end, with any seat to start.
    fn states(self) -> impl Strategy<Value = State> {
        let picks = |count| prop::collection::vec(any::<Index>(), count);
        let endings = [EndReason::Resigned, EndReason::Timeout, EndReason::Abandoned, EndReason::Agreed];
        let parts = (self.rulesets(), prop_oneof![picks(0..9), picks(9..160)], any::<[Index; 3]>());
        (parts, prop::option::of(select(endings.to_vec()))).prop_map(
            |((ruleset, picks, [first, winner, when]), ending)| {
                let seats = Vec::from_iter(ruleset.rules().seats().iter());
                let mut position = Position::new(ruleset, *first.get(&seats));
                for (number, pick) in picks.iter().enumerate() {
                    if seats.len() > 2 && number == when.index(2 * picks.len()) {
                        position.retire(*first.get(&seats));
                    }
                    act(&mut position, pick);
                }
                // A finished game with no move and no colours does not show who would have started.
                let shows_starter = !position.moves().is_empty() || position.black().is_some();
                state_of(&position, ending.filter(|_| shows_starter), *winner.get(&seats))
            },
        )
    }
}

fn or_none<T: Copy>(items: &[T]) -> impl Iterator<Item = Option<T>> {
    std::iter::once(None).chain(items.iter().copied().map(Some))
}

/// Makes one of the legal actions, unless the game is over.
fn act(position: &mut Position, pick: &Index) {
    let actions = position.legal_actions();
    if !actions.is_empty() {
        position.apply(*pick.get(&actions)).unwrap();
    }
}

fn state_of(position: &Position, ending: Option<EndReason>, winner: Seat) -> State {
    let ruleset = position.ruleset();
    let mut state = State::empty("imported".parse().unwrap(), ruleset.rules()).with_ruleset(ruleset);
    for ((seat, name), symbol) in state.seats.iter_mut().zip(["Renju", "oxo2 [x]", "C"]).zip(Symbol::defaults()) {
        *seat = Some(Occupant::new(Handle::nobody(name.parse().unwrap()), symbol));
    }
    state.moves = position.moves().to_vec();
    state.retired = (ruleset.rules().seats() - position.active()).iter().collect();
    (state.winner, state.reason) = match position.outcome() {
        Some(Outcome::Won(winner, line)) => {
            state.line = line.cells().collect();
            (Some(winner), Some(EndReason::Line))
        }
        Some(Outcome::Full) => (None, Some(EndReason::Full)),
        Some(Outcome::Blocked) => (None, Some(EndReason::Blocked)),
        None => (ending.filter(|&reason| reason != EndReason::Agreed).map(|_| winner), ending),
    };
    (state.status, state.turn) = state.reason.map_or((Status::Playing, position.turn()), |_| (Status::Finished, None));
    state.draws = (state.reason.is_some() && state.winner.is_none()).into();
    state.winner.iter().for_each(|winner| state.score[winner.index()] = 1);
    state.playable = Playable::of(position, state.reason.is_none());
    state
}

/// Runs `check` on `cases` random games of each kind.
fn for_each_game(cases: u32, check: impl Fn(State) -> Result<(), TestCaseError>) {
    for kind in Kind::all() {
        let config =
            ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
        TestRunner::new(config).run(&kind.states(), &check).unwrap_or_else(|error| panic!("{kind:?}: {error}"));
    }
}

fn game(file: &str) -> State {
    read(file.as_bytes(), Assumed::default()).unwrap_or_else(|error| panic!("{error}\n{file}"))
}

fn holds(format: Format, state: &State) -> bool {
    match format {
        Format::Json => true,
        _ if state.seats.len() > 2 => false,
        Format::Psq => matches!(state.ruleset().unwrap().variant(), None | Some(Variant::Renju)),
        _ => true,
    }
}

#[test]
fn every_variant_and_opening_rule_is_among_the_kinds() {
    let kinds = Kind::all();
    assert!(or_none(Variant::ALL).all(|variant| kinds.iter().any(|kind| kind.variant == variant)));
    assert!(or_none(OpeningRule::ALL).all(|rule| kinds.iter().any(|kind| kind.opening_rule == rule)));
}

#[test]
fn a_game_comes_back_from_every_format_that_holds_it_and_the_others_refuse_it() {
    for_each_game(100, |state| {
        for &format in Format::ALL {
            if !holds(format, &state) {
                prop_assert!(write(&state, format).unwrap_err().to_string().contains("JSON can"));
                continue;
            }
            let text = write(&state, format).unwrap();
            let mut back = game(&text);
            if format == Format::Moves {
                back.seats.clone_from(&state.seats);
            }
            prop_assert_eq!(&back, &state, "{}", text);
        }
        prop_assert_eq!(game(&serde_json::to_string(&Reply::Record(state.clone().into())).unwrap()), state);
        Ok(())
    });
}

#[test]
fn a_damaged_file_gives_an_error_or_a_game_that_can_be_saved_again() {
    let bytes = b"0123456789abcdehwBW[](), \n";
    for_each_game(6, |state| {
        for file in Format::ALL.iter().filter_map(|&format| write(&state, format).ok()) {
            // The settings are at the top of most formats, and at the bottom of the rest.
            for at in (0..file.len()).filter(|&at| at < 150 || at + 60 > file.len()).step_by(3) {
                let mut damaged = file.clone().into_bytes();
                damaged[at] = bytes[(at + file.len()) % bytes.len()];
                let Ok(state) = read(&damaged, Assumed::default()) else { continue };
                prop_assert_eq!(game(&write(&state, Format::Json).unwrap()).position(), state.position());
            }
        }
        Ok(())
    });
}
