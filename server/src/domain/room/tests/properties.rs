use oxo_client::Mirror;
use oxo_rules::Choice;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

#[derive(Clone, Debug)]
enum Step {
    Send(Command),
    /// An action from a client that lags this many events behind.
    Act(Action, u64),
    Wait(u64),
}

fn rooms() -> impl Strategy<Value = Value> {
    select(vec![
        json!({}),
        json!({"local": [{"name": "A"}, {"name": "B"}], "early_draw": true}),
        json!({"opponent": "any", "first": "opponent"}),
        json!({"size": 4, "k": 3, "players": 3, "exact": true, "clock": {"initial_ms": 5000, "increment_ms": 100}}),
        json!({"size": 5, "k": 3, "players": 4, "opponents": ["a", "b"], "listed": true}),
        json!({"variant": "gravity", "size": 4, "rows": 3, "k": 3, "players": 3, "start": [[2, 1], [1, 1]]}),
        json!({"variant": "ultimate", "local": [{}, {}], "start": [[0, 1], [0, 3], [0, 2], [0, 6], [0, 0]]}),
        json!({"size": 4, "opening_rule": "swap2", "local": [{}, {}], "clock": {"initial_ms": 9000, "increment_ms": 9}}),
        json!({"variant": "renju", "opening_rule": "swap2", "start": [[1, 1], [9, 9], [1, 2], [9, 7]]}),
    ])
}

fn steps() -> impl Strategy<Value = Vec<(PlayerId, Step)>> {
    use OfferKind::{Draw, Pause, Redo, Rematch, Undo};
    let kind = || select(vec![Draw, Undo, Undo, Redo, Pause, Rematch]);
    let action = prop_oneof![
        40 => (0..4_i64, 0..4_i64).prop_map(|(row, col)| at(row, col)),
        8 => select(vec![Choice::Black, Choice::White, Choice::More]).prop_map(Action::Choose),
        10 => kind().prop_map(Action::Offer),
        15 => kind().prop_map(Action::Accept),
        4 => kind().prop_map(Action::Decline),
        4 => kind().prop_map(Action::Withdraw),
        5 => Just(Action::Resume),
        1 => select(vec![Action::Resign, Action::Claim]),
    ];
    let step = prop_oneof![
        30 => (action, select(vec![0, 0, 0, 0, 1, 2])).prop_map(|(action, lag)| Step::Act(action, lag)),
        4 => Just(Step::Send(Command::Join { symbol: None, kind: PlayerKind::Person })),
        1 => Just(Step::Send(Command::Leave)),
        1 => (0..3000_u64).prop_map(Step::Wait),
    ];
    prop::collection::vec((select(vec![ADA, ADA, BO, CY, COMPUTER]), step), 0..600)
}

fn take_step(test: &mut TestRoom, who: PlayerId, step: Step) {
    test.claim_time = Some(test.now);
    match step {
        Step::Send(command) => _ = test.send(who, command),
        Step::Act(action, lag) => _ = test.act_at(Seq(test.room.seq().0.saturating_sub(lag)), who, action),
        Step::Wait(millis) => test.wait(millis),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn replaying_the_stored_log_gives_the_live_room(request in rooms(), steps in steps()) {
        let mut test = TestRoom::create(request).unwrap();
        steps.into_iter().for_each(|(who, step)| take_step(&mut test, who, step));
        let stored = |entry: &Entry| {
            Entry { event: serde_json::from_str(&serde_json::to_string(&entry.event).unwrap()).unwrap(), ..*entry }
        };
        let log: Vec<_> = test.log.iter().map(stored).collect();
        prop_assert_eq!(Room::replay(test.room.id(), &log), Ok(Some(test.room)));
    }

    #[test]
    fn a_mirror_that_follows_the_events_equals_a_fresh_state(request in rooms(), steps in steps()) {
        let mut test = TestRoom::create(request).unwrap();
        let mut mirror = Mirror::new(test.state_for(BO), BO);
        for (who, step) in steps {
            take_step(&mut test, who, step);
            if !test.announced.is_empty() {
                test.announced.drain(..).try_for_each(|event| mirror.apply(&event)).unwrap();
                prop_assert_eq!(mirror.state(), &test.state_for(BO));
            }
        }
    }
}

#[test]
fn a_log_that_breaks_the_rules_is_reported_at_the_event_that_does() {
    let mut test = TestRoom::classic();
    test.play(&[(0, 0)]);
    test.log.push(test.log[4].clone());
    assert_eq!(Room::replay(test.room.id(), &test.log).unwrap_err().0, Seq(6));
}
